"""The verbs of a test. After each one, the board's whole state has been checked by the rules."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Literal

from rig.player import arguments, expectations, known_state, reboots
from rig.player.board import PlayerBoard
from rig.player.budget import FrameBudget
from rig.player.dice_checks import SEE_NEEDS_A_DEALER, DiceChecks
from rig.player.saves import Saves
from rig.player.settings import DEFAULT_SEED, Pace, PlayerSettings
from rig.player.shakes import Shakes
from rig.player.sight import Sight
from rig.player.sitting import GameSetup, Sitting
from rig.player.throws import ThrowStyle, forced_roll
from rig.protocol import Button, SavePages, State
from rig.rules import Box, Felt, IllegalMove, Mode, Options, SaveState, Speed, parse_box
from rig.verdict import Findings, FirmwareFailure, Mismatch

DealerRolls = Sequence[Sequence[int]] | Literal["stop"] | None


class Player:
    """Dice, seats and rounds count from 1. Set the attributes before `new_game`."""

    def __init__(
        self,
        board: PlayerBoard,
        settings: PlayerSettings | None = None,
        findings: Findings | None = None,
    ) -> None:
        self.board = board
        self.settings = settings = settings or PlayerSettings()
        self.findings = findings = findings or Findings()
        self.pace: Pace = "hurried"
        self.house_legal = settings.config.house == "legal"
        self.pages: SavePages | None = None  # As read at the last hard reboot.
        other_shakes = settings.shake_variant > 0
        self._sight = Sight(board, findings, settings.goldens, other_shakes=other_shakes)
        self._dice_checks = DiceChecks(findings)
        self._saves = Saves()
        self._shakes = Shakes(DEFAULT_SEED, settings.shake_variant)
        self._started: Sitting | None = None

    @property
    def see_every_throw(self) -> bool:
        return self._dice_checks.every_throw

    @see_every_throw.setter
    def see_every_throw(self, see: bool) -> None:
        self._dice_checks.every_throw = see

    @property
    def state(self) -> State:
        return self._sitting.driver.look()

    @property
    def model(self) -> SaveState:
        """The purse, options, statistics and game, by the rig's rules."""
        self._sitting.driver.look()
        return self._sitting.model.save_state

    @property
    def saved(self) -> SaveState | None:
        """The last save as it went to flash, with the amount that makes its purse unique."""
        return self._saves.latest

    def new_game(
        self,
        mode: Mode | str = "solo",
        *,
        seed: int | None = None,
        purse: int | None = None,
        ante: int | None = None,
        speed: Speed | str = "normal",
        felt: Felt | str = "green",
    ) -> None:
        """Start from the known state. The purse is before the ante."""
        config = self.settings.config
        seed = next(s for s in (seed, self.settings.run_seed, DEFAULT_SEED) if s is not None)
        setup = GameSetup(
            mode=Mode.parse(mode),
            seed=seed,
            purse=config.starting_purse if purse is None else purse,
            options=arguments.changed_options(Options(), config, ante=ante, speed=speed, felt=felt),
            config=config,
            hurried=self.pace == "hurried",
            house_legal=self.house_legal,
        )
        if earlier := self._started:
            earlier.finish()
        self._shakes = Shakes(seed, self.settings.shake_variant)
        self._started = Sitting(
            self.board, setup, self._saves, self._sight, self._dice_checks, self.findings
        )
        if earlier:
            self._started.model.stats_at_start = earlier.model.stats_at_start
            self._started.model.stats_are_known &= earlier.model.stats_are_known
        self.wait(1)

    def roll(
        self,
        dice: Sequence[int] | None = None,
        *,
        shake_ticks: int | None = None,
        see: bool = False,
        whole: bool = False,
        snapshot: str | None = None,
        every: int = 6,
        budget: FrameBudget | None = None,
    ) -> None:
        """Throw the dice that are not held: onto `dice`, or as the seed has it.

        `snapshot` compares a frame of the whole throw, `every` so many ticks, with that golden.
        """
        sitting = self._my_turn("roll")
        if reason := sitting.model.game.why_no_roll():
            raise IllegalMove(f"cannot roll: {reason}")
        arguments.check_counts(shake_ticks=shake_ticks, every=every)
        if snapshot == "":
            raise IllegalMove("a snapshot needs a name")
        forced = None if dice is None else forced_roll(sitting.model.game, dice)
        style = ThrowStyle(
            hurried=self.pace == "hurried" and not (whole or snapshot or budget),
            film=self._sight.start_film(snapshot) if snapshot else None,
            film_every=every,
        )
        sitting.table.go_to_roll()
        if forced:
            sitting.driver.force(forced)
        if budget:
            self.board.connection.perf()  # Its figures run from the last time that it was asked.
        shake_ticks = self._shakes.next(shake_ticks, varied=self.see_every_throw)
        self._dice_checks.next_throw = see
        sitting.pacer.new_throw(style).shake_and_throw(shake_ticks)
        if budget:
            budget.check(self.board.connection.perf(), self.findings)

    def hold(self, positions: Iterable[int]) -> None:
        """Hold exactly these dice."""
        self._my_turn("hold").table.hold(positions)

    def score(self, box: Box | str, *, dealer: DealerRolls = None, see: bool = False) -> None:
        """Score, and wait out the dealer's turn. `dealer` forces its rolls, or is "stop".

        `see` checks the dealer's throws, whenever its turn is played.
        """
        sitting = self._my_turn("score")
        if dealer is not None and sitting.model.game.mode is not Mode.DEALER:
            raise IllegalMove("there is no dealer in this game")
        if see and sitting.model.game.mode is not Mode.DEALER:
            raise IllegalMove(SEE_NEEDS_A_DEALER)
        sitting.table.score(parse_box(box))
        if see:
            sitting.driver.look()
            self._dice_checks.dealers_turn = sitting.model.turns_played
        if dealer == "stop":
            sitting.pacer.until_still()
        else:
            sitting.pacer.until_settled(dealer or ())
        sitting.driver.look()

    def turn(self, dice: Sequence[int] | None, box: Box | str) -> None:
        self.roll(dice)
        self.score(box)

    def refuse(self, *moves: Box | str) -> None:
        """Try each of these boxes, "roll" or "hold", and require that nothing comes of it."""
        if not moves:
            raise IllegalMove("name a box, roll or hold to refuse")
        self.settle()
        game = self._sitting.model.save_state.game
        table = (self._sitting if game and game.is_over else self._my_turn("try a move")).table
        for move in moves:
            if move == "roll":
                table.refuse_roll()
            elif move == "hold":
                table.refuse_hold()
            else:
                table.refuse_box(parse_box(move))

    def press(self, *buttons: Button | str, ticks: int = 1) -> None:
        """Hold the buttons down for so many ticks, then let go for one."""
        sitting = self._sitting
        mask = arguments.button_mask(buttons, ticks, self.settings.config)
        if sitting.driver.buttons_down & mask:
            self.wait(1)
        sitting.pacer.hold_buttons(mask, ticks)
        self.wait(1)

    def wait(self, ticks: int) -> None:
        arguments.check_counts(ticks=ticks)
        self._sitting.pacer.wait(ticks)

    def cancel_shake(self) -> None:
        """Start a shake, and put the dice back with B."""
        self._my_turn("shake").table.cancel_shake()
        self.settle()

    def settle(self) -> None:
        """Wait until the cam, the score show and the dealer are done."""
        self._sitting.pacer.until_settled()
        self._sitting.read_cards_if_due()

    def autoplay(self, turns: int | None = None) -> None:
        """The house plays to the end, or so many of the player's turns."""
        arguments.check_counts(turns=turns)
        self._my_turn("autoplay").pacer.autoplay(turns)
        self.settle()

    def save(self) -> None:
        """START, then SAVE & QUIT."""
        self._sitting.menus.save_and_quit()

    def reboot(self, hard: bool = False) -> None:
        sitting = self._sitting
        sitting.driver.require_full_build()
        sitting.pacer.until_still()
        self.pages = reboots.reboot(sitting.driver, sitting.menus, hard=hard)

    def continue_game(self) -> None:
        """CONTINUE on the title, then read every seat's card."""
        self._sitting.menus.continue_game()
        self._sitting.cards_are_unread = True
        self._sitting.read_cards_if_due()

    def set_options(
        self,
        *,
        ante: int | None = None,
        speed: Speed | str | None = None,
        felt: Felt | str | None = None,
        sound: bool | None = None,
    ) -> None:
        """Through the options menu, which saves."""
        config, now = self.settings.config, self.model.options
        wanted = arguments.changed_options(now, config, ante=ante, speed=speed, felt=felt)
        self._sitting.menus.set_options(wanted if sound is None else replace(wanted, sound=sound))

    def see_tray(self) -> None:
        sitting = self._my_turn("see the tray")
        game = sitting.model.game
        self._sight.check_tray(game.dice if game.has_rolled else (), game.held, self.wait)

    def see_card(self) -> None:
        self._my_turn("see the card").cards.check_on_show()

    def snapshot(self, name: str) -> None:
        self._sitting.driver.look()
        self._sight.snapshot(name)

    def expect(self, **values: Any) -> None:
        """Require these literal values of the board, under the names that scenarios use."""
        expectations.check_not_empty(values)
        if wrong := self.differences(**values):
            raise FirmwareFailure("the board is not as the test expects", wrong)

    def differences(self, **values: Any) -> list[Mismatch]:
        return self._sitting.differences(values)

    def finish(self) -> None:
        """Call this when a test's body has passed: it makes the checks that had to wait."""
        if self._started:
            self._started.finish()
        self._dice_checks.end_test()
        self._sight.finish()

    def restore(self) -> None:
        known_state.restore(self.board.connection, self.settings.config)

    @property
    def _sitting(self) -> Sitting:
        if self._started is None:
            raise IllegalMove("call new_game first")
        return self._started

    def _my_turn(self, move: str) -> Sitting:
        self._sitting.take_turn(move)
        return self._sitting
