"""Guards against option values that pytest or xdist would take for test paths."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

import pytest

from rig.plugin.options import TAKES_TEXT


def with_values_joined(args: Iterable[str], wants: Callable[[str, str], bool]) -> list[str]:
    """`--option value` becomes `--option=value`, where `wants(option, value)`."""
    joined: list[str] = []
    for arg in args:
        if joined and "=" not in joined[-1] and wants(joined[-1], arg):
            joined[-1] += f"={arg}" if joined[-1].startswith("--") else arg
        else:
            joined.append(arg)
    return joined


def restart_if_misrooted(config: pytest.Config) -> int | None:
    """Start again if a path that is an option's value has moved pytest's root directory.

    pytest picks its root before it loads plugins. It takes the port in `--rig-board /dev/ttyACM0`
    for a test path, and then misses the project's settings, its scenarios and its shelf.
    """
    here = config.invocation_params.dir

    def strays(option: str, value: str) -> bool:
        if option not in TAKES_TEXT:
            return False
        path = Path(os.path.normpath(here / value))
        return os.path.lexists(path) and not path.is_relative_to(here)

    given = list(config.invocation_params.args)
    args = with_values_joined(given, strays)
    if args == given or hasattr(config, "workerinput"):
        return None
    return pytest.main(args, plugins=config.invocation_params.plugins)
