"""Every constant of the game that its author might retune."""

from dataclasses import dataclass, field, fields, replace
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from rig.games.chyacht.vision.look import BuildLook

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


# The rows that a menu must have. Any name that is not one of the stock menu's is a row of the
# author's own, which the rig only steps over.
NEEDED_ROWS = {
    "title": ("continue", "new_game", "options", "stats"),
    "pause": ("resume", "options", "save_and_quit"),
    "options": ("ante", "speed", "felt", "sound"),
    "statistics": (),
}


@dataclass(frozen=True)
class MenuRows:
    """Each menu's rows, from the top."""

    title: tuple[str, ...] = NEEDED_ROWS["title"]
    pause: tuple[str, ...] = ("resume", "options", "sound", "save_and_quit")
    options: tuple[str, ...] = (*NEEDED_ROWS["options"], "back")
    statistics: tuple[str, ...] = (
        "games",
        "best",
        "yachts",
        "upper_bonuses",
        "dealer_wins",
        "dealer_losses",
        "best_purse",
        "biggest_win",
        "times_broke",
    )
    wrapping: tuple[str, ...] = ("pause", "options")  # These go round from the last row.
    felts: int = 4

    def __post_init__(self) -> None:
        for menu, needed in NEEDED_ROWS.items():
            rows = getattr(self, menu)
            if missing := [row for row in needed if row not in rows]:
                raise ValueError(f"the {menu} menu lacks the row {missing[0]}")
            if len(set(rows)) < len(rows):
                raise ValueError(f"the {menu} menu names a row twice")
        if self.felts < 4:
            raise ValueError("there must be four felts or more")

    def moved(self, menu: str, row: int, step: int, rows: int) -> int:
        return (row + step) % rows if menu in self.wrapping else min(max(row + step, 0), rows - 1)

    def steps(self, menu: str, row: int, goal: int, rows: int) -> int:
        """The fewest presses that get there: of DOWN, or of UP if negative."""
        down = goal - row
        return min(down % rows, down % rows - rows, key=abs) if menu in self.wrapping else down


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

    dice: Literal["predicted", "checked"] = "predicted"  # Whether the generator is the rig's.
    save_hook: bool = False  # The build has the optional command that reads and writes a page.
    save_layout: Literal["stock", "other"] = "stock"
    timings: Timings = field(default_factory=Timings)

    menus: MenuRows = MenuRows()
    stated_menus: tuple[str, ...] = ()  # Those that firmware.yaml gives, and no look overrules.
    not_shown: tuple[str, ...] = ()  # Kinds of field that the game no longer has.
    look: "BuildLook | None" = field(default=None, compare=False, repr=False)  # The project's own.

    def with_menus(self, learned: MenuRows) -> "FirmwareConfig":
        stated = {menu: getattr(self.menus, menu) for menu in self.stated_menus}
        return replace(self, menus=replace(learned, **stated))

    def retimed(self, factor: float) -> "FirmwareConfig":
        return replace(self, timings=self.timings.retimed(factor))


STOCK = FirmwareConfig()
