"""What a fault is, and how one is declared."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any, TypeVar

_Result = TypeVar("_Result")
_Bug = TypeVar("_Bug", bound=Callable[..., Any])

Sound = Callable[..., _Result]  # The model's own function, which a bug is given first.
Seam = tuple[object, str]  # A class or module, and the name of one of its functions.


class FaultKind(StrEnum):
    SCORING = "scoring"
    JOKERS = "jokers"
    MONEY = "money"
    DICE = "dice"
    HOUSE = "house"
    INPUT = "input"
    SAVES = "saves"
    DICE_CAM = "dice-cam"
    PANEL = "panel"
    CRASH = "crash"
    HANG = "hang"


@dataclass(frozen=True)
class PlantedFault:
    name: str
    kind: FaultKind
    description: str
    likeliest: tuple[str, ...]  # Scenario files, without their suffix.
    intermittent: bool
    seam: Seam = field(repr=False)
    bug: Callable[..., Any] = field(repr=False)

    def plant(self) -> Callable[[], None]:
        owner, name = self.seam
        original = vars(owner)[name]
        is_property = isinstance(original, property)
        sound = original.fget if is_property else original

        def faulty(*args: Any, **kwargs: Any) -> Any:
            return self.bug(sound, *args, **kwargs)

        setattr(owner, name, property(faulty) if is_property else faulty)
        return lambda: setattr(owner, name, original)


class Family:
    """The faults of one kind. A fault takes the name of its function, with dashes."""

    def __init__(self, kind: FaultKind, *likeliest: str) -> None:
        self.kind = kind
        self.likeliest = likeliest
        self.faults: list[PlantedFault] = []

    def fault(
        self, seam: Seam, description: str, *likeliest: str, intermittent: bool = False
    ) -> Callable[[_Bug], _Bug]:
        files = tuple(dict.fromkeys((*likeliest, *self.likeliest)))

        def declare(bug: _Bug) -> _Bug:
            name = bug.__name__.replace("_", "-")
            self.faults.append(
                PlantedFault(name, self.kind, description, files, intermittent, seam, bug)
            )
            return bug

        return declare
