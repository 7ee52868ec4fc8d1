"""What the core needs to know of a game, and finding a board's game by its greeting."""

import runpy
import traceback
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from rig import built_in
from rig.player import BasicPlayer, PlayerSettings
from rig.protocol import Button, Connection, Screenshot, commands
from rig.protocol.bootloader import Pages
from rig.protocol.hooks import Hooks
from rig.verdict import BadInput, Findings, FirmwareFailure, RigError, RigProblem

if TYPE_CHECKING:
    from rig.camera.pictures import Picture
    from rig.scenario.scenario import WrittenScenario
    from rig.scenario.script import Script
    from rig.scenario.steps import Step
    from rig.shelf.board import Board
    from rig.shelf.shelf import Lease, Shelf

GAMES_FILE = "rig_games.py"
CONFIG_FILE = "firmware.yaml"

# Chess, Checkers, Backgammon and Words think for many seconds on a board, in ticks too.
_GAMES_THAT_SEARCH = ("CHCS", "CHCK", "CHBG", "CHWD")
_SEARCH_S = 45.0
_CALIBRATION_SCREENS = 4
_TICKS_BETWEEN_SCREENS = 45
_PRESSES_A_ROUND = 400
_RANDOM_BUTTONS = (*Button, *[Button.A] * 4, Button.B, Button.UP, Button.DOWN, Button.RIGHT)

Round = Callable[[Connection], None]
Method = TypeVar("Method", bound=Callable[..., None])


def verb(method: Method) -> Method:
    """Makes a method of a game a verb of its scripts. Its first argument is the script runner."""
    vars(method)["is_verb"] = True
    return method


class ScriptGuard:
    """Is told what a script is about to do, so that a game can count the saves that may follow."""

    stride_ticks = commands.MAX_TICKS  # The most that may run between two calls of `before_ticks`.

    def __init__(self, player: BasicPlayer) -> None:
        self._player = player

    def start(self, *, keep_fresh_boot: bool) -> None:
        self._player.start()

    def before_ticks(self, buttons: int, ticks: int) -> None:
        """With no ticks, the game is running free."""

    def before_line(self, line: str) -> None: ...

    def after_line(self, line: str) -> None: ...

    def match_flash(self) -> None:
        """Just after `start`, write a save that is the same on every board."""

    def loads_flash(self, line: str) -> bool:
        return False

    @property
    def may_show_flash(self) -> bool:
        """Whether the screen may depend on the save that the board started with."""
        return False


class Game:
    """Any CHGame game, driven by the commands that all share. A subclass knows more of one game."""

    id = ""  # The first word of its greeting.
    hook_seconds = Hooks.hook_s  # How much longer than other commands one of its own may take.

    # For `rig compare`.
    state_query = ""  # A command that reports the game's state, and changes nothing.
    opening_lines: tuple[str, ...] = ()  # They seed the game, and restart its clocks.
    reseeding_lines: ClassVar[Mapping[str, str]] = {}  # By the letter that loses the seed.

    # Without one, each test begins by restarting the board.
    has_known_state: ClassVar[bool] = False
    has_replay: ClassVar[bool] = False  # Whether `rig replay` can play a test's trace.
    full_build_flag: ClassVar[str] = ""  # Set if `is_full_build` can tell a lean build.

    def __init__(self, config_file: Path | None = None, root: Path | None = None) -> None:
        """`config_file` is the project's firmware.yaml, if it has one, and `root` its folder."""

    def hooks(self) -> Hooks:
        hooks = Hooks()
        hooks.hook_s = self.hook_seconds
        hooks.search_s = _SEARCH_S if self.id in _GAMES_THAT_SEARCH else 0.0
        return hooks

    def check_alive(self, connection: Connection) -> None:
        """Raises if the game has crashed, since it still greets then."""
        if connection.fault():
            if crash := connection.find_crash():
                raise crash
            connection.send(commands.lockstep(False))  # Finding that out ran a tick.

    def reach_known_state(self, connection: Connection) -> None:
        connection.send(commands.lockstep(True), commands.buttons(0))

    def restore(self, connection: Connection) -> None:
        """Leave the game idle, running free, with no button down."""
        connection.send(commands.buttons(0), commands.lockstep(False))

    def is_full_build(self, connection: Connection) -> bool:
        return True

    def may_be_in_play(self, connection: Connection) -> bool:
        """Whether probing, calibrating or restoring could lose somebody's game. This only asks."""
        return False

    def calibration_screens(self, connection: Connection) -> Iterator["Picture"]:
        """Each stays up until the next is asked for. A press might save, so only time passes."""
        for _ in range(_CALIBRATION_SCREENS):
            connection.tick(_TICKS_BETWEEN_SCREENS)
            yield connection.screenshot().picture

    def last_screen(self, connection: Connection) -> Screenshot:
        """A picture for people, once a test has gone wrong."""
        return connection.screenshot()

    def player(
        self, board: "Board", settings: PlayerSettings, findings: Findings | None = None
    ) -> BasicPlayer:
        return BasicPlayer(board, settings, findings)

    def script_guard(self, player: Any) -> ScriptGuard:
        return ScriptGuard(player)

    def random_rounds(self, random: Random) -> Iterator[Round]:
        """Random play without end. Each round is given a game that has just started."""
        while True:
            yield partial(_press_at_random, random.getrandbits(64))

    def read_pages(self, connection: Connection) -> Pages | None:
        """Both save pages, if the running game can read and write them for the rig."""
        return None

    def write_page(self, connection: Connection, page: int, data: bytes) -> None:
        raise NotImplementedError

    def look_into(self, board: "Board", failure: FirmwareFailure) -> RigProblem:
        """A last word on a failure, which may use the board: the game may only have changed."""
        return failure

    def find_worn_flash(self, shelf: "Shelf", suspect: "Lease") -> RigError | None:
        """After a lost save: the error, if the board's chip is to blame."""
        return None

    def count_saves(self, script: "Script") -> int:
        """The flash writes that a script's text foretells."""
        return 0

    def verbs(self) -> dict[str, Callable[..., None]]:
        methods = (name for name in dir(self) if hasattr(getattr(self, name), "is_verb"))
        return {name: getattr(self, name) for name in methods}

    @staticmethod
    def steps() -> "Mapping[str, type[Step]]":
        """Its own steps in scenarios, by their words."""
        return {}

    @staticmethod
    def scenario_model() -> "type[WrittenScenario] | None":
        """The keys of its scenarios, if they have more than any game's."""
        return None

    @staticmethod
    def config_schema() -> dict[str, Any]:
        return {}


