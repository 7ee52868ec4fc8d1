"""The plugin's command-line and ini options."""

import argparse
import os
from collections.abc import Callable, Iterable
from pathlib import Path

import pytest

LARGEST_NUMBER = 2**32 - 1
_SWITCHES = {
    "--rig-each": "Run every test on every board, to find the one bad unit.",
    "--rig-strict": "For nightly runs: a virtual board, or any skip, is a rig error.",
    "--rig-allow-flash": "Let tests save on physical boards. This overwrites their saves.",
    "--rig-over-budget": "Run even if the saves would pass a board's wear budget.",
    "--rig-overwrite-saves": "Let --rig-firmware flash an image that reaches the save pages.",
    "--rig-update-goldens": "Write the golden pictures, and report how they changed.",
    "--rig-update-expects": "Rewrite expect values on which the board and the rules agree.",
}
_LISTS = {
    "--rig-board": (
        "SPEC",
        "A board (repeatable): sim, sim:COMMAND, virtual, usb, usb:SERIAL, a port or a URL.",
    ),
    "--rig-fault": ("NAME", "Plant this fault in the virtual boards (repeatable)."),
}
_VALUES = {
    "--rig-shelf": ("FILE", "The shelf file. Default: shelf.yaml in the root directory."),
    "--rig-reports": ("DIR", "Where the run's report goes. Default: reports."),
    "--rig-goldens": ("SET", "The golden pictures. Default: virtual or firmware, by the board."),
    "--rig-firmware": ("IMAGE", "Flash this image onto the boards before the first test."),
    "--rig-config": ("FILE", "The game's constants. Default: firmware.yaml, if there is one."),
}
_NUMBERS = {
    "--rig-seed": "The seed of the games that name none. Default: 1.",
    "--rig-revision": "The board revision that the --rig-firmware image was built for.",
}


_OLD_NAMES = {"--rig-config": ["--rig-tuning"]}
TAKES_TEXT = (*_LISTS, *_VALUES, "--rig-tuning")


def add_options(parser: pytest.Parser) -> None:
    group = parser.getgroup("rig", "CHGame test rig")
    for flag, (metavar, text) in _LISTS.items():
        group.addoption(flag, action="append", type=_text, metavar=metavar, help=text)
    for flag, (metavar, text) in _VALUES.items():
        group.addoption(flag, *_OLD_NAMES.get(flag, ()), type=_text, metavar=metavar, help=text)
    for flag, text in _NUMBERS.items():
        group.addoption(flag, type=_number, metavar="N", help=text)
    for flag, text in _SWITCHES.items():
        group.addoption(flag, action="store_true", default=None, help=text)
    parser.addini("rig_scenarios", "Folders whose YAML files are scenarios.", type="paths")
    parser.addini("rig_scripts", "Folders whose .txt files are upstream's scripts.", type="paths")
    parser.addini("rig_game_id", "The game of the tests that name none, as it greets.", default="")
    parser.addini("rig_keep_reports", "How many runs' reports to keep.", default="30")


def any_option_given(config: pytest.Config) -> bool:
    flags = (*_SWITCHES, *_LISTS, *_VALUES, *_NUMBERS)
    return any(config.getoption(flag) is not None for flag in flags)


def _text(given: str) -> str:
    # An unset variable in a CI job must not quietly mean the default.
    if not given.strip():
        raise argparse.ArgumentTypeError("its value is empty")
    return given


def _number(given: str) -> int:
    try:
        if 0 <= int(given) <= LARGEST_NUMBER:
            return int(given)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number from 0 to {LARGEST_NUMBER}, not {given!r}")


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
