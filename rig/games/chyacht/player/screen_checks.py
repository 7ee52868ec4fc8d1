"""Reads the table and the menus from the screen, and compares them with what should be there."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Generic, TypeVar

from rig.camera.pictures import encode_png
from rig.games.chyacht.player.comparison import spell
from rig.games.chyacht.rules import UPPER_BOXES, Box, Felt, FirmwareConfig, Options, Speed
from rig.games.chyacht.rules.dice import held_indices
from rig.games.chyacht.vision.layout import DARK_FELT, FELT_RGB444, LIGHT_FELT, WHITE, Indices
from rig.games.chyacht.vision.menus import StatsReading, read_options, read_stats
from rig.games.chyacht.vision.table import CardReading, TrayReading, read_card, read_tray
from rig.player import Snapshots
from rig.protocol.screenshot import Screenshot
from rig.verdict import Attachment, FirmwareFailure, Mismatch, RigError

SCREEN_SAYS = "screen says"


@dataclass(frozen=True)
class OptionsOnShow:
    antes: tuple[int, ...]  # Values are told by their width, which retuned antes may share.
    speed: Speed
    felt: Felt
    sound: bool

    @classmethod
    def read(cls, screenshot: Screenshot, config: FirmwareConfig) -> "OptionsOnShow":
        reading = read_options(screenshot.indices)
        if reading is None:
            raise FirmwareFailure("the options screen should be up, and is not")
        antes = tuple(ante for ante in config.antes if len(f"${ante}") == reading.ante_characters)
        if not antes:
            raise FirmwareFailure(
                f"the options screen shows none of the antes {spell(config.antes)}"
            )
        return cls(antes, Speed(reading.speed), Felt(reading.felt), not reading.sound_off)

    def differences(
        self,
        ante: int | None = None,
        speed: Speed | str | None = None,
        felt: Felt | str | None = None,
        sound: bool | None = None,
    ) -> list[Mismatch]:
        pairs = {
            "ante": (ante, ante if ante in self.antes else self.antes[0]),
            "speed": (None if speed is None else Speed.parse(speed), self.speed),
            "felt": (None if felt is None else Felt.parse(felt), self.felt),
            "sound": (sound, self.sound),
        }
        return [
            Mismatch(name, spell(wanted), spell(seen), source=SCREEN_SAYS)
            for name, (wanted, seen) in pairs.items()
            if wanted is not None and wanted != seen
        ]

    def differences_from(self, options: Options, config: FirmwareConfig) -> list[Mismatch]:
        ante = config.antes[options.ante_index]
        return self.differences(ante, options.speed, options.felt, options.sound)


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


Wait = Callable[[int], object]
Reading = TypeVar("Reading")

STEP_TICKS = 4
LONG_STEP_TICKS = 14
PATIENCE_TICKS = 400
# One dash of confetti can turn a 0 into an 8, but it does not stay there.
AGREEING_LOOKS = 3


@dataclass(frozen=True)
class Seen(Generic[Reading]):
    reading: Reading
    screenshot: Screenshot


@dataclass(frozen=True)
class ScreenReader(Generic[Reading]):
    what: str
    reader: Callable[[Indices], Reading | None]

    def until_steady(
        self,
        snapshots: Snapshots,
        wait: Wait,
        is_expected: Callable[[Reading], bool],
        first: Screenshot | None = None,
    ) -> Seen[Reading]:
        """The first reading that is expected, or else one that several looks in a row agree on."""
        last: Reading | None = None
        agreeing = waited = 0
        screenshot = first or snapshots.screenshot()
        while True:
            reading = self.reader(screenshot.indices)
            agreeing = agreeing + 1 if reading == last else 1
            if reading is not None and (agreeing == AGREEING_LOOKS or is_expected(reading)):
                return Seen(reading, screenshot)
            if waited >= PATIENCE_TICKS:
                raise unreadable(f"{self.what} could not be read in {waited} ticks", screenshot)
            # A screenshot costs a board more than a dozen ticks do.
            is_long_hidden = reading is None and agreeing > 2
            ticks = LONG_STEP_TICKS if is_long_hidden else STEP_TICKS
            wait(ticks)
            last, waited, screenshot = reading, waited + ticks, snapshots.screenshot()


def unreadable(cause: str, screenshot: Screenshot) -> RigError:
    return RigError(
        cause,
        "look at the picture: if another screen or a menu is up, leave it before this step; "
        "if the firmware's layout has changed, change vision/layout.py to match",
        attachments=[as_read(screenshot, "The screenshot that could not be read")],
    )


def as_read(screenshot: Screenshot, caption: str) -> Attachment:
    return Attachment("judged-screenshot.png", caption, encode_png(screenshot.picture, scale=3))


_TRAY = ScreenReader("the tray", read_tray)
_CARD = ScreenReader("the card", read_card)


class ScreenChecks:
    """Seats count from 0 here. `wait(ticks)` runs the game on, so that a banner can clear."""

    def __init__(self, snapshots: Snapshots) -> None:
        self.snapshots = snapshots

    def check_tray(self, dice: Sequence[int], held_mask: int, wait: Wait) -> None:
        """No dice means that the tray should show its message."""
        differences = partial(tray_differences, dice=dice, held=held_mask)
        seen = _TRAY.until_steady(self.snapshots, wait, lambda tray: not differences(tray))
        if wrong := differences(seen.reading):
            picture = as_read(seen.screenshot, "The tray, as it was read")
            raise FirmwareFailure("the tray is wrong", wrong, attachments=[picture])
        self.snapshots.check_panel(seen.screenshot)

    def check_card(
        self,
        seat: int,
        boxes: Points,
        offers: Points | None,
        wait: Wait,
        camera: bool = True,
        failure: type[FirmwareFailure] = FirmwareFailure,
        first: Screenshot | None = None,
    ) -> None:
        """Check the card on show. Offers of None are not checked. `first` saves a screenshot."""
        differences = partial(card_differences, seat=seat, boxes=boxes, offers=offers)
        seen = _CARD.until_steady(self.snapshots, wait, lambda card: not differences(card), first)
        if wrong := differences(seen.reading):
            picture = as_read(seen.screenshot, "The card, as it was read")
            raise failure(f"seat {seat + 1}'s card is wrong", wrong, attachments=[picture])
        if camera:
            self.snapshots.check_panel(seen.screenshot)

    def read_card(self, wait: Wait, seat: int | None = None) -> tuple[int | None, ...]:
        """The thirteen boxes as lettered. With a seat, the card on show must be that seat's."""
        seen = _CARD.until_steady(self.snapshots, wait, lambda _: False)
        boxes = seen.reading.boxes
        if seat is not None and seen.reading.seat not in (seat, None):
            raise FirmwareFailure(
                "another seat's card is on show",
                card_differences(seen.reading, seat, boxes, None),
                attachments=[as_read(seen.screenshot, "The card, as it was read")],
            )
        return boxes

    def read_stats(self, screenshot: Screenshot) -> StatsReading:
        reading = read_stats(screenshot.indices)
        if reading is None:
            raise unreadable("the statistics could not be read", screenshot)
        return reading

    def check_felt(self, screenshot: Screenshot, felt: int) -> None:
        if wrong := felt_differences(screenshot, felt):
            picture = as_read(screenshot, "The screenshot whose palette was read")
            raise FirmwareFailure("the felt is the wrong colour", wrong, attachments=[picture])
