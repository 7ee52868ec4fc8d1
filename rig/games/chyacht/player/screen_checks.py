"""Compares a screen with what should be on it, through the build's look."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from rig.camera.pictures import encode_png, show_difference, side_by_side
from rig.games.chyacht.build import Build
from rig.games.chyacht.errors import WrongScreen
from rig.games.chyacht.player.comparison import spell
from rig.games.chyacht.player.shown import describe
from rig.games.chyacht.rules import Felt, Options, Speed, Stats
from rig.games.chyacht.vision.fields import Value, colour_bits, is_fading
from rig.games.chyacht.vision.look import Shown
from rig.player import Snapshots
from rig.protocol.screenshot import Screenshot
from rig.verdict import Attachment, FirmwareFailure, IllegalMove, Mismatch

SCREEN_SAYS = "screen says"
OPTION_FIELDS = tuple(f"options/{row}" for row in ("cursor", "ante", "speed", "felt", "sound"))
STEP_TICKS = 4
LONG_STEP_TICKS = 14
PATIENCE_TICKS = 400
_BLINK_TICKS, _BLINK_STEP_TICKS = 64, 8

Wait = Callable[[int], object]


@dataclass(frozen=True)
class OptionsOnShow:
    options: Options
    row: int
    ante: int

    @classmethod
    def read(cls, screenshot: Screenshot, build: Build) -> "OptionsOnShow":
        config = build.config
        felts = [str(Felt(felt)) for felt in range(config.menus.felts)]
        allowed = (config.menus.options, config.antes, list(map(str, Speed)), felts, ["off", "on"])
        places = []
        for name, values in zip(OPTION_FIELDS, allowed, strict=True):
            if (shown := build.look.read(name, screenshot)) not in values:
                expected: Shown = {name: " or ".join(map(str, values))}
                raise wrong_screen("the options screen", expected, {name: shown}, screenshot, build)
            places.append([*values].index(shown))
        row, ante, speed, felt, sound = places
        return cls(Options(ante, Speed(speed), Felt(felt), bool(sound)), row, config.antes[ante])

    def differences(
        self,
        ante: int | None = None,
        speed: Speed | str | None = None,
        felt: Felt | str | None = None,
        sound: bool | None = None,
    ) -> list[Mismatch]:
        pairs = {
            "ante": (ante, self.ante),
            "speed": (None if speed is None else Speed.parse(speed), self.options.speed),
            "felt": (None if felt is None else Felt.parse(felt), self.options.felt),
            "sound": (sound, self.options.sound),
        }
        return [
            Mismatch(name, spell(wanted), spell(seen), source=SCREEN_SAYS)
            for name, (wanted, seen) in pairs.items()
            if wanted is not None and wanted != seen
        ]

    def differences_from(self, options: Options, antes: tuple[int, ...]) -> list[Mismatch]:
        ante = antes[options.ante_index]
        return self.differences(ante, options.speed, options.felt, options.sound)


def statistics_fields(build: Build) -> dict[str, str]:
    """By the name of each statistic that this build shows."""
    names = {name: f"statistics/{name}" for name in vars(Stats())}
    return {name: field for name, field in names.items() if build.look.has(field)}


def read_stats(screenshot: Screenshot, build: Build, others: Stats) -> Stats:
    """A statistic that the build does not show is taken from `others`."""
    values = {}
    for name, field in statistics_fields(build).items():
        if not isinstance(shown := build.look.read(field, screenshot), int):
            what = "the statistics screen"
            raise wrong_screen(what, {field: "a number"}, {field: None}, screenshot, build)
        values[name] = shown
    return replace(others, **values)


def wrong_screen(
    what: str, expected: Mapping[str, Value], shown: Shown, screenshot: Screenshot, build: Build
) -> WrongScreen:
    build.doubts.update(shown)
    mismatches = [
        Mismatch(describe(name), _spell(expected[name]), _spell(value), source="screen shows")
        for name, value in shown.items()
    ]
    picture = encode_png(screenshot.picture, scale=3)
    attachment = Attachment("judged-screenshot.png", "The screenshot that was read", picture)
    return WrongScreen(f"{what} is wrong", mismatches, attachments=[attachment])


def _spell(value: Value) -> str:
    return "nothing" if value is None else str(value)


class ScreenChecks:
    def __init__(self, snapshots: Snapshots, build: Build) -> None:
        self.snapshots = snapshots
        self.build = build
        self._remembered: tuple[Screenshot, NDArray[np.uint16]] | None = None

    def remember(self, wait: Wait) -> None:
        """Keeps a bit for each colour that each pixel takes, so that animation is no difference."""
        colours = colour_bits(first := self.snapshots.screenshot())
        for _ in range(_BLINK_TICKS // _BLINK_STEP_TICKS):
            wait(_BLINK_STEP_TICKS)
            colours = colours | colour_bits(self.snapshots.screenshot())
        self._remembered = first, colours

    def check_same(self, wait: Wait) -> None:
        for _ in range(PATIENCE_TICKS // LONG_STEP_TICKS):
            if self._is_as_remembered(screenshot := self.snapshots.screenshot()):
                return
            wait(LONG_STEP_TICKS)
        raise self._unlike("the screen does not come back to how it was", screenshot)

    def check_different(self) -> None:
        if self._is_as_remembered(screenshot := self.snapshots.screenshot()):
            raise self._unlike("nothing on the screen shows what has just happened", screenshot)

    def _is_as_remembered(self, screenshot: Screenshot) -> bool:
        if self._remembered is None:
            raise IllegalMove("there is nothing to compare with; put `remember` before this")
        return bool((colour_bits(screenshot) & self._remembered[1]).all())

    def _unlike(self, summary: str, now: Screenshot) -> FirmwareFailure:
        assert self._remembered is not None
        before = now.palette[self._remembered[0].indices]
        panels = [before, now.picture, show_difference(before, now.picture)]
        picture = encode_png(side_by_side(panels, ("remembered", "now", "difference"), 3))
        caption = "The screen as it was remembered, and as it is"
        return FirmwareFailure(summary, attachments=[Attachment("screens.png", caption, picture)])

    def check(
        self, what: str, expected: Shown, wait: Wait, first: Screenshot | None = None
    ) -> Screenshot:
        """Look until all is as expected, since a banner may lie across it. `wait` runs ticks."""
        self.use(expected)
        screenshot = first or self.snapshots.screenshot()
        nearest: tuple[Shown, Screenshot] | None = None
        waited = 0
        while wrong := self.build.look.differences(screenshot, expected):
            if nearest is None or len(wrong) <= len(nearest[0]):
                nearest = wrong, screenshot
            if waited >= PATIENCE_TICKS:
                raise wrong_screen(what, expected, *nearest, self.build)
            # A screenshot costs a board more than a dozen ticks do.
            ticks = STEP_TICKS if waited < 2 * STEP_TICKS else LONG_STEP_TICKS
            wait(ticks)
            waited, screenshot = waited + ticks, self.snapshots.screenshot()
        return screenshot

    def use(self, expected: Mapping[str, object]) -> None:
        self.build.use(expected, self.snapshots.findings)

    def read_options(self, screenshot: Screenshot) -> OptionsOnShow:
        """This checks the felt's colours too, unless a fade has changed them all."""
        self.build.doubts.update(OPTION_FIELDS)
        self.use(dict.fromkeys(OPTION_FIELDS))
        seen = OptionsOnShow.read(screenshot, self.build)
        if not is_fading(screenshot):
            self.use(expected := {"options/colours": str(seen.options.felt)})
            if wrong := self.build.look.differences(screenshot, expected):
                raise wrong_screen("the felt", expected, wrong, screenshot, self.build)
        return seen

    def read_stats(self, screenshot: Screenshot, others: Stats) -> Stats:
        fields = statistics_fields(self.build)
        self.build.doubts.update(fields.values())
        self.build.steer_by("statistics", self.snapshots.findings)
        self.use({f"statistics/{name}": None for name in vars(others)})
        for name in vars(others).keys() - fields.keys():
            self.snapshots.findings.not_applicable(f"the statistic {name}", "it is not shown")
        return read_stats(screenshot, self.build, others)
