"""Pictures in and out of files, and put side by side for people to compare."""

from collections.abc import Sequence
from io import BytesIO
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps, UnidentifiedImageError

from rig.verdict import BadInput

Picture = NDArray[np.uint8]  # Rows, columns, then blue, green and red.

MAX_PIXELS = 50_000_000
_MARGIN_PX = 8
_CAPTION_PX = 20
_MOUNT_RGB = (32, 32, 32)


def load_picture(path: Path | str) -> Picture:
    """Read a picture file of any common format as BGR."""
    try:
        with Image.open(path) as image:
            if image.width * image.height > MAX_PIXELS:
                raise Image.DecompressionBombError
            return _from_image(ImageOps.exif_transpose(image))
    except FileNotFoundError:
        raise BadInput("there is no such file", path) from None
    except UnidentifiedImageError:
        raise BadInput("this is not a picture; use a PNG, JPEG or BMP file", path) from None
    except Image.DecompressionBombError:
        raise BadInput(f"the picture has over {MAX_PIXELS:,} pixels", path) from None
    except (OSError, SyntaxError, ValueError) as error:  # Pillow raises all three for damage.
        cause = getattr(error, "strerror", None) or f"it is damaged ({error})"
        raise BadInput(f"the picture cannot be read: {cause}", path) from None


def enlarge(picture: Picture, scale: int) -> Picture:
    """Make each pixel a square of that side."""
    return picture.repeat(scale, axis=0).repeat(scale, axis=1)


def encode_png(picture: Picture, scale: int = 1) -> bytes:
    file = BytesIO()
    _to_image(enlarge(picture, scale)).save(file, "PNG")
    return file.getvalue()


def encode_jpeg(photo: Picture) -> bytes:
    file = BytesIO()
    _to_image(photo).save(file, "JPEG", quality=90)
    return file.getvalue()


def encode_gif(pictures: Sequence[Picture], scale: int = 2, frame_ms: int = 50) -> bytes:
    """A film that loops."""
    first, *rest = (_to_image(enlarge(picture, scale)) for picture in pictures)
    file = BytesIO()
    first.save(file, "GIF", save_all=True, append_images=rest, duration=frame_ms, loop=0)
    return file.getvalue()


def side_by_side(
    pictures: Sequence[Picture],
    captions: Sequence[str] = (),
    scale: int = 1,
    columns: int | None = None,
) -> Picture:
    """Lay pictures out in a row, or in rows of so many, each under its caption."""
    images = [_to_image(enlarge(picture, scale)) for picture in pictures]
    columns = min(columns or len(images), len(images))
    heading_px = _CAPTION_PX if captions else 0
    step_x = max(image.width for image in images) + _MARGIN_PX
    step_y = max(image.height for image in images) + _MARGIN_PX + heading_px
    rows = -(-len(images) // columns)
    sheet = Image.new(
        "RGB", (columns * step_x + _MARGIN_PX, rows * step_y + _MARGIN_PX), _MOUNT_RGB
    )
    pen = ImageDraw.Draw(sheet)
    for number, image in enumerate(images):
        row, column = divmod(number, columns)
        x, y = _MARGIN_PX + column * step_x, _MARGIN_PX + row * step_y
        sheet.paste(image, (x, y + heading_px))
        if number < len(captions):
            pen.text((x, y), captions[number], fill="white", font_size=14)
    return _from_image(sheet)


def show_difference(expected: Picture, actual: Picture) -> Picture:
    """The actual picture, dimmed, with each pixel that differs in magenta."""
    marked: Picture = actual // 4
    marked[(expected != actual).any(axis=2)] = (255, 0, 255)
    return marked


def _to_image(picture: Picture) -> Image.Image:
    return Image.fromarray(np.ascontiguousarray(picture[..., ::-1]))


def _from_image(image: Image.Image) -> Picture:
    if image.mode.startswith("I"):  # Pillow would clip 16-bit grey instead of scaling it.
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return np.ascontiguousarray(np.asarray(image.convert("RGB"))[..., ::-1])
