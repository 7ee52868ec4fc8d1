"""The whole board: a chip behind a USB port that comes and goes."""

import math
import select
import socket
import sys
import time
from collections.abc import Sequence
from dataclasses import replace

from rig import built_in
from rig.protocol.commands import TICKS_A_SECOND, TICKS_PER_FRAME
from rig.virtual.bootloader import Program, VirtualBootloader
from rig.virtual.console import Console, Display, EnterBootloader, StartHeld
from rig.virtual.flash import Flash, PowerCut
from rig.virtual.link_faults import LinkFaults
from rig.virtual.ports import Port, SocketPort, StdioPort
from rig.virtual.settings import VirtualSettings

RELEASE_MARK = b"release build"  # An image with these bytes in it runs as one.
_MOST_TICKS_CAUGHT_UP = 600 * TICKS_A_SECOND


class Chip:
    def __init__(self, settings: VirtualSettings, *, simulator: bool) -> None:
        self.flash = Flash(settings.flash_file, worn=settings.worn)
        self.program = Program(valid=not settings.no_game)
        self.display = Display(
            reports_times=settings.perf, camera_seed=int(settings.serial[-4:], 16)
        )
        self.boots = 0
        self.answers_from = 0.0
        self._settings = settings
        self._simulator = simulator
        self._make_firmware = built_in("virtual.firmware").firmware_maker(settings)
        self._clock = 0.0  # The time up to which free-running ticks have been run.
        self.running: Console | VirtualBootloader
        self.restart()

    def restart(self) -> None:
        if not self.program.valid:
            self.enter_bootloader()
            return
        settings = self._settings
        if self.program.image:  # An upload has replaced a release build, or another game.
            release = RELEASE_MARK in self.program.image
            settings = replace(settings, release=release, greeting=VirtualSettings.greeting)
        firmware = self._make_firmware(self.flash)
        self.running = Console(firmware, self.display, settings, simulator=self._simulator)
        self.boots += 1
        self._clock = time.monotonic()
        self.answers_from = 0.0 if self._simulator else self._clock + settings.boot_s

    def enter_bootloader(self) -> None:
        self.running = VirtualBootloader(self.program, self.flash, self._settings)
        self.answers_from = 0.0
        self.display.show(None)

    def catch_up(self, now: float) -> None:
        """Run the ticks that have fallen due outside lockstep. Sleeping between them would do no
        better, since nobody sees the game but through a command."""
        console = self.running
        if not isinstance(console, Console) or console.lockstep:
            self._clock = now
        elif (due := int((now - self._clock) * TICKS_A_SECOND)) > 0:
            self._clock += due / TICKS_A_SECOND
            console.run_ticks(min(due, _MOST_TICKS_CAUGHT_UP))


_IDLE_S = 0.05  # How soon a touch is noticed.
_TICKS_BETWEEN_READS = 3_000
_USB_LATENCY_S = 0.001
_USB_BYTES_A_SECOND = 500_000


