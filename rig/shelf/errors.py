"""What can go wrong with the shelf itself."""

from collections.abc import Iterator
from contextlib import contextmanager

from rig.files.storage import rig_home
from rig.verdict import BoardFault, RigError


class NoBoardLeft(RigError):
    """Every board is in quarantine, so the rest of the run cannot be judged either."""


class BoardsBusy(RigError):
    """Others have held every suitable board for longer than this run will wait."""


class OverBudget(RigError):
    """The saves would wear a board's flash more than its budget allows."""


class NotOurs(BoardFault):
    """The port is another device's, or another program's: it must be left alone."""


class ResetFailed(BoardFault):
    """A real reset did not happen, or the game did not come back from it."""


@contextmanager
def using_rig_home() -> Iterator[None]:
    """Turn a full disk or a read-only home into a rig error."""
    try:
        yield
    except OSError as error:
        raise RigError(
            f"cannot keep the rig's records in {rig_home()}: {error.strerror or error}",
            "make that folder writable, or set RIG_HOME to one that is",
        ) from error
