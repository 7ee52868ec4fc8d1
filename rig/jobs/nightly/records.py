"""What is kept about a board from one night to the next."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from rig.files.storage import rig_home, safe_name, write_atomically
from rig.shelf.config import BoardEntry
from rig.shelf.errors import BoardsBusy, using_rig_home
from rig.shelf.image import Image, load_image


class BoardRecords:
    """Beside the wear ledger, since CI wipes a checkout."""

    def __init__(self, entry: BoardEntry) -> None:
        self._name = entry.name
        self._folder = rig_home() / "nightly" / safe_name(entry.key)
        self.soak = self._folder / "soak.jsonl"

    def turns(self, game_id: str) -> Path:
        return self._folder / f"turns-{safe_name(game_id.lower())}.json"

    @contextmanager
    def held(self) -> Iterator[None]:
        """A board's own lock is let go between stages, when a second night could flash it."""
        lock = FileLock(self._folder / ".lock", timeout=0)
        with using_rig_home():
            self._folder.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire()
            except Timeout:
                cause = f"another `rig nightly` is using {self._name}"
                raise BoardsBusy(cause, "wait for it to end") from None
        try:
            yield
        finally:
            lock.release()

    def keep_release(self, image: Image) -> None:
        """Before the debug build goes on, so that even a killed night can be made good."""
        with using_rig_home():
            write_atomically(self._folder / f"rev{image.revision}" / "release.bin", image.data)

    def awaits_release(self) -> bool:
        return any(self._releases())

    def kept_release(self) -> Image:
        return load_image(next(self._releases()), overwrite_saves=True, release=True)

    def forget_release(self) -> None:
        with using_rig_home():
            for path in list(self._releases()):
                path.unlink()

    def _releases(self) -> Iterator[Path]:
        return self._folder.glob("rev*/release.bin")
