"""Takes the samples of the title, the options, the statistics and the pause menu. It never saves.

`J` restarts every animation, so pictures that are taken as long after it differ only by the state.
"""

import random
from collections.abc import Callable, Sequence

import numpy as np

from rig.games.chyacht import known_state, wire
from rig.games.chyacht.errors import CannotLearn, ImpossibleLook
from rig.games.chyacht.known_state import PROBE_PURSE, ask, step, tap
from rig.games.chyacht.learn.fitting import Sample, zone_of
from rig.games.chyacht.learn.lesson import Lesson
from rig.games.chyacht.learn.rows import (
    MOST_ROWS,
    Walk,
    is_same,
    known_name,
    label_of,
    lettering,
    name_rows,
    walk,
)
from rig.games.chyacht.learn.sheet import attached
from rig.games.chyacht.player.shown import title_fields
from rig.games.chyacht.rules import Felt, Mode, Speed, Stats
from rig.games.chyacht.rules.controls import TitleItem, title_items
from rig.games.chyacht.vision.fields import Colours, FoundNumber, Number, is_fading, shape_of
from rig.games.chyacht.vision.look import Shown
from rig.protocol import commands
from rig.protocol.commands import Button
from rig.protocol.connection import Connection
from rig.protocol.screenshot import SIDE_PX, Screenshot
from rig.verdict import FirmwareFailure, Mismatch

_BLINK_TICKS = 16
_LONGEST_FADE_TICKS = 200
_PAUSE_TICKS = 40  # Room for any walk, so that every picture is taken at the same tick.
_VALUE_ROWS = ("ante", "speed", "felt", "sound")


def _purses() -> list[int]:
    """Numbers of one length that end in each digit twice, for a font, then some of each length."""
    tens = random.Random(0).sample(range(10, 100), 20)
    return [*(10 * ten + n % 10 for n, ten in enumerate(tens)), 7, 48, 2_905, 61_384]


