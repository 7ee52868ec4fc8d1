"""Goldens: pictures kept in `fixtures/goldens`, which screenshots must match exactly."""

import hashlib
from collections.abc import Iterable, Sequence
from io import BytesIO
from pathlib import Path, PurePosixPath

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from rig.camera.pictures import Picture, encode_gif, encode_png, show_difference, side_by_side
from rig.files.storage import safe_name, write_atomically
from rig.files.words import check_version
from rig.protocol.screenshot import SIDE_PX, Screenshot
from rig.verdict import (
    Attachment,
    BadInput,
    Findings,
    RigError,
    Skip,
    WrongPicture,
)

VERSION = 1
MAX_FRAMES = 2000
_COLUMNS = 8
_VERSION_KEY, _FRAMES_KEY = "rig-golden-version", "rig-golden-frames"


class DamagedGolden(BadInput):
    """The file is there, but is not a golden that any rig wrote."""

    def __init__(self, cause: str, path: Path) -> None:
        remedy = "restore it from version control, or write it again with --rig-update-goldens"
        super().__init__(f"{cause}; {remedy}", path)


def encode_golden(frames: Sequence[Picture]) -> bytes:
    if not 1 <= len(frames) <= MAX_FRAMES:
        raise BadInput(f"a golden holds 1 to {MAX_FRAMES} frames, not {len(frames)}")
    width, height = _sheet_size(len(frames))
    sheet = np.zeros((height, width, 3), np.uint8)
    for number, frame in enumerate(frames):
        sheet[_place(number)] = frame[..., ::-1]
    labels = PngInfo()
    labels.add_text(_VERSION_KEY, str(VERSION))
    labels.add_text(_FRAMES_KEY, str(len(frames)))
    file = BytesIO()
    _compact_image(sheet).save(file, "PNG", pnginfo=labels, optimize=True)
    return file.getvalue()


def load_golden(path: Path) -> list[Picture] | None:
    """Its frames, or None if there is no such file."""
    try:
        with Image.open(path, formats=["PNG"]) as image:
            image.verify()  # Decoding alone skips checksums, and damage would blame the firmware.
        with Image.open(path, formats=["PNG"]) as image:
            count = _frame_count(image, path)
            sheet = np.asarray(image.convert("RGB"))[..., ::-1]
    except (FileNotFoundError, NotADirectoryError):
        return None
    except BadInput:
        raise
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        cause = getattr(error, "strerror", None) or "it is not a whole PNG"
        raise DamagedGolden(f"this golden cannot be read: {cause}", path) from None
    return [sheet[_place(number)] for number in range(count)]


def _frame_count(image: Image.Image, path: Path) -> int:
    try:
        check_version("golden", int(image.info[_VERSION_KEY]), VERSION, path)
        count = int(image.info[_FRAMES_KEY])
    except BadInput:
        raise
    except (KeyError, ValueError):
        raise DamagedGolden("this PNG lacks a golden's labels", path) from None
    if not 1 <= count <= MAX_FRAMES or image.size != _sheet_size(count):
        raise DamagedGolden("this golden's size does not match its number of frames", path)
    return count


