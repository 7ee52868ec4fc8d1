"""What can go wrong on the wire, each with its remedy."""

from rig.protocol.replies import GAME_ID, Fault
from rig.verdict import BoardFault, FirmwareFailure


class Silence(BoardFault):
    def __init__(self, cause: str) -> None:
        super().__init__(
            cause,
            "reset the board. If it stays silent it may run a release build or sit in its "
            "bootloader: flash a debug build with `rig flash`, or ask `rig doctor`",
        )


class LostPort(BoardFault):
    """The port cannot be opened or has gone, or the simulator has ended."""

    def __init__(self, cause: str, remedy: str = "check the cable, the hub and the power") -> None:
        super().__init__(cause, remedy)


class PortRefused(LostPort):
    """The port is there, but another program has it or this user may not open it."""


class WrongGame(BoardFault):
    def __init__(self, greeting: str) -> None:
        super().__init__(
            f"the board runs another game: it answers '{greeting}', not {GAME_ID}",
            "flash a debug build of CHYacht with `rig flash`",
        )
        self.greeting = greeting


class LinkGlitch(BoardFault):
    """Replies went astray, so the game may not be where the rig thinks."""

    def __init__(self, cause: str) -> None:
        super().__init__(
            cause,
            "run it again. If it keeps happening, try another cable or hub, and see that no "
            "other program (ModemManager, a serial monitor) has the port",
        )


class Hang(BoardFault):
    """An `N` was never acknowledged: a hung game, or only a mute board."""

    def __init__(self, cause: str) -> None:
        super().__init__(cause, "reset the board; a hang that then repeats is the firmware's")


class BootloaderError(BoardFault):
    """The bootloader refused a command, or did not answer."""

    def __init__(self, cause: str, status: int | None = None) -> None:
        super().__init__(cause, "try again; if it keeps happening, switch the board off and on")
        self.status = status


class Crash(FirmwareFailure):
    """The firmware crashed. A simulator that dies has no registers to give."""

    def __init__(self, registers: Fault | None, how: str = "") -> None:
        super().__init__(f"the firmware crashed: {registers or how}")
        self.registers = registers


class Refused(FirmwareFailure):
    """A live game answered ERR to a well-formed command."""

    def __init__(self, command: str) -> None:
        super().__init__(f"the board answered ERR to `{command}`")


class SimulatorBug(FirmwareFailure):
    """The simulator reported a drawing fault on stderr."""

    def __init__(self, lines: list[str]) -> None:
        super().__init__(f"the simulator reports: {lines[0]}", notes=lines[1:5])
