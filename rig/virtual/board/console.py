"""The debug console of a running game, with a real board's vices."""

import re
from collections.abc import Callable
from enum import Enum, auto

from rig.protocol.commands import as_heard
from rig.virtual.board.display import Display
from rig.virtual.game import Firmware
from rig.virtual.game.events import Crashed, Hung
from rig.virtual.game.numbers import read_number
from rig.virtual.settings import VirtualSettings

_LINE_END = re.compile(rb"[\r\n]")
_ANSWERED_AFTER_A_CRASH = "?SKL!BN"
_CALIBRATION = "CAL 0 0 0 0 0"


class RunState(Enum):
    RUNNING = auto()
    CRASHED = auto()
    HUNG = auto()


class EnterBootloader(Exception):
    """The game obeyed `B`."""


class Console:
    """Lives from one reset to the next. Replies gather in `replies` until the board sends them."""

    def __init__(
        self, firmware: Firmware, display: Display, settings: VirtualSettings, *, simulator: bool
    ) -> None:
        self.health = RunState.RUNNING
        self.lockstep = False
        self.ticks_owed = 0
        self.replies: list[bytes] = []
        self._firmware = firmware
        self._display = display
        self._settings = settings
        self._buttons = 0
        self._owes_ack = False
        self._gathered = b""
        self._fault_report = "FAULT none"
        self._commands: dict[str, Callable[[str], None]] = {
            "?": lambda _: self._say(settings.greeting),
            "L": self._set_lockstep,
            "N": self._owe_ticks,
            "K": self._set_buttons,
            "S": self._send_screenshot,
            "P": lambda _: self._say(display.take_perf_report()),
        }
        if not settings.old_firmware:
            self._commands["!"] = lambda _: self._say(self._fault_report)
        if simulator:
            self._commands["Q"] = lambda _: self._say(_CALIBRATION, "OK")
        else:
            self._commands["B"] = self._enter_bootloader
        display.show(firmware.view(), ticks=0)

    @property
    def reads_its_port(self) -> bool:
        if self._settings.release or self.health is RunState.HUNG:
            return False
        return not self.has_killed_usb

    @property
    def has_killed_usb(self) -> bool:
        return self.health is RunState.CRASHED and self._settings.old_firmware

    @property
    def has_ticks_to_answer_for(self) -> bool:
        return self._owes_ack and self.lockstep and self.health is RunState.RUNNING

    def receive(self, data: bytes) -> None:
        """Run every whole line. No tick runs between them, whatever they say."""
        *lines, rest = _LINE_END.split(self._gathered + data)
        self._gathered = as_heard(rest)
        for line in map(as_heard, lines):
            if line and self.reads_its_port:
                try:
                    self._execute(line.decode())
                except (Crashed, Hung) as event:
                    self._stop(event)

    def run_owed_ticks(self, at_most: int) -> int:
        count = min(self.ticks_owed, at_most)
        self.ticks_owed -= count
        self.run_ticks(count)
        if self.ticks_owed == 0 and self.health is RunState.RUNNING:
            self._owes_ack = False
            self._say(f"OK {self._firmware.frame}")
        return count

    def run_ticks(self, count: int) -> None:
        if count == 0 or self.health is not RunState.RUNNING:
            return
        tick, buttons = self._firmware.tick, self._buttons
        try:
            for _ in range(count):
                tick(buttons)
        except (Crashed, Hung) as event:
            self._stop(event)
        else:
            self._display.show(self._firmware.view(), count, in_lockstep=self.lockstep)

    def _execute(self, line: str) -> None:
        letter = line[0]
        if self.health is RunState.CRASHED and letter not in _ANSWERED_AFTER_A_CRASH:
            self._say("ERR")
        elif command := self._commands.get(letter):
            command(line[1:].lstrip(" "))
        else:
            self._say(*self._firmware.command(line) or ["ERR"])

    def _say(self, *lines: str) -> None:
        self.replies += [line.encode() + b"\n" for line in lines]

    def _stop(self, event: Crashed | Hung) -> None:
        self.health = RunState.HUNG
        if isinstance(event, Crashed):
            self.health = RunState.CRASHED
            registers = (f"{name}={value:08x}" for name, value in event.registers.items())
            self._fault_report = " ".join(["FAULT", *registers])

    def _set_lockstep(self, text: str) -> None:
        self.lockstep = text.startswith("1")
        self.ticks_owed = 0
        self._owes_ack = False
        self._say("OK")

    def _owe_ticks(self, text: str) -> None:
        self.lockstep = self._owes_ack = True
        self.ticks_owed += read_number(text)[0]

    def _set_buttons(self, text: str) -> None:
        self._buttons = read_number(text, 16)[0] & 0xFF
        self._say("OK")

    def _send_screenshot(self, _text: str) -> None:
        raw = self._display.screenshot()
        self.replies.append(b"FB %d %d\n%b" % (self._firmware.frame, len(raw), raw))

    def _enter_bootloader(self, _text: str) -> None:
        raise EnterBootloader
