"""Runs ticks on the board and keeps the model in step, checking every state that it sees."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, cast

from rig.games.chyacht import wire
from rig.games.chyacht.build import GENERATOR, Build
from rig.games.chyacht.player.comparison import differences_from, predicted_state, spell
from rig.games.chyacht.player.dice_checks import DiceChecks
from rig.games.chyacht.player.following import TickStep, decoy_focus, follow
from rig.games.chyacht.player.model import Model
from rig.games.chyacht.player.saves import Saves
from rig.games.chyacht.player.shown import card_fields, describe
from rig.games.chyacht.rules import Box, Dice
from rig.games.chyacht.rules.controls import (
    JUMP_LETTERS,
    SELECT,
    START,
    A,
    B,
    Screen,
)
from rig.games.chyacht.wire import Cam, Focus, State
from rig.protocol import commands
from rig.protocol.commands import Button, Command
from rig.protocol.connection import Connection
from rig.protocol.errors import LinkGlitch
from rig.protocol.screenshot import Screenshot
from rig.verdict import (
    Attachment,
    Findings,
    FirmwareFailure,
    Mismatch,
    ModelMismatch,
    RigProblem,
    Skip,
)

if TYPE_CHECKING:
    from rig.shelf.board import Board


_MOST_BATCHES = 3000
_MOST_FRAMES = 150
_FRAME_TICKS = 4
_FRAME_MS = 1000 * _FRAME_TICKS // 60
_FRAMES_AT_REST = 9
_RELEASE = commands.buttons(0)


class Retake:
    """Keeps what was sent since the game began, for as long as it is safe to send it again."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._start_again: Callable[[], object] = lambda: None
        self._batches: list[list[Command]] | None = None

    def begin(self, start_again: Callable[[], object]) -> None:
        """`start_again` brings the board back to where it is now."""
        self._start_again = start_again
        self._batches = []

    @property
    def batches_sent(self) -> int:
        return len(self._batches or ())

    def note(self, batch: list[Command]) -> None:
        if self._batches is not None:
            self._batches.append(batch)
        if self.batches_sent > _MOST_BATCHES:
            self.give_up()

    def give_up(self) -> None:
        """After a save or a reboot, playing it all again would write flash or go differently."""
        self._batches = None

    def film_from(self, first_batch: int) -> list[Attachment]:
        from rig.camera.pictures import encode_gif

        batches, self._batches = self._batches, None
        if batches is None:
            return []
        try:
            with self._connection.traced_as("# The throw was played again, to film it."):
                self._start_again()
                for batch in batches[:first_batch]:
                    self._connection.send(*batch)
                frames = self._film(batches[first_batch:])
        except RigProblem:
            return []  # The failure itself matters more than its illustration.
        film = encode_gif([frame.picture for frame in frames], 2, _FRAME_MS)
        return [Attachment("whole-throw.gif", "The whole throw, filmed by playing it again", film)]

    def _film(self, batches: list[list[Command]]) -> list[Screenshot]:
        connection = self._connection
        for batch in batches:
            if commands.buttons(Button.A) not in batch and connection.state().cam:
                connection.send(*(command for command in batch if command.letter == "F"), _RELEASE)
                break
            connection.send(*batch)
        frames: list[Screenshot] = []
        frames_at_rest = 0
        while frames_at_rest < _FRAMES_AT_REST and len(frames) < _MOST_FRAMES:
            connection.tick(_FRAME_TICKS)
            frames.append(connection.screenshot())
            frames_at_rest += connection.state().cam is Cam.AT_REST
        return frames


# Several times the longest turn of the house, so that only a game that is stuck gets this far.
PATIENCE_TICKS = 6000
LEAN_BUILD = "this is a lean build, with no saving, options or statistics: build with -DCHYD_FULL"


