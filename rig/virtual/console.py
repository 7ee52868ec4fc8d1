"""A running game's debug console and display, with a real board's vices."""

import re
import time
from collections.abc import Callable
from enum import Enum, auto
from typing import Protocol

from rig.protocol.commands import TICKS_PER_FRAME, as_heard
from rig.protocol.screenshot import SCREENSHOT_BYTES
from rig.virtual.camera import VirtualCamera
from rig.virtual.settings import VirtualSettings


class StartHeld(Exception):
    """START was held: a board resets, and a simulator exits."""


class Crashed(Exception):
    """The processor trapped. `registers` has mcause, mepc, mtval, ra and sp, in that order."""

    def __init__(self, registers: dict[str, int]) -> None:
        super().__init__(registers)
        self.registers = registers


class Hung(Exception):
    """The game is in a loop that never ends, and reads no more commands."""


_DIGITS = {10: re.compile(r"[ ,]*([0-9]*)"), 16: re.compile(r"[ ,]*([0-9A-Fa-f]*)")}


def read_number(text: str, base: int = 10) -> tuple[int, str]:
    """An unsigned 32-bit number and the text after it. A missing or malformed one is 0."""
    match = _DIGITS[base].match(text)
    assert match is not None
    return int(match[1] or "0", base) & 0xFFFFFFFF, text[match.end() :]


def read_numbers(text: str, count: int) -> list[int]:
    numbers = []
    for _ in range(count):
        number, text = read_number(text)
        numbers.append(number)
    return numbers


def as_signed(number: int, bits: int) -> int:
    half = 1 << bits - 1
    return (number + half) % (2 * half) - half


_TICK_US = 16_667
_FLAT_FRAME_US = 9_000
_3D_FRAME_US = 15_000
_STACK_BYTES = 1_200
_IDLE_PHOTO_INTERVAL_S = 1.0  # Photographing an idle board any oftener would only burn the CPU.


class Drawable(Protocol):
    """What the game shows at one moment. It never changes."""

    @property
    def is_3d(self) -> bool: ...

    def draw(self) -> bytes:
        """The bytes of a screenshot."""


class Firmware(Protocol):
    """A model of a game. A real reset makes a new one."""

    @property
    def frame(self) -> int: ...

    def tick(self, buttons: int) -> None: ...

    def command(self, line: str) -> list[str] | None:
        """The reply's lines, or None if the command is not one of the game's."""

    def view(self) -> Drawable: ...


class Display:
    """Keeps the game's view, and paints it only for a screenshot or the camera."""

    def __init__(self, *, reports_times: bool, camera_seed: int) -> None:
        self.camera = VirtualCamera(self.screenshot, camera_seed)
        self._reports_times = reports_times
        self._view: Drawable | None = None
        self._painted: tuple[Drawable | None, bytes] = (None, bytes(SCREENSHOT_BYTES))
        self._next_idle_photo = 0.0
        self._frames = self._total_us = self._worst_us = self._late_frames = 0

    @property
    def frame_us(self) -> int:
        return _3D_FRAME_US if self._view and self._view.is_3d else _FLAT_FRAME_US

    def show(self, view: Drawable | None, ticks: int = 0, *, in_lockstep: bool = True) -> None:
        """None is a dark panel."""
        self._view = view
        if ticks:
            self._count_frames(-(-ticks // TICKS_PER_FRAME) if in_lockstep else ticks)
        if in_lockstep:
            self.camera.changed()
        elif (now := time.monotonic()) >= self._next_idle_photo:
            self._next_idle_photo = now + _IDLE_PHOTO_INTERVAL_S
            self.camera.changed()

    def screenshot(self) -> bytes:
        """The camera's thread calls this too, which is safe since views never change."""
        view, (painted_view, raw) = self._view, self._painted
        if view is None:
            return bytes(SCREENSHOT_BYTES)
        if view is not painted_view:
            raw = view.draw()
            self._painted = (view, raw)
        return raw

    def take_perf_report(self) -> str:
        frames = self._frames
        mean_us, worst_us, late, stack_bytes = (
            (self._total_us // max(frames, 1), self._worst_us, self._late_frames, _STACK_BYTES)
            if self._reports_times
            else (0, 0, 0, 0)
        )
        self._frames = self._total_us = self._worst_us = self._late_frames = 0
        return f"PERF rnd={mean_us} max={worst_us} late={late} frames={frames} stk={stack_bytes}"

    def _count_frames(self, frames: int) -> None:
        frame_us = self.frame_us
        self._frames += frames
        self._total_us += frames * frame_us
        self._worst_us = max(self._worst_us, frame_us)
        self._late_frames += frames * (frame_us > _TICK_US)


_LINE_END = re.compile(rb"[\r\n]")
_ANSWERED_AFTER_A_CRASH = "?SKL!BN"
_CALIBRATION = "CAL 0 0 0 0 0"


def _with_fields(line: str, places: tuple[str, ...]) -> str:
    """A state line as a later build might give it."""
    if not (places and line.startswith("STATE ")):
        return line
    groups = line.split(" | ")
    for place, at in (("first", 0), ("second", 1), ("last", -1)):
        groups[at] += " 1" * (place in places)
    return " | ".join(groups) + " | 7 8" * ("group" in places) + " fps=60" * ("named" in places)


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
        self._print("boot")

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
                self._print("tick")
        except (Crashed, Hung) as event:
            self._stop(event)
        else:
            self._print("frame")
            self._print("unended", end="")
            self._display.show(self._firmware.view(), count, in_lockstep=self.lockstep)

    def _execute(self, line: str) -> None:
        letter = line[0]
        self._print("command")
        if self.health is RunState.CRASHED and letter not in _ANSWERED_AFTER_A_CRASH:
            self._say("ERR")
        elif command := self._commands.get(letter):
            command(line[1:].lstrip(" "))
        else:
            *lines, answer = self._firmware.command(line) or ["ERR"]
            self._say(*(_with_fields(line, self._settings.state_fields) for line in lines))
            self._print("inside")
            self._print("unended", end="")
            self._say(answer)

    def _print(self, place: str, end: str = "\n") -> None:
        if place in self._settings.prints:
            self.replies.append(f"dbg {place} {self._firmware.frame}{end}".encode())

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
