"""What is played on both sides: scenarios, scripts and random buttons."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from rig.game import Games
from rig.jobs.compare.mirror import Mirror
from rig.jobs.compare.pair import Pair
from rig.player import BasicPlayer, PlayerSettings
from rig.protocol.commands import TICKS_A_SECOND
from rig.protocol.connection import Connection
from rig.protocol.screenshot import Screenshot
from rig.scenario.script import Script, read_script, reads_as_script
from rig.scenario.script_runner import ScriptRunner
from rig.verdict import BadInput, BoardFault, Findings, FirmwareFailure, RigProblem

if TYPE_CHECKING:
    from rig.scenario.scenario import Scenario

_SCENARIO_SUFFIXES = (".yaml", ".yml")
_SETTINGS_FILES = ("shelf.yaml", "firmware.yaml")


@dataclass(frozen=True)
class Source:
    """`play` is given the pair, and a board that follows the rig's model if it is to be guided."""

    name: str
    game_ids: frozenset[str]
    play: Callable[[Pair, Connection | None], None]
    may_be_guided: bool = False


class Stopped(Exception):
    """A script or a scenario gave up, with both sides still alike."""


def read_sources(paths: Sequence[Path], games: Games) -> list[Source]:
    sources: list[Source] = []
    for path in paths:
        files = list(_files_in(path)) if path.is_dir() else [path]
        if not files:
            raise BadInput("this folder has no scenario files or scripts", path)
        for file in files:
            if file.suffix.lower() in _SCENARIO_SUFFIXES:
                from rig.scenario.loading import load_scenarios

                sources += map(_scenario_source, load_scenarios(file, games))
            else:
                sources.append(_script_source(read_script(file, games)))
    return sources


def _files_in(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.rglob("*")):
        suffix = path.suffix.lower()
        if path.name in _SETTINGS_FILES or path.name.startswith(".") or not path.is_file():
            continue
        is_a_script = suffix == ".txt" and reads_as_script(path, in_doubt=False)
        if is_a_script or suffix in (*_SCENARIO_SUFFIXES, ".script"):
            yield path


def _player(pair: Pair, mirror: Mirror, name: str) -> BasicPlayer:
    findings = Findings()
    steps = findings.steps
    mirror.place = lambda: f"{name}, line {steps[-1].line}: {steps[-1].text}" if steps else name
    return pair.game.player(mirror.board(), PlayerSettings(), findings)


def _scenario_source(scenario: "Scenario") -> Source:
    from rig.scenario.scenario import run_scenario
    from rig.scenario.steps import unroll

    name = f"{scenario.file}::{scenario.name}"

    def play(pair: Pair, guide: Connection | None) -> None:
        player = _player(pair, Mirror(pair, guide), name)
        try:
            if guide is None or scenario.is_raw:
                run_scenario(scenario, player)
                return
            for step in unroll(scenario.steps):
                with suppress(FirmwareFailure):  # A stale `expect` must not end the play.
                    run_scenario(replace(scenario, steps=(step,)), player)
        except BoardFault:
            raise
        except RigProblem as problem:
            raise Stopped(str(problem).splitlines()[0]) from None

    return Source(name, scenario.needs.game_ids, play, may_be_guided=True)


class _NoOutput:
    def snap(self, name: str, screenshot: Screenshot) -> None: ...

    def film(self, name: str, screenshots: Sequence[Screenshot], frame_s: float) -> None: ...

    def print(self, text: str) -> None: ...


class _InLockstep(ScriptRunner):
    def _run_free(self, seconds: float, every_s: float, action: Callable[[], None]) -> None:
        """Two free runs are never alike, so it runs as many ticks instead."""
        self.wait(round(seconds * TICKS_A_SECOND))


def _script_source(script: Script) -> Source:
    def play(pair: Pair, guide: Connection | None) -> None:
        player = _player(pair, Mirror(pair), str(script.file))
        try:
            _InLockstep(player, _NoOutput()).run(script, keep_fresh_boot=True)
        except FirmwareFailure as failure:
            raise Stopped(failure.summary) from None

    return Source(str(script.file), script.game_ids, play)
