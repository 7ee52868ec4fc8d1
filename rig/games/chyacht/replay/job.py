"""Getting each board to where each trace starts, and a line for how each replay went."""

import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path

from rig.games.chyacht import GAME_IDS, wire
from rig.games.chyacht.errors import WedgedCam
from rig.games.chyacht.game import config_of
from rig.games.chyacht.known_state import probe_full_build, reach_known_state
from rig.games.chyacht.replay.playback import Difference, Playback
from rig.games.chyacht.replay.trace import (
    Known,
    Page,
    ResetLine,
    SentLine,
    TickRun,
    Trace,
    load_trace,
)
from rig.shelf.board import Board
from rig.shelf.config import BoardEntry, Kind, ShelfRequest
from rig.shelf.selection import Selection, select_boards
from rig.shelf.shelf import Shelf
from rig.verdict import BoardFault, ExitStatus, FirmwareFailure, Needs, RigError, Skip, WrongGame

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
    def ready_for(self, trace: Trace, entry: BoardEntry) -> Iterator[Board]:
        """Raises Skip if the trace cannot be played on this board."""
        if entry.kind is not Kind.VIRTUAL and any(
            isinstance(item, Page) and item.overwrite for item in trace.items
        ):
            raise Skip("it overwrites the save pages, which only the virtual board allows")
        if not entry.can_reset and any(isinstance(item, ResetLine) for item in trace.items):
            raise Skip("it resets the board, and a simulator cannot be reset")
        if entry.virtual:
            with self._made_to_measure(trace, entry, self.request) as board:
                yield board
            return
        saves = self._dry_run(trace) if entry.physical else 0
        with self.shelf.lease(Needs(game_ids=GAME_IDS), entry.name) as board:
            try:
                self._prepare(trace, board, saves)
                yield board
            finally:
                board.try_to_restore()

    @contextmanager
    def _made_to_measure(
        self, trace: Trace, entry: BoardEntry, request: ShelfRequest
    ) -> Iterator[Board]:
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
            with Shelf(request, selection) as shelf, shelf.claim(fitted.name) as board:
                board.connect(wait=True)
                if board.game.id not in GAME_IDS:
                    raise WrongGame(GAME_IDS, f"{board.name} runs {board.game.id}")
                yield board

    def _dry_run(self, trace: Trace) -> int:
        """Try it on the model, to learn what it would do to a real board. Gives its saves."""
        if trace.from_fresh_boot and (reason := _why_it_needs_blank_flash(trace)):
            raise Skip(f"it needs blank flash, since {reason}")
        with self._made_to_measure(trace, _STAND_IN, replace(self.request, faults=())) as board:
            for _ in Playback(trace, board, config_of(self.shelf)).differences():
                pass
            assert board.device.process
            saves = board.device.process.counts()["flash_writes"]
            try:
                reach_known_state(board.connection, config=config_of(self.shelf))
            except WedgedCam:
                raise Skip("it wedges the dice cam") from None
        return saves

    def _prepare(self, trace: Trace, board: Board, saves: int) -> None:
        config, is_simulator = config_of(self.shelf), board.entry.kind is Kind.SIMULATOR
        if is_simulator:
            _restart(board)
        if trace.build:
            build = "full" if probe_full_build(board.connection, config) else "lean"
            if build != trace.build:
                raise Skip(f"it is of a {trace.build} build, and the board has a {build} one")
            if is_simulator:
                _restart(board)
        if is_simulator:
            return
        if saves and (cost := self.shelf.check_cost(saves, each=True)):
            print(cost)
        for _ in range(saves):
            board.before_save()
        if trace.from_fresh_boot:
            reach_known_state(board.connection, config=config)
            board.connection.send(wire.purse(config.starting_purse))


def _restart(board: Board) -> None:
    board.disconnect()
    board.connect()


def _why_it_needs_blank_flash(trace: Trace) -> str | None:
    in_a_game = False
    for item in trace.items:
        text = item.text.replace(" ", "") if isinstance(item, SentLine) else ""
        if isinstance(item, Page):
            return f"line {item.line} checks a save page"
        if isinstance(item, ResetLine) or text.startswith("V"):
            return f"line {item.line} loads the save"
        in_a_game = in_a_game or text.startswith(_STARTS_A_GAME) or isinstance(item, Known)
        if not in_a_game and (isinstance(item, TickRun) or text[:1] not in _BLIND_TO_FLASH):
            return f"line {item.line} comes before any new game"
    return None


class ReplayOutcome(StrEnum):
    SAME = "the same"
    DIFFERENT = "different"
    REFUSED = "refused"
    RIG_ERROR = "cut short by a rig error"


def run_replay(request: ShelfRequest, paths: Sequence[Path]) -> ExitStatus:
    traces = [load_trace(path) for path in paths]
    selection = select_boards(request)
    outcomes: Counter[ReplayOutcome] = Counter()
    with Shelf(request, selection) as shelf:
        boards = ReplayBoards(request, selection, shelf)
        for entry in shelf.entries:
            for trace in traces:
                outcome, line, text = _replay_one(boards, trace, entry)
                outcomes[outcome] += 1
                place = f"{trace.path}:{line}" if line else trace.path
                print(f"{place}: board {entry.name}: {text}", flush=True)
        print(", ".join(f"{outcomes[each]} {each}" for each in ReplayOutcome if outcomes[each]))
        for notice in shelf.notices():
            print(notice)
    if outcomes[ReplayOutcome.DIFFERENT]:
        return ExitStatus.FIRMWARE_FAILED
    if outcomes[ReplayOutcome.RIG_ERROR] or not outcomes[ReplayOutcome.SAME]:
        return ExitStatus.RIG_ERROR
    return ExitStatus.PASSED


def _replay_one(
    boards: ReplayBoards, trace: Trace, entry: BoardEntry
) -> tuple[ReplayOutcome, int | None, str]:
    try:
        with boards.ready_for(trace, entry) as board:
            playback = Playback(trace, board, config_of(boards.shelf))
            ticks_before = board.connection.ticks
            try:
                difference = next(playback.differences(), None)
            except BoardFault as fault:
                if not entry.virtual:
                    boards.shelf.recover(board, fault)
                raise
            ticks = board.connection.ticks - ticks_before
            if playback.breakdown and not entry.virtual:
                boards.shelf.recover(board, playback.breakdown)
    except Skip as refusal:
        return ReplayOutcome.REFUSED, None, f"refused: {refusal}"
    except RigError as error:
        return ReplayOutcome.RIG_ERROR, None, f"rig error: {error}"
    except FirmwareFailure as failure:
        return ReplayOutcome.DIFFERENT, None, f"failed before the trace began: {failure}"
    if difference:
        return ReplayOutcome.DIFFERENT, difference.line, _describe(difference)
    return ReplayOutcome.SAME, None, f"no difference in {ticks:,} ticks{_unchecked(playback)}"


def _describe(difference: Difference) -> str:
    return "\n  ".join([f"differs {difference.when}", *difference.describe()])


def _unchecked(playback: Playback) -> str:
    counts = {"save pages": playback.unchecked_pages, "pictures": playback.unchecked_pictures}
    parts = [f"{what} ({count})" for what, count in counts.items() if count]
    return f"; not compared: {', '.join(parts)}" if parts else ""
