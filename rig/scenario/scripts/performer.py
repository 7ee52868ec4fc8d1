"""What each verb of a script does."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Protocol

from rig.protocol import Cam, Screenshot, commands
from rig.scenario.scripts.guarded import TICKS_A_SECOND, GuardedBoard
from rig.scenario.scripts.reading import MAX_PICTURES, Script
from rig.verdict import BadInput, Findings, StepRecord

_IDLE_STRIDE_TICKS = 4
_IDLE_PATIENCE_TICKS = 8000


class Output(Protocol):
    """Where a script's pictures and printed lines go."""

    def snap(self, name: str, screenshot: Screenshot) -> None: ...

    def film(self, name: str, screenshots: Sequence[Screenshot], frame_s: float) -> None: ...

    def print(self, text: str) -> None: ...


@dataclass
class _Recording:
    every: int
    ticks: int = 0
    screenshots: list[Screenshot] = field(default_factory=list)


class ScriptRunner:
    """A method a verb, with the verb's own defaults."""

    def __init__(self, board: GuardedBoard, output: Output, *, simulator: bool = False) -> None:
        self._board = board
        self._connection = board.connection
        self._output = output
        self._simulator = simulator
        self._recording: _Recording | None = None

    def perform(self, script: Script, findings: Findings) -> None:
        self._connection.send(commands.hello(), commands.lockstep(True))
        for line in script.lines:
            findings.steps.append(StepRecord(line.text, line.number))
            if line.verb == "rec_start":
                self._drop_recording(findings)
            try:
                getattr(self, line.verb)(*line.arguments)
            except BadInput as problem:
                if problem.file is not None:
                    raise
                raise BadInput(f"{line.text}: {problem.cause}", script.file, line.number) from None
        self._drop_recording(findings)

    def wait(self, ticks: int) -> None:
        recording = self._recording
        while recording and ticks:
            stride = min(ticks, recording.every - recording.ticks % recording.every)
            self._board.run(stride)
            ticks -= stride
            recording.ticks += stride
            if recording.ticks % recording.every == 0:
                self._shoot(recording.screenshots)
        self._board.run(ticks)

    def step(self, ticks: int) -> None:
        for _ in range(ticks):
            self.wait(1)

    def tap(self, buttons: int, ticks: int = 3) -> None:
        self.hold(buttons)
        self.wait(ticks)
        self.release()
        self.wait(1)

    def hold(self, buttons: int) -> None:
        self._board.set_buttons(buttons)

    def release(self) -> None:
        self._board.set_buttons(0)

    def idle(self, then_ticks: int = 0) -> None:
        for _ in range(_IDLE_PATIENCE_TICKS // _IDLE_STRIDE_TICKS):
            state = self._connection.state()
            if not state.busy and state.cam is Cam.OFF:
                break
            self.wait(_IDLE_STRIDE_TICKS)
        self.wait(then_ticks)

    def say(self, text: str, label: str = "") -> None:
        for reply in self._board.say(text):
            if reply.split()[:1] != ["OK"]:
                self._output.print(f"{label} {reply}".lstrip())

    def snap(self, name: str) -> None:
        self._output.snap(name, self._connection.screenshot())

    def gif(self, name: str, pictures: int, every: int = 1) -> None:
        screenshots: list[Screenshot] = []
        for _ in range(pictures):
            self._shoot(screenshots)
            self.wait(every)
        self._output.film(name, screenshots, every / TICKS_A_SECOND)

    def rec_start(self, every: int = 3) -> None:
        self._recording = _Recording(every)

    def rec_stop(self, name: str) -> None:
        recording, self._recording = self._recording, None
        assert recording  # The script was checked when it was read.
        screenshots = recording.screenshots or [self._connection.screenshot()]
        self._output.film(name, screenshots, recording.every / TICKS_A_SECOND)

    def free(self, seconds: float) -> None:
        self._board.run_free(seconds, seconds, lambda: None)

    def freegif(self, name: str, seconds: float, every_s: float) -> None:
        screenshots: list[Screenshot] = []
        self._board.run_free(seconds, every_s, lambda: self._shoot(screenshots))
        self._output.film(name, screenshots or [self._connection.screenshot()], every_s)

    def perf(self, label: str = "") -> None:
        self.say("P", label)

    def prof(self) -> None:
        self.say("T")

    def cal(self) -> None:
        if self._simulator:
            self.say("Q")
        else:
            self._output.print("cal: left out, since only a simulator answers it")

    def _drop_recording(self, findings: Findings) -> None:
        if self._recording:
            findings.not_applicable("a film", "its `rec start` has no `rec stop`")
        self._recording = None

    def _shoot(self, film: list[Screenshot]) -> None:
        if len(film) == MAX_PICTURES:
            raise BadInput(f"the film passes the limit of {MAX_PICTURES:,} pictures")
        film.append(self._connection.screenshot())
