"""Brings a board to a known state or to given screens, from wherever it was, writing no flash."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rig.games.chyacht import wire
from rig.games.chyacht.build import Build, build_on
from rig.games.chyacht.errors import WedgedCam, WrongScreen
from rig.games.chyacht.player.driver import LEAN_BUILD
from rig.games.chyacht.player.screen_checks import OptionsOnShow, read_stats, wrong_screen
from rig.games.chyacht.rules import STOCK, Felt, FirmwareConfig, Mode, Options, Stats
from rig.games.chyacht.rules.controls import OptionRow, TitleItem, option_presses
from rig.games.chyacht.rules.game_state import ROUNDS
from rig.games.chyacht.vision.fields import is_fading
from rig.games.chyacht.wire import Cam, Focus, State
from rig.protocol import commands
from rig.protocol.commands import Button, Command
from rig.protocol.connection import Connection
from rig.protocol.screenshot import Screenshot
from rig.verdict import FirmwareFailure, RigProblem, Skip

if TYPE_CHECKING:
    from rig.camera.pictures import Picture

PROBE_PURSE = 90_000
_SHAKES_TO_WAIT = 3
_TAPS_TO_END_CAM = 45
_TICKS_BETWEEN_TAPS = 4
_FADES_TO_WAIT = 3  # Out and in, with one to spare.
_STEERING = {"title/rows", "options/rows"}


@dataclass(frozen=True)
class KnownState:
    """The title is up with its cursor at the top, and the options are as asked."""

    is_full_build: bool
    purse_in_flash: int
    stats: Stats | None  # None on a lean build, or if their screen could not be read.


def reach_known_state(
    connection: Connection, options: Options | None = None, config: FirmwareConfig = STOCK
) -> KnownState:
    options = options or Options()
    directive = f"known ante={options.ante_index} speed={options.speed:d} felt={options.felt:d}"
    with connection.traced_as(directive):
        first_tick = connection.ticks
        purse_in_flash = end_cam(connection, config)
        is_full_build = has_statistics(connection)
        statistics = connection.screenshot() if is_full_build else None
        choose_look(connection, build := build_on(connection, config))
        stats = _read_stats(statistics, build) if statistics else None
        build.doubts |= _STEERING
        _put_title_on_solo(connection, build)
        if is_full_build:
            _set_options(connection, options, build)
        move_on_title(connection, build, 0)
        build.doubts -= _STEERING
        ticks_to_outlive_message = config.timings.message + 1 - (connection.ticks - first_tick)
        if ticks_to_outlive_message > 0:
            connection.tick(ticks_to_outlive_message)
        connection.send(wire.cursor(Focus.DICE, 0), wire.cursor(Focus.CARD, 0))
    if not is_full_build and options != Options():
        raise Skip(LEAN_BUILD)
    return KnownState(is_full_build, purse_in_flash, stats)


def probe_full_build(connection: Connection, config: FirmwareConfig = STOCK) -> bool:
    """Whether this build saves. It leaves the board in lockstep on the title."""
    end_cam(connection, config)
    is_full_build = has_statistics(connection)
    connection.send(wire.jump("T"))
    return is_full_build


def may_be_in_play(connection: Connection, config: FirmwareConfig = STOCK) -> bool:
    """Nothing tells a game that is saved from one that is not, so any loaded game counts."""
    if connection.state().totals:
        return True
    screenshot, looks = connection.screenshot(), build_on(connection, config).likely_looks
    return any(
        look.read("options/cursor", screenshot) and look.read("options/ante", screenshot)
        for look in looks
    )


def restore(connection: Connection, config: FirmwareConfig = STOCK) -> None:
    """Leave the board on the title, running, with no button down and nothing queued."""
    with connection.traced_as("# The board was restored."):
        _let_shake_end(connection, config)
        connection.send(
            wire.soft_reboot(),
            wire.jump("T"),
            wire.autoplay(False),
            commands.lockstep(False),
        )


def screenshot_after_fade(connection: Connection, config: FirmwareConfig = STOCK) -> Screenshot:
    """A picture for people, once a test is over: in a fade it would be dim or black."""
    screenshot = connection.screenshot()
    with connection.traced_as("# A fade was run to its end, for a picture."), suppress(RigProblem):
        for _ in range(_FADES_TO_WAIT):
            if not is_fading(screenshot):
                break
            state = connection.state()
            if state.busy and state.round == ROUNDS - 1:  # The house might end the game, and save.
                break
            connection.send(commands.buttons(0), commands.ticks(config.timings.fade))
            screenshot = connection.screenshot()
    return screenshot


def ask(connection: Connection, *before: Command) -> State:
    state = connection.send(*before, wire.state())[-1]
    assert isinstance(state, State)
    return state


def tap(connection: Connection, button: Button, *, times: int = 1, then_ticks: int = 1) -> None:
    for _ in range(times):
        connection.send(commands.buttons(button), commands.ticks(1))
        connection.send(commands.buttons(0), commands.ticks(then_ticks))


def _let_shake_end(connection: Connection, config: FirmwareConfig) -> None:
    """A jump before the throw would wedge the cam. Waiting for more would let the house save."""
    state = ask(connection, commands.lockstep(True), commands.buttons(0))
    for _ in range(_SHAKES_TO_WAIT):
        if state.cam not in (Cam.COMING_IN, Cam.SHAKING):
            return
        connection.tick(config.timings.cam_in + config.timings.house_shake + 1)
        state = connection.state()


def end_cam(connection: Connection, config: FirmwareConfig) -> int:
    """Leave a party game running with the cam off, and give the purse that flash holds."""
    _let_shake_end(connection, config)
    purse_in_flash = ask(connection, wire.soft_reboot()).purse
    connection.send(wire.jump("2"), commands.ticks(1))
    for _ in range(_TAPS_TO_END_CAM):
        if connection.state().cam is Cam.OFF:
            return purse_in_flash
        tap(connection, Button.B, then_ticks=_TICKS_BETWEEN_TAPS)
    raise WedgedCam(
        "the dice cam is wedged: the game was left in the middle of a shake",
        "only a real reset frees it: switch the board off and on, or restart the simulator",
    )


def has_statistics(connection: Connection) -> bool:
    """A lean build leaves that screen at once. Only just after a new game is busy free to tell."""
    connection.send(wire.jump("S"), commands.ticks(1))
    return not connection.state().busy


def choose_look(connection: Connection, build: Build) -> None:
    """A virtual board on a port looks like any board, but for its pictures."""
    if build.has_chosen_look:
        return
    scores = [0] * len(build.likely_looks)
    for field, letter in (("title/purse", "T"), ("table/purse", "P")):
        connection.send(wire.purse(PROBE_PURSE), wire.jump(letter), commands.ticks(1))
        state, screenshot = connection.send(wire.state(), commands.screenshot())
        for place, look in enumerate(build.likely_looks):
            scores[place] += look.read(field, screenshot) == state.purse
    build.look, build.has_chosen_look = build.likely_looks[scores.index(max(scores))], True


def _read_stats(screenshot: Screenshot, build: Build) -> Stats | None:
    """Once the rig has looked into why they cannot be read, other tests go on without them."""
    try:
        return read_stats(screenshot, build, Stats())
    except WrongScreen:
        if build.diagnosis is None:
            raise
        build.doubts.clear()
        return None


def step(connection: Connection, rows_down: int) -> None:
    tap(connection, Button.DOWN if rows_down > 0 else Button.UP, times=abs(rows_down))


def move_on_title(connection: Connection, build: Build, goal: int) -> None:
    """With a game in progress, and the title up."""
    menus, field = build.config.menus, "title/cursor in_progress"
    if "title" not in menus.wrapping:
        step(connection, 1 - len(menus.title))
        step(connection, goal)
        return
    connection.tick(1)
    screenshot = connection.screenshot()
    if (row := build.look.read(field, screenshot)) not in menus.title:
        raise wrong_screen("the title", {field: "a row"}, {field: row}, screenshot, build)
    step(connection, menus.steps("title", menus.title.index(str(row)), goal, len(menus.title)))


def start_from_title(connection: Connection) -> Mode:
    """Nothing reports the title's mode, so start its game and count the seats."""
    connection.send(wire.purse(PROBE_PURSE), commands.buttons(Button.A), commands.ticks(1))
    state = ask(connection, commands.buttons(0))
    signs = (len(state.totals), state.purse != PROBE_PURSE)
    modes = [mode for mode in Mode if (mode.seats, mode.is_staked) == signs]
    if not state.busy or not modes:
        raise FirmwareFailure(f"A on the title's mode should start a game, but gave {state}")
    connection.send(wire.jump("T"), commands.ticks(1))
    return modes[0]


