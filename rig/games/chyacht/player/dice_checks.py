"""Accounts for every throw that a test asked to see: it is checked, or listed as not checked."""

from rig.games.chyacht.player.model import Model
from rig.games.chyacht.wire import Cam
from rig.verdict import Findings

SEE_NEEDS_A_DEALER = (
    "'see' on a score checks the dealer's dice, and this game has no dealer; put it on the roll"
)
# The reader's first frame is at this rest tick, and it is too easily misled without its frames.
_LATEST_START_TICKS = 18


class DiceChecks:
    """The driver reports every state here, so no way of making a throw can go unnoticed."""

    def __init__(self, findings: Findings) -> None:
        self.every_throw = False
        self.next_throw = False
        self.dealers_turn: int | None = None  # The turns played before the one that is to be seen.
        self.is_due = False  # The throw in the cam is to be checked, and has not been yet.
        self.rest_ticks = 0  # That the dice in the cam have lain still for, at the least.
        self.missed = 0
        self._has_seen_a_throw = False
        self._findings = findings

    @property
    def is_wanted(self) -> bool:
        """Whether the throw under way, made or not, is to be checked."""
        return self.is_due or self.every_throw or self.next_throw or self.dealers_turn is not None

    def follow(self, model: Model, before: Cam, after: Cam, ticks: int) -> None:
        self.rest_ticks = self.rest_ticks + ticks if before is after is Cam.AT_REST else 0
        for _ in range(model.collect_throws()):
            if self.is_due:
                self.miss()
            self.is_due, self.next_throw = self.is_wanted, False
            self._has_seen_a_throw |= self.is_due
        is_too_late = (
            after is Cam.OFF or after > Cam.AT_REST or self.rest_ticks > _LATEST_START_TICKS
        )
        if self.is_due and is_too_late:
            self.miss()
        game = model.save_state.game
        if self.dealers_turn is not None and not (game and game.is_dealers_turn):
            if model.turns_played == self.dealers_turn:
                self._miss_dealers_turn()
            self.dealers_turn = None

    def miss(self) -> None:
        self.is_due = False
        self.missed += 1
        reason = "`press` or `wait` left too little of their rest to read them; use `settle`"
        self._findings.not_applicable("the dice of a throw", reason)

    def end_game(self) -> None:
        if self.is_due:
            self.miss()
        if self.dealers_turn is not None:
            self._miss_dealers_turn()
        self.next_throw, self.dealers_turn = False, None

    def end_test(self) -> None:
        if self.every_throw and not self._has_seen_a_throw:
            self._findings.not_applicable("the dice of every throw", "no dice were thrown")

    def _miss_dealers_turn(self) -> None:
        self._findings.not_applicable("the dealer's dice", "its turn was not played to the end")
