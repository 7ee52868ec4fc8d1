"""The processor: it runs either the game or the bootloader, and resets between them."""

import time
from dataclasses import replace

from rig.rules import STOCK
from rig.virtual.board.bootloader import Program, VirtualBootloader
from rig.virtual.board.console import Console
from rig.virtual.board.display import Display
from rig.virtual.flash import Flash
from rig.virtual.game import Firmware
from rig.virtual.settings import VirtualSettings

TICKS_A_SECOND = 60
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
        self._config = STOCK
        if settings.tuning_file:
            from rig.files.firmware_file import load_config

            self._config = load_config(settings.tuning_file)
        if settings.retime != 1:
            self._config = self._config.retimed(settings.retime)
        self._clock = 0.0  # The time up to which free-running ticks have been run.
        self.running: Console | VirtualBootloader
        self.restart()

    def restart(self) -> None:
        if not self.program.valid:
            self.enter_bootloader()
            return
        settings = self._settings
        if self.program.image:  # An upload has replaced a release build, or another game.
            settings = replace(settings, release=False, greeting=VirtualSettings.greeting)
        firmware = Firmware(
            self.flash,
            lean=settings.lean,
            config=self._config,
            tumbles=settings.tumbles,
            tumble_salt=settings.tumble_salt,
        )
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
