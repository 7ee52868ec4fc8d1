"""The verbs of a test. After each one, the board's whole state has been checked by the rules."""

import random
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any, Literal

from rig.games.chyacht import wire
from rig.games.chyacht.build import build_on
from rig.games.chyacht.known_state import reach_known_state
from rig.games.chyacht.player import expectations, reboots, recovery
from rig.games.chyacht.player.comparison import spell
from rig.games.chyacht.player.dice_checks import SEE_NEEDS_A_DEALER, DiceChecks
from rig.games.chyacht.player.driver import Driver
from rig.games.chyacht.player.menus import Menus
from rig.games.chyacht.player.model import Model
from rig.games.chyacht.player.pacer import Pacer
from rig.games.chyacht.player.reboots import require_known_stats, stats_differences
from rig.games.chyacht.player.saves import Saves
from rig.games.chyacht.player.screen_checks import ScreenChecks
from rig.games.chyacht.player.table import Cards, Table
from rig.games.chyacht.player.throw import FrameBudget, ThrowStyle, forced_roll
from rig.games.chyacht.rules import (
    STOCK,
    Box,
    Felt,
    FirmwareConfig,
    IllegalMove,
    Mode,
    Options,
    SaveState,
    Speed,
    Stats,
    parse_box,
)
from rig.games.chyacht.rules.controls import JUMP_LETTERS, Pad, Screen
from rig.games.chyacht.save_page import SavePages
from rig.games.chyacht.wire import Cam, State
from rig.player import DEFAULT_SEED, BasicPlayer, PlayerSettings, button_mask, check_counts
from rig.protocol.commands import Button
from rig.verdict import (
    Findings,
    Mismatch,
    ModelMismatch,
    RigError,
    RigProblem,
    StepRecord,
)

if TYPE_CHECKING:
    from rig.shelf.board import Board


def changed_options(
    options: Options,
    config: FirmwareConfig,
    *,
    ante: int | None,
    speed: Speed | str | None,
    felt: Felt | str | None,
) -> Options:
    if ante is not None and ante not in config.antes:
        raise IllegalMove(f"the ante is one of {spell(config.antes)}, not {ante!r}")
    return replace(
        options,
        ante_index=options.ante_index if ante is None else config.antes.index(ante),
        speed=options.speed if speed is None else Speed.parse(speed),
        felt=options.felt if felt is None else Felt.parse(felt),
    )


# A shorter shake ends while the cam is still coming in, and always gives the same tumble.
_VARIED_SHAKE_TICKS = range(19, 80)


class Shakes:
    def __init__(self, seed: int, settings: PlayerSettings) -> None:
        """The run's seed counts even where a game has its own, so that nights see new throws."""
        self._variant = settings.variant
        run = "" if settings.run_seed is None else f" {settings.run_seed}"
        self._random = random.Random(f"{seed} {settings.variant}{run}")

    def next(self, asked_ticks: int | None, *, varied: bool) -> int:
        if asked_ticks is not None and not self._variant:
            return asked_ticks
        if asked_ticks is not None:  # Stay near the strength that was asked for.
            return max(asked_ticks, _VARIED_SHAKE_TICKS.start) + self._variant
        return self._random.choice(_VARIED_SHAKE_TICKS) if varied or self._variant else 1


_TICKS_TO_COME_TO_REST = 16
_TRIES_TO_COME_TO_REST = 100


DealerRolls = Sequence[Sequence[int]] | Literal["stop"] | None


Pace = Literal["hurried", "player"]


