"""The player's moves at the table, made on the buttons, and reading the seats' cards."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace

from rig.games.chyacht.player.driver import Driver
from rig.games.chyacht.player.pacer import Pacer
from rig.games.chyacht.player.screen_checks import STEP_TICKS, ScreenChecks
from rig.games.chyacht.player.shown import seat_name, table_fields
from rig.games.chyacht.rules import Box, IllegalMove
from rig.games.chyacht.rules.controls import (
    DOWN,
    LEFT,
    ON_CARD,
    ON_DICE,
    ON_ROLL,
    RIGHT,
    SELECT,
    UP,
    A,
    B,
    Cursor,
    Pad,
)
from rig.games.chyacht.rules.dice import DICE_COUNT, held_indices
from rig.protocol.screenshot import Screenshot

_CANCEL_AFTER_TICKS = 8


class Table:
    """Hurried, the cursor is put in place by a command. At a player's pace it is walked there."""

    def __init__(self, driver: Driver, *, hurried: bool) -> None:
        self._driver = driver
        self.hurried = hurried

    def go_to_roll(self) -> None:
        self._go_to(ON_ROLL, self._driver.model.cursor.box)

    def hold(self, positions: Iterable[int]) -> None:
        game = self._driver.model.game
        wanted = _mask_of(positions)
        if wanted != game.held and (reason := game.why_no_hold()):
            raise IllegalMove(f"cannot hold: {reason}")
        for die in held_indices(wanted ^ game.held):
            self._go_to(ON_DICE, die)
            self._driver.tap(A, blind=self.hurried)
        self._driver.look()

    def score(self, box: Box) -> None:
        """Press A on the box: twice if it is worth nothing. This leaves the show running."""
        driver, model = self._driver, self._driver.model
        if reason := model.game.why_no_score(box):
            raise IllegalMove(f"cannot score: {reason}")
        blind = self.hurried and not model.is_last_turn
        self._go_to(ON_CARD, box)
        is_worthless = model.game.card.offers(model.game.dice)[box] == 0
        if is_worthless and (not self.hurried or model.cursor.asked_once != box):
            driver.tap(A)
            if not self.hurried and driver.look().busy:
                return  # An earlier raw press had asked once already.
        driver.tap(A, blind=blind)

    def cancel_shake(self) -> None:
        driver = self._driver
        if reason := driver.model.game.why_no_roll():
            raise IllegalMove(f"cannot shake: {reason}")
        self.go_to_roll()
        driver.tap(A)
        driver.run(A, _CANCEL_AFTER_TICKS)
        driver.run(A | B)

    def refuse_roll(self) -> None:
        if not self._driver.model.game.why_no_roll():
            raise IllegalMove("the rules allow a roll here, so it cannot be refused")
        self._try_in_vain(ON_ROLL, self._driver.model.cursor.box, presses=1)

    def refuse_hold(self) -> None:
        if not self._driver.model.game.why_no_hold():
            raise IllegalMove("the rules allow a hold here, so it cannot be refused")
        self._try_in_vain(ON_DICE, self._driver.model.cursor.die, presses=1)

    def refuse_box(self, box: Box) -> None:
        if not self._driver.model.game.why_no_score(box):
            raise IllegalMove(f"the rules allow {box} here, so it cannot be refused")
        # A legal box that is worth nothing ignores the first press too.
        self._try_in_vain(ON_CARD, box, presses=2)

    def _try_in_vain(self, focus: int, index: int, presses: int) -> None:
        driver, model = self._driver, self._driver.model
        if model.game.is_over:
            driver.tap(A)
        elif model.game.has_rolled:
            self._go_to(focus, index)
            for _ in range(presses):
                driver.tap(A)
        else:  # A would shake. What must be refused is leaving ROLL at all.
            driver.tap(UP)
            driver.place_cursor(focus, index)
        driver.run()
        driver.look()

    def _go_to(self, focus: int, index: int) -> None:
        def is_there(cursor: Cursor) -> bool:
            return cursor.focus == focus and (focus == ON_ROLL or cursor.selection == index)

        if not self.hurried:
            self._driver.look()
        route = None if self.hurried else self._route(is_there)
        if route is None:  # The D-pad cannot reach ROLL when no rolls are left.
            self._driver.place_cursor(focus, index)
        for button in route or ():
            self._driver.tap(button)

    def _route(self, is_there: Callable[[Cursor], bool]) -> list[int] | None:
        """The fewest presses of the D-pad that get there."""
        model = self._driver.model
        frontier: deque[tuple[Cursor, list[int]]] = deque([(model.cursor, [])])
        visited = set()
        while frontier:
            cursor, route = frontier.popleft()
            if is_there(cursor):
                return route
            for button in (LEFT, RIGHT, UP, DOWN):
                moved, pad = replace(cursor), Pad(model.save_state.config.timings)
                pad.sample(button)
                moved.steer(model.game, pad)
                if (place := (moved.focus, moved.die, moved.box)) not in visited:
                    visited.add(place)
                    frontier.append((moved, [*route, button]))
        return None


def _mask_of(positions: Iterable[int]) -> int:
    mask = 0
    for position in positions:
        if isinstance(position, bool) or position not in range(1, DICE_COUNT + 1):
            raise IllegalMove(
                f"dice are numbered 1 to {DICE_COUNT} from the left, not {position!r}"
            )
        mask |= 1 << position - 1
    return mask


class Cards:
    """The player must have the turn, for SELECT to bring up another seat's card."""

    def __init__(self, driver: Driver, pacer: Pacer, screens: ScreenChecks) -> None:
        self._driver = driver
        self._model = driver.model
        self._wait = pacer.wait
        self._screens = screens

    def check_on_show(self) -> Screenshot:
        """All of the table: the wall, the card, the tray, the purse and the cursor."""
        picture = self._driver.last_picture()
        fields = table_fields(self._model, self._seat_on_show())
        return self._screens.check("the table", fields, self._wait, picture)

    def check_all(self) -> None:
        seats, first = len(self._model.game.cards), self._seat_on_show()
        for offset in range(seats):
            self._select((first + offset) % seats)
            self.check_on_show()
        self._show(first)

    def read(self, seat: int) -> tuple[int | None, ...]:
        """The thirteen boxes as lettered, once the screen is seen to agree with the model."""
        seats = len(self._model.game.cards)
        if not 0 <= seat < seats:
            raise IllegalMove(f"there is no seat {seat + 1}: this game has {seats}")
        if not self._screens.build.look.has("table/box ones"):
            self._driver.findings.not_applicable("the boxes", "the look has no card")
        first = self._seat_on_show()
        self._show(seat)
        self.check_on_show()
        self._wait(2 * STEP_TICKS)  # Goldens that were taken after this step count on these ticks.
        self._show(first)
        return self._model.game.cards[seat].lettered()

    def _show(self, seat: int) -> None:
        self._select(seat)
        self._driver.look()

    def _select(self, seat: int) -> None:
        for _ in range((seat - self._seat_on_show()) % len(self._model.game.cards)):
            self._driver.tap(SELECT, blind=True)

    def _seat_on_show(self) -> int:
        model = self._model
        if model.seat_on_show is None:
            game, screenshot = model.game, self._driver.last_picture()
            other = self._screens.build.look.read(f"table/card {game.mode}", screenshot)
            seats = (seat for seat in range(len(game.cards)) if seat_name(seat) == other)
            model.seat_on_show = next(seats, game.seat)
        return model.seat_on_show
