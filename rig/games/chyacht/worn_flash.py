"""Telling a chip that no longer saves from firmware that loses saves.

Only a board on which no save lands, while saves land on another, is suspect. A save that is lost
now and then, or that lands wrong, stays the firmware's failure.
"""

from rig.games.chyacht import GAME_IDS, wire
from rig.games.chyacht.player.player import Player
from rig.games.chyacht.rules import FirmwareConfig
from rig.games.chyacht.save_page import SavePage, SavePages
from rig.shelf.board import Board
from rig.shelf.config import Kind
from rig.shelf.journal import Topic
from rig.shelf.shelf import Lease, Shelf
from rig.verdict import BoardFault, FirmwareFailure, Needs, RigError, RigProblem

_PAGES = 2
_KNOWN_NOT_TO_SAVE = (Topic.SAVES_NOTHING, Topic.LOSES_SAVES)
_TRIAL_SAVES = Needs(saves=1 + _PAGES, game_ids=GAME_IDS)


class WornFlashTrial:
    def __init__(self, shelf: Shelf, config: FirmwareConfig) -> None:
        self._shelf = shelf
        self._journal = shelf.journal
        self._config = config

    def find_worn_chip(self, lease: Lease) -> RigError | None:
        """Put the board in quarantine if it is to blame for a lost save. This may end its lease."""
        suspect = lease.board
        others = self._other_boards(suspect.name)
        if not others or suspect.entry.kind is Kind.SIMULATOR:  # It has no chip to wear out.
            return None
        if not self._journal.first(Topic.SAVES_NOTHING, suspect.entry):
            if not self._has_stopped_saving(suspect):
                return None
            self._journal.record(Topic.SAVES_NOTHING, suspect.entry)
        suspect.try_to_restore()
        lease.release()  # Two workers must never wait for each other's boards.
        for name in others:
            if self._saves_reliably(name):
                error = RigError(
                    f"suspect board: its saving has stopped working, while that of {name} works",
                    "its flash may be worn out: replace it, or set `flash_writes: false` for it",
                )
                self._journal.record(Topic.QUARANTINED, suspect.entry, error.cause, error.remedy)
                return error
        return None

    def _other_boards(self, suspect: str) -> list[str]:
        try:
            boards = self._shelf.suitable(_TRIAL_SAVES)
        except RigProblem:
            return []
        return [
            entry.name
            for entry in boards
            if entry.name != suspect
            and not any(self._journal.first(topic, entry) for topic in _KNOWN_NOT_TO_SAVE)
        ]

    def _has_stopped_saving(self, board: Board) -> bool:
        if self._a_save_lands(board) is not False:
            return False
        before = self._reset(board)  # One failed write turns saving off until a reset.
        if any(self._a_save_lands(board) is not False for _ in range(_PAGES)):
            return False
        # A sound new page in flash means that the chip writes, and the game loads the wrong one.
        return all(page in before for page in self._reset(board))

    def _saves_reliably(self, name: str) -> bool:
        """The same trial as the suspect's, since a bug may show only on an earlier boot's flash."""
        try:
            lease = self._shelf.lease(_TRIAL_SAVES, only=name)
        except RigProblem:
            return False
        with lease as board:
            landed = [self._a_save_lands(board)]
            self._reset(board)
            landed += [self._a_save_lands(board) for _ in range(_PAGES)]
        if False in landed:
            self._journal.record(Topic.LOSES_SAVES, board.entry)
        return all(landed)

    def _reset(self, board: Board) -> list[SavePage]:
        """Reset a board that can be, and give the sound pages in its flash if they can be read."""
        try:
            pages = board.reset() if board.can_reset and board.ready else None
        except (BoardFault, FirmwareFailure) as fault:
            self._shelf.recover(board, fault)
            return []
        return list(filter(None, SavePages(*pages).decoded())) if pages else []

    def _a_save_lands(self, board: Board) -> bool | None:
        """Whether saving changes what is loaded, rightly or not. None if that is not found out."""
        if not board.ready:
            return None
        try:
            player = Player(board, config=self._config)
            player.new_game()
            before = _loaded_purse(board)
            player.new_game()
            player.save()  # No two of the player's saves hold the same purse.
            after = _loaded_purse(board)
            board.restore()
        except BoardFault as fault:
            self._shelf.recover(board, fault)
            return None
        except BaseException as problem:
            board.try_to_restore()
            if isinstance(problem, RigProblem):
                return None
            raise
        return after != before


def _loaded_purse(board: Board) -> int:
    board.connection.send(wire.soft_reboot())
    return board.connection.state().purse
