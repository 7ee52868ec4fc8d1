"""A whole exploration: the hunt, the shrinking, the scenario file and the report."""

import contextlib
import math
import shlex
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from rig.files.storage import write_atomically
from rig.games.chyacht.explore.branches import branches_by_subject, coverage_table
from rig.games.chyacht.explore.episode import dump_scenario
from rig.games.chyacht.explore.explorer import Explorer, Played, shrink, symptom_of
from rig.games.chyacht.game import config_of
from rig.report.commands import request_options, shell_line
from rig.report.records import INTERRUPTED, About, job_exit_status
from rig.report.summary import counted
from rig.report.text import summary_lines
from rig.report.writer import RunWriter, shown_path
from rig.runner.runner import Case
from rig.scenario.loading import load_scenarios
from rig.scenario.scenario import run_scenario
from rig.shelf.config import ShelfRequest
from rig.shelf.shelf import Shelf, open_shelf
from rig.verdict import BadInput, Result, Verdict

SAVES_ON_REAL_FLASH = 100
_SHRINK_S = 40
_SHRINK_ON_HARDWARE_S = 900
_SHARE_OF_SAVES_FOR_THE_HUNT = 0.5


@dataclass(frozen=True)
class Exploration:
    request: ShelfRequest
    seed: int
    duration_s: float
    episodes: int | None
    saves: int | None
    out: Path | None
    reports: Path

    def command(self) -> str:
        words = ["rig", "explore", "--seed", str(self.seed)]
        words += ["--duration", f"{math.ceil(self.duration_s)}s"]
        words += [] if self.episodes is None else ["--episodes", str(self.episodes)]
        words += [] if self.saves is None else ["--saves", str(self.saves)]
        return shell_line([*words, *request_options(self.request)])


def run_explore(order: Exploration, say: Callable[[str], None]) -> int:
    """Run it, and give the exit status."""
    with RunWriter(order.reports, About("explore", order.command(), seed=order.seed)) as writer:
        return _explore(order, say, writer)


def _explore(order: Exploration, say: Callable[[str], None], writer: RunWriter) -> int:
    if order.duration_s <= 0:
        raise BadInput("--duration must be more than nothing")
    if order.out and order.out.exists():
        raise BadInput("this file exists already; name another with --out", order.out)
    with open_shelf(order.request) as shelf:
        wears = any(entry.budget for entry in shelf.entries)
        most_saves = SAVES_ON_REAL_FLASH if order.saves is None and wears else order.saves
        say(f"boards: {shelf.source}; seed {order.seed}")
        say(shelf.check_cost(most_saves))
        explorer = Explorer(shelf, math.inf if most_saves is None else most_saves)
        say(explorer.limitation and f"playing without saves: {explorer.limitation}")
        return _ExploreRun(order, shelf, explorer, say).run(writer)


