"""A script as a test: it passes if no line gets ERR and every picture matches its golden."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from pydantic import InstanceOf

from rig.camera.goldens import MAX_FRAMES
from rig.game import Games
from rig.player import BasicPlayer
from rig.protocol.screenshot import Screenshot
from rig.scenario.scenario import Scenario
from rig.scenario.script import Script, needs_of, read_script
from rig.scenario.script_runner import ScriptRunner
from rig.scenario.steps import PlacedStep, Step
from rig.verdict import Skip


def load_script(path: Path | str, games: Games | None = None) -> Scenario:
    games = games or Games()
    script = read_script(Path(path), games)
    line = script.lines[0].number
    step = PlacedStep(_WholeScript(script=script), "go to the title", line)
    return Scenario(script.file.stem, script.file, line, needs_of(script, games), (step,))


class _WholeScript(Step):
    script: InstanceOf[Script]

    def run(self, player: BasicPlayer) -> None:
        output = _AgainstGoldens(player, self.script.file.stem)
        output.runner.run(self.script)
        output.finish()


class _AgainstGoldens:
    def __init__(self, player: BasicPlayer, script_name: str) -> None:
        self.runner = ScriptRunner(player, self)
        self._goldens = player.settings.goldens
        self._findings = player.findings
        self._script_name = script_name
        self._uses: Counter[str] = Counter()
        self._compared = 0
        self._skipped_snaps: list[Skip] = []
        self._skipped_films: list[tuple[str, Skip]] = []

    def snap(self, name: str, screenshot: Screenshot) -> None:
        if skip := self._compare(self._golden_name(name), [screenshot]):
            self._skipped_snaps.append(skip)

    def film(self, name: str, screenshots: Sequence[Screenshot], frame_s: float) -> None:
        check, golden = f'the film "{name}"', self._golden_name(f"{name} film")
        if self.runner.has_run_free:
            reason = "the game had run out of lockstep, so its frames differ from run to run"
            self._findings.not_applicable(check, reason)
            return
        starts = range(0, len(screenshots), MAX_FRAMES)
        for number, start in enumerate(starts, 1):
            part = f" part {number} of {len(starts)}" if len(starts) > 1 else ""
            if skip := self._compare(golden + part, screenshots[start : start + MAX_FRAMES]):
                self._skipped_films.append((check, skip))

    def print(self, text: str) -> None:
        print(text)

    def finish(self) -> None:
        """Sets of goldens made before films had any must still pass on their snaps."""
        if self._skipped_snaps:
            raise self._skipped_snaps[0]
        if self._skipped_films and not self._compared:
            raise self._skipped_films[0][1]
        for check, skip in self._skipped_films:
            self._findings.not_applicable(check, str(skip))
        if not self._compared:
            reason = "the script takes none that can be compared, so only its replies were checked"
            self._findings.not_applicable("the pictures", reason)

    def _golden_name(self, name: str) -> str:
        self._uses[name] += 1
        again = f" {self._uses[name]}" if self._uses[name] > 1 else ""
        return f"{self._script_name} {name}{again}"

    def _compare(self, golden: str, screenshots: Sequence[Screenshot]) -> Skip | None:
        if self._goldens is None:
            return Skip(f'"{golden}" was not compared: this run has no goldens')
        try:
            self._goldens.compare(golden, screenshots, self._findings)
        except Skip as skip:
            return skip
        self._compared += 1
        return None
