"""Reboots the board, and requires the last save to come back whole."""

from typing import cast

from rig.player.driver import Driver
from rig.player.menus import Menus
from rig.player.model import Screen
from rig.player.option_screen import SCREEN_SAYS
from rig.player.save_pages import check_pages, page_artifacts
from rig.protocol import SavePages, State, commands
from rig.rules import Casino, IllegalMove, Stats
from rig.rules.controls.cursor import Cursor
from rig.rules.controls.menus import OptionsMenu, TitleMenu
from rig.rules.controls.pad import Pad
from rig.verdict import FirmwareFailure, LostSave, Mismatch, ModelMismatch


def reboot(driver: Driver, menus: Menus, *, hard: bool) -> SavePages | None:
    """Nothing may be moving. A hard reboot gives the save pages, where they can be read."""
    saved, model = driver.saves.latest, driver.model
    if saved is None:
        raise IllegalMove("cannot reboot before a save: it would load what another test left")
    driver.look()
    driver.retake.give_up()
    if hard and not driver.board.can_reset:
        driver.findings.not_applicable("hard reboot", "this board cannot be reset, so it was soft")
        hard = False
    pages = _reset(driver) if hard else None
    restart = commands.lockstep(True) if hard else commands.soft_reboot()
    loaded = cast(State, driver.connection.send(restart, commands.state())[-1])
    if loaded.purse != saved.purse:
        _check_purse_afresh(driver, saved, pages)

    model.casino = saved.copy()
    model.source.forced.clear()
    model.autoplay, model.last_score = False, None
    model.enter(Screen.TITLE)
    driver.set_purse(saved.purse - driver.saves.latest_mark)
    # The generator is not saved. Giving it back its state keeps a reboot from changing the dice.
    driver.queue(commands.seed(model.source.state))
    _check_menus(driver, menus, saved)
    if pages:
        check_pages(pages, driver.saves)
    return pages


def stats_differences(expected: Stats, seen: Stats) -> list[Mismatch]:
    ours, theirs = vars(expected), vars(seen)
    return [
        Mismatch(name, str(ours[name]), str(theirs[name]), witness=SCREEN_SAYS)
        for name in ours
        if ours[name] != theirs[name]
    ]


def _reset(driver: Driver) -> SavePages | None:
    pages = driver.board.reset()
    if pages is None:
        driver.findings.not_applicable("save pages", "this board's bootloader cannot read flash")
    model = driver.model
    model.cursor, model.title, model.options_menu = Cursor(), TitleMenu(), OptionsMenu()
    model.pad = Pad(model.casino.tuning.timings)
    driver.buttons_down = 0
    return pages


def _check_purse_afresh(driver: Driver, saved: Casino, pages: SavePages | None) -> None:
    driver.connection.resynchronise()
    loaded = driver.connection.state().purse
    if loaded == saved.purse:
        return
    mark = driver.saves.latest_mark
    why = f"{saved.purse - mark}, and {mark} to make this save unique" if mark else ""
    wrong = [Mismatch("purse", str(saved.purse), str(loaded), why)]
    artifacts = page_artifacts(pages) if pages else []
    if loaded in driver.saves.earlier_purses:
        raise LostSave("the save was lost: an earlier one came back", wrong, artifacts=artifacts)
    if loaded == saved.tuning.starting_purse:
        raise LostSave("the save was lost: the game started afresh", wrong, artifacts=artifacts)
    raise FirmwareFailure("the purse did not survive the save", wrong, artifacts=artifacts)


def _check_menus(driver: Driver, menus: Menus, saved: Casino) -> None:
    wrong = menus.read_options().differences_from(saved.options, saved.tuning)
    stats = menus.read_stats()
    driver.jump(Screen.TITLE)
    driver.run()
    driver.look()
    wrong += stats_differences(saved.stats, stats)
    if stats.games == saved.stats.games - 1 and not driver.saves.latest_mark:
        raise LostSave("the save at the end of the game was lost", wrong)
    if wrong:
        raise ModelMismatch("the options or statistics did not survive the save", wrong)
