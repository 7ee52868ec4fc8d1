"""What of CHYacht depends on a board's save, for comparing two boards whose saves differ."""

from rig.games.chyacht import wire
from rig.games.chyacht.player.player import Player
from rig.games.chyacht.rules.controls import SELECT, Screen
from rig.games.chyacht.script_guard import MenuWatch, YachtScriptGuard
from rig.protocol import commands


class _StatisticsWatch(MenuWatch):
    @property
    def may_show_statistics(self) -> bool:
        """The result says whether a score is the best so far."""
        return not self._places.isdisjoint({Screen.STATS, Screen.RESULT})


class FlashGuard(YachtScriptGuard):
    def __init__(self, player: Player) -> None:
        super().__init__(player)
        self._menus = self._watch = _StatisticsWatch(player.config)

    def match_flash(self) -> None:
        """Clearing the statistics saves them with the rest of the known state."""
        self._before_save()
        hold = commands.ticks(2 * self._config.timings.clear_stats_hold)
        self.connection.send(wire.jump("S"), commands.buttons(SELECT), hold)
        self.connection.send(commands.buttons(0), commands.ticks(1))
        self.connection.send(wire.jump("T"), commands.ticks(1))

    def loads_flash(self, line: str) -> bool:
        return line.startswith(wire.soft_reboot().letter)

    @property
    def may_show_flash(self) -> bool:
        return self._watch.may_show_statistics
