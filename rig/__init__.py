"""A headless hardware-in-the-loop test rig for the CHGame handheld and its games."""

import importlib
from collections.abc import Callable, Mapping
from typing import Any

# The game that comes with the rig. The core knows it only by this name.
BUILT_IN_PACKAGE = "rig.games.chyacht"


def built_in(module: str) -> Any:
    """A module of the built-in game, such as its commands or its model for the virtual board."""
    return importlib.import_module(f"{BUILT_IN_PACKAGE}.{module}")


def lazy_names(homes: Mapping[str, str]) -> Callable[[str], object]:
    """A module's `__getattr__`, which imports each of these names from its home on first use."""

    def find(name: str) -> object:
        if name not in homes:
            raise AttributeError(name)
        return getattr(importlib.import_module(homes[name]), name)

    return find
