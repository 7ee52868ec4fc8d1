"""A night's stages, in order."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from rig import built_in
from rig.files.project import Project, find_project
from rig.game import Game, built_in_game
from rig.jobs.cancelling import deferred_cancellation
from rig.jobs.nightly.building import run_build
from rig.jobs.nightly.records import BoardRecords
from rig.jobs.nightly.report import NightReport, say
from rig.jobs.nightly.testing import Allowance, Briefing, Tested, run_pytest, turn_name
from rig.jobs.nightly.turns import load_turns, nightly_saves
from rig.report.commands import request_options, shell_line
from rig.report.records import JUDGED, About, Turn
from rig.report.summary import counted
from rig.report.writer import RunWriter
from rig.shelf.builds import BUILD_FILE, Build, Builds, load_builds
from rig.shelf.config import BoardEntry, Kind, ShelfRequest
from rig.shelf.flash import ask_revision, flash_board
from rig.shelf.image import Image, load_image
from rig.shelf.journal import Topic
from rig.shelf.selection import DEFAULT_FILE, select_boards
from rig.shelf.shelf import Shelf, open_shelf
from rig.shelf.sketch import find_sketch
from rig.shelf.wear import Ledger, count_saves
from rig.verdict import BadInput, Result, RigError, Verdict

PUT_BACK = "put the release build back"
SIMULATOR_CYCLES = 100


@dataclass(frozen=True)
class NightOrder:
    request: ShelfRequest
    reports: Path
    saves: int | None = None  # On each board, in place of its share of three years.


def run_night(order: NightOrder) -> int:
    """Run it, and give the exit status. A cancel is only noted, and each stage looks for it."""
    about = About("nightly", _command(order.request), root=str(Path(order.request.root).resolve()))
    with deferred_cancellation() as is_cancelled, RunWriter(order.reports, about) as writer:
        report = NightReport(writer, is_cancelled)
        _Night(order, report, is_cancelled).run()
        return report.finish()


def restore_boards(request: ShelfRequest) -> int:
    """What a night that was killed had left to do."""
    with deferred_cancellation(), open_shelf(request) as shelf, ExitStack() as held:
        statuses = []
        for entry in shelf.entries:
            records = BoardRecords(entry)
            if records.awaits_release():
                held.enter_context(records.held())
                say(str(flashed := flash_board(shelf, entry, records.kept_release())))
                statuses.append(flashed.problem.exit_status if flashed.problem else 0)
                if not flashed.problem:
                    records.forget_release()
        if not statuses:
            say("no board is waiting for its release build")
        return max(statuses, default=0)


def _command(request: ShelfRequest, *words: str) -> str:
    return shell_line(["rig", "nightly", *words, *request_options(request)])


@dataclass
class _Board:
    """One that has come through every stage so far."""

    entry: BoardEntry
    revision: int = 0
    game: Game = Game()  # noqa: RUF009 (it has no state)
    saves: int = 0  # Tonight's allowance.


class _Night:
    def __init__(
        self, order: NightOrder, report: NightReport, is_cancelled: Callable[[], bool]
    ) -> None:
        self._order = order
        self._request = order.request
        self._report = report
        self._is_cancelled = is_cancelled
        self._started = datetime.now().astimezone()
        self._project = find_project(Path(order.request.root))
        self._builds = _find_builds(self._project)

    def run(self) -> None:
        own = self._build_simulator()
        chosen = self._chosen_boards()
        physical = [entry for entry in chosen if entry.physical]
        specs = [entry.spec for entry in chosen if not entry.physical]
        if own and not any(entry.kind is Kind.SIMULATOR for entry in chosen):
            specs.append(f"sim:{_from(self._project.root, own.output)}")
        if not (specs or physical or self._report.writer.run.results):
            raise BadInput(
                "there is no simulator and no board: run `rig init` in the game's folder"
            )
        names = ["the simulator"] * bool(own) + [entry.name for entry in chosen]
        self._report.writer.run.about.source = ", ".join(names)
        if specs and not self._is_cancelled():
            self._on_simulators(replace(self._request, boards=tuple(specs)))
        if physical:
            self._on_boards(physical)

    def _build_simulator(self) -> Build | None:
        build = self._builds.simulator()
        if build is None:
            return None
        with self._report.step("build the simulator", quiet=not build.command):
            run_build(build, self._is_cancelled)
            if not build.command:
                self._report.update(notices=["the simulator was not built afresh: no command"])
            return build
        return None

    def _chosen_boards(self) -> Sequence[BoardEntry]:
        """A night never falls back on a virtual board, which would pass with nothing tested."""
        request = self._request
        if (
            request.boards
            or request.shelf_file
            or os.path.lexists(self._project.root / DEFAULT_FILE)
        ):
            with self._report.step("find the boards", quiet=True):
                return select_boards(request).entries
        return ()

    def _on_simulators(self, request: ShelfRequest) -> None:
        everything = [] if self._project.option("-m") else ["-m", "soak or not soak"]
        briefing = Briefing(request, is_simulated=True)
        self._test("the tests on the simulator", briefing, everything)
        with open_shelf(request) as shelf:
            cycles = {entry.name: SIMULATOR_CYCLES for entry in shelf.entries}
            self._soak(shelf, cycles)

    def _test(self, name: str, briefing: Briefing, options: list[str]) -> Tested:
        say(f"running {name}")
        tested = run_pytest(self._project.root, options, briefing, self._is_cancelled)
        self._report.add_tests(name, tested)
        return tested

    def _soak(self, shelf: Shelf, cycles: dict[str, int]) -> None:
        """Only the built-in game has a soak."""
        shelf.is_cancelled = self._is_cancelled
        for entry in shelf.entries:
            game = shelf.journal.first(Topic.GAME, entry)
            is_fit = game and not shelf.journal.first(Topic.QUARANTINED, entry)
            if not (game and is_fit and game.cause == built_in_game().id):
                continue
            if cycles[entry.name] and not self._is_cancelled():
                journal = BoardRecords(entry).soak if entry.physical else None
                with self._report.step("soak", entry, quiet=True):
                    soak = built_in("soak.nightly").soak_tonight
                    result = soak(shelf, entry, cycles[entry.name], journal, self._is_cancelled)
                    say(f"{result.name}: {self._report.writer.add(result).verdict}")
        self._report.health.append(shelf.health())

    def _on_boards(self, entries: Sequence[BoardEntry]) -> None:
        with ExitStack() as stack:
            boards = []
            for entry in entries:
                with self._report.step("take the board", entry, quiet=True):
                    stack.enter_context(BoardRecords(entry).held())
                    boards.append(_Board(entry))
            if not boards:
                return
            stack.callback(self._put_release_back, boards)
            if self._builds.image(0, debug=True):
                boards = self._flash_debug(self._build_images(boards))
            else:
                notice = f"no {BUILD_FILE} names a build, so the boards were tested as they were"
                self._report.update(notices=[notice])
            if boards := self._each(boards, "greet the board", self._greet, quiet=True):
                self._test_boards(boards)

    def _open(self, boards: Sequence[_Board]) -> Shelf:
        specs = tuple(board.entry.spec for board in boards)
        return open_shelf(replace(self._request, boards=specs))

    def _each(
        self,
        boards: Sequence[_Board],
        name: str,
        action: Callable[[Shelf, _Board, Result], None],
        *,
        quiet: bool = False,
    ) -> list[_Board]:
        """A step on all boards at once. Gives those on which it went well."""

        def passes(board: _Board) -> bool:
            with self._report.step(name, board.entry, quiet=quiet) as result:
                action(shelf, board, result)
            return result.verdict is Verdict.PASSED

        def is_cancelled() -> bool:
            return self._is_cancelled() and name != PUT_BACK

        if not boards or is_cancelled():
            return []
        with self._open(boards) as shelf, ThreadPoolExecutor(len(boards)) as pool:
            shelf.is_cancelled = is_cancelled
            passed = list(pool.map(passes, boards))
            self._report.health.append(shelf.health())
        return [board for board, is_well in zip(boards, passed, strict=True) if is_well]

    def _build_images(self, boards: Sequence[_Board]) -> list[tuple[_Board, Image, Image]]:
        """Both are built first: no board gets a debug build unless it can have a release back."""

        def ask(shelf: Shelf, board: _Board, _: Result) -> None:
            with shelf.claim(board.entry.name) as held:
                board.revision = ask_revision(held)

        boards = self._each(boards, "reach the bootloader", ask, quiet=True)
        ready = []
        for revision in sorted({board.revision for board in boards}):
            alike = [board for board in boards if board.revision == revision]
            may_save = all(self._may_save(board.entry) for board in alike)
            release = self._build_image(revision, debug=False, overwrite_saves=may_save)
            if release and (debug := self._build_image(revision, debug=True)):
                ready += [(board, debug, release) for board in alike]
        return ready

    def _build_image(
        self, revision: int, *, debug: bool, overwrite_saves: bool = False
    ) -> Image | None:
        build = self._builds.image(revision, debug=debug)
        if build and not self._is_cancelled():
            name = f"build the {'debug' if debug else 'release'} image for revision {revision}"
            with self._report.step(name, quiet=not build.command):
                run_build(build, self._is_cancelled)
                claimed = revision if build.follows_revision else None
                image = load_image(
                    build.output, claimed, overwrite_saves=overwrite_saves, release=not debug
                )
                if image.revision != revision:
                    raise RigError(
                        f"{build.output.name} is taken to be for revision {image.revision}",
                        f"use $revision in {BUILD_FILE}, or build in a folder named rev{revision}",
                    )
                return image
        return None

    def _may_save(self, entry: BoardEntry) -> bool:
        return entry.flash_writes or self._request.allow_flash

    def _flash_debug(self, ready: Sequence[tuple[_Board, Image, Image]]) -> list[_Board]:
        images = {board.entry.name: images for board, *images in ready}

        def flash(shelf: Shelf, board: _Board, result: Result) -> None:
            debug, release = images[board.entry.name]
            BoardRecords(board.entry).keep_release(release)
            self._report.update(notices=[self._debug_notice(board.entry)])
            _flash(shelf, board.entry, debug, result)

        return self._each([board for board, *_ in ready], "flash the debug build", flash)

    def _debug_notice(self, entry: BoardEntry) -> str:
        command = _command(replace(self._request, allow_flash=False), "--restore")
        return f"{entry.name} does not have its release build back: run `{command}`"

    def _put_release_back(self, boards: Sequence[_Board]) -> None:
        """Also on a board that an earlier night left without it."""

        def flash(shelf: Shelf, board: _Board, result: Result) -> None:
            records, notice = BoardRecords(board.entry), self._debug_notice(board.entry)
            self._report.update(notices=[notice])
            _flash(shelf, board.entry, records.kept_release(), result)
            records.forget_release()
            self._report.update(withdrawn=notice)

        self._each(
            [it for it in boards if BoardRecords(it.entry).awaits_release()], PUT_BACK, flash
        )

    def _greet(self, shelf: Shelf, board: _Board, _: Result) -> None:
        entry = board.entry
        with shelf.lease(only=entry.name) as leased:
            board.game = leased.game
        load_turns(BoardRecords(entry).turns(board.game.id))
        if entry.budget and self._may_save(entry):
            spent = Ledger(entry.key).read().lifetime
            board.saves = nightly_saves(entry.budget, spent, self._order.saves)

    def _test_boards(self, boards: Sequence[_Board]) -> None:
        if self._is_cancelled():
            return
        with self._open(boards) as shelf:
            briefing = Briefing(replace(shelf.request, strict=True))
            for entry in self._report.writer.run.results:
                briefing.saves_seen[turn_name(entry.file, entry.name)] = entry.findings.saves
            for board in boards:
                turns = load_turns(BoardRecords(board.entry).turns(board.game.id))
                allowance = Allowance(board.saves, turns, not board.game.has_known_state)
                briefing.allowances[board.entry.name] = allowance
                shelf.limit_saves(board.entry.name, board.saves)
            workers = ["-n", str(len(boards) if len(boards) > 1 else 0)]
            tested = self._test("the tests on the boards", briefing, workers)
            left = {}
            for board in boards:
                self._note_turns(board, briefing.allowances[board.entry.name], tested)
                spent = Ledger(board.entry.key).read().of_run(self._request.run_id)
                left[board.entry.name] = max(board.saves - spent, 0)
            self._soak(shelf, left)

    def _note_turns(self, board: _Board, allowance: Allowance, tested: Tested) -> None:
        name, turns = board.entry.name, allowance.turns
        costs = dict(tested.costs.get(name, {}))
        for entry in tested.run.results if tested.run else ():
            test, saves = turn_name(entry.file, entry.name), entry.findings.saves
            if entry.board == name and entry.verdict in JUDGED and (saves or test in costs):
                saves = 1 if entry.findings.retries else saves  # Those of one try are not known.
                turns.note(test, self._started, failed=entry.in_trouble, saves=saves)
                costs.setdefault(test, saves)
        turns.store(BoardRecords(board.entry).turns(board.game.id))
        for test, cost in costs.items():
            turn = Turn(test, name, cost)
            if last := turns.last.get(test):
                turn.last, turn.tonight = (
                    last.started.date().isoformat(),
                    last.started == self._started,
                )
                turn.verdict = Verdict.FAILED if last.failed else Verdict.PASSED
            self._report.writer.run.turns.append(turn)
        if too_dear := sum(cost > board.saves for cost in costs.values()):
            why = f"it may make {count_saves(board.saves)} a night; see --saves and `wear`"
            why = why if self._may_save(board.entry) else "its `flash_writes` is off"
            notice = f"{counted(too_dear, 'saving test')} can never have a turn on {name}: {why}"
            self._report.update(notices=[notice])


def _find_builds(project: Project) -> Builds:
    builds = load_builds(project.root, find_sketch(Path(), built_in_game().id))
    if builds.sketch and not project.settings:
        raise BadInput("this game has no tests yet: run `rig init` first")
    return builds


def _from(root: Path, path: Path) -> str:
    return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()


def _flash(shelf: Shelf, entry: BoardEntry, image: Image, result: Result) -> None:
    flashed = flash_board(shelf, entry, image)
    if flashed.problem:
        raise flashed.problem
    result.firmware, result.notes = flashed.firmware, list(flashed.notes)
