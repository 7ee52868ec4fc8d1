"""The game's serial debug protocol: a codec with no I/O, and a connection over thin links."""

from rig.protocol.commands import Button, Command
from rig.protocol.connection import Connection
from rig.protocol.exchange import Deadlines
from rig.protocol.replies import Cam, Fault, Focus, Perf, Reply, State
from rig.protocol.save_page import SavedCard, SavedGame, SavePage, SavePages
from rig.protocol.screenshot import Screenshot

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
