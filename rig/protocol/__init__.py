"""The handheld's serial debug protocol: a codec with no I/O, and a connection over thin links."""

from typing import TYPE_CHECKING

from rig import lazy_names
from rig.protocol.commands import Button, Command
from rig.protocol.connection import Connection
from rig.protocol.exchange import Deadlines
from rig.protocol.replies import Fault, Perf, Reply
from rig.protocol.screenshot import Screenshot

# CHYacht's types were released under this package's name.
if TYPE_CHECKING:
    from rig.games.chyacht.save_page import SavedCard, SavedGame, SavePage, SavePages
    from rig.games.chyacht.wire import Cam, Focus, State
else:
    __getattr__ = lazy_names(
        dict.fromkeys(["Cam", "Focus", "State"], "rig.games.chyacht.wire")
        | dict.fromkeys(
            ["SavedCard", "SavedGame", "SavePage", "SavePages"], "rig.games.chyacht.save_page"
        )
    )

__all__ = [
    "Button",
    "Cam",
    "Command",
    "Connection",
    "Deadlines",
    "Fault",
    "Focus",
    "Perf",
    "Reply",
    "SavePage",
    "SavePages",
    "SavedCard",
    "SavedGame",
    "Screenshot",
    "State",
]
