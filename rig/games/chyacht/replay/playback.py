"""Playing one trace on a board that is ready for it, and saying how a reply differs."""

from collections.abc import Iterator
from dataclasses import dataclass, fields
from typing import cast

from rig.games.chyacht import GAME_ID, wire
from rig.games.chyacht.known_state import reach_known_state
from rig.games.chyacht.replay.trace import (
    Item,
    Known,
    Page,
    ResetLine,
    SentLine,
    TickRun,
    Trace,
    TraceEnd,
)
from rig.games.chyacht.rules import FirmwareConfig
from rig.games.chyacht.wire import State
from rig.protocol import commands, replies
from rig.protocol.bootloader import PAGE_NAMES
from rig.protocol.commands import Button
from rig.protocol.errors import Crash, Hang, SimulatorBug
from rig.protocol.transcript import picture_digest
from rig.shelf.board import Board
from rig.verdict import FirmwareFailure, Mismatch

# Replies of which only the first word is the same from one run, or release, to the next.
_MEASUREMENTS = ("PERF", "PROF", "CAL", "FB", GAME_ID)
_NEW_GAME_LETTERS = tuple("PC234")


@dataclass(frozen=True)
class Difference:
    line: int
    when: str
    recorded: str
    actual: str

    def describe(self) -> list[str]:
        lines = [f"trace   {self.recorded}", f"board   {self.actual}"]
        pair = self.recorded.encode(), self.actual.encode()
        if all(map(wire.is_state, pair)):
            lines += map(str, _state_mismatches(*pair))
        return lines


def page_difference(line: int, page: int, recorded: bytes, actual: bytes) -> Difference | None:
    for at, (wanted, found) in enumerate(zip(recorded, actual, strict=False)):
        if wanted != found:
            shown = (data[at : at + 16].hex(" ") for data in (recorded, actual[: len(recorded)]))
            return Difference(line, f"in page {PAGE_NAMES[page]}, from byte {at}", *shown)
    return None


class Expectations:
    """Follows the conversation, to know which parts of a reply the past has no hand in."""

    def __init__(self) -> None:
        self._frame_offset: int | None = None
        self._on_the_table = False
        self._cam_is_on = False

    @property
    def picture_is_repeatable(self) -> bool:
        """Other screens show what is in flash, or how long the board ran free."""
        return self._on_the_table or self._cam_is_on

    def forget(self) -> None:
        self._frame_offset = None
        self._on_the_table = self._cam_is_on = False

    def note_command(self, text: str, reply: list[str]) -> None:
        letter, argument = text[:1], text[1:].strip()
        if letter == "J" and reply == ["OK"]:
            self.forget()
            self._frame_offset = 0
            self._on_the_table = argument[:1] in _NEW_GAME_LETTERS
        elif letter == "L" and argument != "1":
            self.forget()
        elif letter == "V" or (letter == "K" and _presses_start(argument)):
            self._on_the_table = self._cam_is_on = False
        elif letter == "H" and wire.is_state(reply[0].encode()):
            state = wire.decode_state(reply[0].encode())
            self._cam_is_on = bool(state.cam)
            self._on_the_table &= not state.over

    def agree(self, recorded: str, actual: str) -> bool:
        if replies.is_tick_ack(recorded.encode()) and replies.is_tick_ack(actual.encode()):
            # Until the first J, the counter includes however long the board ran after its boot.
            offset = int(actual[3:]) - int(recorded[3:])
            if self._frame_offset is None:
                self._frame_offset = offset
            return offset == self._frame_offset
        word = recorded.partition(" ")[0]
        return actual.startswith(word + " ") if word in _MEASUREMENTS else actual == recorded


def _presses_start(mask: str) -> bool:
    try:
        return bool(int(mask, 16) & Button.START)
    except ValueError:
        return False


def _state_mismatches(recorded: bytes, actual: bytes) -> list[Mismatch]:
    columns = zip(fields(State), _state_words(recorded), _state_words(actual), strict=True)
    return [
        Mismatch(each.name, wanted, found) for each, wanted, found in columns if wanted != found
    ]


def _state_words(line: bytes) -> list[str]:
    turn, tray, scores = (group.split() for group in line.decode()[6:].split("|"))
    return [*turn, " ".join(tray[:5]), tray[5], " ".join(scores[:-1]) or "none", scores[-1]]


_ENDINGS = {
    "crash": (Crash, "the firmware crashed"),
    "hang": (Hang, "the ticks were never acknowledged"),
    "bug": (SimulatorBug, "the simulator reported a BUG"),
}
_ONE_TICK = commands.ticks(1)


class Playback:
    def __init__(self, trace: Trace, board: Board, config: FirmwareConfig) -> None:
        self.unchecked_pages = 0
        self.unchecked_pictures = 0
        self.breakdown: FirmwareFailure | Hang | None = None  # What stopped the game, if anything.
        self._trace = trace
        self._board = board
        self._connection = board.connection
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
            case SentLine():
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
                self._board.reset()
                self._expectations.forget()

    def _say(self, say: SentLine) -> Iterator[Difference]:
        if say.text == "S" and len(say.replies[0][1].split()) == 4:
            yield from self._compare_picture(*say.replies[0])
            return
        if say.text != "H":
            self._last_sent = say.text
        if say.text == "H" and say.replies[0][1].startswith("STATE"):
            reply = [str(self._connection.state()), "OK"]  # Without any fields that a build adds.
        else:
            reply = self._connection.raw(say.text)
        surplus = len(reply) - len(say.replies)
        recorded_lines = say.replies + [(say.line, "nothing more")] * surplus
        actual_lines = reply + ["nothing"] * -surplus
        for (line, recorded), actual in zip(recorded_lines, actual_lines, strict=True):
            if not self._expectations.agree(recorded, actual):
                yield Difference(line, self._when, recorded, actual)
        self._expectations.note_command(say.text, reply)

    def _compare_picture(self, line: int, recorded_reply: str) -> Iterator[Difference]:
        same_artist = self._trace.pictures == ("virtual" if self._board.virtual else "firmware")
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
        process = self._board.device.process
        if process is None:
            self.unchecked_pages += 1
        elif page.overwrite:
            process.overwrite_page(page.page, page.data)
        else:
            actual = process.pages()[page.page]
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
