"""The moves that work in any game: buttons, ticks, raw lines and snapshots."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

from rig import lazy_names
from rig.files.words import unknown
from rig.protocol import Button, Screenshot, commands
from rig.verdict import Findings, IllegalMove, RigError, Skip

# CHYacht's player was released under this module's name.
if TYPE_CHECKING:
    from rig.camera.comparison import Look
    from rig.camera.goldens import Goldens
    from rig.games.chyacht.player.player import Pace as Pace
    from rig.games.chyacht.player.player import Player as Player
    from rig.games.chyacht.player.throw import FrameBudget as FrameBudget
    from rig.shelf.board import Board
else:
    __getattr__ = lazy_names(
        dict.fromkeys(["Pace", "Player"], "rig.games.chyacht.player.player")
        | {"FrameBudget": "rig.games.chyacht.player.throw", "Board": "rig.shelf.board"}
    )

DEFAULT_SEED = 1


class NoSuchMove(RigError, AttributeError):
    """A test made one game's move on a board that runs another."""


@dataclass(frozen=True)
class PlayerSettings:
    goldens: "Goldens | None" = None
    run_seed: int | None = None  # For games that name no seed.
    variant: int = (
        0  # Above 0 after an inconclusive check: the player then plays a little otherwise.
    )
    update_expects: bool = False  # A scenario notes its stale literals, and plays on.


class Snapshots:
    """Holds the panel to its screenshots, and screenshots to their goldens."""

    def __init__(self, board: "Board", settings: PlayerSettings, findings: Findings) -> None:
        self.findings = findings
        self.board = board
        self.uses_camera = True
        self._settings = settings
        self._not_compared: list[str] = []

    def screenshot(self) -> Screenshot:
        return self.board.connection.screenshot()

    def check_panel(self, screenshot: Screenshot) -> "Look | None":
        """Require the panel to show this screenshot. Gives what the camera saw, if there is one."""
        if not self.uses_camera:
            return None
        camera = self.board.camera()
        if camera is None:
            self.findings.not_applicable(
                "the panel", "this board has no camera, so only its screenshots were checked"
            )
            return None
        from rig.camera.panel_check import check_panel  # This brings OpenCV.

        look = camera.look(screenshot.picture)
        if fault := check_panel(camera, look):
            raise fault
        return look

    def take(self) -> Screenshot:
        screenshot = self.screenshot()
        self.check_panel(screenshot)
        return screenshot

    def compare(self, name: str, screenshots: Sequence[Screenshot]) -> None:
        try:
            if self._settings.goldens is None:
                raise Skip(f'the snapshot "{name}" was not compared: this run has no goldens')
            if self._settings.variant:
                raise Skip(
                    f'the snapshot "{name}" was not compared: an inconclusive check made the rig '
                    "play differently, which changes the pictures"
                )
            self._settings.goldens.compare(name, screenshots, self.findings)
        except Skip as skip:
            self._not_compared.append(str(skip))

    def finish(self) -> None:
        """A test that passed all else is a skip if any of its snapshots was not compared."""
        if self._not_compared:
            first, *others = self._not_compared
            raise Skip(first + (f" (and {len(others)} more)" if others else ""))


class BasicPlayer:
    """Plays with no model of the game, so it checks only pictures, crashes and hangs."""

    foresees_saves: ClassVar[bool] = False

    def __init__(
        self,
        board: "Board",
        settings: PlayerSettings | None = None,
        findings: Findings | None = None,
    ) -> None:
        self.board = board
        self.settings = settings or PlayerSettings()
        self.findings = findings or Findings()
        self.snapshots = Snapshots(board, self.settings, self.findings)
        self._has_started = False
        self._has_played_blind = False

    def start(self) -> None:
        """Bring the board to its game's known state, unless that has been done."""
        if self._has_started:
            return
        self._has_started = True
        self.board.game.reach_known_state(self.board.connection)
        if not self.foresees_saves:
            self.board.connection.before_input = self._allow_for_a_save

    def press(self, *buttons: Button | str, ticks: int = 1) -> None:
        """Hold the buttons down for so many ticks, then let go for one."""
        self._run(self._ready_to_press(buttons, ticks), ticks)
        self._run(0, 1)

    def wait(self, ticks: int) -> None:
        check_counts(ticks=ticks)
        self._run(0, ticks)

    def say(self, line: str) -> list[str]:
        """Send a raw line, and give its replies. ERR is a firmware failure."""
        check_raw_line(line)
        self.start()
        return self.board.connection.say(line)

    def snapshot(
        self, name: str, *, ticks: int = 0, every: int = 6, hold: Sequence[Button | str] = ()
    ) -> None:
        """With `ticks`, it is a film: the screen now, and `every` so many ticks for that long.

        The buttons in `hold` are down all through the film, as for `press`.
        """
        check_counts(every=every)
        mask = self._ready_to_press(hold, ticks) if hold else 0
        self._get_ready()
        frames = [self.snapshots.take()]
        for _ in range(ticks // every):
            self._run(mask, every)
            frames.append(self.snapshots.screenshot())  # One photograph is enough for the panel.
        if mask:
            self._run(0, 1)
        self.snapshots.compare(name, frames)
        self._has_played_blind = False

    def finish(self) -> None:
        """Call this when a test's body has passed: it makes the checks that had to wait."""
        if self.findings.deferred:
            raise self.findings.deferred[0]
        if self._has_played_blind:
            reason = "the rig has no model of it here, and no snapshot follows the last move"
            self.findings.not_applicable("what the game did", reason)
        self.snapshots.finish()

    def restore(self) -> None:
        """Leave the game idle and running free. The rig does so after every test."""
        self.board.restore()

    hand_back = restore  # The first release's name.

    def _get_ready(self) -> None:
        self.start()

    def _ready_to_press(self, buttons: Iterable[Button | str], ticks: int) -> int:
        """Gives the buttons' mask."""
        return button_mask(buttons, ticks)

    def _run(self, buttons: int, ticks: int) -> None:
        self.start()
        self._has_played_blind = True
        for done in range(0, ticks, commands.MAX_TICKS):
            stride = commands.ticks(min(commands.MAX_TICKS, ticks - done))
            self.board.connection.send(commands.buttons(buttons), stride)

    def _allow_for_a_save(self) -> None:
        """Any input may save. That needs permission, and is counted as one save a test."""
        if self.board.entry.physical:
            self.board.before_save()
        self.board.connection.before_input = None

    if not TYPE_CHECKING:

        def __getattr__(self, name):
            if name.startswith("_") or self.foresees_saves:
                raise AttributeError(f"a player has no {name!r}")
            raise NoSuchMove(
                f"the board runs {self.board.game.id}, whose player has no `{name}`",
                "if the test is for another game, say which: @pytest.mark.rig(game_id=...)",
            )


def check_counts(**counts: int | None) -> None:
    for name, count in counts.items():
        if count is not None and (not isinstance(count, int) or count < 1):
            raise IllegalMove(f"{name} must be a whole number from 1 up, not {count!r}")


def button_mask(buttons: Iterable[Button | str], ticks: int) -> int:
    check_counts(ticks=ticks)
    mask = 0
    for button in buttons:
        if isinstance(button, str) and button.upper() not in Button.__members__:
            raise IllegalMove(unknown("button", button, map(str.lower, Button.__members__)))
        mask |= Button[button.upper()] if isinstance(button, str) else button
    if not mask:
        raise IllegalMove("name a button to press")
    return int(mask)


def check_raw_line(line: str) -> str:
    if commands.raw(line).letter == "B":
        raise IllegalMove("`B` would leave the board in its bootloader")
    return line