class _ExploreRun:
    def __init__(
        self, order: Exploration, shelf: Shelf, explorer: Explorer, say: Callable[[str], None]
    ) -> None:
        self._order = order
        self._shelf = shelf
        self._explorer = explorer
        self._say = say
        self._last: Played | None = None
        self._episodes = 0

    def run(self, writer: RunWriter) -> int:
        shelf = self._shelf
        writer.plan(replace(writer.run.about, source=shelf.source, notices=shelf.notices()))
        stopped = ""
        try:
            self._hunt()
        except KeyboardInterrupt:
            stopped = INTERRUPTED
        coverage = self._coverage()
        if self._last:
            result = (
                self._write_up(self._last, writer.folder)
                if self._last.symptom
                else self._last.result
            )
            if result.verdict is Verdict.RIG_ERROR:
                result.again = self._same_hunt()
            if result.verdict is Verdict.PASSED:
                result.notes += coverage
                result.findings.saves = self._explorer.saves
            if self._explorer.limitation:
                result.findings.not_applicable("saves and whole games", self._explorer.limitation)
            entry = writer.add(result)
            self._say(writer.describe(entry) if entry.in_trouble else "")
        run = writer.finish(shelf.health(), stopped)
        if self._last and self._last.symptom:
            coverage = coverage[:1]  # The table would bury the failure.
        for line in (*coverage, *writer.closing_lines(), *summary_lines(run)):
            self._say(line)
        return job_exit_status(run)

    def _hunt(self) -> None:
        order, explorer = self._order, self._explorer
        started = time.monotonic()
        saves = explorer.most_saves * _SHARE_OF_SAVES_FOR_THE_HUNT
        while True:
            self._episodes += 1
            self._last = explorer.wander(order.seed, self._episodes, saves)
            elapsed_s = time.monotonic() - started
            if self._last.symptom:
                self._say(f"episode {self._episodes} failed, after {elapsed_s:.1f} s")
            if self._last.result.verdict is not Verdict.PASSED:
                return
            if self._episodes == order.episodes or elapsed_s > order.duration_s:
                return

    def _coverage(self) -> list[str]:
        explorer, subjects = self._explorer, branches_by_subject(config_of(self._shelf))
        branches = {branch for each in subjects.values() for branch in each}
        reached = branches & explorer.branches
        return [
            f"{counted(self._episodes, 'episode')}, {counted(explorer.steps, 'step')} and "
            f"{counted(explorer.saves, 'save')} reached {len(reached)} of {len(branches)} "
            "branches of the rules",
            *coverage_table(subjects, reached),
        ]

    def _write_up(self, found: Played, folder: Path | None) -> Result:
        """Shrink the failure, write it out, and show that the file fails in the same way."""
        explorer, order = self._explorer, self._order
        explorer.board = found.result.board
        name = f"found by exploring with seed {order.seed}"
        path = order.out or (folder or order.reports) / "found.yaml"
        try:
            _write(path, name, found)  # Ctrl-C while shrinking must not lose it.
            best = self._shrunk(found)
            _write(path, name, best)
        except OSError as error:
            found.result.notes.append(f"cannot write {shown_path(path)}: {error.strerror}")
            return replace(found.result, again=self._same_hunt())
        self._say(f"wrote {_length(best)} to {shown_path(path)}")
        result = None
        with contextlib.suppress(KeyboardInterrupt):  # The failure has been found all the same.
            result = self._run_file(path) if explorer.can_afford(best) else None
        if result and symptom_of(result) == found.symptom:
            return replace(result, again=self._pytest_command(path, result))
        note = "failed once, and not when it ran again: the fault may be intermittent"
        best.result.notes.append(f"{shown_path(path)} {note if result else 'was not run again'}")
        again = self._same_hunt() if result else self._pytest_command(path, best.result)
        return replace(best.result, again=again)

    def _pytest_command(self, path: Path, result: Result) -> str:
        request = self._order.request
        options = request_options(request, shlex.split(result.again), prefix="--rig-")
        options += [f"--rig-config={request.config_file}"] if request.config_file else []
        root = Path(request.root).resolve()
        # pytest would look for the shelf and firmware.yaml above the file.
        if not path.resolve().is_relative_to(root):
            options.append(f"--rootdir={shown_path(root)}")
        return shell_line(["pytest", shown_path(path), *options])

    def _same_hunt(self) -> str:
        """It ends at the same episode, with time to get there on a slower day."""
        order = self._order
        return replace(order, episodes=self._episodes, duration_s=2 * order.duration_s).command()

    def _shrunk(self, found: Played) -> Played:
        explorer = self._explorer
        is_physical = any(entry.physical for entry in self._shelf.entries)
        deadline = time.monotonic() + (_SHRINK_ON_HARDWARE_S if is_physical else _SHRINK_S)
        try:
            if (
                explorer.can_afford(found)
                and explorer.repeat(found.episode).symptom == found.symptom
            ):
                self._say(f"shrinking its {_length(found)}")
                return shrink(explorer, found, deadline)
        except KeyboardInterrupt:
            self._say("interrupted, so the scenario is not shrunk")
        return found

    def _run_file(self, path: Path) -> Result:
        (scenario,) = load_scenarios(path, self._shelf.games)
        case = Case("explore", scenario.name, shown_path(path), scenario.line, seed=scenario.seed)
        return self._explorer.run(lambda player: run_scenario(scenario, player), case)


def _length(played: Played) -> str:
    return counted(len(played.episode.written_steps()), "step")


def _write(path: Path, name: str, played: Played) -> None:
    episode = played.episode
    steps = episode.written_steps() or ["settle"]  # The fault showed as the game began.
    write_atomically(path, dump_scenario(name, episode.game, steps, episode.pace).encode())
