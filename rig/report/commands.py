"""Command lines that can be pasted into a shell."""

import os
import re
import shlex
import subprocess
from collections.abc import Iterable

_BARE = re.compile(r"[\w@+=:,./-]+", re.ASCII)
_LIVE_IN_DOUBLE_QUOTES = re.compile(r'["$`\\!]')


def shell_line(arguments: Iterable[str], *, windows: bool = os.name == "nt") -> str:
    return " ".join(_quoted(argument, windows) for argument in arguments)


def _quoted(argument: str, windows: bool) -> str:
    if _BARE.fullmatch(argument):
        return argument
    if windows:
        # The space makes list2cmdline quote, which cmd.exe needs around & | < > too.
        return '"' + subprocess.list2cmdline([" " + argument])[2:]
    # Double quotes mean the same in every shell, so a line from a Linux host works on Windows.
    return shlex.quote(argument) if _LIVE_IN_DOUBLE_QUOTES.search(argument) else f'"{argument}"'