def _sheet_size(count: int) -> tuple[int, int]:
    return min(count, _COLUMNS) * SIDE_PX, -(-count // _COLUMNS) * SIDE_PX


def _place(number: int) -> tuple[slice, slice]:
    row, column = divmod(number, _COLUMNS)
    return slice(row * SIDE_PX, (row + 1) * SIDE_PX), slice(
        column * SIDE_PX, (column + 1) * SIDE_PX
    )


def _compact_image(rgb: Picture) -> Image.Image:
    """With a palette where that loses nothing, which halves the file."""
    packed = rgb.astype(np.uint32) @ np.array([1 << 16, 1 << 8, 1], np.uint32)
    colours, indices = np.unique(packed, return_inverse=True)
    if len(colours) > 256:
        return Image.fromarray(rgb)
    image = Image.fromarray(indices.reshape(packed.shape).astype(np.uint8))
    image.putpalette(b"".join(int(colour).to_bytes(3) for colour in colours))
    return image


_PANEL_CAPTIONS = ("expected", "actual", "difference")
_REVIEW_CAPTIONS = ("before", "after", "difference")
_FILM_FRAME_MS = 120
_MOST_FILM_FRAMES = 150  # Each takes most of a megabyte until the film is encoded.


class Goldens:
    """One named set, so that one firmware's pictures never judge another's."""

    def __init__(
        self, folder: Path, set_name: str, update: bool = False, game_id: str = ""
    ) -> None:
        """A game with an id here has a folder of its own inside the set's."""
        if not set_name.strip():
            raise BadInput("a set of goldens needs a name, such as firmware")
        self._root = Path(folder)
        self.folder = self._root / safe_name(set_name)
        if game_id:
            self.folder /= safe_name(game_id.lower())
        self.set_name = set_name
        self.update = update
        self._digests: dict[Path, bytes] = {}

    def path(self, name: str) -> Path:
        return self.folder / f"{safe_name(name)}.png"

    def compare(self, name: str, screenshots: Sequence[Screenshot], findings: Findings) -> None:
        """Raise WrongPicture if any pixel differs, and Skip if there is no such golden."""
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
            raise WrongPicture(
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
        shown = path.relative_to(self._root).as_posix()
        findings.goldens_used.append(shown)
        try:
            before = load_golden(path)
            change = _change(before, actual)
        except DamagedGolden:
            before, change = None, "was damaged"
        if change is None:
            return
        try:
            write_atomically(path, encode_golden(actual))
        except OSError as error:
            raise RigError(
                f"cannot write the golden {path}: {error.strerror}", "make its folder writable"
            ) from None
        findings.goldens_written.append(f"{shown} ({change})")
        findings.attachments.append(_review(path.stem, f"{shown} ({change})", before, actual))


def unused_goldens(root: Path, used: Iterable[str]) -> list[str]:
    """Those beside the ones that a whole run used. Any board may have run any of its tests."""
    paths = [PurePosixPath(each) for each in used]
    names = {path.parts[1:] for path in paths}
    found = (
        PurePosixPath(folder, file.name)
        for folder in {path.parent for path in paths}
        for file in (root / folder).glob("*.png")
    )
    return sorted(str(path) for path in found if path.parts[1:] not in names)


def _review(
    stem: str, caption: str, before: list[Picture] | None, after: list[Picture]
) -> Attachment:
    if before is None:
        scale, frames = 2, after[:_MOST_FILM_FRAMES]
    else:
        shown = _frames_shown(before, after, _first_difference(before, after) or 0)
        scale, frames = 1, [_three_panels(before, after, it, 2, _REVIEW_CAPTIONS) for it in shown]
    if len(frames) == 1:
        return Attachment(f"{stem}.png", caption, encode_png(frames[0], scale))
    return Attachment(f"{stem}.gif", caption, encode_gif(frames, scale, _FILM_FRAME_MS))


def _change(expected: list[Picture] | None, actual: list[Picture]) -> str | None:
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
        shown = _frames_shown(expected, actual, frame)
        panels = [_three_panels(expected, actual, number, scale=2) for number in shown]
        which = "every frame" if len(shown) == count else f"frames {shown[0] + 1} to {shown.stop}"
        film = encode_gif(panels, scale=1, frame_ms=_FILM_FRAME_MS)
        attachments.append(Attachment("golden-difference.gif", f"The same for {which}", film))
    return attachments


def _frames_shown(expected: list[Picture], actual: list[Picture], first_different: int) -> range:
    count = max(len(expected), len(actual))
    first = max(min(first_different, count - _MOST_FILM_FRAMES), 0)
    return range(count)[first : first + _MOST_FILM_FRAMES]


def _three_panels(
    expected: list[Picture],
    actual: list[Picture],
    frame: int,
    scale: int,
    captions: Sequence[str] = _PANEL_CAPTIONS,
) -> Picture:
    """A film that has ended shows black."""
    golden, picture = (
        film[frame] if frame < len(film) else np.zeros_like(expected[0])
        for film in (expected, actual)
    )
    return side_by_side([golden, picture, show_difference(golden, picture)], captions, scale)