class Driver:
    """A step's closing state is asked for with the next step, which saves a round trip.

    So the model may be one step behind the board. `look` brings it up to date.
    """

    def __init__(
        self,
        board: "Board",
        model: Model,
        saves: Saves,
        findings: Findings,
        dice_checks: DiceChecks,
        build: Build,
        *,
        is_full_build: bool,
    ) -> None:
        self.board = board
        self.connection = board.connection
        self.model = model
        self.saves = saves
        self.findings = findings
        self.dice_checks = dice_checks
        self.build = build
        self.is_full_build = is_full_build
        self.has_diverged = False  # After a mismatch the model means nothing.
        self.retake = Retake(self.connection)
        self._state = predicted_state(model, Cam.OFF)
        self._unchecked: TickStep | None = None
        self._queued: list[tuple[Command, Callable[[], object]]] = []
        self._mark = 0
        self._is_ready_for_house_save = False
        self.buttons_down = 0

    def run(self, buttons: int = 0, ticks: int = 1, *, blind: bool = False) -> None:
        """Run ticks with these buttons down.

        A blind step goes out before the last one has been checked, so it must be harmless whatever
        that did: it may not save, nor outlast a fade to the table or a show before the dealer.
        """
        if not blind:
            self._check_last_step()
            self._prepare_for(buttons)
        self._send(commands.buttons(buttons), commands.ticks(ticks))
        self._unchecked = TickStep(buttons, ticks, self._state)
        self.buttons_down = buttons

    def tap(self, button: int, *, blind: bool = False) -> None:
        """A fresh press of one tick. The button stays down until the next step."""
        if self.buttons_down & button:
            self.run(blind=blind)
        self.run(button, blind=blind)

    def look(self) -> State:
        """The board's state now, checked against the model."""
        if self._queued:
            self._send(wire.state())
        self._check_last_step()
        return self._state

    def until(self, is_done: Callable[[], bool], complaint: str) -> Iterator[State]:
        """Yield the state for as long as there is something to wait for."""
        deadline = self.connection.ticks + PATIENCE_TICKS
        self._check_last_step()
        while not is_done():
            if self.connection.ticks > deadline:
                raise FirmwareFailure(f"{complaint} in {PATIENCE_TICKS:,} ticks")
            yield self._state
            self._check_last_step()

    def queue(self, command: Command, effect: Callable[[], object] = lambda: None) -> None:
        """Send a command with the next step, and have it take effect on the model then."""
        self._queued.append((command, effect))

    def force(self, dice: Dice) -> None:
        self.queue(wire.force(dice), lambda: self.model.source.force(dice))

    def set_purse(self, purse: int) -> None:
        self.queue(wire.purse(purse), lambda: setattr(self.model.save_state, "purse", purse))

    def place_cursor(self, focus: int, index: int) -> None:
        def effect() -> None:
            cursor = self.model.cursor
            cursor.focus = focus
            if focus == Focus.DICE:
                cursor.die = index
            else:
                cursor.box = Box(index)

        self.queue(wire.cursor(Focus(focus), index), effect)

    def jump(self, screen: Screen) -> None:
        """Go straight to a menu, with no fade and no save. The cam and the show must be over."""

        def effect() -> None:
            self.model.options_opened_from = Screen.TITLE
            self.model.enter(screen)

        self.queue(wire.jump(JUMP_LETTERS[screen]), effect)

    def screenshot(self) -> Screenshot:
        """The picture after one more tick, since a command alone redraws nothing."""
        self.run()
        return self.last_picture()

    def last_picture(self) -> Screenshot:
        """The picture last drawn. The same round trip brings the model up to date."""
        if self._queued:
            self.look()
        if self._unchecked is None:
            return self.connection.screenshot()
        state, screenshot = self.connection.send(wire.state(), commands.screenshot())
        self._accept(cast(State, state), can_ask_again=True)
        return cast(Screenshot, screenshot)

    def require_full_build(self) -> None:
        if not self.is_full_build:
            raise Skip(LEAN_BUILD)

    def _check_last_step(self) -> None:
        if self._unchecked is not None:
            self._accept(self.connection.state(), can_ask_again=True)

    def _send(self, *closing: Command) -> None:
        queued, self._queued = self._queued, []
        batch = [*(command for command, _ in queued), *closing]
        self.retake.note(batch)
        opening = [wire.state()] if self._unchecked else []
        replies = self.connection.send(*opening, *batch)
        if opening and isinstance(replies[0], State):
            self._accept(replies[0], can_ask_again=False)
        for _, effect in queued:
            effect()
        if isinstance(replies[-1], State):
            self._accept(replies[-1], can_ask_again=True)

    def _accept(self, state: State, *, can_ask_again: bool) -> None:
        cam_before = self._state.cam
        step, self._unchecked, self._state = self._unchecked, None, state
        if self.has_diverged:
            return
        if step and step.buttons and (menu := self.model.menu_on_show):
            self.build.steer_by(menu, self.findings)
        mismatches = (
            follow(self.model, step, state) if step else differences_from(self.model, state)
        )
        if mismatches:
            self._fail(mismatches, state if can_ask_again else None)
        self.dice_checks.follow(self.model, cam_before, state.cam, step.ticks if step else 0)
        if self.model.new_save is not None:
            self._collect_save()
        if {self.model.screen, self.model.fading_to} & {Screen.OPTIONS, Screen.STATS}:
            self.require_full_build()

    def _fail(self, mismatches: list[Mismatch], state: State | None) -> None:
        self.has_diverged = True
        self._queued.clear()
        game = self.model.save_state.game
        if game and game.dice != self._state.dice and not self.model.source.was_forced:
            self.build.doubts.add(GENERATOR)
        self.connection.resynchronise()
        if state is not None and self.connection.state() != state:
            raise LinkGlitch("the board gave two different states with no tick between them")
        if self._mark:
            why = f"{self._mark} of it was added to make this save unique"
            mismatches = [replace(m, why=why) if m.field == "purse" else m for m in mismatches]
        if mismatches[0].field == "cursor" and self.model.cursor.focus == self._state.focus:
            mismatches[:0] = self._wrong_offers()
        raise ModelMismatch("the board and the rules disagree", mismatches)

    def _wrong_offers(self) -> list[Mismatch]:
        """The cursor goes to the best box, so a wrong score often shows there first."""
        game = self.model.game
        offers = {n: it for n, it in card_fields(game, game.seat).items() if "offer" in n}
        shown = self.build.look.differences(self.connection.screenshot(), offers)
        why = f"for {spell(game.dice)}"
        return [
            Mismatch(describe(name), str(offers[name] or 0), str(points), why, "screen shows")
            for name, points in shown.items()
            if points is not None and self.model.seat_on_show == game.seat
        ]

    def _prepare_for(self, buttons: int) -> None:
        if self.has_diverged:
            return
        model = self.model
        if (focus := decoy_focus(model)) is not None:
            model.decoy_covers = model.cursor.focus
            self.place_cursor(focus, model.cursor.box)
        if model.house_is_playing and model.is_last_turn and not self._is_ready_for_house_save:
            self._is_ready_for_house_save = True
            self._before_save(ends_game=True)
        if trial := self._trial_that_saves(buttons):
            ends_game = trial.turns_played > model.turns_played
            if not ends_game:
                self.require_full_build()
            self._before_save(ends_game=ends_game)

    def _trial_that_saves(self, buttons: int) -> Model | None:
        model = self.model
        is_in_a_turn = model.is_on_table and not model.is_last_turn
        could_save = buttons & (SELECT | (A | B | START) & ~self.buttons_down)
        if is_in_a_turn or not could_save or model.screen is Screen.TITLE:
            return None
        if self._queued:
            self.look()
        trial = model.copy()
        trial.take_input(buttons, end_screen_ready=True)
        return trial if trial.new_save else None

    def _before_save(self, *, ends_game: bool) -> None:
        if not self.is_full_build:
            return
        self.board.before_save()
        self.retake.give_up()
        # The end of a staked game is unique by its count of games, and a mark would change who is
        # broke. The refill that may follow differs from it by its purse.
        is_unique = self.model.screen is Screen.BROKE or (ends_game and self.model.game.ante > 0)
        if not is_unique and not self._mark:
            self._mark = self.saves.new_mark(self.model.save_state.purse)
            self.set_purse(self.model.save_state.purse + self._mark)

    def _collect_save(self) -> None:
        saved, self.model.new_save = self.model.new_save, None
        if saved is None or not self.is_full_build:
            return
        self.saves.record(saved, self._mark)
        self.findings.saves += 1
        self._is_ready_for_house_save = False
        if self._mark:
            self.set_purse(self.model.save_state.purse - self._mark)
            self._mark = 0
