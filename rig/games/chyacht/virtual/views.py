"""What each screen shows, as plain values: the game makes these and the drawing paints them."""

from dataclasses import dataclass

from rig.games.chyacht.rules import STOCK


@dataclass(frozen=True)
class TitleView:
    items: tuple[str, ...]
    cursor: int
    purse: int


@dataclass(frozen=True)
class OptionsView:
    values: tuple[str, ...]  # As lettered: "$25", "NORMAL", "GREEN", "ON".
    row: int
    rows: tuple[str, ...] = STOCK.menus.options


@dataclass(frozen=True)
class StatsView:
    values: tuple[int, ...]  # From the top.
    rows: tuple[str, ...] = STOCK.menus.statistics


@dataclass(frozen=True)
class ResultView:
    heading: str
    totals: tuple[int, ...]
    purse: int


@dataclass(frozen=True)
class TableView:
    seat: int  # Whose turn it is; the dice take this seat's colour.
    seat_shown: int  # Whose card is on show.
    totals: tuple[int, ...]
    round: int
    boxes: tuple[int | None, ...]  # Points as lettered (the yacht box with its 100s); None is open.
    offers: tuple[int | None, ...]  # What the dice would score; None where nothing is offered.
    upper_sum: int
    dice: tuple[int, ...]  # Empty before a turn's first roll.
    held: int
    rolls_left: int
    purse: int
    focus: int
    selection: int
    ticks_since_cam: int  # The dice drop into the tray over the first 22.
    banner: str = ""  # Lies across the card.
    banner_age: int = 0
    pause_cursor: int | None = None
    pause_rows: tuple[str, ...] = STOCK.menus.pause
    sound: bool = True
    upper_target: int = 63
    upper_bonus: int = 35  # Shown in place of the sum once that reaches the target.


@dataclass(frozen=True)
class CamView:
    seat: int
    phase: int  # As in STATE, 1 to 5.
    phase_tick: int  # Advances in this phase: the physics step in 3, the rest tick in 4.
    tumble_steps: int
    tumble_seed: int  # Decides where the dice go. It comes from the presses, never from the faces.
    power: float  # 0 to 1, from the length of the shake.
    roll_number: int
    thrown: tuple[int, ...]  # The faces that the thrown dice land on.
    held: tuple[int, ...]  # The faces on the plate.
    banner: str = ""  # Shown at rest. "YACHT!" brings confetti.


Scene = TitleView | OptionsView | StatsView | ResultView | TableView | CamView


@dataclass(frozen=True)
class View:
    scene: Scene
    felt: int  # Green, blue, red, purple.
    clock: int  # Ticks since the animation clocks restarted; drives colours 14 and 15.
    brightness: float = 1.0  # Under 1 during a fade.

    @property
    def is_3d(self) -> bool:
        return isinstance(self.scene, CamView)

    def draw(self) -> bytes:
        from rig.games.chyacht.virtual.drawing.screen import draw  # This brings NumPy.

        return draw(self)
