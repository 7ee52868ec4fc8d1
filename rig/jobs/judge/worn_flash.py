"""Telling a chip that no longer saves from firmware that loses saves.

Only a board on which no save lands, while saves land on another, is suspect. A save that is lost
now and then, or that lands wrong, stays the firmware's failure.
"""

from rig.games.chyacht import wire
from rig.player.player import Player
from rig.player.settings import PlayerSettings
from rig.protocol import SavePage, commands
from rig.shelf.entries import Kind
from rig.shelf.journal import Topic
from rig.shelf.lease import Lease
from rig.shelf.shelf import Shelf
from rig.verdict import BoardFault, FirmwareFailure, Needs, RigError, RigProblem

_PAGES = 2
_KNOWN_NOT_TO_SAVE = (Topic.SAVES_NOTHING, Topic.LOSES_SAVES)
_TRIAL_SAVES = Needs(saves=1 + _PAGES)


def find_worn_chip(shelf: Shelf, suspect: Lease, settings: PlayerSettings) -> RigError | None:
    """Put the board in quarantine if it is to blame for a lost save. This may release it."""
    witnesses = _witnesses(shelf, suspect.name)
    if not witnesses or suspect.entry.kind is Kind.SIMULATOR:  # It has no chip to wear out.
        return None
    if not shelf.journal.first(Topic.SAVES_NOTHING, suspect.entry):
        if not _has_stopped_saving(suspect, settings):
            return None
        shelf.journal.record(Topic.SAVES_NOTHING, suspect.entry)
    suspect.release()  # Two workers must never wait for each other's boards.
    for name in witnesses:
        if _saves_reliably(shelf, name, settings):
            error = RigError(
                f"suspect board: its saving has stopped working, while that of {name} works",
                "its flash may be worn out: replace it, or set `flash_writes: false` for it",
            )
            shelf.journal.record(Topic.QUARANTINED, suspect.entry, error.cause, error.remedy)
            return error
    return None


def _witnesses(shelf: Shelf, suspect: str) -> list[str]:
    try:
        boards = shelf.suitable(_TRIAL_SAVES)
    except RigProblem:
        return []
    return [
        entry.name
        for entry in boards
        if entry.name != suspect
        and not any(shelf.journal.first(topic, entry) for topic in _KNOWN_NOT_TO_SAVE)
    ]


def _has_stopped_saving(lease: Lease, settings: PlayerSettings) -> bool:
    if _a_save_lands(lease, settings) is not False:
        return False
    before = _reset(lease)  # One failed write turns saving off until a reset.
    if any(_a_save_lands(lease, settings) is not False for _ in range(_PAGES)):
        return False
    # A sound new page in flash means that the chip writes, and the game loads the wrong one.
    return all(page in before for page in _reset(lease))


def _saves_reliably(shelf: Shelf, name: str, settings: PlayerSettings) -> bool:
    """The same trial as the suspect's, since a bug may show only on flash from an earlier boot."""
    try:
        lease = shelf.lease(_TRIAL_SAVES, only=name)
    except RigProblem:
        return False
    with lease:
        landed = [_a_save_lands(lease, settings)]
        _reset(lease)
        landed += [_a_save_lands(lease, settings) for _ in range(_PAGES)]
    if False in landed:
        shelf.journal.record(Topic.LOSES_SAVES, lease.entry)
    return all(landed)


def _reset(lease: Lease) -> list[SavePage]:
    """Reset a board that can be, and give the sound pages in its flash if they can be read."""
    try:
        pages = lease.reset() if lease.can_reset and lease.ready else None
    except (BoardFault, FirmwareFailure) as fault:
        lease.recover(fault)
        return []
    return list(filter(None, pages.decoded())) if pages else []


def _a_save_lands(lease: Lease, settings: PlayerSettings) -> bool | None:
    """Whether saving changes what is loaded, rightly or not. None if that cannot be found out."""
    if not lease.ready:
        return None
    try:
        player = Player(lease, settings)
        player.new_game()
        before = _loaded_purse(lease)
        player.new_game()
        player.save()  # No two of the player's saves hold the same purse.
        after = _loaded_purse(lease)
        player.restore()
    except BoardFault as fault:
        lease.recover(fault)
        return None
    except BaseException as problem:
        lease.try_to_restore()
        if isinstance(problem, RigProblem):
            return None
        raise
    return after != before


def _loaded_purse(lease: Lease) -> int:
    lease.connection.send(wire.soft_reboot())
    return lease.connection.state().purse
