"""CHYacht's rules under their released names. They live in `rig.games.chyacht.rules`."""

import functools
from collections.abc import Callable
from typing import Any

from rig.games.chyacht import rules
from rig.games.chyacht.rules import *  # noqa: F403
from rig.games.chyacht.rules import Card, FirmwareConfig, GameState, SaveState, YahtzeeGame

Casino, Game, Tuning = SaveState, GameState, FirmwareConfig

__all__ = [*rules.__all__, "Casino", "Game", "Tuning"]


def _also_as_tuning(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def renamed(*args: Any, **kwargs: Any) -> Any:
        return function(*args, **{"config" if k == "tuning" else k: v for k, v in kwargs.items()})

    return renamed


# `config` was released as `tuning`.
for _owner in (Card, SaveState, YahtzeeGame):
    setattr(_owner, "__init__", _also_as_tuning(_owner.__init__))  # noqa: B010
for _owner, _name in ((SaveState, "fresh"), (GameState, "start")):  # type: ignore[assignment]
    setattr(_owner, _name, staticmethod(_also_as_tuning(getattr(_owner, _name))))
