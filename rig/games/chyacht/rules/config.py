"""Every constant of the game that its author might retune."""

from dataclasses import dataclass, field, fields, replace
from typing import Literal

# These measure how long a button is held, so slower animations leave them alone.
_BUTTON_TIMINGS = {"repeat_start", "repeat_every", "clear_stats_hold", "leave_game_hold"}


@dataclass(frozen=True)
class Timings:
    """Durations, in ticks."""

    fade: int = 8
    end_screen_wait: int = 60
    message: int = 70
    tray_drop: int = 22
    cam_in: int = 18
    house_shake: int = 35
    rest: int = 75
    rest_fast: int = 40
    rest_hurried: int = 20
    cam_out: int = 6
    table_back: int = 6
    show: int = 44
    show_yacht: int = 90
    show_upper_bonus: int = 60
    hand_on_solo: int = 1
    hand_on: int = 35
    house_wait_on_entry: int = 30
    house_wait_after_throw: int = 24
    house_wait_after_show: int = 20
    house_plan: int = 16
    house_wait_after_hold: int = 9
    house_wait_after_pick: int = 26
    repeat_start: int = 23
    repeat_every: int = 5
    clear_stats_hold: int = 90
    leave_game_hold: int = 180

    def retimed(self, factor: float) -> "Timings":
        """With every animation `factor` times as long."""
        names = (each.name for each in fields(self) if each.name not in _BUTTON_TIMINGS)
        return replace(self, **{n: max(1, round(getattr(self, n) * factor)) for n in names})


@dataclass(frozen=True)
class FirmwareConfig:
    starting_purse: int = 500
    antes: tuple[int, ...] = (5, 25, 100)
    # Points reached in a solo game, and the antes that they pay. Ascending.
    paytable: tuple[tuple[int, int], ...] = ((260, 1), (300, 2), (350, 3), (400, 5), (500, 10))
    win_pays: int = 2
    tie_pays: int = 1
    yacht_pays: int = 1
    upper_bonus_ante_divisor: int = 5

    full_house: int = 25
    small_straight: int = 30
    large_straight: int = 40
    yacht: int = 50
    upper_bonus: int = 35
    upper_bonus_from: int = 63
    yacht_bonus: int = 100

    house: Literal["exact", "legal"] = "exact"  # How closely the house's moves are checked.
    house_par: tuple[int, ...] = (21, 53, 86, 122, 157, 192, 217, 131, 226, 295, 327, 169, 220)
    house_point_value: int = 10
    house_upper_value: int = 15
    house_yacht_bonus_value: int = 1000

    timings: Timings = field(default_factory=Timings)

    def retimed(self, factor: float) -> "FirmwareConfig":
        return replace(self, timings=self.timings.retimed(factor))


STOCK = FirmwareConfig()
