"""What each verb of a script does."""

import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Protocol

from rig.player import BasicPlayer
from rig.protocol import commands
from rig.protocol.commands import TICKS_A_SECOND
from rig.protocol.screenshot import Screenshot
from rig.scenario.script import MAX_PICTURES, Script, read_line, verbs_of
from rig.shelf.config import Kind
from rig.verdict import BadInput, Findings, StepRecord

_FREE_POLL_S = 0.25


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
    """It has a method for each common verb, which a game's own verbs may call too."""

    def __init__(self, player: BasicPlayer, output: Output) -> None:
        self.connection = player.board.connection
        self.output = output
        self.has_run_free = False  # From then on, its pictures depend on the clock.
        self._player = player
        self._guard = player.board.game.script_guard(player)
        self._buttons = 0
        self._recording: _Recording | None = None

    def run(self, script: Script, *, keep_fresh_boot: bool = False) -> None:
        """`keep_fresh_boot` says that the board has just started, and may be left as it is."""
        game, findings = self._player.board.game, self._player.findings
        verbs, own_verbs = verbs_of(game), game.verbs()
        self._guard.start(keep_fresh_boot=keep_fresh_boot)
        self.connection.send(commands.hello(), commands.lockstep(True))
        for line in script.lines:
            findings.steps.append(StepRecord(line.text, line.number))
            if line.verb == "rec_start":
                self._drop_recording(findings)
            try:
                name, arguments = read_line(line.text, verbs)
            except ValueError as problem:
                raise BadInput(f"in {game.id}: {problem}", script.file, line.number) from None
            action = partial(own_verbs[name], self) if name in own_verbs else getattr(self, name)
            try:
                action(*arguments)
            except BadInput as problem:
                if problem.file is not None:
                    raise
                raise BadInput(f"{line.text}: {problem.cause}", script.file, line.number) from None
        self._drop_recording(findings)

    def ask(self, line: str) -> list[str]:
        """Send a raw line, and give the reply's lines but for OK. ERR is a firmware failure."""
        command = commands.raw(line)
        heard = commands.as_heard(line.encode(errors="replace")).decode()
        if command.letter == "N" and command.number > self._guard.stride_ticks:
            self._run_ticks(command.number)
            return []
        if command.letter in ("N", "L"):
            self._guard.before_ticks(self._buttons, command.number or 1)
        self._guard.before_line(heard)
        replies = self.connection.say(line)
        self._guard.after_line(heard)
        self.has_run_free |= command.letter == "L" and not re.match("L[ ,]*0*[1-9]", heard)
        if command.letter == "K":
            self._buttons = command.number
        return [reply for reply in replies if reply.split()[:1] != ["OK"]]

    def wait(self, ticks: int) -> None:
        recording = self._recording
        while recording and ticks:
            stride = min(ticks, recording.every - recording.ticks % recording.every)
            self._run_ticks(stride)
            ticks -= stride
            recording.ticks += stride
            if recording.ticks % recording.every == 0:
                self._shoot(recording.screenshots)
        self._run_ticks(ticks)

    def step(self, ticks: int) -> None:
        for _ in range(ticks):
            self.wait(1)

    def tap(self, buttons: int, ticks: int = 3) -> None:
        self.hold(buttons)
        self.wait(ticks)
        self.release()
        self.wait(1)

    def hold(self, buttons: int) -> None:
        self.connection.send(commands.buttons(buttons))
        self._buttons = buttons

    def release(self) -> None:
        self.hold(0)

    def say(self, text: str, label: str = "") -> None:
        for reply in self.ask(text):
            self.output.print(f"{label} {reply}".lstrip())

    def snap(self, name: str) -> None:
        self.output.snap(name, self.connection.screenshot())

    def gif(self, name: str, pictures: int, every: int = 1) -> None:
        screenshots: list[Screenshot] = []
        for _ in range(pictures):
            self._shoot(screenshots)
            self.wait(every)
        self.output.film(name, screenshots, every / TICKS_A_SECOND)

    def rec_start(self, every: int = 3) -> None:
        self._recording = _Recording(every)

    def rec_stop(self, name: str) -> None:
        recording, self._recording = self._recording, None
        assert recording  # The script was checked when it was read.
        screenshots = recording.screenshots or [self.connection.screenshot()]
        self.output.film(name, screenshots, recording.every / TICKS_A_SECOND)

    def free(self, seconds: float) -> None:
        self._run_free(seconds, seconds, lambda: None)

    def freegif(self, name: str, seconds: float, every_s: float) -> None:
        screenshots: list[Screenshot] = []
        self._run_free(seconds, every_s, lambda: self._shoot(screenshots))
        self.output.film(name, screenshots or [self.connection.screenshot()], every_s)

    def perf(self, label: str = "") -> None:
        self.say("P", label)

    def prof(self) -> None:
        self.say("T")

    def cal(self) -> None:
        if self._player.board.entry.kind is Kind.SIMULATOR:
            self.say("Q")
        else:
            self.output.print("cal: left out, since only a simulator answers it")

    def _run_ticks(self, ticks: int) -> None:
        stride = self._guard.stride_ticks
        for done in range(0, ticks, stride):
            count = min(stride, ticks - done)
            self._guard.before_ticks(self._buttons, count)
            self.connection.tick(count)

    def _run_free(self, seconds: float, every_s: float, action: Callable[[], None]) -> None:
        """Leave lockstep for a while, calling `action` at the start and then every so often."""
        self._guard.before_ticks(self._buttons, round(seconds * TICKS_A_SECOND) + 1)
        self.has_run_free = True
        self.connection.send(commands.lockstep(False))
        started, actions = time.monotonic(), 0
        while (elapsed := time.monotonic() - started) < seconds:
            if elapsed >= actions * every_s:
                action()
                actions += 1
            self._guard.before_ticks(self._buttons, 0)
            wake = started + min(actions * every_s, seconds)
            time.sleep(min(max(wake - time.monotonic(), 0), _FREE_POLL_S))
        self.connection.send(commands.lockstep(True))

    def _drop_recording(self, findings: Findings) -> None:
        if self._recording:
            findings.not_applicable("a film", "its `rec start` has no `rec stop`")
        self._recording = None

    def _shoot(self, film: list[Screenshot]) -> None:
        if len(film) == MAX_PICTURES:
            raise BadInput(f"the film passes the limit of {MAX_PICTURES:,} pictures")
        film.append(self.connection.screenshot())
