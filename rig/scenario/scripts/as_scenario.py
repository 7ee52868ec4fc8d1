"""A script as a test: it passes if no line gets ERR and every snap matches its golden."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import InstanceOf

from rig.protocol import Screenshot
from rig.rules import STOCK, Tuning
from rig.scenario.scenario import Scenario
from rig.scenario.scripts.cost import foreseen_saves
from rig.scenario.scripts.guarded import GuardedBoard
from rig.scenario.scripts.performer import Performer
from rig.scenario.scripts.reading import Script, read_script
from rig.scenario.steps.base import PlacedStep, Step
from rig.verdict import Needs, Skip

if TYPE_CHECKING:
    from rig.player.player import Player


def load_script(path: Path | str, tuning: Tuning = STOCK) -> Scenario:
    script = read_script(Path(path))
    line = script.lines[0].number
    step = PlacedStep(_WholeScript(script=script), "go to the title", line)
    needs = Needs(saves=foreseen_saves(script, tuning), fresh_start=True)
    return Scenario(script.file.stem, script.file, line, needs, (step,))


class _WholeScript(Step):
    script: InstanceOf[Script]

    def run(self, player: "Player") -> None:
        board = GuardedBoard(player.board, player.settings.tuning)
        board.imitate_fresh_boot()
        output = _AgainstGoldens(player, self.script.file.stem)
        Performer(board, output).perform(self.script, player.findings)
        if output.not_compared:
            raise output.not_compared[0]


class _AgainstGoldens:
    def __init__(self, player: "Player", script_name: str) -> None:
        self.not_compared: list[Skip] = []
        self._goldens = player.settings.goldens
        self._findings = player.findings
        self._script_name = script_name
        self._uses: Counter[str] = Counter()

    def snap(self, name: str, screenshot: Screenshot) -> None:
        self._uses[name] += 1
        again = f" {self._uses[name]}" if self._uses[name] > 1 else ""
        try:
            if self._goldens is None:
                raise Skip(f'the snap "{name}" was not compared: this run has no goldens')
            golden = f"{self._script_name} {name}{again}"
            self._goldens.compare(golden, [screenshot], self._findings)
        except Skip as skip:
            self.not_compared.append(skip)

    def film(self, name: str, screenshots: Sequence[Screenshot], frame_s: float) -> None:
        """Films are for people to watch, and `rig run` writes them."""

    def print(self, text: str) -> None:
        print(text)
