"""The parts that play one game, from the known state on, and the checks that span them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from rig.games.chyacht import wire
from rig.player import expectations
from rig.player.board import PlayerBoard
from rig.player.cards import Cards
from rig.player.dice_checks import DiceChecks
from rig.player.driver import Driver
from rig.player.known_state import reach_known_state
from rig.player.menus import Menus
from rig.player.model import Model, Screen
from rig.player.pacing import Pacer
from rig.player.reboots import require_known_stats, stats_differences
from rig.player.saves import Saves
from rig.player.sight import Sight
from rig.player.table import Table
from rig.player.wording import spell
from rig.protocol import Cam, commands
from rig.rules import FirmwareConfig, IllegalMove, Mode, Options, SaveState, Stats
from rig.rules.controls.pad import Pad
from rig.verdict import Findings, Mismatch, ModelMismatch, RigError, RigProblem, StepRecord

_JUMP_LETTERS = dict(zip(Mode, "PC234", strict=True))
_TICKS_TO_COME_TO_REST = 16
_TRIES_TO_COME_TO_REST = 100


@dataclass(frozen=True)
class GameSetup:
    mode: Mode
    seed: int
    purse: int
    options: Options
    config: FirmwareConfig
    hurried: bool
    house_legal: bool


class Sitting:
    def __init__(
        self,
        board: PlayerBoard,
        setup: GameSetup,
        saves: Saves,
        sight: Sight,
        dice_checks: DiceChecks,
        findings: Findings,
    ) -> None:
        opening = wire.seed(setup.seed), wire.purse(setup.purse)
        start = partial(reach_known_state, board.connection, setup.options, setup.config)
        known = start()
        saves.note_loaded(known.purse_in_flash)
        save_state = SaveState(
            setup.purse, setup.config, replace(setup.options), known.stats or Stats()
        )
        self.model = Model(save_state, Pad(setup.config.timings), house_legal=setup.house_legal)
        self.model.stats_at_start = replace(save_state.stats)
        self.model.stats_are_known = known.stats is not None
        self._stats_in_flash = replace(save_state.stats)
        self.model.source.seed(setup.seed)
        self.driver = Driver(
            board, self.model, saves, findings, dice_checks, is_full_build=known.is_full_build
        )
        self.driver.retake.begin(start)
        self.pacer = Pacer(self.driver, sight, hurried=setup.hurried)
        self.table = Table(self.driver, hurried=setup.hurried)
        self.menus = Menus(self.driver, self.pacer, sight)
        self.cards = Cards(self.driver, self.pacer, sight)
        self.cards_are_unread = False
        self._findings = findings
        for command in opening:
            self.driver.queue(command)
        self.driver.queue(wire.jump(_JUMP_LETTERS[setup.mode]), partial(self._deal, setup.mode))

    def _deal(self, mode: Mode) -> None:
        self.model.save_state.start_game(mode)
        self.model.enter(Screen.PLAY)

    def take_turn(self, move: str) -> None:
        """Wait until the player can move, or say why that will not happen."""
        self.pacer.until_settled()
        self.read_cards_if_due()
        model = self.model
        if model.is_on_table:
            return
        if model.screen in (Screen.RESULT, Screen.BROKE):
            raise IllegalMove(f"cannot {move}: the game is over")
        where = "pause menu" if model.screen is Screen.PLAY else f"{model.screen} screen"
        hint = ", so `continue` first" if model.screen is Screen.TITLE else ""
        raise IllegalMove(f"cannot {move}: the {where} is up{hint}")

    def read_cards_if_due(self) -> None:
        """After `continue` every card is read, as soon as the player has the turn."""
        model = self.model
        if self.cards_are_unread and model.is_on_table and not model.is_busy:
            self.cards_are_unread = False
            self.cards.check_all()

    def finish(self) -> None:
        """Make the checks that were put off, and the one on statistics that no state shows."""
        model, dice_checks = self.model, self.driver.dice_checks
        self.driver.look()
        with self._closing_check("the dice"):
            if dice_checks.is_due:
                self.pacer.until_still()
            needs_house_done = self.cards_are_unread or dice_checks.dealers_turn is not None
            # The house's last score would write flash, which the test has not asked to do.
            if needs_house_done and model.house_is_playing and not model.is_last_turn:
                self.pacer.until_settled()
            self.driver.look()
        dice_checks.end_game()
        self.read_cards_if_due()
        if self.cards_are_unread:
            reason = "the player never had the turn again, so SELECT could not show them"
            self._findings.not_applicable("the cards after continue", reason)
        if not model.save_state.stats == model.stats_at_start == self._stats_in_flash:
            with self._closing_check("the statistics"):
                self._check_stats()

    def _check_stats(self) -> None:
        if not self.model.stats_are_known:
            is_full = self.driver.is_full_build
            reason = "they could not be read at the start" if is_full else "a lean build has none"
            self._findings.not_applicable("the statistics", reason)
            return
        self.pacer.until_still()
        if wrong := stats_differences(self.model.save_state.stats, self.menus.read_stats()):
            raise ModelMismatch("the statistics are not what this play should have made", wrong)

    @contextmanager
    def _closing_check(self, what: str) -> Iterator[None]:
        """Keeps its failure from being put down to the test's last step."""
        try:
            yield
        except RigProblem:
            steps = self._findings.steps
            line = steps[-1].line if steps else None
            steps.append(StepRecord(f"{what}, after the last step", line))
            raise

    def differences(self, values: Mapping[str, Any]) -> list[Mismatch]:
        expectations.check_keys(values)
        if self.driver.has_diverged:
            self._come_to_rest()
        state = self.driver.look()
        found = expectations.state_differences(state, values)
        if "cursor" in values:
            covered = None if self.driver.has_diverged else self.model.decoy_covers
            focus = state.focus if covered is None else covered
            found += expectations.cursor_differences(focus, state.selection, values["cursor"])
        needs_card = any(key in values for key in expectations.CARD_KEYS)
        needs_menus = any(key in values for key in expectations.MENU_KEYS)
        if self.driver.has_diverged:
            if not found and (needs_card or needs_menus):
                raise RigError("the screens cannot be read once the board has left the rules")
            return found
        if needs_card:
            self.take_turn("read a card")
            lettered = self.cards.read(values.get("of_seat", 1) - 1)
            found += expectations.card_differences(lettered, values, self.model.save_state.config)
        if needs_menus:
            with self.menus.coming_back():
                found += self._menu_differences(values)
        return found

    def _menu_differences(self, values: Mapping[str, Any]) -> list[Mismatch]:
        found = []
        if "options" in values:
            options = self.menus.read_options(with_colour="felt" in values["options"])
            found += options.differences(**values["options"])
        if "stats" in values:
            now, before = self.menus.read_stats(), self.model.stats_at_start
            require_known_stats(self.model)
            found += expectations.gain_differences(before, now, values["stats"], self._findings)
        if "can_continue" in values:
            wanted, offered = values["can_continue"], self.menus.title_offers_continue()
            if offered != wanted:
                found.append(Mismatch("can_continue", spell(wanted), spell(offered)))
        return found

    def _come_to_rest(self) -> None:
        """Let the move that went wrong play out, unless the house might end the game and save."""
        for _ in range(_TRIES_TO_COME_TO_REST):
            state = self.driver.look()
            may_save = self.model.autoplay or self.model.is_last_turn
            if may_save or not (state.busy or state.cam is not Cam.OFF):
                return
            self.driver.run(0, _TICKS_TO_COME_TO_REST)
