"""One comparison, from leasing both sides to its verdict."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from random import Random

from rig.game import Round, built_in_game
from rig.jobs.compare.confirming import repeats, shorten
from rig.jobs.compare.mirror import Mirror, OutOfTicks, SideFailed
from rig.jobs.compare.moves import script_lines
from rig.jobs.compare.pair import BothFailed, Divergence, Pair
from rig.jobs.compare.side import Side
from rig.jobs.compare.simulator import SimulatorSide, reads_a_line_at_a_time
from rig.jobs.compare.sources import Source, Stopped, read_sources
from rig.protocol.connection import Connection
from rig.report.commands import request_options, shell_line
from rig.report.text import printable
from rig.shelf.board import Board
from rig.shelf.config import Kind, ShelfRequest
from rig.shelf.shelf import Shelf, open_shelf
from rig.shelf.wear import count_saves
from rig.verdict import BadInput, BoardFault, ExitStatus, FirmwareFailure, RigError, Skip, WrongGame

SIMULATOR_TICKS = 400_000
BOARD_TICKS = 10_000
_ATTEMPTS = 3
_MOST_IDLE_ROUNDS = 10
_TICKS_FILMED_AFTER = 36
_LINES_SHOWN = 24

Echo = Callable[[str], None]


def run_compare(
    request: ShelfRequest,
    files: Sequence[Path],
    random_ticks: int | None,
    seed: int,
    reports: Path,
    echo: Echo,
) -> ExitStatus:
    """The request's two boards are OLD and NEW."""
    with ExitStack() as stack:
        shelves = [stack.enter_context(_shelf_of(request, spec)) for spec in request.boards]
        old, new = (shelf.entries[0] for shelf in shelves)
        if old.exclusive and old.key == new.key:
            raise BadInput(f"OLD and NEW are both {old.name}; one board cannot be both sides")
        sources = read_sources(files, shelves[0].games)
        pair = _pair_of(shelves, stack)
        if random_ticks is None and not files:
            random_ticks = SIMULATOR_TICKS if pair.is_simulated else BOARD_TICKS
        for name, spec, side in zip(("OLD", "NEW"), request.boards, pair.sides, strict=True):
            echo(printable(f"{name}  {spec}  ({side.board.firmware})"))
        for shelf in shelves:
            if cost := shelf.check_cost(None):
                echo(cost)
        comparison = _Comparison(pair, request, stack, lambda line: echo(printable(line)))
        try:
            return comparison.run(sources, random_ticks or 0, seed, reports)
        finally:
            for board in (side.board for side in pair.sides if side.board.entry.budget):
                echo(f"flash wear: {count_saves(board.saves)} counted on {board.name}")


def _shelf_of(request: ShelfRequest, spec: str) -> Shelf:
    try:
        shelf = open_shelf(replace(request, boards=(spec,)))
    except BadInput as problem:
        problem.cause = problem.cause.removeprefix(f"{request.option('board')} ")
        if Path(spec).is_file() and not problem.file:
            problem.cause += f" (a simulator is written sim:{spec})"
        raise
    if Path(spec).is_file() and shelf.entries[0].kind is Kind.PORT:
        raise BadInput(f"this is a file, not a port; a simulator is written sim:{spec}", spec)
    if len(shelf.entries) > 1:
        raise BadInput(f"{spec} is {len(shelf.entries)} boards; name one, as usb:SERIAL")
    return shelf


def _pair_of(shelves: Sequence[Shelf], stack: ExitStack) -> Pair:
    try:
        old = stack.enter_context(shelves[0].lease())
    except FirmwareFailure as failure:
        raise RigError(f"OLD does not start: {failure.summary}", "choose another build") from None
    boards = old, new = old, stack.enter_context(shelves[1].lease())
    if old.game.id != new.game.id:
        cause = f"OLD runs {old.game.id} and NEW runs {new.game.id}"
        raise RigError(cause, "compare two builds of one game")
    kind = SimulatorSide if all(map(_takes_many_moves, boards)) else Side
    sides = [kind(shelf, board) for shelf, board in zip(shelves, boards, strict=True)]
    for side in sides:
        stack.callback(side.close)
    return Pair(*sides)


def _takes_many_moves(board: Board) -> bool:
    """Its saves must be free as well, since no guard watches such a side."""
    entry = board.entry
    is_plain = entry.kind is Kind.SIMULATOR and entry.flash_writes and not entry.budget
    return is_plain and not entry.virtual and reads_a_line_at_a_time(board)


class _Found(Exception):
    def __init__(self, difference: Divergence, *, is_repeatable: bool) -> None:
        self.difference = difference
        self.is_repeatable = is_repeatable


