"""Finds a menu's rows by walking its cursor, and names them by their lettering."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from rig.games.chyacht.errors import CannotLearn, ImpossibleLook
from rig.games.chyacht.learn.fitting import box_of, cut
from rig.games.chyacht.learn.lesson import Lesson
from rig.games.chyacht.learn.sheet import attached
from rig.games.chyacht.rules.config import NEEDED_ROWS, MenuRows
from rig.games.chyacht.vision.fields import Indices, Mask, shape_of
from rig.games.chyacht.vision.look import built_in_look
from rig.protocol.screenshot import SIDE_PX, Screenshot

MOST_ROWS = 20
_GAP_BETWEEN_COLUMNS_PX = 8  # Wider than a space in any of the fonts.


@dataclass(frozen=True)
class Walk:
    """What a walk through a menu found. It leaves the cursor on the first row."""

    pictures: list[Screenshot]  # With the cursor on each row, from the top.
    bands: list[range]  # The pixel rows of each.
    wraps: bool

    def labels(self) -> list[str]:
        """Each row's lettering is taken while the cursor is elsewhere."""
        others = [*self.pictures[1:], self.pictures[0]]
        return [label_of(it.indices, band) for it, band in zip(others, self.bands, strict=True)]


def walk(menu: str, move: Callable[[int], None], picture: Callable[[], Screenshot]) -> Walk:
    """`picture` must give the same pixels whenever the cursor is on the same row."""

    def go(rows_down: int) -> tuple[list[Screenshot], bool]:
        seen = [picture()]
        while len(seen) <= MOST_ROWS:
            move(rows_down)
            now = picture()
            if is_same(now, seen[-1]) or is_same(now, seen[0]):
                return seen, not is_same(now, seen[-1])
            seen.append(now)
        raise CannotLearn(
            f"the {menu} screen never shows the same picture twice, so its rows cannot be found",
            "let `J` restart whatever moves on that screen",
        )

    pictures, wraps = go(1)
    if not wraps:
        pictures = go(-1)[0][::-1]
    if len(pictures) < len(NEEDED_ROWS[menu]) - 1 or len(pictures) < 3:
        raise ImpossibleLook(
            f"the {menu} menu shows no cursor that goes from row to row",
            attachments=attached(pictures[0]),
        )
    if wraps:
        move(1)
        move(-1)
        if not is_same(now := picture(), pictures[0]):
            summary = f"in the {menu} menu, UP does not lead back to the row above"
            raise ImpossibleLook(summary, attachments=attached(now))
    bands = _bands([each.indices for each in pictures], menu)
    top = min(range(len(bands)), key=lambda row: bands[row].start) if wraps else 0
    move(top)
    return Walk(pictures[top:] + pictures[:top], bands[top:] + bands[:top], wraps)


def is_same(one: Screenshot, other: Screenshot) -> bool:
    return bool((one.indices == other.indices).all())


def runs_of(flags: Mask, least_gap: int = 1) -> list[range]:
    places = np.flatnonzero(flags)
    parts = np.split(places, np.flatnonzero(np.diff(places) > least_gap) + 1)
    return [range(int(part[0]), int(part[-1]) + 1) for part in parts if len(part)]


def _bands(pictures: Sequence[Indices], menu: str) -> list[range]:
    """A row's band is where its picture is unlike all others. A line of help may be so as well."""
    candidates = []
    for row, picture in enumerate(pictures):
        others = np.stack([*pictures[:row], *pictures[row + 1 :]])
        own = (others != picture).all(axis=0)
        bands = runs_of(own.any(axis=1))
        candidates.append(sorted(bands, key=lambda band: -own[band].sum())[:2])

    def unevenness(bands: Iterable[range]) -> tuple[bool, float]:
        steps = np.diff(sorted(band.start for band in bands))
        return bool(steps.min() == 0), float(steps.std())

    if not all(candidates):
        raise CannotLearn(f"the rows of the {menu} menu cannot be told apart")
    return list(min(itertools.islice(itertools.product(*candidates), 4096), key=unevenness))


def lettering(indices: Indices, band: range) -> list[Mask]:
    """The pieces of text in these rows, from the left, without any frame that crosses them."""
    strip = indices[max(band.start - 1, 0) : band.stop + 1]
    middle = strip[:, SIDE_PX // 4 : -SIDE_PX // 4]
    ink = strip != Counter(middle.tobytes()).most_common(1)[0][0]
    _, patches = cv2.connectedComponents(ink.view(np.uint8))
    ink &= ~np.isin(patches, np.union1d(patches[0], patches[-1]))
    columns = runs_of(ink.any(axis=0), _GAP_BETWEEN_COLUMNS_PX)
    pieces = (ink[:, each.start : each.stop] for each in columns)
    return [cut(piece, box_of(piece)).astype(np.bool_) for piece in pieces]


def label_of(indices: Indices, band: range, piece: int = 0) -> str:
    pieces = lettering(indices, band)
    return shape_of(pieces[piece]) if pieces else ""


def known_name(lesson: Lesson, topic: str, label: str) -> str | None:
    for look in (lesson.known, built_in_look("firmware"), built_in_look("virtual")):
        if name := look.labels.get(f"{topic} {label}"):
            return name.partition("/")[2]
    return None


def name_rows(lesson: Lesson, menu: str, labels: Sequence[str], picture: Screenshot) -> list[str]:
    """Pressing A would tell what a row does, but might write flash. So a row is known by its text.

    New text is taken for the rows that are missing if there are as many, and else for new rows.
    """
    before = getattr(lesson.config.menus, menu)
    if menu in lesson.config.stated_menus:
        names = list(before)
    else:
        known = [known_name(lesson, menu, label) for label in labels]
        missing = [row for row in before if row not in known]
        own = (f"row_{n}" for n in itertools.count(1) if f"row_{n}" not in known)
        is_clear = not missing or known.count(None) in (0, len(missing))
        spare = itertools.chain(missing, own)
        names = [name or next(spare) for name in known] if is_clear else []
    try:
        MenuRows(**{menu: tuple(names)})  # type: ignore[arg-type]
    except ValueError:
        names = []
    if len(names) != len(labels):
        raise CannotLearn(
            f"the {menu} menu has {len(labels)} rows, and the rig cannot tell which is which",
            f"list them in firmware.yaml, with any name for a row of your own. "
            f"They were: `{menu}_menu: [{', '.join(before)}]`",
            attachments=attached(picture),
        )
    lesson.set_menus(**{menu: tuple(names)})
    for label, name in zip(labels, names, strict=True):
        lesson.look.labels[f"{menu} {label}"] = f"{menu}/{name}"
    return names
