"""The game as the virtual board's debug port sees it. A real reset makes a new one."""

from collections.abc import Iterable

from rig.rules import STOCK, FirmwareConfig
from rig.virtual.drawing.views import View
from rig.virtual.game.commands import COMMANDS
from rig.virtual.game.machine import Machine
from rig.virtual.game.memory import Memory
from rig.virtual.game.saves import Pages, SaveStore
from rig.virtual.game.tumbles import Tumbler
from rig.virtual.game.viewing import view_of


class Firmware:
    def __init__(
        self,
        flash: Pages,
        *,
        lean: bool = False,
        config: FirmwareConfig = STOCK,
        tumbles: Iterable[int] = (),
        tumble_salt: int = 0,
    ) -> None:
        """`tumbles` are the lengths of the first throws; later ones follow from the presses."""
        memory = Memory(SaveStore(flash, lean=lean), config)
        self._machine = Machine(memory, Tumbler(tumbles, tumble_salt))

    @property
    def frame(self) -> int:
        """Ticks since boot or the last `J`."""
        return self._machine.frame

    def tick(self, buttons: int) -> None:
        self._machine.tick(buttons)

    def command(self, line: str) -> list[str] | None:
        """The reply's lines, or None if the command is not one of the game's."""
        run = COMMANDS.get(line[:1])
        return run(self._machine, line[1:].lstrip(" ")) if run else None

    def view(self) -> View:
        return view_of(self._machine)
