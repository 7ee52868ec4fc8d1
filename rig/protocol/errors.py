"""What can go wrong on the wire, each with its remedy."""

from rig.protocol.replies import Fault
from rig.verdict import Attachment, BoardFault, FirmwareFailure

_STDERR_LINES_SHOWN = 30


class Silence(BoardFault):
    def __init__(self, cause: str) -> None:
        super().__init__(
            cause,
            "reset the board. If it stays silent it may run a release build or sit in its "
            "bootloader: flash a debug build with `rig flash`, or ask `rig doctor`",
        )


class LostPort(BoardFault):
    """The port cannot be opened or has gone."""

    def __init__(self, cause: str, remedy: str = "check the cable, the hub and the power") -> None:
        super().__init__(cause, remedy)


class PortRefused(LostPort):
    """The port is there, but another program has it or this user may not open it."""


class ProcessEnded(LostPort):
    """The program behind a link has ended. The connection decides whose fault that is."""

    def __init__(
        self, how: str, remedy: str, status: int | None, stderr: bytes, *, crashed: bool
    ) -> None:
        last_words = " / ".join(line.strip()[:200] for line in _lines(stderr)[-3:])
        super().__init__(f"{how}, saying: {last_words}" if last_words else how, remedy)
        self.attachments = _attached(stderr)
        self.how = how
        self.status = status
        self.stderr = stderr
        self.crashed = crashed  # Unlike a program that could not start, or refused its arguments.


class LeftGame(LostPort):
    def __init__(self) -> None:
        super().__init__(
            "the test held START for so long that it left the game, which ends a simulator",
            "release START sooner",
        )


class LinkGlitch(BoardFault):
    """Replies went astray, so the game may not be where the rig thinks."""

    def __init__(self, cause: str, if_repeated: FirmwareFailure | None = None) -> None:
        super().__init__(
            cause,
            "run it again. If it keeps happening, try another cable or hub, and see that no "
            "other program (ModemManager, a serial monitor) has the port",
        )
        self.if_repeated = if_repeated  # The verdict, should every try give the very same replies.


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

    def __init__(self, registers: Fault | None, how: str = "", stderr: bytes = b"") -> None:
        super().__init__(
            f"the firmware crashed: {registers or how}",
            notes=_excerpt(stderr),
            attachments=_attached(stderr),
        )
        self.registers = registers


class BadReply(FirmwareFailure):
    """A link loses replies at random, so the same wrong one on every try is the firmware's."""

    def __init__(self, sent: str, got: str) -> None:
        super().__init__(
            f"the board breaks the protocol: on every try it answers `{sent}` with {got}"
        )


class Refused(FirmwareFailure):
    """A live game answered ERR to a well-formed command."""

    def __init__(self, command: str) -> None:
        super().__init__(f"the board answered ERR to `{command}`")


class SimulatorBug(FirmwareFailure):
    """The simulator reported a drawing fault on stderr."""

    def __init__(self, lines: list[str], stderr: bytes = b"") -> None:
        super().__init__(
            f"the simulator reports: {lines[0]}", notes=lines[1:5], attachments=_attached(stderr)
        )


def _lines(stderr: bytes) -> list[str]:
    return [line for line in stderr.decode(errors="replace").splitlines() if line.strip()]


def _excerpt(stderr: bytes) -> list[str]:
    """A sanitizer names the fault at the start of its report, and other programs at the end."""
    lines, half = _lines(stderr), _STDERR_LINES_SHOWN // 2
    if len(lines) > _STDERR_LINES_SHOWN:
        lines[half:-half] = ["... (stderr.log has it all)"]
    return [f"stderr: {line[:200]}" for line in lines]


def _attached(stderr: bytes) -> list[Attachment]:
    return (
        [Attachment("stderr.log", "All that the simulator wrote to stderr", stderr)]
        if stderr
        else []
    )
