"""A golden on disk: one PNG that any viewer opens, its frames in rows of eight."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from rig.camera.pictures import Picture
from rig.camera.screens.layout import SIDE_PX
from rig.verdict import BadInput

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
        version = int(image.info[_VERSION_KEY])
        if version > VERSION:
            raise BadInput(
                f"this golden is of version {version}, and this rig reads version {VERSION}; "
                "upgrade chyacht-rig",
                path,
            )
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
