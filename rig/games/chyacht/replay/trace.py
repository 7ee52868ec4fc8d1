"""Reading a trace: one recorded from the firmware, or one that the rig wrote for a failed test."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from rig.files.text import read_text
from rig.files.words import check_version, quoted, unknown
from rig.games.chyacht import wire
from rig.games.chyacht.rules import Felt, Options, Speed
from rig.games.chyacht.save_page import USED_BYTES
from rig.protocol import commands
from rig.protocol.bootloader import PAGE_BYTES, PAGE_NAMES
from rig.protocol.transcript import TRACE_VERSION
from rig.verdict import BadInput

MAX_TICKS = 10_000_000
MAX_TUMBLES = 5_000
_MAX_TUMBLE_STEPS = 10_000
_ENDINGS = ("crash", "hang", "bug")


@dataclass(frozen=True)
class SentLine:
    line: int
    text: str
    replies: list[tuple[int, str]] = field(default_factory=list)  # Each with its line's number.


@dataclass(frozen=True)
class TickRun:
    """Single ticks, each of which ends in this state."""

    line: int
    ticks: int
    state: str


@dataclass(frozen=True)
class Page:
    line: int
    page: int
    data: bytes
    overwrite: bool  # Else it is what the page should hold.


@dataclass(frozen=True)
class Known:
    line: int
    options: Options


@dataclass(frozen=True)
class ResetLine:
    line: int


@dataclass(frozen=True)
class TraceEnd:
    """The last commands, which were never answered."""

    line: int
    how: str
    texts: list[str]


Item = SentLine | TickRun | Page | Known | ResetLine | TraceEnd


@dataclass
class Trace:
    path: Path
    build: str = ""  # Empty if it does not say.
    pictures: str = ""  # Whose pictures its digests are: "virtual" or "firmware".
    tumbles: list[int] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)

    @property
    def from_fresh_boot(self) -> bool:
        return not isinstance(self.items[0], Known)


def load_trace(path: Path) -> Trace:
    parser = _Parser(path)
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        try:
            parser.take(number, line.strip())
        except ValueError as problem:
            raise BadInput(str(problem), path, number) from None
    return parser.finish()


class _Parser:
    def __init__(self, path: Path) -> None:
        self._trace = Trace(path)
        self._items = self._trace.items
        self._line = 0
        self._ticks = 0
        self._readers = {
            ">": self._sent,
            "<": self._received,
            "=": self._run,
            "version": _check_version,
            "build": self._build,
            "pictures": self._pictures,
            "tumbles": self._tumbles,
            "known": self._known,
            "reset": lambda _: self._items.append(ResetLine(self._line)),
            "ends": self._ending,
        }

    def take(self, number: int, line: str) -> None:
        has_ended = bool(self._items) and isinstance(self._items[-1], TraceEnd)
        if not line or line.startswith("#") or has_ended:
            return
        self._line = number
        mark, *rest = (line[0], line[1:]) if line[0] in "<>=" else line.split(maxsplit=1)
        text = "".join(rest).strip()
        if mark.removesuffix(":=") in tuple(PAGE_NAMES):
            self._page(mark, text)
        elif mark.lower() in self._readers:
            self._readers[mark.lower()](text)
        else:
            raise ValueError(
                unknown("kind of line", mark, [*self._readers, "A", "B", "A:=", "B:="])
            )

    def finish(self) -> Trace:
        for item in self._items:
            if isinstance(item, SentLine) and commands.raw(item.text).letter and not item.replies:
                cause = f"`{item.text}` has no reply; is the trace cut short?"
                raise BadInput(cause, self._trace.path, item.line)
        if not any(isinstance(item, SentLine | TickRun | TraceEnd) for item in self._items):
            raise BadInput("the trace sends nothing, so it checks nothing", self._trace.path)
        return self._trace

    def _sent(self, text: str) -> None:
        command = commands.raw(text)
        if command.letter == "B":
            raise ValueError("`B` would leave a board in its bootloader")
        self._count_ticks(command.number)
        self._items.append(SentLine(self._line, text))

    def _received(self, text: str) -> None:
        if not self._items or not isinstance(last := self._items[-1], SentLine):
            raise ValueError("a reply must come straight after its `>` line")
        last.replies.append((self._line, " ".join(text.split())))

    def _run(self, text: str) -> None:
        count, *words = text.split() or [""]
        state = " ".join(words)
        if not wire.is_state(state.encode()):
            raise ValueError(f"expected a count and a whole STATE line, not {quoted(text)}")
        ticks = _number(count, "a count of ticks", 1, MAX_TICKS)
        self._count_ticks(ticks)
        self._items.append(TickRun(self._line, ticks, state))

    def _page(self, mark: str, text: str) -> None:
        digits = "".join(text.split())
        if not re.fullmatch(f"(?:[0-9a-fA-F]{{2}}){{{USED_BYTES},{PAGE_BYTES}}}", digits):
            raise ValueError(f"expected a page's first {USED_BYTES} bytes in hex")
        page = PAGE_NAMES.index(mark[0])
        self._items.append(Page(self._line, page, bytes.fromhex(digits), mark.endswith(":=")))

    def _build(self, text: str) -> None:
        self._trace.build = _choice("build", text, ("full", "lean"))

    def _pictures(self, text: str) -> None:
        self._trace.pictures = _choice("kind of pictures", text, ("virtual", "firmware"))

    def _tumbles(self, text: str) -> None:
        tumbles = self._trace.tumbles
        tumbles += [_number(word, "a tumble", 1, _MAX_TUMBLE_STEPS) for word in text.split()]
        if len(tumbles) > MAX_TUMBLES:
            raise ValueError(f"the trace is over the limit of {MAX_TUMBLES:,} tumbles")

    def _known(self, text: str) -> None:
        found = re.fullmatch(r"ante=([0-2]) speed=([01]) felt=([0-3])", " ".join(text.split()))
        if not found:
            raise ValueError(f"expected options like `ante=0 speed=0 felt=0`, not {quoted(text)}")
        ante_index, speed, felt = map(int, found.groups())
        self._items.append(Known(self._line, Options(ante_index, Speed(speed), Felt(felt))))

    def _ending(self, text: str) -> None:
        texts: list[str] = []
        while self._items and isinstance(last := self._items[-1], SentLine) and not last.replies:
            texts.insert(0, last.text)
            self._items.pop()
        self._items.append(TraceEnd(self._line, _choice("ending", text, _ENDINGS), texts))

    def _count_ticks(self, ticks: int) -> None:
        self._ticks += ticks
        if self._ticks > MAX_TICKS:
            raise ValueError(f"the trace is over the limit of {MAX_TICKS:,} ticks")


def _check_version(text: str) -> None:
    check_version("trace", _number(text, "a version", 1, 10**9), TRACE_VERSION)


def _number(word: str, what: str, lowest: int, highest: int) -> int:
    if not (re.fullmatch("[0-9]{1,10}", word) and lowest <= int(word) <= highest):
        raise ValueError(f"{what} must be from {lowest} to {highest:,}, not {quoted(word)}")
    return int(word)


def _choice(what: str, text: str, choices: tuple[str, ...]) -> str:
    if text.lower() not in choices:
        raise ValueError(unknown(what, text, choices))
    return text.lower()
