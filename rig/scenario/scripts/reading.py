"""Reading a script, and checking all of it before a board is touched."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rig.files.text import read_text
from rig.files.words import quoted, unknown
from rig.protocol import commands
from rig.scenario.values import read_buttons
from rig.verdict import BadInput

MAX_LINES = 100_000
MAX_TICKS = 1_000_000
MAX_PICTURES = 10_000  # In one film.
MAX_SECONDS = 3600
SHEET = "sheet"

_NOT_IN_A_FILE_NAME = re.compile(
    r'[/\\:*?"<>|]|^\.|^.{101}|^(con|prn|aux|nul|com\d|lpt\d)(\.|$)', re.IGNORECASE
)


class ScriptLine(NamedTuple):
    verb: str  # `rec start` is rec_start.
    arguments: tuple[Any, ...]
    text: str
    number: int


@dataclass(frozen=True)
class Script:
    file: Path
    lines: tuple[ScriptLine, ...]


def _whole(lowest: int, highest: int) -> Callable[[str], int]:
    def read(word: str) -> int:
        if not re.fullmatch("[0-9]{1,9}", word) or not lowest <= int(word) <= highest:
            raise ValueError(f"expected a number from {lowest} to {highest:,}, not {quoted(word)}")
        return int(word)

    return read


def _seconds(word: str) -> float:
    if not re.fullmatch(r"[0-9]+\.?[0-9]*|\.[0-9]+", word) or not 0 < float(word) <= MAX_SECONDS:
        raise ValueError(f"expected seconds, above 0 and up to {MAX_SECONDS:,}, not {quoted(word)}")
    return float(word)


def _file_name(word: str) -> str:
    if _NOT_IN_A_FILE_NAME.search(word):
        raise ValueError(f"{quoted(word)} cannot be the name of a file in the output folder")
    return word


def _snap_name(word: str) -> str:
    if word.lower() == SHEET:
        raise ValueError(f"{SHEET}.png gathers all the snaps; give this one another name")
    return _file_name(word)


def _raw_line(text: str) -> str:
    if commands.raw(text).letter == "B":
        raise ValueError("`B` would leave the board in its bootloader")
    return text


_ticks = _whole(0, MAX_TICKS)
_every = _whole(1, MAX_TICKS)

# Each verb's arguments as the manual writes them, and a reader for each.
_VERBS: dict[str, tuple[str, tuple[Callable[[str], Any], ...]]] = {
    "wait": ("N", (_ticks,)),
    "step": ("N", (_ticks,)),
    "tap": ("BTN[+BTN] [H]", (read_buttons, _ticks)),
    "hold": ("BTN[+BTN]", (read_buttons,)),
    "release": ("", ()),
    "idle": ("[W]", (_ticks,)),
    "say": ("TEXT", (_raw_line,)),
    "snap": ("NAME", (_snap_name,)),
    "gif": ("NAME N [EVERY]", (_file_name, _whole(1, MAX_PICTURES), _every)),
    "rec start": ("[EVERY]", (_every,)),
    "rec stop": ("NAME", (_file_name,)),
    "free": ("SECONDS", (_seconds,)),
    "freegif": ("NAME SECONDS EVERY", (_file_name, _seconds, _seconds)),
    "perf": ("[LABEL]", (str,)),
    "prof": ("", ()),
    "cal": ("", ()),
}
_TAKE_THE_REST = ("say", "perf")


def read_script(path: Path) -> Script:
    texts = read_text(path).split("\n")
    if len(texts) > MAX_LINES:
        raise BadInput(f"the script is over the limit of {MAX_LINES:,} lines", path)
    lines = []
    recording = False
    for number, whole in enumerate(texts, 1):
        if not (text := " ".join(whole.partition("#")[0].split())):
            continue
        try:
            line = ScriptLine(*_read_line(text), text, number)
        except ValueError as problem:
            raise BadInput(str(problem), path, number) from None
        if line.verb == "rec_stop" and not recording:
            raise BadInput("`rec stop` has no `rec start` before it", path, number)
        recording = {"rec_start": True, "rec_stop": False}.get(line.verb, recording)
        lines.append(line)
    if not lines:
        raise BadInput("the script has nothing to do", path, 1)
    return Script(path, tuple(lines))


def reads_as_script(path: Path, *, in_doubt: bool) -> bool:
    """For a .txt file outside `rig_scripts`. A script with a typo must not pass for a note."""
    try:
        texts = [text.partition("#")[0].strip() for text in read_text(path).split("\n")[:MAX_LINES]]
    except BadInput:
        return in_doubt
    if any(text.startswith(">>>") for text in texts):
        return False
    lines = 0
    for text in (texts := list(filter(None, texts))):
        with suppress(ValueError):
            lines += bool(_read_line(text))
    return in_doubt or 0 < len(texts) <= 2 * lines


def _read_line(text: str) -> tuple[str, tuple[Any, ...]]:
    words = text.split()
    verb_length = 2 if words[0].lower() == "rec" else 1
    verb, given = " ".join(words[:verb_length]).lower(), words[verb_length:]
    if verb not in _VERBS:
        raise ValueError(unknown("verb", verb, _VERBS))
    if verb in _TAKE_THE_REST and given:
        given = [" ".join(given)]
    usage, readers = _VERBS[verb]
    required = sum(not argument.startswith("[") for argument in usage.split())
    if not required <= len(given) <= len(readers):
        raise ValueError(f"expected `{f'{verb} {usage}'.strip()}`, not {quoted(text)}")
    try:
        arguments = tuple(read(word) for read, word in zip(readers, given, strict=False))
    except ValueError as problem:
        raise ValueError(f"{verb}: {problem}") from None
    return verb.replace(" ", "_"), arguments