def _press_at_random(seed: int, connection: Connection) -> None:
    """Each round has its own favourite buttons and pace, so that rounds go different ways."""
    random = Random(seed)
    weights = [random.choice([1, 1, 4]) for _ in _RANDOM_BUTTONS]
    pauses = random.choice([0.03, 0.1, 0.4])
    for _ in range(_PRESSES_A_ROUND):
        first, second = random.choices(_RANDOM_BUTTONS, weights, k=2)
        buttons = first | second if random.random() < 0.05 else first
        # START must not be held for as long as leaves the game.
        held = random.randint(20, 120) if random.random() < 0.04 else random.randint(1, 3)
        rest = random.randint(10, 120) if random.random() < pauses else random.randint(1, 6)
        connection.send(commands.buttons(buttons), commands.ticks(held))
        connection.send(commands.buttons(0), commands.ticks(rest))


class Games:
    """The built-in game, the project's own, and a plain `Game` for any other id."""

    def __init__(self, root: Path | None = None, config_file: Path | None = None) -> None:
        self.config_file = config_file
        if root and not config_file and (root / CONFIG_FILE).exists():
            self.config_file = root / CONFIG_FILE
        kinds = [built_in_game(), *(_project_games(root / GAMES_FILE) if root else ())]
        self._known = {kind.id: kind(self.config_file, root) for kind in kinds}
        self.built_in = self._known[built_in_game().id]

    def __iter__(self) -> Iterator[Game]:
        return iter(self._known.values())

    def __getitem__(self, game_id: str) -> Game:
        if game_id in self._known:
            return self._known[game_id]
        game = Game()
        game.id = game_id
        return game


@cache
def built_in_game() -> type[Game]:
    kind: type[Game] = built_in("game").GAME
    return kind


def _project_games(path: Path) -> list[type[Game]]:
    if not path.is_file():
        return []
    try:
        names = runpy.run_path(str(path), run_name=path.stem)
    except Exception as error:
        frames = [
            it for it in traceback.extract_tb(error.__traceback__) if it.filename == str(path)
        ]
        line = frames[-1].lineno if frames else getattr(error, "lineno", None)
        raise BadInput(f"{type(error).__name__}: {error}", path, line) from None
    kinds = [it for it in names.values() if isinstance(it, type) and issubclass(it, Game)]
    own = [kind for kind in kinds if kind.__module__ == path.stem]
    for kind in own:
        if not (kind.id or kind.__subclasses__()):
            raise BadInput(f"{kind.__name__} needs an `id`: the first word of its greeting", path)
    return [kind for kind in own if kind.id]
