"""Plays unfinished games for samples of the table, the plate and the result. It never saves."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from rig.games.chyacht import wire
from rig.games.chyacht.build import build_on
from rig.games.chyacht.errors import ImpossibleLook
from rig.games.chyacht.learn.fitting import Sample, cut, fit_die, fit_faces, zone_of
from rig.games.chyacht.learn.lesson import Lesson
from rig.games.chyacht.learn.rows import is_same
from rig.games.chyacht.learn.sheet import attached
from rig.games.chyacht.player.player import Player
from rig.games.chyacht.player.shown import plate_fields, result_fields, seat_name, table_fields
from rig.games.chyacht.player.throw import ThrowStyle, forced_roll
from rig.games.chyacht.rules import Box, Dice, DiceSource, FirmwareConfig, Mode
from rig.games.chyacht.rules.controls import (
    JUMP_LETTERS,
    ON_CARD,
    ON_DICE,
    ON_ROLL,
    SELECT,
    A,
    B,
    Screen,
)
from rig.games.chyacht.rules.dice import DICE_COUNT, FACES, held_indices
from rig.games.chyacht.rules.game_state import ROLLS_PER_TURN, ROUNDS
from rig.games.chyacht.vision.fields import Mask
from rig.games.chyacht.vision.look import BuildLook, screen_of
from rig.games.chyacht.wire import Cam
from rig.protocol.commands import TICKS_PER_FRAME
from rig.verdict import FirmwareFailure

if TYPE_CHECKING:
    from rig.shelf.board import Board

_STILL_TICKS = 16
_LONGEST_WAIT_TICKS = 240
_TAB_MARGIN_PX = 3
_DICE = range(1, DICE_COUNT + 1)
# Each box that a random roll seldom fills, a second yacht, and the upper bonus.
_GOOD_GAME = (
    ((2, 3, 4, 5, 6), Box.LARGE_STRAIGHT),
    ((4, 4, 4, 4, 4), Box.YACHT),
    ((6, 6, 6, 6, 6), Box.SIXES),
    ((6, 6, 5, 5, 5), Box.FULL_HOUSE),
    ((5, 5, 5, 5, 1), Box.FIVES),
    ((6, 6, 6, 6, 3), Box.FOUR_KIND),
    ((4, 4, 4, 4, 1), Box.FOURS),
    ((1, 2, 3, 4, 6), Box.SMALL_STRAIGHT),
    ((3, 3, 3, 2, 2), Box.THREES),
    ((6, 6, 5, 5, 4), Box.CHANCE),
    ((2, 2, 2, 2, 5), Box.TWOS),
    ((5, 5, 5, 6, 2), Box.THREE_KIND),
)


def _varied_rolls() -> list[Dice]:
    """In each dozen, every die shows every face twice. The sums end in every digit twice."""
    shuffler = random.Random(0)
    while True:
        dozens = [[shuffler.sample([*FACES] * 2, 12) for _ in _DICE] for _ in range(2)]
        rolls = [roll for columns in dozens for roll in zip(*columns, strict=True)]
        endings = [sum(roll) % 10 for roll in rolls if sum(roll) >= 10]
        if all(endings.count(digit) >= 2 for digit in range(10)):
            return rolls


class Tour(Player):
    """Plays by the menus that have just been learned, so the rules are checked all the while."""

    def __init__(self, board: "Board", look: BuildLook, config: FirmwareConfig) -> None:
        config = replace(config, menus=look.menus, look=look, house="legal")
        build_on(board.connection, config).has_chosen_look = True
        super().__init__(board, config=config)


class TableTour(Tour):
    def __init__(self, board: "Board", lesson: Lesson) -> None:
        super().__init__(board, lesson.look, replace(lesson.config, dice="checked"))
        self._lesson = lesson
        self._first_seats: list[Sample] = []  # With the dice in one colour.

    def run(self) -> None:
        self._varied_game()
        self._good_game()
        self._first_turns()
        for mode in (Mode.DEALER, Mode.PARTY2, Mode.PARTY3, Mode.PARTY4):
            self._shared_game(mode)
        self._fit()

    def _varied_game(self) -> None:
        rolls = _varied_rolls()
        self.new_game(Mode.SOLO)
        for turn in range(ROUNDS - 1):
            self._sample_when_still()
            self._throw(rolls[turn])
            self._sample_holds(turn)
            self.hold(())
            self._throw(rolls[ROUNDS - 1 + turn])
            self._sample_holds(turn)
            self.hold(_DICE[:-1])
            self._throw(rolls[turn])
            if turn % 6 == 0:
                self._sample_cursor()
            card, dice = self._model.game.card, self._model.game.dice
            box = next(box for box in card.legal_boxes(dice) if box is not Box.CHANCE)
            # A on a box that is worth nothing would put a message across the wall.
            self._driver.queue(wire.score(box), partial(self._model.score, box))
            self.wait(1)
            self.settle()
        self._sample_when_still()
        self._sample_result()

    def _good_game(self) -> None:
        self.new_game(Mode.SOLO)
        for turn, (dice, box) in enumerate(_GOOD_GAME):
            self._throw(dice)
            if turn < DICE_COUNT - 1:
                self.hold(_DICE[-1 - turn :])
                self._throw(dice)
                self._sample_cursor()
            self.score(box)
            self._sample_when_still()
            if turn % 4 == 0:
                self._sample_result()
        if self._model.stats_are_known:
            self._check_stats()

    def _first_turns(self) -> None:
        """Totals that end in every digit, since the result has a font of its own."""
        for dice in _varied_rolls():
            self._driver.queue(wire.jump(JUMP_LETTERS[Mode.SOLO]), partial(self._deal, Mode.SOLO))
            self.wait(1)
            self.turn(dice, Box.CHANCE)
            self._sample_result()

    def _shared_game(self, mode: Mode) -> None:
        """Each seat shows every face, takes the lead, and has its card looked at by the others."""
        self.new_game(mode)
        self._sample_when_still()
        self._sample_result()
        turns = (((1, 2, 3, 4, 6), Box.CHANCE), ((5, 5, 6, 6, 6), Box.THREE_KIND))
        for round_number, (dice, box) in enumerate(turns):
            for seat in range(1 if mode is Mode.DEALER else mode.seats):
                self._throw(dice)
                self.hold(_DICE[:-1] if round_number else _DICE[1:])
                self._sample()
                self._throw(dice)
                self.hold(())
                self._throw(_rising(round_number, seat))
                for _ in range(mode.seats):
                    self._driver.tap(SELECT)
                    self._sample()
                dealer = [(6,) * 5 if round_number else (1, 1, 2, 2, 4)] * ROLLS_PER_TURN
                self.score(box, dealer=dealer if mode is Mode.DEALER else None)
                self._sample_when_still()
                self._sample_result()

    def _throw(self, dice: Sequence[int]) -> None:
        driver, game = self._driver, self._model.game
        self._table.go_to_roll()
        driver.force(forced_roll(game, dice))
        driver.tap(A)
        driver.run(0, self.config.timings.cam_in)
        for state in driver.until(
            lambda: driver.look().cam >= Cam.AT_REST, "the dice did not land"
        ):
            is_to_skip = state.cam is Cam.TUMBLING and not driver.buttons_down
            driver.run(B if is_to_skip else 0, 1 if is_to_skip else TICKS_PER_FRAME)
        held = [game.dice[die] for die in held_indices(game.held)]
        self._add(plate_fields(held, ROLLS_PER_TURN - game.rolls_left))
        self._pacer.new_throw(ThrowStyle()).land()
        self._sample_when_still()

    def _add(self, fields: Mapping[str, int | str | None]) -> None:
        sample = self._lesson.add(self._driver.last_picture(), dict(fields))
        if self._model.game.mode is Mode.SOLO:
            self._first_seats.append(sample)

    def _sample(self) -> None:
        self.wait(1)
        model = self._model
        model.seat_on_show = model.game.seat if model.seat_on_show is None else model.seat_on_show
        self._add(table_fields(model, model.seat_on_show))

    def _sample_when_still(self) -> None:
        """Something may never stop moving, so the wait has an end."""
        self.wait(self.config.timings.tray_drop)
        before = self._driver.last_picture()
        for _ in range(_LONGEST_WAIT_TICKS // _STILL_TICKS):
            self.wait(_STILL_TICKS)
            if is_same(before, now := self._driver.last_picture()):
                break
            before = now
        self._sample()

    def _sample_holds(self, turn: int) -> None:
        some = {die for die in _DICE if turn * 7 >> die - 1 & 1}
        for held in (some, set(_DICE) - some):
            self.hold(held)
            self._sample()

    def _sample_cursor(self) -> None:
        places = [
            (ON_ROLL, 0),
            *((ON_CARD, box) for box in Box),
            *((ON_DICE, n - 1) for n in _DICE),
        ]
        for focus, index in places:
            self._driver.place_cursor(focus, index)
            self._sample()

    def _sample_result(self) -> None:
        """`J E` shows the result of a game that is not over, and so has not been saved."""
        self._driver.jump(Screen.RESULT)
        self.wait(self.config.timings.fade)
        self._lesson.add(self._driver.last_picture(), result_fields(self._model.game))
        self._driver.jump(Screen.TITLE)
        self._driver.look()
        self._menus.continue_game()

    def _fit(self) -> None:
        lesson = self._lesson
        lesson.learn_font(f"table/offer {Box.CHANCE}")
        lesson.learn_font(f"result/total {Mode.SOLO} 1")
        kinds = ("box", "offer", "upper_sum", "bonus", "purse", "turn", "total")
        numbers = (*(f"table/{kind}" for kind in kinds), "plate/roll", "result/total")
        lesson.learn_numbers(*numbers)
        lesson.refuse_wrong_values(*numbers)
        lesson.learn_choices("table/filled", "table/held", "table/cursor")
        for name in lesson.names("table/seat", "table/card", "result/winner"):
            lesson.learn_choice(name, self._beside_totals(name))
            lesson.refuse_wrong_marks(name, lesson.names(f"{screen_of(name)}/total"))
        lesson.refuse_wrong_marks("table/cursor", lesson.names("table/box"))
        self._fit_dice()

    def _beside_totals(self, name: str) -> dict[str, Mask]:
        """Where a seat is marked. Its colours elsewhere would be right beside a wrong mark."""
        look, screen, mode = self._lesson.look, name.split("/")[0], Mode.parse(name.split()[1])
        totals = [look.numbers.get(f"{screen}/total {mode} {n + 1}") for n in range(mode.seats)]
        zones, digits = {}, zone_of(range(0))
        for seat, total in enumerate(totals):
            if total:
                font = look.fonts[total.font]
                rows = range(total.y - _TAB_MARGIN_PX, total.y + font.height + _TAB_MARGIN_PX)
                zones[seat_name(seat)] = zone_of(rows)
                left, right = total.x - 2 * font.advance, total.x + total.width + 2 * font.advance
                digits[total.y : total.y + font.height, max(left, 0) : right] = True
        return {seat: zone & ~digits for seat, zone in zones.items()}

    def _fit_dice(self) -> None:
        lesson = self._lesson
        for kind in ("table/die", "plate/die"):
            sightings: list[tuple[Sample, tuple[int, int, int, int], int]] = []
            for name in lesson.names(kind):
                held = name.replace("table/die", "table/held")
                cases = (None, "yes") if kind == "table/die" else (None,)
                groups = [list(_with(lesson.samples, held, case, kind)) for case in cases]
                own = set(self._first_seats)
                die = fit_die(lesson.labelled(name, filter(own.__contains__, it)) for it in groups)
                if die is None:
                    continue
                lesson.look.dice[name] = die
                for group, place in zip(groups, die.places * 2, strict=False):
                    labelled = lesson.labelled(name, group)
                    sightings += [(it, place, int(face)) for it, face in labelled if face]
            try:
                pips = ((cut(sample.indices, place), face) for sample, place, face in sightings)
                lesson.look.faces.update(fit_faces(pips))  # type: ignore[arg-type]
            except ImpossibleLook as refusal:
                where = "tray" if kind == "table/die" else "dice cam's plate"
                pictures = attached(sightings[0][0].screenshot)
                raise ImpossibleLook(f"on the {where}, {refusal}", attachments=pictures) from None


def _with(samples: Sequence[Sample], held: str, case: str | None, kind: str) -> Iterator[Sample]:
    return (it for it in samples if kind == "plate/die" or it.shown.get(held) == case)


def _rising(round_number: int, seat: int) -> Dice:
    """Worth more for each seat than for the one before."""
    return (
        (3, 3, 3, 4, 2 + seat + (seat > 0)) if round_number else (1, 2, 2, 4, 2 + seat + (seat > 0))
    )


_ROLLS_TRIED = 36
_FEWEST_OF_A_FACE = 8  # Fair dice give fewer once in 100,000 tries.


def has_known_generator(board: "Board", look: BuildLook, config: FirmwareConfig) -> bool:
    """Whether the rig predicts the dice, or need not. Any generator must be seeded, and fair."""
    tour = Tour(board, look, replace(config, dice="checked"))

    def thrown(seed: int, rolls: int) -> list[int]:
        faces: list[int] = []
        tour.new_game(Mode.PARTY4, seed=seed)
        for roll in range(rolls):
            held = roll % ROLLS_PER_TURN // 2
            tour.hold(_DICE[:held])
            tour.roll()
            faces += tour.state.dice[held:]
            if held:
                tour.score(tour.model.game.card.best_box(tour.state.dice))  # type: ignore[union-attr]
        return faces

    faces, source = thrown(1, _ROLLS_TRIED), DiceSource()
    source.seed(1)
    if faces == [source.next_face() for _ in faces]:
        return True
    again, other = thrown(1, ROLLS_PER_TURN), thrown(2, ROLLS_PER_TURN)
    if again != faces[: len(again)] or again == other:
        raise FirmwareFailure("the seed does not decide the dice")
    if (rare := min(FACES, key=faces.count)) and faces.count(rare) < _FEWEST_OF_A_FACE:
        raise FirmwareFailure(
            f"the dice are unfair: {faces.count(rare)} of {len(faces)} showed {rare}"
        )
    return config.dice == "checked"
