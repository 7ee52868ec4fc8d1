"""Money and records: everything that a save holds."""

from dataclasses import dataclass, field, replace
from typing import cast

from rig.games.chyacht.rules.card import Box
from rig.games.chyacht.rules.config import STOCK, FirmwareConfig
from rig.games.chyacht.rules.game_state import GameState, Mode, Scored
from rig.games.chyacht.rules.names import Named
from rig.verdict import IllegalMove


class Speed(Named):
    NORMAL = 0
    FAST = 1


class Felt(Named):
    GREEN = 0
    BLUE = 1
    RED = 2
    PURPLE = 3

    @classmethod
    def _missing_(cls, value: object) -> "Felt | None":
        """A felt that the author has added has only its place in the menu for a name."""
        if not isinstance(value, int) or value < 0:
            return None
        added = int.__new__(cls, value)
        added._name_, added._value_ = f"felt {value + 1}", value
        return cast(Felt, cls._value2member_map_.setdefault(value, added))


@dataclass
class Options:
    ante_index: int = 0
    speed: Speed = Speed.NORMAL
    felt: Felt = Felt.GREEN
    sound: bool = True
    mode: Mode = Mode.SOLO  # The one that the title offers.


@dataclass
class Stats:
    """In the order of the statistics screen."""

    games: int = 0
    best: int = 0
    yachts: int = 0
    upper_bonuses: int = 0
    dealer_wins: int = 0
    dealer_losses: int = 0
    best_purse: int = 0
    biggest_win: int = 0
    times_broke: int = 0


@dataclass
class SaveState:
    purse: int
    config: FirmwareConfig = field(default=STOCK, repr=False, compare=False)
    options: Options = field(default_factory=Options)
    stats: Stats = field(default_factory=Stats)
    game: GameState | None = None
    in_progress: bool = False  # The title offers CONTINUE.

    @classmethod
    def fresh(cls, config: FirmwareConfig = STOCK) -> "SaveState":
        """As a board with blank flash boots."""
        return cls(config.starting_purse, config)

    @property
    def tuning(self) -> FirmwareConfig:
        """The first release's name for `config`."""
        return self.config

    def copy(self) -> "SaveState":
        game = self.game.copy() if self.game else None
        return replace(self, options=replace(self.options), stats=replace(self.stats), game=game)

    def as_saved(self) -> "SaveState":
        """What a save would bring back: a game that is not in progress is left out."""
        saved = self.copy()
        if not saved.in_progress:
            saved.game = None
        return saved

    @property
    def is_broke(self) -> bool:
        return self.purse < self.config.antes[0]

    def refill(self) -> None:
        self.purse = self.config.starting_purse

    def start_game(self, mode: Mode) -> GameState:
        ante = self.take_ante() if mode.is_staked else 0
        self.game = GameState.start(mode, self.config, ante)
        self.in_progress = True
        return self.game

    def take_ante(self) -> int:
        if self.is_broke:
            self.refill()
        wanted = self.config.antes[: self.options.ante_index + 1]
        ante = max(ante for ante in wanted if ante <= self.purse)
        self.purse -= ante
        return ante

    def score(self, box: Box) -> Scored:
        """Score for whoever has the turn, pay for it, and settle the game if that ends it."""
        game = self.game
        if game is None:
            raise IllegalMove("cannot score: there is no game")
        scored = game.score(box)
        if game.mode.is_staked and scored.seat == 0:
            self.pay_on_the_spot(game, scored)
        if game.is_over:
            self.in_progress = False
            if game.mode.is_staked:
                self.settle(game)
        return scored

    def pay_on_the_spot(self, game: GameState, scored: Scored) -> None:
        if scored.is_yacht:
            self.purse += game.ante * self.config.yacht_pays
            self.stats.yachts += 1
        if scored.upper_bonus:
            self.purse += game.ante // self.config.upper_bonus_ante_divisor
            self.stats.upper_bonuses += 1

    def end_payout(self, game: GameState) -> int:
        if game.mode is Mode.SOLO:
            tiers = [antes for points, antes in self.config.paytable if game.totals[0] >= points]
            return game.ante * (tiers[-1] if tiers else 0)
        player, dealer = game.totals[:2]
        if player == dealer:
            return game.ante * self.config.tie_pays
        return game.ante * self.config.win_pays if player > dealer else 0

    def settle(self, game: GameState) -> None:
        payout = self.end_payout(game)
        self.purse += payout
        stats, totals = self.stats, game.totals
        stats.games += 1
        stats.best = max(stats.best, totals[0])
        if game.mode is Mode.DEALER:
            stats.dealer_wins += totals[0] > totals[1]
            stats.dealer_losses += totals[0] < totals[1]
        stats.biggest_win = max(stats.biggest_win, payout - game.ante)
        stats.best_purse = max(stats.best_purse, self.purse)
        stats.times_broke += self.is_broke
