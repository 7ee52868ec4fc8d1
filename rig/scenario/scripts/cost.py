"""The flash writes that a script may cause, as far as its text shows."""

from rig.rules import FirmwareConfig
from rig.scenario.scripts.menu_watch import MenuWatch
from rig.scenario.scripts.reading import Script


def count_saves_ahead(script: Script, config: FirmwareConfig) -> int:
    """Those of the menus. Only the board can say when a game is about to end."""
    menus = MenuWatch(config.timings)
    saves = buttons = 0
    for verb, arguments, _, _ in script.lines:
        if verb == "tap":
            saves += menus.may_save(arguments[0], (*arguments, 3)[1]) + menus.may_save(0, 1)
            buttons = 0
        elif verb in ("hold", "release"):
            buttons = sum(arguments)
        elif verb in ("wait", "step", "idle"):
            saves += menus.may_save(buttons, sum(arguments))
        elif verb == "say":
            menus.note_line(arguments[0])
    return saves
