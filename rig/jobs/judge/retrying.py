"""Whether, where and how a test runs again after the rig has cut it short."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace

from rig.protocol.errors import LeftGame, LinkGlitch
from rig.shelf.journal import Topic
from rig.shelf.lease import Lease
from rig.shelf.recovery import POWER_CYCLE, RESYNCHRONISING, Recovery
from rig.shelf.shelf import Shelf
from rig.verdict import (
    BoardFault,
    CameraFault,
    CameraMoved,
    FirmwareFailure,
    Needs,
    RigError,
    RigProblem,
    TimedOut,
    UnreadableThrow,
    WedgedCam,
)

MOST_STRAIN_ON_ONE_BOARD = 12  # As many lost replies, or four resets.
FAULTS_BEFORE_SWAPPING = 2
OTHER_SHAKES = 3
RECALIBRATIONS = 3
HANGS_AT_DIFFERENT_STEPS = 3
# What differs between sound attempts too: the purse that marks a save, and measured times.
_VARYING = re.compile(r"\b(M |STATE |\w+=)\d+")


@dataclass(frozen=True)
class Again:
    fault: RigError
    recovery: str  # What was done about it.


class Retrying:
    """The terms of a test's next attempt, which follow from what happened in the earlier ones."""

    def __init__(self, shelf: Shelf, needs: Needs, only: str | None) -> None:
        self.needs = needs
        self.reshakes = 0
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
        troubles = self._faults + self._camera_faults
        avoid = [name for name, count in troubles.items() if count >= FAULTS_BEFORE_SWAPPING]
        return self._shelf.lease(self.needs, only, avoid)

    def after_board_fault(
        self, lease: Lease, fault: BoardFault, recovery: Recovery, step: int
    ) -> Again | RigProblem:
        if crash := recovery.crash_in_the_test:
            return crash
        was_only_slow = isinstance(fault, TimedOut) and recovery.action == RESYNCHRONISING
        if isinstance(fault, LeftGame) or was_only_slow:
            lease.vouch()
            return fault
        bad_reply = fault.if_repeated if isinstance(fault, LinkGlitch) else None
        self._bad_replies.append((step, _VARYING.sub("", bad_reply.summary)) if bad_reply else None)
        self._faults[lease.name] += 1
        self._strain[lease.name] += recovery.strain
        if recovery.game_was_stuck and recovery.action:
            return self._after_hang(lease, fault, recovery.action, step)
        if recovery.action in (None, POWER_CYCLE) and (error := self._fells_boards(lease, step)):
            return error
        if recovery.action is None:
            return Again(fault, "quarantine")
        if isinstance(fault, WedgedCam) and self._count(WedgedCam) > 1:
            return fault  # The test itself wedges it.
        if self._strain[lease.name] >= MOST_STRAIN_ON_ONE_BOARD:
            # The first attempt alone began wherever the test before had left the board.
            if bad_reply and len(set(self._bad_replies[1:])) == 1:
                lease.vouch()
                return bad_reply
            return fault
        return Again(fault, recovery.action)

    def after_rig_error(self, lease: Lease, error: RigError) -> Again | RigProblem:
        if isinstance(error, UnreadableThrow) and self.reshakes < OTHER_SHAKES:
            self.reshakes += 1
            return Again(error, "other shakes")
        if not isinstance(error, CameraFault):
            return error
        self.needs = replace(self.needs, camera=True)
        if isinstance(error, CameraMoved):
            if self._count(CameraMoved) > RECALIBRATIONS:
                return error
            self._same_board = lease.name
            return Again(error, "calibrating")
        return self._after_camera_fault(lease, error)

    def _after_camera_fault(self, lease: Lease, fault: CameraFault) -> Again | RigProblem:
        self._camera_faults[lease.name] += 1
        lease.close_camera()
        if self._camera_faults[lease.name] < FAULTS_BEFORE_SWAPPING:
            return Again(fault, "opening the camera again")
        if lease.camera_is_missing():
            self._shelf.journal.record(Topic.CAMERA_MISSING, lease.entry, fault.cause, fault.remedy)
            return Again(fault, "giving up on the camera")
        with suppress(RigProblem):
            others = self._shelf.suitable(self.needs, self._only)
            if any(self._camera_faults[it.name] < FAULTS_BEFORE_SWAPPING for it in others):
                return Again(fault, "another board's camera")
        return fault

    def _after_hang(
        self, lease: Lease, fault: BoardFault, action: str, step: int
    ) -> Again | FirmwareFailure:
        self._hung_at.append(step)
        if self._hung_at.count(step) == 1 and len(self._hung_at) < HANGS_AT_DIFFERENT_STEPS:
            self._same_board = lease.name
            return Again(fault, action)
        return FirmwareFailure(
            f"the firmware hangs: the game stopped, and did so again after {action}",
            notes=[fault.cause],
        )

    def _fells_boards(self, lease: Lease, step: int) -> RigError | None:
        """Stop one test from felling the whole shelf. Its first step finds boards already down."""
        first = self._felled_at.setdefault(step, lease.name)
        if first == lease.name or step <= 1:
            return None
        return RigError(
            f"{first} and {lease.name} both went down at this step, so no other board was risked",
            "suspect a crash, which takes USB down on board package 0.2.4: run this test alone",
        )

    def _count(self, kind: type) -> int:
        self._kinds[kind] += 1
        return self._kinds[kind]
