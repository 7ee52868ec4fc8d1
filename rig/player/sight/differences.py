"""How what was read from the table differs from what should be there."""

from collections.abc import Iterable, Sequence

from rig.camera.screens import CardReading, TrayReading
from rig.camera.screens.colours import DARK_FELT, FELT_RGB444, LIGHT_FELT, WHITE
from rig.protocol import Screenshot
from rig.rules import UPPER_BOXES, Box, Felt
from rig.rules.dice import held_indices
from rig.verdict import Mismatch

Points = Sequence[int | None]

_SOURCE = "screen shows"


def faces_text(faces: Iterable[int]) -> str:
    return " ".join(map(str, faces)) or "none"


def tray_differences(shown: TrayReading, dice: Sequence[int], held: int) -> list[Mismatch]:
    return _unequal(
        ("dice", faces_text(dice), faces_text(shown.dice)),
        ("held", _positions(held), _positions(shown.held)),
    )


def card_differences(
    shown: CardReading, seat: int, boxes: Points, offers: Points | None
) -> list[Mismatch]:
    if shown.seat not in (seat, None):
        return _unequal(("card", f"seat {seat + 1}'s", f"seat {shown.seat + 1}'s"))
    pairs = [(str(box), _points(boxes[box]), _points(shown.boxes[box])) for box in Box]
    if offers is not None:
        pairs += [(f"{box} offer", _offer(offers[box]), _offer(shown.offers[box])) for box in Box]
    if shown.upper_sum is not None:
        upper_sum = sum(boxes[box] or 0 for box in UPPER_BOXES)
        pairs.append(("upper sum", str(upper_sum), str(shown.upper_sum)))
    return _unequal(*pairs)


def is_fading(screenshot: Screenshot) -> bool:
    return bool((screenshot.palette[WHITE] != 255).any())


def felt_differences(screenshot: Screenshot, felt: int) -> list[Mismatch]:
    """Nothing during a fade, which changes every colour."""
    if is_fading(screenshot):
        return []
    colours = [
        int(red) << 8 | int(green) << 4 | int(blue) for blue, green, red in screenshot.palette // 17
    ]
    shown = tuple(colours[DARK_FELT : LIGHT_FELT + 1])
    return _unequal(("felt", _felt(FELT_RGB444[felt]), _felt(shown)))


def _felt(shades: tuple[int, ...]) -> str:
    if shades in FELT_RGB444:
        return str(Felt(FELT_RGB444.index(shades)))
    return " ".join(f"#{shade:03X}" for shade in shades)


def _unequal(*pairs: tuple[str, str, str]) -> list[Mismatch]:
    return [
        Mismatch(field, expected, actual, source=_SOURCE)
        for field, expected, actual in pairs
        if expected != actual
    ]


def _positions(held: int) -> str:
    return faces_text(die + 1 for die in held_indices(held))


def _points(points: int | None) -> str:
    return "open" if points is None else str(points)


def _offer(points: int | None) -> str:
    return "none" if points is None else str(points)
