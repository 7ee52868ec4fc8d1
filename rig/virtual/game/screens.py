"""Which screen is up, and the fade between two."""

from enum import Enum, auto


class Screen(Enum):
    TITLE = auto()
    OPTIONS = auto()
    STATS = auto()
    RESULT = auto()
    BROKE = auto()
    PLAY = auto()


class Navigator:
    def __init__(self, fade_ticks: int) -> None:
        self.fade_ticks = fade_ticks
        self.screen = Screen.TITLE
        self.age = 0
        self.fade_left = 0
        self.destination = Screen.TITLE
        self.is_going_back = False  # From the options, to where they were opened.

    def ask_for(self, screen: Screen, *, going_back: bool = False) -> None:
        if not self.fade_left:
            self.fade_left = self.fade_ticks
            self.destination = screen
            self.is_going_back = going_back

    def arrive(self, screen: Screen) -> None:
        self.screen = screen
        self.age = 0

    @property
    def brightness(self) -> float:
        return min((self.fade_left or self.age) / self.fade_ticks, 1.0)
