"""Telling whether a reply is the recorded one, and saying how it is not."""

from dataclasses import dataclass, fields

from rig.protocol import Button, State, replies
from rig.protocol.save_page import PAGE_NAMES
from rig.verdict import Mismatch

# Replies of which only the first word is the same from one run, or release, to the next.
_MEASUREMENTS = ("PERF", "PROF", "CAL", "FB", replies.GAME_ID)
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
        if all(map(replies.is_state, pair)):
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
        elif letter == "H" and replies.is_state(reply[0].encode()):
            state = replies.decode_state(reply[0].encode())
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
