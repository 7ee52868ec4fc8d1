"""Reboots the board, and requires the last save to come back whole."""

from typing import cast

from rig.games.chyacht import save_hook, wire
from rig.games.chyacht.player.driver import Driver
from rig.games.chyacht.player.menus import Menus
from rig.games.chyacht.player.model import Model
from rig.games.chyacht.player.saves import Saves, check_pages, page_attachments
from rig.games.chyacht.player.screen_checks import SCREEN_SAYS
from rig.games.chyacht.rules import IllegalMove, SaveState, Stats
from rig.games.chyacht.rules.controls import Cursor, OptionsMenu, Pad, Screen, TitleMenu
from rig.games.chyacht.save_page import SavePages
from rig.games.chyacht.wire import State
from rig.protocol import commands
from rig.verdict import FirmwareFailure, LostSave, Mismatch, ModelMismatch, RigError


def reboot(driver: Driver, menus: Menus, *, hard: bool) -> SavePages | None:
    """Nothing may be moving. Gives the save pages, where they can be read."""
    saved, model = driver.saves.latest, driver.model
    if saved is None:
        raise IllegalMove("cannot reboot before a save: it would load what another test left")
    driver.look()
    driver.retake.give_up()
    if hard and not driver.board.can_reset:
        driver.findings.not_applicable("hard reboot", "this board cannot be reset, so it was soft")
        hard = False
    pages = _reset(driver) if hard else None
    if model.save_state.config.save_hook and not pages:
        pages = SavePages(*save_hook.read_pages(driver.connection))
    if hard and not pages:
        driver.findings.not_applicable("save pages", "this board's bootloader cannot read flash")
    restart = commands.lockstep(True) if hard else wire.soft_reboot()
    loaded = cast(State, driver.connection.send(restart, wire.state())[-1])
    if loaded.purse != saved.purse:
        _check_purse_afresh(driver, saved, pages)

    model.save_state = saved.copy()
    model.source.forced.clear()
    model.autoplay, model.last_score = False, None
    model.enter(Screen.TITLE)
    driver.set_purse(saved.purse - driver.saves.latest_mark)
    # The generator is not saved. Giving it back its state keeps a reboot from changing the dice.
    driver.queue(wire.seed(model.source.state))
    _check_menus(driver, menus, saved)
    if pages and not driver.saves.has_fallen_back:
        check_pages(pages, driver.saves, driver.findings)
    return pages


def require_known_stats(model: Model) -> None:
    if not model.stats_are_known:
        raise RigError("the statistics could not be read when this game began")


def stats_differences(expected: Stats, seen: Stats) -> list[Mismatch]:
    ours, theirs = vars(expected), vars(seen)
    return [
        Mismatch(name, str(ours[name]), str(theirs[name]), source=SCREEN_SAYS)
        for name in ours
        if ours[name] != theirs[name]
    ]


def _reset(driver: Driver) -> SavePages | None:
    read = driver.board.reset()
    pages = SavePages(*read) if read else None
    model = driver.model
    model.cursor, model.title, model.options_menu = Cursor(), TitleMenu(), OptionsMenu()
    model.pad = Pad(model.save_state.config.timings)
    driver.buttons_down = 0
    return pages


def _check_purse_afresh(driver: Driver, saved: SaveState, pages: SavePages | None) -> None:
    driver.connection.resynchronise()
    state = driver.connection.state()
    if state.purse == saved.purse:
        return
    mark = driver.saves.latest_mark
    why = f"{saved.purse - mark}, and {mark} to make this save unique" if mark else ""
    wrong = Mismatch("purse", str(saved.purse), str(state.purse), why)
    attachments = page_attachments(pages) if pages else []
    if instead := _loaded_instead(state, saved, driver.saves):
        # The purse only tells the saves apart, so how far off it is must not make the headline.
        raise LostSave(f"the save was lost: {instead}", notes=[str(wrong)], attachments=attachments)
    raise FirmwareFailure("the purse did not survive the save", [wrong], attachments=attachments)


def _loaded_instead(state: State, saved: SaveState, saves: Saves) -> str | None:
    """None if the last save came back, though with a wrong purse."""
    if state.purse == saved.config.starting_purse:
        if not state.totals:
            return "the game started afresh"
        if (game := saved.game) and (state.dice, state.totals) == (game.dice, game.totals):
            return None
    return "an earlier one came back" if state.purse in saves.earlier_purses else None


def _check_menus(driver: Driver, menus: Menus, saved: SaveState) -> None:
    wrong = menus.read_options().differences_from(saved.options, saved.config.antes)
    stats = menus.read_stats()
    require_known_stats(driver.model)
    driver.jump(Screen.TITLE)
    driver.run()
    driver.look()
    wrong += stats_differences(saved.stats, stats)
    if stats.games == saved.stats.games - 1 and not driver.saves.latest_mark:
        raise LostSave("the save at the end of the game was lost", notes=map(str, wrong))
    if wrong:
        raise ModelMismatch("the options or statistics did not survive the save", wrong)
    menus.check_on_show()
