"""Getting each kind of board to where a trace starts, or saying why it cannot be done."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from rig.games.chyacht import wire
from rig.jobs.replay.playback import Playback
from rig.jobs.replay.trace import Known, Page, ResetLine, Say, TickRun, Trace
from rig.player.known_state import probe_full_build, reach_known_state
from rig.protocol import commands
from rig.shelf.entries import BoardEntry, Kind
from rig.shelf.lease import Lease
from rig.shelf.request import ShelfRequest
from rig.shelf.selection import Selection
from rig.shelf.shelf import Shelf
from rig.shelf.virtual_device import VirtualDevice
from rig.verdict import Skip, WedgedCam

_STAND_IN = BoardEntry("virtual", Kind.VIRTUAL, "virtual", virtual=True)
_STARTS_A_GAME = tuple(f"J{letter}" for letter in "PC234")
_BLIND_TO_FLASH = "?!LRFMK"


@dataclass(frozen=True)
class ReplayBoards:
    """The boards of one `rig replay`."""

    request: ShelfRequest
    selection: Selection
    shelf: Shelf

    @contextmanager
    def ready_for(self, trace: Trace, entry: BoardEntry) -> Iterator[Lease]:
        """Raises Skip if the trace cannot be played on this board."""
        if entry.kind is not Kind.VIRTUAL and any(
            isinstance(item, Page) and item.overwrite for item in trace.items
        ):
            raise Skip("it overwrites the save pages, which only the virtual board allows")
        if not entry.can_reset and any(isinstance(item, ResetLine) for item in trace.items):
            raise Skip("it resets the board, and a simulator cannot be reset")
        if entry.virtual:
            with self._made_to_measure(trace, entry, self.request) as lease:
                yield lease
            return
        saves = self._dry_run(trace) if entry.physical else 0
        with self.shelf.lease(only=entry.name) as lease:
            try:
                self._prepare(trace, lease, saves)
                yield lease
            finally:
                lease.try_to_restore()

    @contextmanager
    def _made_to_measure(
        self, trace: Trace, entry: BoardEntry, request: ShelfRequest
    ) -> Iterator[Lease]:
        """A new virtual board like `entry`, with blank flash and the trace's build and tumbles."""
        with tempfile.TemporaryDirectory(prefix="rig-replay-") as folder:
            wanted = {"flash": str(Path(folder, "flash"))}
            if trace.tumbles:
                wanted["tumbles"] = " ".join(map(str, trace.tumbles))
            command = (*entry.command, *(f"--{name}={value}" for name, value in wanted.items()))
            if trace.build:
                wanted["lean"] = str(trace.build == "lean")
                command = tuple(word for word in command if word != "--lean")
                command += ("--lean",) if trace.build == "lean" else ()
            settings = {name: text for name, text in entry.settings.items() if name != "flash_file"}
            fitted = replace(entry, settings=settings | wanted, command=command, exclusive=False)
            selection = replace(self.selection, entries=(fitted,))
            with Shelf(request, selection) as shelf, shelf.claim(fitted.name) as lease:
                lease.connect(wait=True)
                yield lease

    def _dry_run(self, trace: Trace) -> int:
        """Try it on the model, to learn what it would do to a real board. Gives its saves."""
        if trace.from_fresh_boot and (reason := _why_it_needs_blank_flash(trace)):
            raise Skip(f"it needs blank flash, since {reason}")
        with self._made_to_measure(trace, _STAND_IN, replace(self.request, faults=())) as lease:
            for _ in Playback(trace, lease, self.shelf.config).differences():
                pass
            assert isinstance(lease.device, VirtualDevice)
            saves = lease.device.process.counts()["flash_writes"]
            try:
                reach_known_state(lease.connection, config=self.shelf.config)
            except WedgedCam:
                raise Skip("it wedges the dice cam") from None
        return saves

    def _prepare(self, trace: Trace, lease: Lease, saves: int) -> None:
        config, is_simulator = self.shelf.config, lease.entry.kind is Kind.SIMULATOR
        if is_simulator:
            _restart(lease)
        if trace.build:
            build = "full" if probe_full_build(lease.connection, config) else "lean"
            if build != trace.build:
                raise Skip(f"it is of a {trace.build} build, and the board has a {build} one")
            if is_simulator:
                _restart(lease)
        if is_simulator:
            return
        if saves and (cost := self.shelf.check_cost(saves, each=True)):
            print(cost)
        for _ in range(saves):
            lease.before_save()
        if trace.from_fresh_boot:
            reach_known_state(lease.connection, config=config)
            lease.connection.send(wire.purse(config.starting_purse))


def _restart(lease: Lease) -> None:
    lease.disconnect()
    lease.connect()


def _why_it_needs_blank_flash(trace: Trace) -> str | None:
    in_a_game = False
    for item in trace.items:
        text = item.text.replace(" ", "") if isinstance(item, Say) else ""
        if isinstance(item, Page):
            return f"line {item.line} checks a save page"
        if isinstance(item, ResetLine) or text.startswith("V"):
            return f"line {item.line} loads the save"
        in_a_game = in_a_game or text.startswith(_STARTS_A_GAME) or isinstance(item, Known)
        if not in_a_game and (isinstance(item, TickRun) or text[:1] not in _BLIND_TO_FLASH):
            return f"line {item.line} comes before any new game"
    return None
