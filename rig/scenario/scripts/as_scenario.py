"""A script as a test: it passes if no line gets ERR and every picture matches its golden."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import InstanceOf

from rig.camera.goldens_file import MAX_FRAMES
from rig.protocol import Screenshot
from rig.rules import STOCK, FirmwareConfig
from rig.scenario.scenario import Scenario
from rig.scenario.scripts.cost import count_saves_ahead
from rig.scenario.scripts.guarded import GuardedBoard
from rig.scenario.scripts.performer import ScriptRunner
from rig.scenario.scripts.reading import Script, read_script
from rig.scenario.steps.base import PlacedStep, Step
from rig.verdict import Needs, Skip

if TYPE_CHECKING:
    from rig.player.player import Player


def load_script(path: Path | str, config: FirmwareConfig = STOCK) -> Scenario:
    script = read_script(Path(path))
    line = script.lines[0].number
    step = PlacedStep(_WholeScript(script=script), "go to the title", line)
    needs = Needs(saves=count_saves_ahead(script, config), fresh_start=True)
    return Scenario(script.file.stem, script.file, line, needs, (step,))


class _WholeScript(Step):
    script: InstanceOf[Script]

    def run(self, player: "Player") -> None:
        board = GuardedBoard(player.board, player.settings.config)
        board.imitate_fresh_boot()
        output = _AgainstGoldens(player, board, self.script.file.stem)
        ScriptRunner(board, output).perform(self.script, player.findings)
        output.finish()


class _AgainstGoldens:
    def __init__(self, player: "Player", board: GuardedBoard, script_name: str) -> None:
        self._goldens = player.settings.goldens
        self._findings = player.findings
        self._board = board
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
        if self._board.has_run_free:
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