class _Comparison:
    def __init__(self, pair: Pair, request: ShelfRequest, stack: ExitStack, echo: Echo) -> None:
        self._pair = pair
        self._request = request
        self._stack = stack
        self._echo = echo
        self._unfinished = 0

    def run(self, sources: Sequence[Source], ticks: int, seed: int, reports: Path) -> ExitStatus:
        pair = self._pair
        for source in sources:
            if source.game_ids and pair.game.id not in source.game_ids:
                raise WrongGame(source.game_ids, f"the sides run {pair.game.id} ({source.name})")
        try:
            self._play_sources(sources)
            self._play_at_random(ticks, seed)
        except _Found as found:
            self._show(found, reports)
            return ExitStatus.FIRMWARE_FAILED
        if pair.frames_left_out:
            self._echo(
                f"not compared: {pair.frames_left_out:,} frames that may show what is in flash; "
                f"pass {self._request.option('allow-flash')} to make the saves alike"
            )
        extent = f"{pair.frames:,} frames and {pair.ticks:,} ticks"
        if self._unfinished:
            raise RigError(
                f"no difference in {extent}, but {self._unfinished} of {len(sources)} scenarios "
                "and scripts could not be played to the end"
            )
        if not pair.frames:
            raise RigError("nothing was compared", "play something that runs a tick")
        if all(side.board.virtual for side in pair.sides):
            self._echo("virtual boards only: no firmware was compared")
        self._echo(f"no difference in {extent}")
        return ExitStatus.PASSED

    def _play_sources(self, sources: Sequence[Source]) -> None:
        guided: list[str] = []
        can_guide = self._pair.game.id == built_in_game().id
        for source in sources:
            stop = self._play(source.name, partial(source.play, self._pair, None))
            if isinstance(stop, Stopped) and source.may_be_guided and can_guide:
                guided.append(f"{source.name}: {stop}")
                stop = self._play(source.name, partial(source.play, self._pair, self._guide))
            if stop:
                self._unfinished += 1
                self._echo(f"{source.name} was cut short: {stop}")
        if guided:
            self._echo(
                f"OLD does not do what the rig expects in {len(guided)} of the scenarios, so both "
                "sides were also given the presses that play those on the virtual board"
            )
            self._echo(f"  the first was {guided[0]}")

    def _play_at_random(self, ticks: int, seed: int) -> None:
        pair = self._pair
        if ticks and pair.flash_may_differ and not pair.game.has_known_state:
            raise RigError(
                f"any press may make {pair.game.id} save, which would overwrite a board's save",
                f"pass {self._request.option('allow-flash')}",
            )
        last_tick = pair.ticks + ticks
        stops: list[str] = []
        idle_rounds = 0
        rounds = pair.game.random_rounds(Random(seed))
        for number in count(1):
            if (left := last_tick - pair.ticks) <= 0 or not (play := next(rounds, None)):
                break
            name = f"round {number} of random play with seed {seed}"
            if stop := self._play(name, partial(self._play_round, play, left)):
                stops.append(str(stop))
            idle_rounds = idle_rounds + 1 if last_tick - pair.ticks == left else 0
            if idle_rounds == _MOST_IDLE_ROUNDS:
                raise RigError(": ".join(["random play runs no ticks", *stops[-1:]]))
        for reason in dict.fromkeys(stops):
            self._echo(f"rounds of random play that ended early: {stops.count(reason)} ({reason})")

    def _play_round(self, play: Round, ticks: int) -> None:
        try:
            with suppress(OutOfTicks):
                play(Mirror(self._pair, most_ticks=ticks))
        except FirmwareFailure as failure:
            raise Stopped(failure.summary) from None

    def _play(self, name: str, play: Callable[[], None]) -> Exception | None:
        """What cut it short, if anything did. After a board's fault it is played again."""
        for _ in range(_ATTEMPTS - 1):
            try:
                return self._attempt(name, play)
            except BoardFault as fault:
                self._echo(f"{name} starts again: {fault.cause}")
        return self._attempt(name, play)

    def _attempt(self, name: str, play: Callable[[], None]) -> Exception | None:
        pair = self._pair
        pair.where = name
        try:
            pair.restart()
            try:
                play()
            except SideFailed as trouble:
                raise trouble.problem from None
            except Stopped:
                pair.flush()
                raise
            pair.flush()
        except Divergence as difference:
            raise _Found(difference, is_repeatable=repeats(pair, difference)) from None
        except (Stopped, BothFailed, Skip) as stop:
            return stop
        return None

    @cached_property
    def _guide(self) -> Connection:
        shelf = self._stack.enter_context(open_shelf(replace(self._request, boards=("virtual",))))
        return self._stack.enter_context(shelf.lease()).connection

    def _show(self, found: _Found, reports: Path) -> None:
        from rig.jobs.compare.evidence import describe, write_evidence  # This brings Pillow.

        pair, echo, difference = self._pair, self._echo, found.difference
        echo(f"DIFFERENT in {difference.where}, at tick {_ticks(difference):,}")
        for line in describe(difference):
            echo(f"  {line}")
        after = []
        if not found.is_repeatable:
            echo("  NEW does not do the same every time, so the script may not show it")
        elif pair.is_simulated:
            difference = shorten(pair, difference)
            if "failure" not in difference.parts:
                pair.replay(difference.moves)
                after = pair.film_on(_TICKS_FILMED_AFTER)
        if pair.has_a_past and not pair.game.has_known_state:
            echo("  a board keeps its save, which may be what differs")
        script, *pictures = write_evidence(difference, after, reports)
        lines = list(script_lines(difference.moves))
        echo(f"{script} shows it at tick {_ticks(difference):,}, after line {len(lines):,}")
        for line in lines if len(lines) <= _LINES_SHOWN else ():
            echo(f"    {line}")
        if (difference.old, difference.new) != (found.difference.old, found.difference.new):
            for line in describe(difference):
                echo(f"  {line}")
        for path in pictures:
            echo(f"see: {path}")
        options = request_options(replace(self._request, boards=()))
        again = ["rig", "compare", *self._request.boards, str(script), *options]
        echo(f"again: {shell_line(again)}")


def _ticks(difference: Divergence) -> int:
    return sum(move.ticks for move in difference.moves)
