"""Reading the words that name a board: a simulator's command, a port, a virtual board's settings.

Each function raises ValueError, and its caller says where the text came from.
"""

import os
import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from itertools import pairwise
from pathlib import PurePath
from urllib.parse import urlsplit

from rig.files.words import fold, quoted, unknown, without_passwords
from rig.virtual.settings import VirtualSettings

_NETWORK_SCHEMES = ("rfc2217", "socket")
_SCHEMES = (*_NETWORK_SCHEMES, "alt", "cp2110", "hwgrep", "loop", "spy")
_WINDOWS_PORT = re.compile(r"(\\\\\.\\)?COM\d+", re.IGNORECASE)


def parse_settings(text: str) -> dict[str, str]:
    """`lean,retime=1.33` as names and values. A name given twice gathers a list."""
    settings: dict[str, str] = {}
    for part in filter(None, map(str.strip, text.split(","))):
        word, has_value, value = part.partition("=")
        name, value = fold(word), value.strip() if has_value else "true"
        settings[name] = f"{settings[name]} {value}" if name in settings else value
    return settings


def check_settings(settings: Mapping[str, str]) -> None:
    if faults := VirtualSettings.from_text(settings).faults:
        from rig.virtual.faults import find_fault

        for name in faults:
            find_fault(name)


def parse_command(text: str) -> tuple[str, ...]:
    on_windows = os.name == "nt"  # Where a backslash is part of a path, not an escape.
    try:
        words = shlex.split(text, posix=not on_windows)
    except ValueError:
        raise ValueError(f"the command {quoted(text)} has a quote that is not closed") from None
    if not words:
        raise ValueError("the simulator's command is missing")
    return tuple(word.strip('"') if on_windows else word for word in words)


def runs_virtual_board(command: Sequence[str]) -> bool:
    return any(
        PurePath(word).stem == "rig" and following == "virtual"
        for word, following in pairwise(command)
    )


def with_this_rig(command: Sequence[str]) -> tuple[str, ...]:
    """`rig` means this installation, whether or not it is on the PATH."""
    return (sys.executable, "-m", *command) if command[0] == "rig" else tuple(command)


def looks_like_a_port(text: str) -> bool:
    return "/" in text or bool(_WINDOWS_PORT.fullmatch(text))


def without_login(spec: str) -> str:
    """pyserial sends no password, so a board's URL loses it before anything can show or keep it."""
    scheme = spec.strip().partition("://")[0].lower()
    return without_passwords(spec) if scheme in _NETWORK_SCHEMES else spec


def parse_port(text: str) -> str:
    port = without_login(text.strip())
    if not looks_like_a_port(port):
        raise ValueError(
            f"{quoted(port)} is not a port such as /dev/ttyACM0, COM3 or rfc2217://host:2217"
        )
    if "://" not in port:
        return port.upper() if _WINDOWS_PORT.fullmatch(port) else port
    scheme, _, rest = port.partition("://")
    if scheme.lower() not in _SCHEMES:
        raise ValueError(unknown("kind of URL", scheme, _SCHEMES))
    if scheme.lower() in _NETWORK_SCHEMES and not _has_host_and_port(port):
        raise ValueError(f"{quoted(port)} needs a host and a port, as in {scheme}://host:2217")
    if port.endswith("?***"):
        raise ValueError(
            f"{quoted(port)} has an option that pyserial lacks; "
            "it knows ign_set_control, poll_modem, logging and timeout"
        )
    return f"{scheme.lower()}://{rest}"


def _has_host_and_port(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return bool(parts.hostname and parts.port)
    except ValueError:
        return False
