"""`rig flash`: the shelf's flashing, with a progress bar for each board."""

from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TextColumn

from rig.shelf.config import ShelfRequest
from rig.shelf.flash import flash_shelf
from rig.shelf.image import Image
from rig.shelf.shelf import open_shelf
from rig.verdict import ExitStatus


def run_flash(request: ShelfRequest, image: Image) -> ExitStatus:
    columns = TextColumn("{task.description}", markup=False), BarColumn(), DownloadColumn()
    with open_shelf(request) as shelf:
        print(f"flashing {len(image.data):,} bytes, for revision {image.revision}: {shelf.source}")
        with Progress(*columns, console=Console(stderr=True)) as bars:
            tasks = {e.name: bars.add_task(e.name, total=len(image.data)) for e in shelf.entries}
            outcomes = flash_shelf(
                shelf, image, lambda board, sent: bars.update(tasks[board], completed=sent)
            )
        print(*outcomes, *shelf.notices(), sep="\n")
    statuses = [outcome.problem.exit_status for outcome in outcomes if outcome.problem]
    return min(statuses, default=ExitStatus.PASSED)
