"""Finds each field of a look from screenshots whose true values are known."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from rig.games.chyacht.errors import ImpossibleLook
from rig.games.chyacht.rules.dice import FACES
from rig.games.chyacht.vision.fields import (
    TALLEST_DIGIT_PX,
    FlatDie,
    Font,
    FoundNumber,
    Indices,
    Mark,
    Mask,
    Number,
    Value,
    colour_bits,
    shape_of,
)
from rig.games.chyacht.vision.look import Shown
from rig.protocol.screenshot import SIDE_PX, Screenshot

MARK_PIXELS = 7
WORD_PIXELS = 24
_WIDEST_GAP_PX = 3
_PICTURES_SEARCHED = 3
Bounds = tuple[int, int, int, int]  # x, y, width and height.


class Sample:
    """A screenshot, and what it must be showing."""

    def __init__(self, screenshot: Screenshot, shown: Shown) -> None:
        self.screenshot = screenshot
        self.shown = shown
        self.indices = screenshot.indices
        self._runs: dict[Font, list[FoundNumber]] = {}

    @cached_property
    def colour_bits(self) -> NDArray[np.uint16]:
        return colour_bits(self.screenshot).ravel()

    def runs(self, font: Font) -> list[FoundNumber]:
        if font not in self._runs:
            colours = set(self.indices.tobytes())
            self._runs[font] = [
                run for it in sorted(colours) for run in font.find(self.indices, it)
            ]
        return self._runs[font]


Labelled = Sequence[tuple[Sample, Value]]


def telling_box(planes: Iterable[tuple[NDArray[np.generic], Value]]) -> Bounds | None:
    """Round the patch of pixels that the label alone decides, and that tells the most apart."""
    firsts: dict[Value, NDArray[np.generic]] = {}
    steady = np.ones((SIDE_PX, SIDE_PX), np.bool_)
    for plane, label in planes:
        steady &= firsts.setdefault(label, plane) == plane
    if len(firsts) < 2:
        return None
    stack = np.stack(list(firsts.values()))
    telling = steady & (stack != stack[0]).any(axis=0)
    if not telling.any():
        return None
    count, patches = cv2.connectedComponents(cv2.dilate(telling.view(np.uint8), np.ones((5, 5))))
    masks = (telling & (patches == patch) for patch in range(1, count))
    return box_of(max(masks, key=lambda it: (len(np.unique(stack[:, it], axis=0)), it.sum())))


def box_of(mask: Mask) -> Bounds:
    x, y, width, height = cv2.boundingRect(mask.astype(np.uint8))
    return x, y, width, height


def zone_of(rows: range) -> Mask:
    zone = np.zeros((SIDE_PX, SIDE_PX), np.bool_)
    zone[max(rows.start, 0) : rows.stop] = True
    return zone


def cut(plane: NDArray[np.generic], box: Bounds) -> NDArray[np.generic]:
    x, y, width, height = box
    return plane[y : y + height, x : x + width]


def fit_fonts(labelled: Labelled) -> Iterator[Font]:
    """Fonts that the last digit may be in. Numbers of one length must end in every digit twice."""
    numbers = [(sample, value) for sample, value in labelled if isinstance(value, int) and value]
    lengths = Counter(len(str(value)) for _, value in numbers).most_common(1)
    units = [(sample, value % 10) for sample, value in numbers if len(str(value)) == lengths[0][0]]
    by_digit = {digit: sample.indices for sample, digit in units}
    if len(by_digit) < 10 or not (cell := telling_box((it.indices, digit) for it, digit in units)):
        return
    eight, one = (Counter(cut(by_digit[digit], cell).tobytes()) for digit in (8, 1))
    for ink in sorted(eight, key=lambda colour: one[colour] - eight[colour]):
        box = telling_box((sample.indices == ink, digit) for sample, digit in units)
        if box is None or not 3 <= box[3] <= TALLEST_DIGIT_PX:
            continue
        masks = (cut(by_digit[digit], box) == ink for digit in range(10))
        digits = tuple(" ".join("".join(f"{on:d}" for on in row) for row in it) for it in masks)
        if len(set(digits)) == len(digits):
            for gap in range(_WIDEST_GAP_PX + 1):
                yield Font(advance=box[2] + gap, digits=digits)
        elif len(set(digits)) >= 7 and eight[ink] > one[ink]:
            alike = next(rows for rows, count in Counter(digits).items() if count > 1)
            which = " and ".join(str(digit) for digit in range(10) if digits[digit] == alike)
            raise ImpossibleLook(f"the digits {which} are drawn alike")


def fit_number(labelled: Labelled, fonts: Mapping[str, Font]) -> tuple[Number | None, Labelled]:
    """The place that reads the most samples rightly, and the samples that it does not."""
    by_value = {value: sample for sample, value in labelled if isinstance(value, int)}
    values = sorted(filter(None, by_value), reverse=True) or list(by_value)
    places = {
        (name, run.left, run.right, run.y): None
        for value in values[:: len(values) // _PICTURES_SEARCHED + 1]
        for name, font in fonts.items()
        for run in by_value[value].runs(font)
        if run.value == value
    }
    best: tuple[Number | None, Labelled] = None, labelled
    for name, left, right, y in places:
        number = Number(font=name, x=left, y=y, width=right - left)
        number, misread = _narrowed(number, fonts[name], labelled, len(best[1]))
        if len(misread) < len(best[1]):
            best = number, misread
        if not misread:
            break
    return best


def _narrowed(number: Number, font: Font, labelled: Labelled, most: int) -> tuple[Number, Labelled]:
    """To the columns that every value touches."""
    misread, blank_zero = [], False
    for sample, value in labelled:
        run = number.find(sample.indices, font)
        shown = run.value if run else None
        if run and shown == value:
            left, right = max(number.x, run.left), min(number.x + number.width, run.right)
            if right - left < number.width:
                number = Number(font=number.font, x=left, y=number.y, width=right - left)
        elif shown != value and not (shown or value):
            blank_zero = True
        elif shown != value:
            misread.append((sample, value))
            if len(misread) >= most:
                break
    return number.model_copy(update={"blank_zero": blank_zero}), misread


def fit_choice(
    labelled: Labelled, zones: Mapping[str, Mask], *, is_word: bool
) -> dict[str, Mark] | None:
    """A mark for each value, within its zone if it has one. None if two values look alike.

    Another word shares about half of a word's pixels, so a word has more of them, and needs all.
    """
    bits = np.stack([sample.colour_bits for sample, _ in labelled])
    changing = np.flatnonzero((bits != bits[0]).any(axis=0))
    bits, marks = bits[:, changing], {}
    for value in dict.fromkeys(str(value) for _, value in labelled if value is not None):
        is_on = np.array([label == value for _, label in labelled])
        allowed = np.bitwise_or.reduce(bits[is_on])
        rejects = (bits[~is_on] & allowed) == 0
        if value in zones:
            rejects &= zones[value].ravel()[changing]
        if not len(rejects) or not rejects.any(axis=1).all():
            return None
        chosen = _telling_pixels(rejects, allowed, WORD_PIXELS if is_word else MARK_PIXELS)
        nearest = len(chosen) - int(rejects[:, chosen].sum(axis=1).min())
        places = [divmod(int(changing[pixel]), SIDE_PX) for pixel in chosen]
        pixels = tuple((x, y, int(allowed[it])) for (y, x), it in zip(places, chosen, strict=True))
        least = len(chosen) if is_word else (len(chosen) + nearest) // 2 + 1
        marks[value] = Mark(pixels=pixels, least=least)
    return marks or None


def _telling_pixels(rejects: Mask, allowed: NDArray[np.uint16], most: int) -> list[int]:
    """Pixels that between them rule out every other sample: the plainest, and well spread."""
    plainness = np.array([int(colours).bit_count() for colours in allowed])
    chosen: list[int] = []
    while len(rejects):
        counts = rejects.sum(axis=0)
        best = np.flatnonzero(counts == counts.max())
        best = best[plainness[best] == plainness[best].min()]
        wanted = min(len(best), most if counts.max() == len(rejects) and not chosen else most // 2)
        picked = best[np.linspace(0, len(best) - 1, 2 * wanted + 1)[1::2].round().astype(int)]
        chosen += np.unique(picked).tolist()
        rejects = rejects[~rejects[:, picked].any(axis=1)]
    return chosen


def fit_die(groups: Iterable[Labelled]) -> FlatDie | None:
    """Each group has the die in one place and in one colour, showing every face."""
    boxes = [telling_box((it.indices, face) for it, face in group if face) for group in groups]
    places = tuple(dict.fromkeys(box for box in boxes if box))
    return FlatDie(places=places) if None not in boxes else None


def fit_faces(sightings: Iterable[tuple[Indices, int]]) -> dict[str, int]:
    """The shapes of the faces, from the pips' boxes. It refuses a face with the wrong pips."""
    faces: dict[str, int] = {}
    pips: dict[int, set[tuple[int, int]]] = defaultdict(set)
    for pixels, face in sightings:
        if (shape := shape_of(pixels)) not in faces:
            pips[face].add(_pips(pixels))
        if faces.setdefault(shape, face) != face:
            low, high = sorted((face, faces[shape]))
            raise ImpossibleLook(f"a {low} and a {high} are drawn alike")
    # Pips that touch are told by their area. A face that is a numeral has no pips to count.
    one_pip = {area for _, area in pips[1]}
    if any(count > 1 for face in FACES for count, _ in pips[face]):
        for face in FACES:
            for count, area in pips[face]:
                if count != face and area / face not in one_pip:
                    raise ImpossibleLook(f"a {face} is drawn with {count} pips")
    return faces


def _pips(pixels: Indices) -> tuple[int, int]:
    """How many patches stand out from the body, and their area. The body's is the largest patch."""
    sizes = {}
    for colour in set(pixels.tobytes()):
        _, patches = cv2.connectedComponents((pixels == colour).view(np.uint8))
        sizes[colour] = np.bincount(patches.ravel())[1:].max()
    ink = pixels != max(sizes, key=sizes.__getitem__)
    return cv2.connectedComponents(ink.view(np.uint8), connectivity=4)[0] - 1, int(ink.sum())