class VirtualBoard:
    """Call `step` for ever. It sleeps whenever there is nothing to do."""

    def __init__(self, settings: VirtualSettings, *, stdio: bool = False) -> None:
        self.chip = Chip(settings, simulator=stdio)
        self.link_faults = LinkFaults(settings)
        self.port_name: str | None = None
        self.muted = settings.mute
        self.ticks = 0
        self._settings = settings
        self._port = StdioPort() if stdio else _make_port(settings)
        self._plugged_from = 0.0
        self._reset_ends = 0.0
        self._mute_at = math.inf if settings.mute_after is None else settings.mute_after
        self._unplug_at = math.inf if settings.unplug_after is None else settings.unplug_after
        self._follow_bus(time.monotonic())

    def step(self, wakers: Sequence[socket.socket] = ()) -> None:
        """Wait a little for the host, or for one of `wakers`, and do what is due."""
        data = self._receive(wakers)
        now = time.monotonic()
        try:
            self.chip.catch_up(now)
            running = self.chip.running
            if isinstance(running, Console):
                self._serve_game(running, data)
            elif data:
                self._serve_bootloader(running, data)
        except EnterBootloader:
            self._enter_bootloader()
        except (StartHeld, PowerCut):
            self.power_cycle()
        if not data and self._port.was_touched():
            self.touch()
        self._follow_bus(now)

    def unplug(self, for_s: float | None = None) -> None:
        self._plugged_from = math.inf if for_s is None else time.monotonic() + for_s
        self._leave_bus()

    def plug(self) -> None:
        self._plugged_from = 0.0
        self._follow_bus(time.monotonic())

    def power_cycle(self) -> None:
        self._begin_reset()
        self.chip.restart()

    def touch(self) -> None:
        running = self.chip.running
        if isinstance(running, Console) and not running.has_killed_usb:
            self._enter_bootloader()

    def close(self) -> None:
        self._leave_bus()

    def _receive(self, wakers: Sequence[socket.socket]) -> bytes:
        running, now = self.chip.running, time.monotonic()
        timeout_s, reading = _IDLE_S, now >= self.chip.answers_from
        if isinstance(running, Console):
            timeout_s = 0 if running.has_ticks_to_answer_for else _IDLE_S
            reading = reading and running.reads_its_port
        if self.port_name is not None:
            return self._port.receive(timeout_s, wakers, reading=reading)
        timeout_s = min(timeout_s, max(self._back_at() - now, 0))
        if wakers:
            select.select(wakers, [], [], timeout_s)
        else:
            time.sleep(timeout_s)
        return b""

    def _serve_game(self, console: Console, data: bytes) -> None:
        try:
            if data:
                console.receive(data)
            if console.has_ticks_to_answer_for:
                self._run_owed_ticks(console)
        finally:
            if console.replies:
                replies, console.replies = console.replies, []
                self._send_replies(replies)

    def _run_owed_ticks(self, console: Console) -> None:
        paced, started = self._settings.paced, time.monotonic()
        self.ticks += console.run_owed_ticks(TICKS_PER_FRAME if paced else _TICKS_BETWEEN_READS)
        if paced:
            time.sleep(max(started + self.chip.display.frame_us / 1e6 - time.monotonic(), 0))
        if self.ticks >= self._mute_at:
            self._mute_at, self.muted = math.inf, True
        if self.ticks >= self._unplug_at:
            self._unplug_at = math.inf
            self.unplug(self._settings.replug_s)

    def _send_replies(self, replies: list[bytes]) -> None:
        if self.muted or self.port_name is None:
            return
        delivery = self.link_faults.deliver(replies)
        if delivery.disconnect:
            self.unplug(self._settings.away_s)
        else:
            self._send(delivery.data, delivery.delay_s)

    def _serve_bootloader(self, bootloader: VirtualBootloader, data: bytes) -> None:
        self._send(bootloader.receive(data))
        if bootloader.wants_to_run:
            self.power_cycle()

    def _send(self, data: bytes, delay_s: float = 0.0) -> None:
        if self._settings.paced:
            delay_s += _USB_LATENCY_S + len(data) / _USB_BYTES_A_SECOND
        if delay_s:
            time.sleep(delay_s)
        self._port.send(data)

    def _enter_bootloader(self) -> None:
        self._begin_reset()
        self.chip.enter_bootloader()

    def _begin_reset(self) -> None:
        self._leave_bus()
        self.muted = self._settings.mute
        self._reset_ends = time.monotonic() + self._settings.away_s

    def _leave_bus(self) -> None:
        if self.port_name is not None:
            self.port_name = None
            self.link_faults.forget_late_bytes()
            self._port.disconnect()

    def _back_at(self) -> float:
        return math.inf if self._settings.dead else max(self._plugged_from, self._reset_ends)

    def _follow_bus(self, now: float) -> None:
        if self.port_name is None and now >= self._back_at():
            self.port_name = self._port.connect()


def _make_port(settings: VirtualSettings) -> Port:
    if sys.platform == "win32" or settings.socket:
        return SocketPort()
    from rig.virtual.terminals import PtyPort, TtyPort

    return TtyPort(settings.tty, settings.gadget) if settings.tty else PtyPort(settings.symlink)