class Player(BasicPlayer):
    """Dice, seats and rounds count from 1. Set the attributes before `new_game`."""

    foresees_saves = True

    def __init__(
        self,
        board: "Board",
        settings: PlayerSettings | None = None,
        findings: Findings | None = None,
        config: FirmwareConfig = STOCK,
    ) -> None:
        super().__init__(board, settings, findings)
        self.config = config
        self.pace: Pace = "hurried"
        self.house_legal = config.house == "legal"
        self.pages: SavePages | None = None  # As read at the last reboot.
        self._build = build_on(board.connection, config)
        self._build.doubts.clear()
        self._screens = ScreenChecks(self.snapshots, self._build)
        self._dice_checks = DiceChecks(self.findings)
        self._saves = Saves()
        self._shakes = Shakes(DEFAULT_SEED, self.settings)
        self._has_game = False

    @property
    def see_every_throw(self) -> bool:
        return self._dice_checks.every_throw

    @see_every_throw.setter
    def see_every_throw(self, see: bool) -> None:
        self._dice_checks.every_throw = see

    @property
    def state(self) -> State:
        return self._look()

    @property
    def model(self) -> SaveState:
        """The purse, options, statistics and game, by the rig's rules."""
        self._look()
        return self._model.save_state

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
        seed = next(s for s in (seed, self.settings.run_seed, DEFAULT_SEED) if s is not None)
        purse = self.config.starting_purse if purse is None else purse
        options = changed_options(Options(), self.config, ante=ante, speed=speed, felt=felt)
        mode = Mode.parse(mode)
        opening = wire.seed(seed), wire.purse(purse)
        if self._has_game:
            self._finish_game()
        self._shakes = Shakes(seed, self.settings)
        self._set_up(purse, options)
        self._model.source.seed(seed)
        for command in opening:
            self._driver.queue(command)
        self._driver.queue(wire.jump(JUMP_LETTERS[mode]), partial(self._deal, mode))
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
        self._take_turn("roll")
        if reason := self._model.game.why_no_roll():
            raise IllegalMove(f"cannot roll: {reason}")
        check_counts(shake_ticks=shake_ticks, every=every)
        if snapshot == "":
            raise IllegalMove("a snapshot needs a name")
        forced = None if dice is None else forced_roll(self._model.game, dice)
        style = ThrowStyle(
            hurried=self.pace == "hurried" and not (whole or snapshot or budget),
            film=snapshot,
            film_every=every,
        )
        self._table.go_to_roll()
        if forced:
            self._driver.force(forced)
        if budget:
            self.board.connection.perf()  # Its figures run from the last time that it was asked.
        shake_ticks = self._shakes.next(shake_ticks, varied=self.see_every_throw)
        self._dice_checks.next_throw = see
        self._pacer.new_throw(style).shake_and_throw(shake_ticks)
        if budget:
            budget.check(self.board.connection.perf(), self.findings)

    def hold(self, positions: Iterable[int]) -> None:
        """Hold exactly these dice."""
        self._take_turn("hold")
        self._table.hold(positions)

    def score(self, box: Box | str, *, dealer: DealerRolls = None, see: bool = False) -> None:
        """Score, and wait out the dealer's turn. `dealer` forces its rolls, or is "stop".

        `see` checks the dealer's throws, whenever its turn is played.
        """
        self._take_turn("score")
        if dealer is not None and self._model.game.mode is not Mode.DEALER:
            raise IllegalMove("there is no dealer in this game")
        if see and self._model.game.mode is not Mode.DEALER:
            raise IllegalMove(SEE_NEEDS_A_DEALER)
        self._table.score(parse_box(box))
        if see:
            self._driver.look()
            self._dice_checks.dealers_turn = self._model.turns_played
        if dealer == "stop":
            self._pacer.until_still()
        else:
            self._pacer.until_settled(dealer or ())
        self._driver.look()

    def turn(self, dice: Sequence[int] | None, box: Box | str) -> None:
        self.roll(dice)
        self.score(box)

    def refuse(self, *moves: Box | str) -> None:
        """Try each of these boxes, "roll" or "hold", and require that nothing comes of it."""
        if not moves:
            raise IllegalMove("name a box, roll or hold to refuse")
        self.settle()
        game = self._model.save_state.game
        if not (game and game.is_over):
            self._take_turn("try a move")
        table = self._table
        for move in moves:
            if move == "roll":
                table.refuse_roll()
            elif move == "hold":
                table.refuse_hold()
            else:
                table.refuse_box(parse_box(move))

    def say(self, line: str) -> list[str]:
        wire.check_query(line)
        return self.board.connection.say(line)

    def cancel_shake(self) -> None:
        """Start a shake, and put the dice back with B."""
        self._take_turn("shake")
        self._table.cancel_shake()
        self.settle()

    def settle(self) -> None:
        """Wait until the cam, the score show and the dealer are done."""
        self._require_game()
        self._pacer.until_settled()
        self._read_cards_if_due()

    def autoplay(self, turns: int | None = None) -> None:
        """The house plays to the end, or so many of the player's turns."""
        check_counts(turns=turns)
        self._take_turn("autoplay")
        self._pacer.autoplay(turns)
        self.settle()

    def save(self) -> None:
        """START, then SAVE & QUIT."""
        self._require_game()
        self._menus.save_and_quit()

    def reboot(self, hard: bool = False) -> None:
        self._require_game()
        self._driver.require_full_build()
        self._pacer.until_still()
        if self._model.stats_are_known and self._model.save_state.stats != self._stats_in_flash:
            self._check_stats()  # A count that was never raised must not be put down to the save.
        self.pages = reboots.reboot(self._driver, self._menus, hard=hard)

    def recover(self, damage: recovery.Damage | str) -> None:
        """Boot from a save page with this damage, and require the save before it."""
        damage = recovery.Damage(damage)
        self._take_turn("recover")
        if self.config.save_hook:
            recovery.recover(self, self._driver, damage)
        else:
            reason = "firmware.yaml declares no save hook: see docs/save-hook.md"
            self.findings.not_applicable("the save's CRC, its two pages and its recovery", reason)

    def continue_game(self) -> None:
        """CONTINUE on the title, then read every seat's card."""
        self._require_game()
        self._menus.continue_game()
        self._cards_are_unread = True
        self._read_cards_if_due()

    def set_options(
        self,
        *,
        ante: int | None = None,
        speed: Speed | str | None = None,
        felt: Felt | str | None = None,
        sound: bool | None = None,
    ) -> None:
        """Through the options menu, which saves."""
        config, now = self.config, self.model.options
        wanted = changed_options(now, config, ante=ante, speed=speed, felt=felt)
        self._require_game()
        self._menus.set_options(wanted if sound is None else replace(wanted, sound=sound))

    def see_screen(self) -> None:
        """Read whichever screen is up, and compare it with the rules and with the panel."""
        self.settle()
        screens = self._cards if self._model.is_on_table else self._menus
        self.snapshots.check_panel(screens.check_on_show())

    def see_card(self) -> None:
        """The same, where the screen must be the table."""
        self._take_turn("see the table")
        self.see_screen()

    see_tray = see_card

    def cursor(self, row: str) -> None:
        """Walk to this row of the title, pause or options menu, whichever is up."""
        self._require_game()
        self._pacer.until_still()
        self._menus.go_to(row)
        self.wait(1)

    def remember(self) -> None:
        """Note how the screen looks, through a whole blink, for `see_same` and `see_different`."""
        self.settle()
        self._screens.remember(self.wait)

    def see_same(self) -> None:
        self.settle()
        self._screens.check_same(self.wait)

    def see_different(self) -> None:
        self._look()
        self._screens.check_different()

    def expect(self, **values: Any) -> None:
        """Require these literal values of the board, under the names that scenarios use."""
        expectations.check_not_empty(values)
        if wrong := self.differences(**values):
            model = None if self._driver.has_diverged else self._model
            raise expectations.failure(wrong, values, model)

    def differences(self, **values: Any) -> list[Mismatch]:
        self._require_game()
        return self._differences(values)

    def finish(self) -> None:
        """Call this when a test's body has passed: it makes the checks that had to wait."""
        if self._has_game:
            self._finish_game()
        self._dice_checks.end_test()
        super().finish()

    def _require_game(self) -> None:
        if not self._has_game:
            raise IllegalMove("call new_game first")

    def _look(self) -> State:
        self._require_game()
        return self._driver.look()

    def _get_ready(self) -> None:
        self._look()

    def _ready_to_press(self, buttons: Iterable[Button | str], ticks: int) -> int:
        self._require_game()
        mask, limit = button_mask(buttons, ticks), self.config.timings.leave_game_hold
        if mask & Button.START and ticks >= limit:
            raise IllegalMove(f"START held for {limit} ticks leaves the game")
        if self._driver.buttons_down & mask:
            self.wait(1)
        return mask

    def _run(self, buttons: int, ticks: int) -> None:
        self._require_game()
        self._pacer.hold_buttons(buttons, ticks)

    def _set_up(self, purse: int, options: Options) -> None:
        """Reach the known state, and make the model and the parts that play one game on it."""
        config, is_hurried = self._build.config, self.pace == "hurried"
        start = partial(reach_known_state, self.board.connection, options, config)
        known = start()
        self._saves.note_loaded(known.purse_in_flash)
        save_state = SaveState(purse, config, replace(options), known.stats or Stats())
        model = Model(save_state, Pad(config.timings), house_legal=self.house_legal)
        model.stats_at_start = replace(save_state.stats)
        model.stats_are_known = known.stats is not None
        if self._has_game:
            model.stats_at_start = self._model.stats_at_start
            model.stats_are_known &= self._model.stats_are_known
        self._model: Model = model
        self._stats_in_flash = replace(save_state.stats)
        self._driver = Driver(
            self.board,
            model,
            self._saves,
            self.findings,
            self._dice_checks,
            self._build,
            is_full_build=known.is_full_build,
        )
        self._driver.retake.begin(start)
        self._pacer = Pacer(self._driver, self.snapshots, hurried=is_hurried)
        self._table = Table(self._driver, hurried=is_hurried)
        self._menus = Menus(self._driver, self._pacer, self._screens)
        self._cards = Cards(self._driver, self._pacer, self._screens)
        self._cards_are_unread = False
        self._has_game = True

    def _deal(self, mode: Mode) -> None:
        self._model.save_state.start_game(mode)
        self._model.enter(Screen.PLAY)

    def _take_turn(self, move: str) -> None:
        """Wait until the player can move, or say why that will not happen."""
        self._require_game()
        self._pacer.until_settled()
        self._read_cards_if_due()
        model = self._model
        if model.is_on_table:
            return
        if model.screen in (Screen.RESULT, Screen.BROKE):
            raise IllegalMove(f"cannot {move}: the game is over")
        where = "pause menu" if model.screen is Screen.PLAY else f"{model.screen} screen"
        hint = ", so `continue` first" if model.screen is Screen.TITLE else ""
        raise IllegalMove(f"cannot {move}: the {where} is up{hint}")

    def _read_cards_if_due(self) -> None:
        """After `continue` every card is read, as soon as the player has the turn."""
        model = self._model
        if self._cards_are_unread and model.is_on_table and not model.is_busy:
            self._cards_are_unread = False
            self._cards.check_all()

    def _finish_game(self) -> None:
        """Make the checks that were put off, and the one on statistics that no state shows."""
        model, dice_checks = self._model, self._driver.dice_checks
        self._driver.look()
        with self._closing_check("the dice"):
            if dice_checks.is_due:
                self._pacer.until_still()
            needs_house_done = self._cards_are_unread or dice_checks.dealers_turn is not None
            # The house's last score would write flash, which the test has not asked to do.
            if needs_house_done and model.house_is_playing and not model.is_last_turn:
                self._pacer.until_settled()
            self._driver.look()
        dice_checks.end_game()
        self._read_cards_if_due()
        if self._cards_are_unread:
            reason = "the player never had the turn again, so SELECT could not show them"
            self.findings.not_applicable("the cards after continue", reason)
        if not model.save_state.stats == model.stats_at_start == self._stats_in_flash:
            with self._closing_check("the statistics"):
                self._check_stats()

    def _check_stats(self) -> None:
        if not self._model.stats_are_known:
            is_full = self._driver.is_full_build
            reason = "they could not be read at the start" if is_full else "a lean build has none"
            self.findings.not_applicable("the statistics", reason)
            return
        self._pacer.until_still()
        if wrong := stats_differences(self._model.save_state.stats, self._menus.read_stats()):
            raise ModelMismatch("the statistics are not what this play should have made", wrong)

    @contextmanager
    def _closing_check(self, what: str) -> Iterator[None]:
        """Keeps its failure from being put down to the test's last step."""
        try:
            yield
        except RigProblem:
            steps = self.findings.steps
            line = steps[-1].line if steps else None
            steps.append(StepRecord(f"{what}, after the last step", line))
            raise

    def _differences(self, values: Mapping[str, Any]) -> list[Mismatch]:
        expectations.check_keys(values)
        if self._driver.has_diverged:
            self._come_to_rest()
        state = self._driver.look()
        found = expectations.state_differences(state, values)
        if "cursor" in values:
            covered = None if self._driver.has_diverged else self._model.decoy_covers
            focus = state.focus if covered is None else covered
            found += expectations.cursor_differences(focus, state.selection, values["cursor"])
        needs_card = any(key in values for key in expectations.CARD_KEYS)
        needs_menus = any(key in values for key in expectations.MENU_KEYS)
        if self._driver.has_diverged:
            if not found and (needs_card or needs_menus):
                raise RigError("the screens cannot be read once the board has left the rules")
            return found
        if needs_card:
            self._take_turn("read a card")
            lettered = self._cards.read(values.get("of_seat", 1) - 1)
            found += expectations.card_differences(lettered, values, self._model.save_state.config)
        if needs_menus:
            with self._menus.coming_back():
                found += self._menu_differences(values)
        return found

    def _menu_differences(self, values: Mapping[str, Any]) -> list[Mismatch]:
        found = []
        if "options" in values:
            options = self._menus.read_options(with_colour="felt" in values["options"])
            found += options.differences(**values["options"])
        if "stats" in values:
            now, before = self._menus.read_stats(), self._model.stats_at_start
            require_known_stats(self._model)
            found += expectations.gain_differences(before, now, values["stats"], self.findings)
        if "can_continue" in values:
            wanted, offered = values["can_continue"], self._menus.title_offers_continue()
            if offered != wanted:
                found.append(Mismatch("can_continue", spell(wanted), spell(offered)))
        return found

    def _come_to_rest(self) -> None:
        """Let the move that went wrong play out, unless the house might end the game and save."""
        for _ in range(_TRIES_TO_COME_TO_REST):
            state = self._driver.look()
            may_save = self._model.autoplay or self._model.is_last_turn
            if may_save or not (state.busy or state.cam is not Cam.OFF):
                return
            self._driver.run(0, _TICKS_TO_COME_TO_REST)
