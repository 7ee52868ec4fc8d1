"""Exact comparison of screenshots with the pictures kept in `fixtures/goldens`."""

import hashlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from rig.camera.goldens_file import DamagedGolden, encode_golden, load_golden
from rig.camera.pictures import Picture, encode_gif, encode_png, show_difference, side_by_side
from rig.files.storage import safe_name, write_atomically
from rig.protocol import Screenshot
from rig.verdict import Attachment, BadInput, Findings, FirmwareFailure, RigError, Skip

_PANEL_CAPTIONS = ("expected", "actual", "difference")
_FILM_FRAME_MS = 120
_MOST_FILM_FRAMES = 150  # Each takes most of a megabyte until the film is encoded.


class Goldens:
    """One named set, so that one firmware's pictures never judge another's."""

    def __init__(self, folder: Path, set_name: str, update: bool = False) -> None:
        if not set_name.strip():
            raise BadInput("a set of goldens needs a name, such as firmware")
        self.folder = Path(folder) / safe_name(set_name)
        self.set_name = set_name
        self.update = update
        self._digests: dict[Path, bytes] = {}

    def path(self, name: str) -> Path:
        return self.folder / f"{safe_name(name)}.png"

    def compare(self, name: str, screenshots: Sequence[Screenshot], findings: Findings) -> None:
        """Raise FirmwareFailure if any pixel differs, and Skip if there is no such golden."""
        actual = [screenshot.picture for screenshot in screenshots]
        if self.update:
            self._update(name, actual, findings)
            return
        expected = load_golden(self.path(name))
        if expected is None:
            raise Skip(
                f'there is no golden "{name}" in the set "{self.set_name}": '
                "write it with --rig-update-goldens, and look at it before you commit it"
            )
        frame = _first_difference(expected, actual)
        if frame is not None:
            raise FirmwareFailure(
                f'the picture differs from the golden "{name}"',
                notes=[
                    *_describe(expected, actual, frame),
                    f"golden: {self.path(name)}",
                    "if the change is meant, run again with --rig-update-goldens",
                ],
                attachments=_attachments(expected, actual, frame),
            )

    def _update(self, name: str, actual: list[Picture], findings: Findings) -> None:
        path = self.path(name)
        digest = hashlib.sha256(np.array(actual).tobytes()).digest()
        if self._digests.setdefault(path, digest) != digest:
            raise BadInput(
                f'two different pictures are both called "{name}": give each snapshot its own name'
            )
        change = _change_to(path, actual)
        if change is None:
            return
        try:
            write_atomically(path, encode_golden(actual))
        except OSError as error:
            raise RigError(
                f"cannot write the golden {path}: {error.strerror}", "make its folder writable"
            ) from None
        findings.goldens_written.append(f"{self.folder.name}/{path.name} ({change})")


def _change_to(path: Path, actual: list[Picture]) -> str | None:
    try:
        expected = load_golden(path)
    except DamagedGolden:
        return "was damaged"
    if expected is None:
        return "new"
    frame = _first_difference(expected, actual)
    if frame is None:
        return None
    return "changed" if len(actual) == 1 else f"changed from frame {frame + 1}"


def _first_difference(expected: list[Picture], actual: list[Picture]) -> int | None:
    for frame, (golden, picture) in enumerate(zip(expected, actual, strict=False)):
        if not np.array_equal(golden, picture):
            return frame
    return None if len(expected) == len(actual) else min(len(expected), len(actual))


def _describe(expected: list[Picture], actual: list[Picture], frame: int) -> list[str]:
    notes = []
    if max(len(expected), len(actual)) > 1:
        notes.append(f"frame {frame + 1} is the first that differs")
    if len(expected) != len(actual):
        notes.append(f"there are {len(actual)} frames, and the golden has {len(expected)}")
    if frame < min(len(expected), len(actual)):
        ys, xs = np.nonzero((expected[frame] != actual[frame]).any(axis=2))
        count = "1 pixel differs" if len(xs) == 1 else f"{len(xs):,} pixels differ"
        notes.append(f"{count}, within x {xs.min()} to {xs.max()} and y {ys.min()} to {ys.max()}")
    return notes


def _attachments(expected: list[Picture], actual: list[Picture], frame: int) -> list[Attachment]:
    count = max(len(expected), len(actual))
    still = _three_panels(expected, actual, frame, scale=3)
    caption = "Expected, actual and difference" + (f", at frame {frame + 1}" if count > 1 else "")
    attachments = [Attachment("golden-difference.png", caption, encode_png(still))]
    if count > 1:
        first = max(min(frame, count - _MOST_FILM_FRAMES), 0)
        shown = range(count)[first : first + _MOST_FILM_FRAMES]
        panels = [_three_panels(expected, actual, number, scale=2) for number in shown]
        which = "every frame" if len(shown) == count else f"frames {first + 1} to {shown.stop}"
        film = encode_gif(panels, scale=1, frame_ms=_FILM_FRAME_MS)
        attachments.append(Attachment("golden-difference.gif", f"The same for {which}", film))
    return attachments


def _three_panels(
    expected: list[Picture], actual: list[Picture], frame: int, scale: int
) -> Picture:
    """A film that has ended shows black."""
    golden, picture = (
        film[frame] if frame < len(film) else np.zeros_like(expected[0])
        for film in (expected, actual)
    )
    return side_by_side([golden, picture, show_difference(golden, picture)], _PANEL_CAPTIONS, scale)
