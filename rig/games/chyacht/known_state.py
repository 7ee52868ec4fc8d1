"""Brings a board to a known state or to given screens, from wherever it was, writing no flash."""

import random
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING

from rig.games.chyacht import wire
from rig.games.chyacht.errors import WedgedCam
from rig.games.chyacht.player.driver import LEAN_BUILD, PATIENCE_TICKS
from rig.games.chyacht.player.screen_checks import OptionsOnShow, is_fading
from rig.games.chyacht.rules import STOCK, Felt, FirmwareConfig, Mode, Options, Speed, Stats
from rig.games.chyacht.rules.controls import OptionRow
from rig.games.chyacht.rules.game_state import ROUNDS
from rig.games.chyacht.vision.menus import read_options, read_stats
from rig.games.chyacht.wire import Cam, Focus, State
from rig.protocol import commands
from rig.protocol.commands import Button, Command
from rig.protocol.connection import Connection
from rig.protocol.screenshot import Screenshot
from rig.verdict import FirmwareFailure, RigProblem, Skip

if TYPE_CHECKING:
    from rig.camera.pictures import Picture

_PROBE_PURSE = 1_000_000
_SHAKES_TO_WAIT = 3
_TAPS_TO_END_CAM = 45
_TICKS_BETWEEN_TAPS = 4
_ITEMS_BELOW_TOP = 3
_FADES_TO_WAIT = 3  # Out and in, with one to spare.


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
        purse_in_flash = _end_cam(connection, config)
        is_full_build = _has_statistics(connection)
        reading = read_stats(connection.screenshot().indices) if is_full_build else None
        _put_title_on_solo(connection)
        if is_full_build:
            _set_options(connection, options, config)
        _tap(connection, Button.UP, times=2)
        ticks_to_outlive_message = config.timings.message + 1 - (connection.ticks - first_tick)
        if ticks_to_outlive_message > 0:
            connection.tick(ticks_to_outlive_message)
        connection.send(wire.cursor(Focus.DICE, 0), wire.cursor(Focus.CARD, 0))
    if not is_full_build and options != Options():
        raise Skip(LEAN_BUILD)
    return KnownState(is_full_build, purse_in_flash, Stats(*reading) if reading else None)


def probe_full_build(connection: Connection, config: FirmwareConfig = STOCK) -> bool:
    """Whether this build saves. It leaves the board in lockstep on the title."""
    _end_cam(connection, config)
    is_full_build = _has_statistics(connection)
    connection.send(wire.jump("T"))
    return is_full_build


def may_be_in_play(connection: Connection, config: FirmwareConfig = STOCK) -> bool:
    """Nothing tells a game that is saved from one that is not, so any loaded game counts."""
    return bool(connection.state().totals or read_options(connection.screenshot().indices))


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


def _ask(connection: Connection, *before: Command) -> State:
    state = connection.send(*before, wire.state())[-1]
    assert isinstance(state, State)
    return state


def _tap(connection: Connection, button: Button, *, times: int = 1, then_ticks: int = 1) -> None:
    for _ in range(times):
        connection.send(commands.buttons(button), commands.ticks(1))
        connection.send(commands.buttons(0), commands.ticks(then_ticks))


def _let_shake_end(connection: Connection, config: FirmwareConfig) -> None:
    """A jump before the throw would wedge the cam. Waiting for more would let the house save."""
    state = _ask(connection, commands.lockstep(True), commands.buttons(0))
    for _ in range(_SHAKES_TO_WAIT):
        if state.cam not in (Cam.COMING_IN, Cam.SHAKING):
            return
        connection.tick(config.timings.cam_in + config.timings.house_shake + 1)
        state = connection.state()


def _end_cam(connection: Connection, config: FirmwareConfig) -> int:
    """Leave a party game running with the cam off, and give the purse that flash holds."""
    _let_shake_end(connection, config)
    purse_in_flash = _ask(connection, wire.soft_reboot()).purse
    connection.send(wire.jump("2"), commands.ticks(1))
    for _ in range(_TAPS_TO_END_CAM):
        if connection.state().cam is Cam.OFF:
            return purse_in_flash
        _tap(connection, Button.B, then_ticks=_TICKS_BETWEEN_TAPS)
    raise WedgedCam(
        "the dice cam is wedged: the game was left in the middle of a shake",
        "only a real reset frees it: switch the board off and on, or restart the simulator",
    )


def _has_statistics(connection: Connection) -> bool:
    """A lean build leaves that screen at once. Only just after a new game is busy free to tell."""
    connection.send(wire.jump("S"), commands.ticks(1))
    return not connection.state().busy


def _put_title_on_solo(connection: Connection) -> None:
    """Nothing reports the title's mode, so start its game and count the seats."""
    connection.send(wire.jump("T"), wire.purse(_PROBE_PURSE))
    _tap(connection, Button.UP, times=_ITEMS_BELOW_TOP)
    _tap(connection, Button.DOWN)
    connection.send(commands.buttons(Button.A), commands.ticks(1))
    state = _ask(connection, commands.buttons(0))
    signs = (len(state.totals), state.purse != _PROBE_PURSE)
    modes = [mode for mode in Mode if (mode.seats, mode.is_staked) == signs]
    if not state.busy or not modes:
        raise FirmwareFailure(f"A on the title's second item should start a game, but gave {state}")
    connection.send(wire.jump("T"), commands.ticks(1))
    _tap(connection, Button.RIGHT, times=-modes[0] % len(Mode))


def _set_options(connection: Connection, wanted: Options, config: FirmwareConfig) -> None:
    _tap(connection, Button.DOWN)
    _tap(connection, Button.A, then_ticks=config.timings.fade)  # This selects the first row.
    deadline = connection.ticks + PATIENCE_TICKS
    while connection.state().busy:
        if connection.ticks > deadline:
            raise FirmwareFailure("the title never gave way to the options")
        connection.tick(config.timings.fade)
    connection.send(wire.jump("O"))
    _tap(connection, Button.UP)
    seen = OptionsOnShow.read(connection.screenshot(), config)
    presses = {
        OptionRow.ANTE: (wanted.ante_index - _ante_index(connection, seen, config))
        % len(config.antes),
        OptionRow.SPEED: (wanted.speed - seen.speed) % len(Speed),
        OptionRow.FELT: (wanted.felt - seen.felt) % len(Felt),
        OptionRow.SOUND: wanted.sound != seen.sound,
    }
    _tap(connection, Button.DOWN)
    if any(presses.values()):
        for times in presses.values():
            _tap(connection, Button.RIGHT, times=times)
            _tap(connection, Button.DOWN)
        seen = OptionsOnShow.read(connection.screenshot(), config)
        if wrong := seen.differences_from(wanted, config):
            raise FirmwareFailure("the options do not follow the buttons", wrong)
        _tap(connection, Button.DOWN)
    connection.send(wire.jump("T"))  # B or BACK would save.


def _ante_index(connection: Connection, seen: OptionsOnShow, config: FirmwareConfig) -> int:
    ante = seen.antes[0]
    if len(seen.antes) > 1:
        taken = _PROBE_PURSE - _ask(connection, wire.purse(_PROBE_PURSE), wire.jump("P")).purse
        connection.send(wire.jump("O"))
        ante = taken if taken in seen.antes else ante
    return config.antes.index(ante)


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
    for _ in range(OptionRow.FELT):
        _press(connection, Button.DOWN)
    for felt in range(1, len(Felt) + 1):  # The last press brings back the first felt.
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
