"""Playing one trace on a board that is ready for it."""

from collections.abc import Iterator
from typing import cast

from rig.games.chyacht import wire
from rig.jobs.replay.differences import Difference, Expectations, page_difference
from rig.jobs.replay.trace import Item, Known, Page, ResetLine, Say, TickRun, Trace, TraceEnd
from rig.player.known_state import reach_known_state
from rig.protocol import State, commands
from rig.protocol.errors import Crash, Hang, SimulatorBug
from rig.protocol.transcript import picture_digest
from rig.rules import FirmwareConfig
from rig.shelf.lease import Lease
from rig.shelf.virtual_device import VirtualDevice
from rig.verdict import FirmwareFailure

_ENDINGS = {
    "crash": (Crash, "the firmware crashed"),
    "hang": (Hang, "the ticks were never acknowledged"),
    "bug": (SimulatorBug, "the simulator reported a BUG"),
}
_ONE_TICK = commands.ticks(1)


class Playback:
    def __init__(self, trace: Trace, lease: Lease, config: FirmwareConfig) -> None:
        self.unchecked_pages = 0
        self.unchecked_pictures = 0
        self.breakdown: FirmwareFailure | Hang | None = None  # What stopped the game, if anything.
        self._trace = trace
        self._lease = lease
        self._connection = lease.connection
        self._config = config
        self._expectations = Expectations()
        self._last_sent = ""

    def differences(self) -> Iterator[Difference]:
        """Plays on only as far as the differences are asked for."""
        for item in self._trace.items:
            try:
                yield from self._play(item)
            except FirmwareFailure as failure:
                self.breakdown = failure
                yield Difference(item.line, self._when, "the game carries on", failure.summary)
                return

    @property
    def _when(self) -> str:
        return f"after `{self._last_sent}`" if self._last_sent else "at the start"

    def _play(self, item: Item) -> Iterator[Difference]:
        match item:
            case Say():
                yield from self._say(item)
            case TickRun():
                yield from self._run(item)
            case Page():
                yield from self._page(item)
            case TraceEnd():
                yield from self._end(item)
            case Known():
                reach_known_state(self._connection, item.options, self._config)
                self._expectations.forget()
            case ResetLine():
                self._lease.reset()
                self._expectations.forget()

    def _say(self, say: Say) -> Iterator[Difference]:
        if say.text == "S" and len(say.replies[0][1].split()) == 4:
            yield from self._compare_picture(*say.replies[0])
            return
        if say.text != "H":
            self._last_sent = say.text
        reply = self._connection.raw(say.text)
        surplus = len(reply) - len(say.replies)
        recorded_lines = say.replies + [(say.line, "nothing more")] * surplus
        actual_lines = reply + ["nothing"] * -surplus
        for (line, recorded), actual in zip(recorded_lines, actual_lines, strict=True):
            if not self._expectations.agree(recorded, actual):
                yield Difference(line, self._when, recorded, actual)
        self._expectations.note_command(say.text, reply)

    def _compare_picture(self, line: int, recorded_reply: str) -> Iterator[Difference]:
        same_artist = self._trace.pictures == ("virtual" if self._lease.virtual else "firmware")
        if not (same_artist and self._expectations.picture_is_repeatable):
            self.unchecked_pictures += 1
            return
        recorded = recorded_reply.split()[3].lower()
        if (actual := picture_digest(self._connection.screenshot().raw)) != recorded:
            yield Difference(line, self._when, f"picture {recorded}", f"picture {actual}")

    def _run(self, run: TickRun) -> Iterator[Difference]:
        connection = self._connection
        connection.send(_ONE_TICK)
        agreed: State | None = None
        for tick in range(1, run.ticks + 1):
            # Each H shares its round trip with the next tick, which halves their number.
            following = (_ONE_TICK,) if tick < run.ticks else ()
            state = cast(State, connection.send(wire.state(), *following)[0])
            if state is not agreed and str(state) != run.state:
                when = f"on tick {tick} of these {run.ticks}, {self._when}"
                yield Difference(run.line, when, run.state, str(state))
            else:
                agreed = state

    def _page(self, page: Page) -> Iterator[Difference]:
        device = self._lease.device
        if not isinstance(device, VirtualDevice):
            self.unchecked_pages += 1
        elif page.overwrite:
            device.process.overwrite_page(page.page, page.data)
        else:
            pages = device.process.pages()
            actual = (pages.a, pages.b)[page.page]
            yield from filter(None, [page_difference(page.line, page.page, page.data, actual)])

    def _end(self, ending: TraceEnd) -> Iterator[Difference]:
        kind, description = _ENDINGS[ending.how]
        try:
            for self._last_sent in ending.texts:
                self._connection.raw(self._last_sent)
            self._connection.state()
        except (FirmwareFailure, Hang) as breakdown:
            self.breakdown = breakdown
        if not isinstance(self.breakdown, kind):
            actual = str(self.breakdown or "the game carries on").partition("\n")[0]
            yield Difference(ending.line, self._when, description, actual)