def _put_title_on_solo(connection: Connection, build: Build) -> None:
    connection.send(wire.jump("T"))
    move_on_title(connection, build, build.config.menus.title.index(TitleItem.NEW_GAME))
    tap(connection, Button.RIGHT, times=-start_from_title(connection) % len(Mode))


def _set_options(connection: Connection, wanted: Options, build: Build) -> None:
    """This leaves the options' cursor on their first row."""
    config, menus = build.config, build.config.menus
    connection.send(wire.jump("O"), commands.ticks(1))
    seen = OptionsOnShow.read(connection.screenshot(), build)
    row = seen.row
    presses = option_presses(seen.options, wanted, config)
    for goal, times in (*presses.items(), (0, 0)):
        step(connection, menus.steps("options", row, goal, len(menus.options)))
        tap(connection, Button.RIGHT, times=times)
        row = goal
    if presses or seen.row:
        seen = OptionsOnShow.read(connection.screenshot(), build)
        if (wrong := seen.differences_from(wanted, config.antes)) or seen.row:
            raise FirmwareFailure("the options do not follow the buttons", wrong)
    connection.send(wire.jump("T"))  # B or BACK would save.


FADE_IN_TICKS = 20


def show_screens(connection: Connection, config: FirmwareConfig = STOCK) -> Iterator["Picture"]:
    """Screens that between them have the game's colours. Each stays up until the next is asked for.

    The first two hold a random purse, so that no other board on the shelf shows the same.
    """
    known = reach_known_state(connection, config=config)
    connection.send(wire.purse(random.SystemRandom().randrange(10_000, 100_000)))
    yield _show(connection, "P")
    yield _show(connection, "T")
    yield _show(connection, "4")
    yield _press(connection, Button.START)
    _press(connection, Button.B)
    if not known.is_full_build:
        return
    _show(connection, "O")
    menus = build_on(connection, config).config.menus
    for _ in range(menus.options.index(OptionRow.FELT)):
        _press(connection, Button.DOWN)
    for felt in range(1, menus.felts + 1):  # The last press brings back the first felt.
        picture = _press(connection, Button.RIGHT)
        if felt < len(Felt):
            yield picture
    yield _show(connection, "S")


def _show(connection: Connection, letter: str) -> "Picture":
    connection.send(wire.jump(letter), commands.ticks(FADE_IN_TICKS))
    return connection.screenshot().picture


def _press(connection: Connection, button: Button) -> "Picture":
    connection.send(commands.buttons(button), commands.ticks(1))
    connection.send(commands.buttons(0), commands.ticks(1))
    return connection.screenshot().picture
