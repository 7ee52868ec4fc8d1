"""`rig run`: one of upstream's scripts on any board, writing the files that it names."""

import shlex
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from rig.camera.pictures import encode_gif, encode_png, side_by_side
from rig.files.storage import write_atomically
from rig.player import BasicPlayer
from rig.protocol.screenshot import Screenshot
from rig.report.commands import request_options, shell_line
from rig.report.records import About, exit_status
from rig.report.text import printable, summary_lines
from rig.report.writer import RunWriter
from rig.runner.runner import Case, run_test
from rig.scenario.script import SHEET, Script, needs_of, read_script
from rig.scenario.script_runner import ScriptRunner
from rig.shelf.config import ShelfRequest
from rig.shelf.shelf import open_shelf
from rig.verdict import BadInput, ExitStatus, RigError, Verdict

SNAP_SCALE = 3
FILM_SCALE = 2
_SHEET_COLUMNS = 4
_SHORTEST_FRAME_MS = 20  # Viewers slow anything quicker down to a crawl.

Echo = Callable[[str], None]


def run_script(
    request: ShelfRequest, path: Path, folder: Path, reports: Path, echo: Echo
) -> ExitStatus:
    def command(board: Sequence[str] = ()) -> str:
        return shell_line(["rig", "run", str(path), str(folder), *request_options(request, board)])

    with RunWriter(reports, About("script", command())) as writer:
        with open_shelf(request) as shelf:
            script = read_script(path, shelf.games)
            needs = needs_of(script, shelf.games)
            output = FolderOutput(folder, echo)
            if cost := shelf.check_cost(needs.saves or None):
                echo(cost)
            about = About("script", command(), shelf.source, notices=shelf.notices(), planned=1)
            writer.plan(about, [str(path)])
            try:
                result = run_test(
                    shelf,
                    lambda player: _perform(script, player, output),
                    Case(str(path), path.name, str(path), needs=replace(needs, saves=0)),
                )
                result.again = command(shlex.split(result.again))
                entry = writer.add(result)
            finally:
                writer.run.health = shelf.health()
                output.write_sheet()
        run = writer.finish()
    if entry.verdict is not Verdict.PASSED:
        echo(writer.describe(entry))
    for line in (output.summary(), *summary_lines(run), *writer.closing_lines()):
        echo(line)
    return exit_status(run)


def _perform(script: Script, player: BasicPlayer, output: "FolderOutput") -> None:
    # A process that has just started is left alone, so that its pictures are upstream's own.
    is_fresh = not (player.board.entry.physical or player.findings.retries)
    ScriptRunner(player, output).run(script, keep_fresh_boot=is_fresh)
    reason = "`rig run` only writes them; pytest compares a script's with goldens"
    player.findings.not_applicable("the pictures", reason)


class FolderOutput:
    def __init__(self, folder: Path, echo: Echo) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise BadInput(f"cannot make this output folder: {error.strerror}", folder) from None
        self._folder = folder
        self._echo = echo
        self._snaps: dict[str, Screenshot] = {}
        self._written: set[str] = set()

    def snap(self, name: str, screenshot: Screenshot) -> None:
        self._snaps[name] = screenshot
        self._write(f"{name}.png", encode_png(screenshot.picture, SNAP_SCALE))

    def film(self, name: str, screenshots: Sequence[Screenshot], frame_s: float) -> None:
        frame_ms = min(max(round(frame_s * 1000), _SHORTEST_FRAME_MS), 60_000)
        pictures = [screenshot.picture for screenshot in screenshots]
        self._write(f"{name}.gif", encode_gif(pictures, FILM_SCALE, frame_ms))

    def print(self, text: str) -> None:
        self._echo(printable(text))

    def write_sheet(self) -> None:
        if self._snaps:
            pictures = [screenshot.picture for screenshot in self._snaps.values()]
            sheet = side_by_side(pictures, list(self._snaps), FILM_SCALE, _SHEET_COLUMNS)
            self._write(f"{SHEET}.png", encode_png(sheet))

    def summary(self) -> str:
        count = len(self._written)
        return f"wrote {count} {'file' if count == 1 else 'files'} in {self._folder}"

    def _write(self, filename: str, data: bytes) -> None:
        path = self._folder / filename
        try:
            write_atomically(path, data)
        except OSError as error:
            remedy = "make room, or choose another output folder"
            raise RigError(f"cannot write {path}: {error.strerror}", remedy) from None
        self._written.add(filename)
