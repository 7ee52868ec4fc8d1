"""Reading a script, and checking all of it before a board is touched."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from rig.files.text import read_text
from rig.files.words import quoted, unknown
from rig.game import GAMES_FILE, Game, built_in_game
from rig.player import check_raw_line
from rig.scenario.values import read_buttons
from rig.verdict import BadInput, Needs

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
    game_ids: frozenset[str] = frozenset()  # Those that have its verbs. Empty if any game has.


class Verb(NamedTuple):
    usage: str  # Its arguments, as the manual writes them.
    readers: tuple[Callable[[str], Any], ...]
    takes_the_rest: bool = False  # Its last argument is all that is left of the line.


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


_ticks = _whole(0, MAX_TICKS)
_every = _whole(1, MAX_TICKS)

_VERBS = {
    "wait": Verb("N", (_ticks,)),
    "step": Verb("N", (_ticks,)),
    "tap": Verb("BTN[+BTN] [H]", (read_buttons, _ticks)),
    "hold": Verb("BTN[+BTN]", (read_buttons,)),
    "release": Verb("", ()),
    "say": Verb("TEXT", (check_raw_line,), takes_the_rest=True),
    "snap": Verb("NAME", (_snap_name,)),
    "gif": Verb("NAME N [EVERY]", (_file_name, _whole(1, MAX_PICTURES), _every)),
    "rec start": Verb("[EVERY]", (_every,)),
    "rec stop": Verb("NAME", (_file_name,)),
    "free": Verb("SECONDS", (_seconds,)),
    "freegif": Verb("NAME SECONDS EVERY", (_file_name, _seconds, _seconds)),
    "perf": Verb("[LABEL]", (str,), takes_the_rest=True),
    "prof": Verb("", ()),
    "cal": Verb("", ()),
}
_READERS: dict[str, Callable[[str], Any]] = {"int": _ticks, "float": _seconds}


def read_script(path: Path, games: Iterable[Game] = ()) -> Script:
    """A script that needs more than the common verbs is for those of `games` that have them."""
    texts = read_text(path).split("\n")
    if len(texts) > MAX_LINES:
        raise BadInput(f"the script is over the limit of {MAX_LINES:,} lines", path)
    readings: dict[str, tuple[ScriptLine, ...]] = {}
    problems = []
    for game in (Game(), *games):
        try:
            readings[game.id] = tuple(_read_lines(texts, verbs_of(game), path))
        except BadInput as problem:
            problems.append(problem)
    if not readings:
        raise max(reversed(problems), key=lambda problem: problem.line or 0)
    lines = next(iter(readings.values()))
    if not lines:
        raise BadInput("the script has nothing to do", path, 1)
    return Script(path, lines, frozenset(() if "" in readings else readings))


def reads_as_script(path: Path, *, in_doubt: bool) -> bool:
    """For a .txt file outside `rig_scripts`. A script with a typo must not pass for a note."""
    try:
        texts = [text.partition("#")[0].strip() for text in read_text(path).split("\n")[:MAX_LINES]]
    except BadInput:
        return in_doubt
    if any(text.startswith(">>>") for text in texts):
        return False
    verbs, lines = verbs_of(built_in_game()()), 0
    for text in (texts := list(filter(None, texts))):
        with suppress(ValueError):
            lines += bool(read_line(text, verbs))
    return in_doubt or 0 < len(texts) <= 2 * lines


def verbs_of(game: Game) -> dict[str, Verb]:
    """The common ones and the game's own, which may replace them."""
    own = {re.sub("^rec_", "rec ", name): _as_verb(it) for name, it in game.verbs().items()}
    return _VERBS | own


def read_line(text: str, verbs: dict[str, Verb]) -> tuple[str, tuple[Any, ...]]:
    """The name of its verb's method, and the arguments. Raises ValueError."""
    words = text.split()
    verb_length = 2 if words[0].lower() == "rec" else 1
    name, given = " ".join(words[:verb_length]).lower(), words[verb_length:]
    if name not in verbs:
        cause = unknown("verb", name, verbs)
        hint = f"; a game's own verbs go in {GAMES_FILE}"
        raise ValueError(cause if cause.endswith("?") else cause + hint)
    usage, readers, takes_the_rest = verbs[name]
    if takes_the_rest and len(given) > len(readers):
        given[len(readers) - 1 :] = [" ".join(given[len(readers) - 1 :])]
    required = sum(not argument.startswith("[") for argument in usage.split())
    if not required <= len(given) <= len(readers):
        raise ValueError(f"expected `{f'{name} {usage}'.strip()}`, not {quoted(text)}")
    try:
        arguments = tuple(read(word) for read, word in zip(readers, given, strict=False))
    except ValueError as problem:
        raise ValueError(f"{name}: {problem}") from None
    return name.replace(" ", "_"), arguments


def _as_verb(method: Callable[..., None]) -> Verb:
    """From its parameters after the script runner. A last one that is text takes the rest."""
    _, *parameters = inspect.signature(method).parameters.values()
    usage = [
        it.name.upper() if it.default is it.empty else f"[{it.name.upper()}]" for it in parameters
    ]
    kinds = [getattr(it.annotation, "__name__", str(it.annotation)) for it in parameters]
    readers = tuple(_READERS.get(kind, str) for kind in kinds)
    return Verb(" ".join(usage), readers, takes_the_rest=readers[-1:] == (str,))


def _read_lines(texts: list[str], verbs: dict[str, Verb], path: Path) -> Iterator[ScriptLine]:
    recording = False
    for number, whole in enumerate(texts, 1):
        if not (text := " ".join(whole.partition("#")[0].split())):
            continue
        try:
            line = ScriptLine(*read_line(text, verbs), text, number)
        except ValueError as problem:
            raise BadInput(str(problem), path, number) from None
        if line.verb == "rec_stop" and not recording:
            raise BadInput("`rec stop` has no `rec start` before it", path, number)
        recording = {"rec_start": True, "rec_stop": False}.get(line.verb, recording)
        yield line


def needs_of(script: Script, games: Iterable[Game]) -> Needs:
    may_run_it = [game for game in games if not script.game_ids or game.id in script.game_ids]
    saves = max((game.count_saves(script) for game in may_run_it), default=0)
    return Needs(saves=saves, game_ids=script.game_ids, fresh_start=True)
