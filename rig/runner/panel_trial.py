"""Telling one board's faulty panel from firmware that drives every panel wrongly.

A board is suspect only if the fault repeats on it, while another board passes the same test. A
fault that comes and goes, or that no other board can speak to, stays the firmware's failure.
"""

from dataclasses import replace

from rig.camera.errors import PanelFault
from rig.shelf.config import BoardEntry
from rig.shelf.journal import Topic
from rig.shelf.shelf import Shelf
from rig.verdict import FirmwareFailure, Needs, RigProblem

SIGHTINGS = 2


class PanelTrial:
    def __init__(self, shelf: Shelf, suspect: BoardEntry, witness: str, fault: PanelFault) -> None:
        self.suspect = suspect
        self._shelf = shelf
        self._witness = witness
        self._fault = fault
        self._sightings = 0

    @staticmethod
    def witness_for(shelf: Shelf, suspect: BoardEntry, needs: Needs) -> str | None:
        try:
            boards = shelf.suitable(replace(needs, camera=True))
        except RigProblem:
            return None
        alike = (each for each in boards if each.physical == suspect.physical)
        return next((each.name for each in alike if each.name != suspect.name), None)

    @property
    def next_board(self) -> str:
        return self.suspect.name if self._sightings < SIGHTINGS else self._witness

    def goes_on_after(self, fault: PanelFault) -> bool:
        """False once the other board has shown a fault too."""
        if self._sightings == SIGHTINGS:
            fault.notes.append(f"the panel of {self.suspect.name} is wrong too")
            return False
        self._sightings += 1
        return True

    def verdict(self, outcome: RigProblem | None) -> RigProblem | None:
        """What the test comes to, given how its last attempt ended."""
        if isinstance(outcome, FirmwareFailure):
            return outcome
        if outcome is None and self._sightings == SIGHTINGS:
            self._shelf.journal.record(
                Topic.QUARANTINED,
                self.suspect,
                f"suspect board: {self._fault.summary}, while {self._witness} passes the same test",
                "look at its panel and its camera, and see that it runs the same build",
            )
            return None
        what = "passed" if outcome is None else f"was not judged: {outcome}"
        self._fault.notes.append(
            f"this was on {self.suspect.name}; run again on {self.next_board}, the test {what}"
        )
        return self._fault
