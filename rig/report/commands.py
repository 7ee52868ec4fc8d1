"""Command lines that can be pasted into a shell."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable, Sequence

from rig.shelf.config import ShelfRequest

_BARE = re.compile(r"[\w@+=:,./-]+", re.ASCII)
_LIVE_IN_DOUBLE_QUOTES = re.compile(r'["$`\\!]')


def shell_line(arguments: Iterable[str], *, windows: bool = os.name == "nt") -> str:
    return " ".join(_quoted(argument, windows) for argument in arguments)


def request_options(
    request: ShelfRequest, board: Sequence[str] = (), *, prefix: str = "--"
) -> list[str]:
    """The options that ask for the same again, on one board if that board's options are given."""
    words = [
        prefix + word.removeprefix(request.option_prefix) if word.startswith("--") else word
        for word in board
    ]
    if not board:
        words += [f"{prefix}shelf={request.shelf_file}"] if request.shelf_file else []
        words += [word for spec in request.boards for word in (f"{prefix}board", spec)]
        words += [f"{prefix}allow-flash"] if request.allow_flash else []
    words += [word for fault in request.faults for word in (f"{prefix}fault", fault)]
    return words + ([f"{prefix}over-budget"] if request.over_budget else [])


def _quoted(argument: str, windows: bool) -> str:
    if _BARE.fullmatch(argument):
        return argument
    if windows:
        # The space makes list2cmdline quote, which cmd.exe needs around & | < > too.
        return '"' + subprocess.list2cmdline([" " + argument])[2:]
    # Double quotes mean the same in every shell, so a line from a Linux host works on Windows.
    return shlex.quote(argument) if _LIVE_IN_DOUBLE_QUOTES.search(argument) else f'"{argument}"'