class MenuTour:
    def __init__(self, connection: Connection, lesson: Lesson) -> None:
        self._connection = connection
        self._lesson = lesson
        self._config = lesson.config
        self._fade_ticks = 1

    def run(self) -> None:
        connection, lesson = self._connection, self._lesson
        purse_in_flash = known_state.end_cam(connection, self._config)
        is_full_build = known_state.has_statistics(connection)
        while is_fading(self._picture("T")) and self._fade_ticks < _LONGEST_FADE_TICKS:
            self._fade_ticks += self._config.timings.fade
        self._sweep_purses()
        self._title()
        if is_full_build:
            has_no_save = self._statistics() and purse_in_flash == self._config.starting_purse
            self._options(has_no_save=has_no_save)
        self._pause()
        lesson.learn_numbers("title/purse", "options/ante")
        connection.send(wire.soft_reboot())

    def _picture(self, letter: str, later_ticks: int = 0) -> Screenshot:
        self._connection.send(wire.jump(letter), commands.ticks(self._fade_ticks + later_ticks))
        return self._connection.screenshot()

    def _move(self, rows_down: int) -> None:
        step(self._connection, rows_down)

    def _walk(
        self, menu: str, move: Callable[[int], None], picture: Callable[[], Screenshot]
    ) -> Walk:
        found = walk(menu, move, picture)
        name_rows(self._lesson, menu, found.labels(), found.pictures[0])
        others = set(self._lesson.look.menus.wrapping) - {menu}
        self._lesson.set_menus(wrapping=tuple(sorted(others | {menu} if found.wraps else others)))
        return found

    def _sweep_purses(self) -> None:
        """`M` can put any number on two screens, and they teach the fonts."""
        connection = self._connection
        stake = self._stake()
        for purse in _purses():
            for field, letter, paid in (("title/purse", "T", 0), ("table/purse", "P", stake)):
                connection.send(wire.purse(purse + paid))
                self._lesson.add(self._picture(letter), {field: connection.state().purse})
        self._lesson.learn_font("title/purse")
        self._lesson.learn_font("table/purse")

    def _stake(self) -> int:
        return PROBE_PURSE - ask(self._connection, wire.purse(PROBE_PURSE), wire.jump("P")).purse

    def _title(self) -> None:
        connection, lesson = self._connection, self._lesson
        connection.send(wire.purse(PROBE_PURSE), wire.jump("T"))
        found = self._walk("title", self._move, lambda: self._picture("T"))
        row = lesson.look.menus.title.index(TitleItem.NEW_GAME)
        self._move(row)
        mode = known_state.start_from_title(connection)
        self._move(-row)
        for picture in self._title_samples(mode, in_progress=True):
            label = label_of(picture.indices, found.bands[row])
            lesson.look.labels[f"title {label}"] = f"title/{TitleItem.NEW_GAME}"
        # Only a board with no saved game can show the title without CONTINUE.
        if not ask(connection, wire.soft_reboot()).totals:
            self._title_samples(mode, in_progress=False)
        lesson.learn_choices("title/cursor", "title/mode")

    def _title_samples(self, mode: Mode, *, in_progress: bool) -> list[Screenshot]:
        """Every row in every mode, from the top and back. Gives those with the mode unselected."""
        connection = self._connection
        rows = title_items(self._lesson.look.menus, in_progress=in_progress)
        mode_row, unselected = rows.index(TitleItem.NEW_GAME), []
        for turn in range(len(Mode)):
            shown_mode = Mode((mode + turn) % len(Mode))
            for place, row in enumerate(rows):
                connection.send(wire.purse(purse := _purses()[-1 - (turn + place) % 7]))
                self._move(place > 0)
                picture = self._picture("T", _BLINK_TICKS * ((turn + place) % 2))
                fields = title_fields(row, shown_mode, purse, in_progress=in_progress)
                self._lesson.add(picture, fields)
                unselected += [picture] if place != mode_row else []
            self._move(mode_row + 1 - len(rows))
            tap(connection, Button.RIGHT)
            self._move(-mode_row)
        return unselected

    def _statistics(self) -> bool:
        """A row is a line that ends in a number. True if they are all zero."""
        lesson = self._lesson
        sample = Sample(self._picture("S"), {})
        fonts = [*lesson.look.fonts.values(), *lesson.known.fonts.values()]
        lines = {font: _closing_numbers(sample, font.height, sample.runs(font)) for font in fonts}
        font = max(lines, key=lambda font: len(lines[font]))
        runs = lines[font]
        if not runs and "statistics" not in self._config.not_shown:
            raise CannotLearn(
                "the statistics screen shows no numbers",
                "if that is by design, add `not_shown: [statistics]` to firmware.yaml",
                attachments=attached(sample.screenshot),
            )
        labels = [label_of(sample.indices, range(it.y, it.y + font.height)) for it in runs]
        names = name_rows(lesson, "statistics", labels, sample.screenshot)
        shown: Shown = {}
        for name, run in zip(names, runs, strict=True):
            if name in vars(Stats()):
                place = {"x": run.left, "y": run.y, "width": run.right - run.left}
                number = Number.model_validate({"font": lesson.look.add_font(font), **place})
                lesson.look.numbers[f"statistics/{name}"] = number
                shown[f"statistics/{name}"] = run.value
        lesson.add(sample.screenshot, shown)
        return not any(shown.values())

    def _options(self, *, has_no_save: bool) -> None:
        """Each value is seen with the cursor on its row, and off it."""
        connection, lesson = self._connection, self._lesson
        connection.send(wire.jump("O"))
        found = self._walk("options", self._move, lambda: self._picture("O"))
        rows = lesson.look.menus.options
        cycles, cursor = {}, 0
        for name in sorted(_VALUE_ROWS, key=rows.index):
            self._move(rows.index(name) - cursor)
            cursor = rows.index(name)
            cycles[name] = self._cycle(name, 1 if cursor + 1 < len(rows) else -1)
        self._move(-cursor)
        values = {
            name: self._values(name, [off for _, off in cycle], found, has_no_save=has_no_save)
            for name, cycle in cycles.items()
        }
        resting: Shown = {f"options/{name}": each[0] for name, each in values.items()}
        for row, picture in zip(rows, found.pictures, strict=True):
            lesson.add(picture, resting | {"options/cursor": row})
        for name, cycle in cycles.items():
            neighbour = rows[-2] if name == rows[-1] else rows[rows.index(name) + 1]
            for value, pictures in zip(values[name], cycle, strict=True):
                for picture, on in zip(pictures, (name, neighbour), strict=True):
                    lesson.add(picture, resting | {f"options/{name}": value, "options/cursor": on})
        bands = dict(zip(rows, found.bands, strict=True))
        lesson.learn_choices("options/cursor")
        for name in _VALUE_ROWS[1:]:
            zones = dict.fromkeys(map(str, values[name]), zone_of(bands[name]))
            lesson.learn_choice(f"options/{name}", zones, is_word=True)
        self._felt_colours([on for on, _ in cycles["felt"]], list(map(str, values["felt"])))

    def _cycle(self, name: str, aside: int) -> list[tuple[Screenshot, Screenshot]]:
        """Once round the row's values, so that it ends as it began."""
        cycle: list[tuple[Screenshot, Screenshot]] = []
        while len(cycle) <= MOST_ROWS:
            on = self._picture("O")
            if cycle and is_same(on, cycle[0][0]):
                return cycle
            self._move(aside)
            cycle.append((on, self._picture("O")))
            self._move(-aside)
            tap(self._connection, Button.RIGHT)
        raise CannotLearn(f"RIGHT does not go round the values of the option {name}")

    def _values(
        self, name: str, pictures: Sequence[Screenshot], found: Walk, *, has_no_save: bool
    ) -> Sequence[int | str]:
        """What each of these pictures shows. They begin wherever the board's save left the row."""
        lesson = self._lesson
        felts = [str(Felt(felt)) for felt in range(max(len(pictures), len(Felt)))]
        kinds = {"speed": list(map(str, Speed)), "felt": felts, "sound": ["on", "off"]}
        values: Sequence[int | str] = kinds.get(name) or self._config.antes
        if len(pictures) != len(values):
            raise CannotLearn(
                f"the option {name} has {len(pictures)} values, and the rig knows {len(values)}",
                "list them as `antes` in firmware.yaml" if name == "ante" else "",
                attachments=attached(pictures[0]),
            )
        turns = [[*values[first:], *values[:first]] for first in range(len(values))]
        if name == "ante":
            if (stake := self._stake()) not in values:
                raise FirmwareFailure(
                    "a game's ante is none of those that the rig knows",
                    [Mismatch("ante", " or ".join(map(str, values)), str(stake))],
                    notes=[
                        "if they were changed on purpose, list them as `antes` in firmware.yaml"
                    ],
                )
            return turns[values.index(stake)]
        if name == "felt":
            lesson.set_menus(felts=len(values))
        band = found.bands[lesson.look.menus.options.index(name)]
        words = [(lettering(it.indices, band) or [np.zeros((1, 1), bool)])[-1] for it in pictures]
        known = [known_name(lesson, name, shape_of(word)) for word in words]

        def fit(turn: Sequence[int | str]) -> tuple[int, bool, int]:
            """By the words that the rig knows, else by a blank flash, else by the words' widths."""
            return (
                sum(was == value for was, value in zip(known, turn, strict=True)),
                has_no_save and turn[0] == values[0],
                sum(it.shape[1] * len(str(value)) for it, value in zip(words, turn, strict=True)),
            )

        best = max(turns, key=fit)
        for word, value, was in zip(words, best, known, strict=True):
            if was not in (None, value):
                raise CannotLearn(f"the values of the option {name} are in another order")
            lesson.look.labels[f"{name} {shape_of(word)}"] = f"options/{value}"
        return best

    def _felt_colours(self, pictures: Sequence[Screenshot], names: Sequence[str]) -> None:
        palettes = np.stack([picture.palette for picture in pictures])
        entries = np.flatnonzero((palettes != palettes[0]).any(axis=(0, 2)))
        colours = Colours(entries=tuple(entries.tolist()), names={})
        for picture, name in zip(pictures, names, strict=True):
            if (other := colours.names.setdefault(colours.spell(picture), name)) != name:
                summary = f"the {other} and the {name} felt have the same colours"
                raise ImpossibleLook(summary, attachments=attached(picture))
            self._lesson.add(picture, {"options/colours": name})
        self._lesson.look.colours["options/colours"] = colours

    def _pause(self) -> None:
        """`J` closes this menu, so each picture opens it afresh and repeats the moves."""
        connection, lesson = self._connection, self._lesson
        moves: list[int] = []

        def picture(letter: str = "2") -> Screenshot:
            connection.send(wire.jump(letter), commands.ticks(self._fade_ticks))
            first_tick = connection.ticks
            tap(connection, Button.START)
            for rows_down in moves:
                self._move(rows_down)
            connection.tick(max(first_tick + _PAUSE_TICKS - connection.ticks, 1))
            return connection.screenshot()

        self._walk("pause", moves.append, picture)
        for place, row in enumerate(lesson.look.menus.pause):
            moves[:] = [place]
            for letter in "24P":
                lesson.add(picture(letter), {"pause/cursor": row})
        lesson.add(self._picture("2"), {"pause/cursor": None})
        lesson.learn_choices("pause/cursor")


def _closing_numbers(sample: Sample, height: int, runs: Sequence[FoundNumber]) -> list[FoundNumber]:
    """Those that stand alone at the end of their line. An S or an O may have a digit's shape."""
    closing = []
    for y in sorted({run.y for run in runs}):
        run = max((run for run in runs if run.y == y), key=lambda run: run.right)
        pieces = lettering(sample.indices, range(y, y + height))
        digits_px = (run.right - run.left) / len(str(run.value))
        is_alone = len(pieces) > 1 and pieces[-1].shape[1] <= run.right - run.left + 2 * digits_px
        if is_alone and run.right > SIDE_PX // 2:
            closing.append(run)
    return closing
