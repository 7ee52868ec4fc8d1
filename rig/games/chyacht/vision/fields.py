"""The four kinds of thing that the rig reads from a screenshot. Each gives None if it is not there.

Nothing here knows a place, a colour or a shape: those are learned, and kept in a `BuildLook`.
"""

import re
import zlib
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from typing import Annotated, Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from rig.files.models import StrictModel
from rig.protocol.screenshot import SIDE_PX, Screenshot

Indices = NDArray[np.uint8]  # Rows and columns of palette indices.
Mask = NDArray[np.bool_]
Value = int | str | None

TALLEST_DIGIT_PX = 16
Place = Annotated[int, Field(ge=0, lt=SIDE_PX)]
Size = Annotated[int, Field(ge=1, le=SIDE_PX)]


class FoundNumber(NamedTuple):
    """A number, as found in a picture."""

    value: int
    left: int
    right: int
    y: int


class Font(StrictModel):
    """The digits from 0 to 9, each as its rows from the top."""

    advance: Size
    digits: tuple[Annotated[str, Field(pattern="^[01]+( [01]+)*$")], ...] = Field(
        min_length=10, max_length=10
    )

    @model_validator(mode="after")
    def _is_even(self) -> Self:
        shapes = {tuple(map(len, digit.split())) for digit in self.digits}
        if shapes != {(self.width,) * self.height} or len(set(self.digits)) < len(self.digits):
            raise ValueError("the ten digits must be of one size, and no two alike")
        if self.height > TALLEST_DIGIT_PX or self.width > self.advance:
            raise ValueError("the digits are too large")
        return self

    @property
    def width(self) -> int:
        return len(self.digits[0].split()[0])

    @property
    def height(self) -> int:
        return self.digits[0].count(" ") + 1

    def find(self, indices: Indices, colour: int) -> Iterator[FoundNumber]:
        """Every number in this colour. A column of pixels becomes a character, for a regex."""
        ink = np.zeros((len(indices) + 2, SIDE_PX + 2), "<u4")
        ink[1:-1, 1:-1] = indices == colour
        rows = len(indices) - self.height + 1
        columns = np.asarray(sum(ink[y : y + rows] << y for y in range(self.height + 2)), "<u4")
        number, digit, values, is_key_column = _patterns(self)
        ys = np.flatnonzero(is_key_column[columns].any(axis=1))  # The regex is slow on the rest.
        for found in number.finditer(columns[ys].tobytes().decode("utf-32-le", "surrogatepass")):
            row, x = divmod(found.start(), ink.shape[1])
            digits = "".join(values[shape] for shape in digit.findall(found[0]))
            yield FoundNumber(int(digits), x - 1, x - 1 + len(found[0]), int(ys[row]))


@cache
def _patterns(font: Font) -> tuple[re.Pattern[str], re.Pattern[str], dict[str, str], Mask]:
    """A digit's columns include the rows above and below it, which must be clear."""
    values = {
        "".join(
            chr(int("".join(reversed(column)), 2) << 1)
            for column in zip(*rows.split(), strict=True)
        ): str(value)
        for value, rows in enumerate(font.digits)
    }
    digit = f"(?:{'|'.join(map(re.escape, values))})"
    gap = "\0" * (font.advance - font.width)
    low = re.escape("".join(chr(bits << font.height - 1) for bits in range(1, 8)))
    comma = f"\0{{0,3}}[{low}]{{1,3}}\0{{0,4}}(?={digit}{gap}{digit}{gap}{digit})"
    before, after = ("(?<=\0)", "(?=\0)") if gap else ("", "")
    number = f"{before}{digit}(?:(?:{gap}|{comma}){digit})*{after}"
    is_key_column = np.zeros(4 << font.height, np.bool_)
    is_key_column[[max(map(ord, shape), key=int.bit_count) for shape in values]] = True
    return re.compile(number), re.compile(digit), values, is_key_column


@lru_cache(maxsize=4096)  # Few rows change between one picture and the next.
def _runs_in_rows(font: Font, rows: bytes, colour: int, row: int) -> tuple[FoundNumber, ...]:
    strip = np.frombuffer(rows, np.uint8).reshape(-1, SIDE_PX)
    return tuple(run for run in font.find(strip, colour) if run.y == row)


class Number(StrictModel):
    """The number, in any one colour, that touches these columns. So it may be aligned any way."""

    font: str
    x: Place
    y: Place
    width: Size
    blank_zero: bool = False  # The game does not tell 0 from nothing here.

    def find(self, indices: Indices, font: Font) -> FoundNumber | None:
        top, right = max(self.y - 1, 0), self.x + self.width
        if self.y + font.height > SIDE_PX:
            return None
        rows = indices[top : self.y + font.height + 1].tobytes()
        for colour in set(indices[self.y : self.y + font.height, self.x : right].tobytes()):
            for run in _runs_in_rows(font, rows, colour, self.y - top):
                if run.left < right and run.right > self.x:
                    return run._replace(y=self.y)
        return None


class Mark(StrictModel):
    """A few pixels that tell one state from all others: x, y, and a bit for each colour allowed."""

    pixels: tuple[tuple[Place, Place, Annotated[int, Field(ge=1, le=0xFFFF)]], ...]
    least: Size  # So many of them must match.

    def is_shown(self, indices: Indices) -> bool:
        matches: int = sum(colours >> indices.item(y, x) & 1 for x, y, colours in self.pixels)
        return matches >= self.least


def colour_bits(screenshot: Screenshot) -> NDArray[np.uint16]:
    return np.left_shift(1, screenshot.indices, dtype=np.uint16)


def read_choice(marks: Mapping[str, Mark], indices: Indices) -> str | None:
    return " and ".join(name for name, mark in marks.items() if mark.is_shown(indices)) or None


class FlatDie(StrictModel):
    """Where a flat die's pips may be: x, y, width and height. A held die has a place of its own."""

    places: tuple[tuple[Place, Place, Size, Size], ...]

    def read(self, indices: Indices, faces: Mapping[str, int]) -> int | None:
        shapes = (shape_of(indices[y : y + h, x : x + w]) for x, y, w, h in self.places)
        return next((faces[shape] for shape in shapes if shape in faces), None)


def shape_of(pixels: NDArray[Any]) -> str:
    """A digest that is the same in any colours."""
    data = pixels.tobytes()
    colours = bytes(dict.fromkeys(data))
    numbered = data.translate(bytes.maketrans(colours, bytes(range(len(colours)))))
    return f"{zlib.crc32(numbered, pixels.shape[1]):08x}"


class Colours(StrictModel):
    """Some entries of the palette, and the name of each set of colours that they may hold."""

    entries: tuple[Annotated[int, Field(ge=0, le=15)], ...]
    names: dict[str, str]

    def spell(self, screenshot: Screenshot) -> str:
        shades = screenshot.palette[list(self.entries)] // 17
        return " ".join(f"#{red:X}{green:X}{blue:X}" for blue, green, red in shades)

    def read(self, screenshot: Screenshot) -> str:
        return self.names.get(shades := self.spell(screenshot), shades)


def is_fading(screenshot: Screenshot) -> bool:
    """A fade scales the whole palette, so that no channel of any colour is full."""
    return bool(screenshot.palette.max() < 255)
