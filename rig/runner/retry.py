"""Whether, where and how a test runs again after the rig has cut it short."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace

from rig.camera.errors import PanelFault
from rig.protocol.errors import LeftGame, LinkGlitch
from rig.runner.panel_trial import PanelTrial
from rig.shelf.board import Board
from rig.shelf.journal import Topic
from rig.shelf.recovery import POWER_CYCLE, RESYNCHRONISING, Recovery
from rig.shelf.shelf import Lease, Shelf
from rig.verdict import (
    BoardFault,
    CameraFault,
    CameraMoved,
    FirmwareFailure,
    Inconclusive,
    Needs,
    NeedsReset,
    RigError,
    RigProblem,
    TimedOut,
)

MOST_STRAIN_ON_ONE_BOARD = 12  # As many lost replies, or four resets.
FAULTS_BEFORE_SWAPPING = 2
VARIANTS = 3
RECALIBRATIONS = 3
HANGS_AT_DIFFERENT_STEPS = 3
# What differs between sound attempts too: the amount that marks a save, and measured times.
_VARYING = re.compile(r"\b(M |STATE |\w+=)\d+")


@dataclass(frozen=True)
class Again:
    fault: RigError
    action: str  # What was done about it.


class RetryPolicy:
    """The terms of a test's next attempt, which follow from what happened in the earlier ones."""

    def __init__(self, shelf: Shelf, needs: Needs, only: str | None) -> None:
        self.needs = needs
        self.variant = 0
        self.panel_trial: PanelTrial | None = None
        self._shelf = shelf
        self._only = only
        self._same_board: str | None = None
        self._faults: Counter[str] = Counter()
        self._strain: Counter[str] = Counter()
        self._camera_faults: Counter[str] = Counter()
        self._kinds: Counter[type] = Counter()
        self._bad_replies: list[tuple[int, str] | None] = []  # One for each board fault.
        self._hung_at: list[int] = []
        self._felled_at: dict[int, str] = {}

    def lease(self) -> Lease:
        only, self._same_board = self._only or self._same_board, None
        if self.panel_trial:
            only = self.panel_trial.next_board
        troubles = self._faults + self._camera_faults
        avoid = [name for name, count in troubles.items() if count >= FAULTS_BEFORE_SWAPPING]
        return self._shelf.lease(self.needs, only, avoid)

    def after_board_fault(
        self, board: Board, fault: BoardFault, recovery: Recovery, step: int
    ) -> Again | RigProblem:
        if crash := recovery.crash_in_the_test:
            return crash
        was_only_slow = isinstance(fault, TimedOut) and recovery.action == RESYNCHRONISING
        if isinstance(fault, LeftGame) or was_only_slow:
            self._shelf.vouch_for(board)
            return fault
        bad_reply = fault.if_repeated if isinstance(fault, LinkGlitch) else None
        self._bad_replies.append((step, _VARYING.sub("", bad_reply.summary)) if bad_reply else None)
        self._faults[board.name] += 1
        self._strain[board.name] += recovery.strain
        if recovery.game_was_stuck and recovery.action:
            return self._after_hang(board, fault, recovery.action, step)
        if recovery.action in (None, POWER_CYCLE) and (error := self._fells_boards(board, step)):
            return error
        if recovery.action is None:
            return Again(fault, "quarantine")
        if isinstance(fault, NeedsReset) and self._count(NeedsReset) > 1:
            return fault  # The test itself brings it about.
        if self._strain[board.name] >= MOST_STRAIN_ON_ONE_BOARD:
            # The first attempt alone began wherever the test before had left the board.
            if bad_reply and len(set(self._bad_replies[1:])) == 1:
                self._shelf.vouch_for(board)
                return bad_reply
            return fault
        return Again(fault, recovery.action)

    def after_rig_error(self, board: Board, error: RigError) -> Again | RigProblem:
        if isinstance(error, Inconclusive) and self.variant < VARIANTS:
            self.variant += 1
            return Again(error, error.variation)
        if not isinstance(error, CameraFault):
            return error
        self.needs = replace(self.needs, camera=True)
        if isinstance(error, CameraMoved):
            if self._count(CameraMoved) > RECALIBRATIONS:
                return error
            self._same_board = board.name
            return Again(error, "calibrating")
        return self._after_camera_fault(board, error)

    def after_panel_fault(self, board: Board, fault: PanelFault) -> Again | PanelFault:
        if self.panel_trial is None:
            witness = PanelTrial.witness_for(self._shelf, board.entry, self.needs)
            if witness and self._only:
                fault.notes.append(f"if {witness} passes this test, the fault is this board's")
            if witness is None or self._only:
                return fault
            self.needs = replace(self.needs, camera=True)
            self.panel_trial = PanelTrial(self._shelf, board.entry, witness, fault)
        if not self.panel_trial.goes_on_after(fault):
            return fault
        error = RigError(fault.summary, attachments=fault.attachments)
        return Again(error, f"trying the panel of {self.panel_trial.next_board}")

    def _after_camera_fault(self, board: Board, fault: CameraFault) -> Again | RigProblem:
        self._camera_faults[board.name] += 1
        board.close_camera()
        if self._camera_faults[board.name] < FAULTS_BEFORE_SWAPPING:
            return Again(fault, "opening the camera again")
        if board.camera_is_missing():
            self._shelf.journal.record(Topic.CAMERA_MISSING, board.entry, fault.cause, fault.remedy)
            return Again(fault, "giving up on the camera")
        with suppress(RigProblem):
            others = self._shelf.suitable(self.needs, self._only)
            if any(self._camera_faults[it.name] < FAULTS_BEFORE_SWAPPING for it in others):
                return Again(fault, "another board's camera")
        return fault

    def _after_hang(
        self, board: Board, fault: BoardFault, action: str, step: int
    ) -> Again | FirmwareFailure:
        self._hung_at.append(step)
        if self._hung_at.count(step) == 1 and len(self._hung_at) < HANGS_AT_DIFFERENT_STEPS:
            self._same_board = board.name
            return Again(fault, action)
        return FirmwareFailure(
            f"the firmware hangs: the game stopped, and did so again after {action}",
            notes=[fault.cause],
        )

    def _fells_boards(self, board: Board, step: int) -> RigError | None:
        """Stop one test from felling the whole shelf. Its first step finds boards already down."""
        first = self._felled_at.setdefault(step, board.name)
        if first == board.name or step <= 1:
            return None
        return RigError(
            f"{first} and {board.name} both went down at this step, so no other board was risked",
            "suspect a crash, which takes USB down on board package 0.2.4: run this test alone",
        )

    def _count(self, kind: type) -> int:
        self._kinds[kind] += 1
        return self._kinds[kind]
