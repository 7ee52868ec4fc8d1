"""How a virtual board is set up: one list for `rig virtual`, `virtual:` specs and shelf files."""

# ruff: noqa: RUF009 (the calls below make fields, not shared defaults)

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from rig.files.words import fold, quoted, unknown
from rig.verdict import BadInput

LINK_FAULT_KINDS = ("lost", "cut", "repeated", "short", "stall", "disconnect")
PRINT_PLACES = ("boot", "tick", "frame", "command", "inside", "unended")
STATE_FIELD_PLACES = ("first", "second", "last", "group", "named")
_SWITCH_WORDS = {"true": True, "yes": True, "on": True, "1": True}
_SWITCH_WORDS |= {"false": False, "no": False, "off": False, "0": False}

Parser = Callable[[str], Any]


def _switch(text: str) -> bool:
    if fold(text) not in _SWITCH_WORDS:
        raise ValueError(f"expected true or false, not {quoted(text)}")
    return _SWITCH_WORDS[fold(text)]


def _number(kind: type[int | float], lowest: float, highest: float) -> Parser:
    def parse(text: str) -> float:
        try:
            if lowest <= (number := kind(text.removesuffix(".0"))) <= highest:
                return number
        except ValueError:
            pass
        noun = "a whole number" if kind is int else "a number"
        raise ValueError(f"expected {noun} from {lowest} to {highest}, not {quoted(text)}")

    return parse


def _several(parse: Parser) -> Parser:
    return lambda text: tuple(map(parse, text.replace(",", " ").split()))


def _matching(pattern: str, description: str) -> Parser:
    def parse(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(f"expected {description}, not {quoted(text)}")
        return text

    return parse


def _path(text: str) -> Path:
    if not text:
        raise ValueError("expected a path")
    return Path(text)


def _among(noun: str, words: tuple[str, ...]) -> Parser:
    def parse(text: str) -> str:
        if fold(text) not in words:
            raise ValueError(unknown(noun, text, words))
        return fold(text)

    return _several(parse)


_COUNT = _number(int, 0, 2**32 - 1)
_SECONDS = _number(float, 0, 600)
_SERIAL = _matching("(?i)CG[0-9A-F]{24}", "CG and 24 hex digits")
_GREETING = _matching("[ -~]{1,40}", "a short line of text")


def _setting(default: Any, parse: Parser, value: str, text: str, flag: str = "") -> Any:
    """`value` names the flag's argument, and `flag` is its name where that is not the field's."""
    return field(
        default=default, metadata={"parse": parse, "value": value, "help": text, "flag": flag}
    )


def _flag(text: str) -> Any:
    return _setting(False, _switch, "", text)


@dataclass(frozen=True)
class VirtualSettings:
    lean: bool = _flag("A lean build: no saving, options or statistics.")
    faults: tuple[str, ...] = _setting((), _several(str), "NAME", "Plant this bug.", "fault")
    flash_file: Path | None = _setting(None, _path, "FILE", "Keep the save pages here.", "flash")
    tuning_file: Path | None = _setting(
        None, _path, "FILE", "The firmware.yaml to follow.", "tuning"
    )
    retime: float = _setting(1.0, _number(float, 0.1, 10), "FACTOR", "Stretch every animation.")
    tumbles: tuple[int, ...] = _setting(
        (), _several(_number(int, 1, 10_000)), "STEPS", "The lengths of the first tumbles."
    )
    tumble_salt: int = _setting(0, _COUNT, "N", "Another number gives other tumbles.")
    old_firmware: bool = _flag("The older firmware: ERR to `!`, and a crash kills USB.")
    release: bool = _flag("A release build, which never reads its port.")
    greeting: str = _setting("CHYD 0.1", _GREETING, "TEXT", "The answer to `?`.")
    prints: tuple[str, ...] = _setting(
        (), _among("place", PRINT_PLACES), "PLACE", f"Debug prints: {', '.join(PRINT_PLACES)}."
    )
    state_fields: tuple[str, ...] = _setting(
        (),
        _among("place", STATE_FIELD_PLACES),
        "PLACE",
        f"Extra fields in the state line: {', '.join(STATE_FIELD_PLACES)}.",
    )
    no_game: bool = _flag("Start in the bootloader, as after an interrupted upload.")

    bootloader_version: int = _setting(1, _number(int, 1, 3), "N", "1 and 2 have READ; 3 has not.")
    revision: int = _setting(0, _number(int, 0, 1), "N", "The board's revision.")
    serial: str = _setting("CG0123456789ABCDEF00000000", _SERIAL, "TEXT", "The serial string.")
    paced: bool = _flag("Take as long over frames and replies as a real board.")
    perf: bool = _flag("Answer `P` with figures like a real board's, instead of zeros.")
    away_s: float = _setting(0.01, _SECONDS, "SECONDS", "How long a reset keeps it off the bus.")
    boot_s: float = _setting(0.0, _SECONDS, "SECONDS", "How long the game then takes to answer.")

    dead: bool = _flag("Never appear on the bus.")
    mute: bool = _flag("Obey commands but never answer, even after a reset.")
    mute_after: int | None = _setting(None, _COUNT, "TICKS", "Go mute then, until a reset.")
    unplug_after: int | None = _setting(None, _COUNT, "TICKS", "Leave the bus then.")
    replug_s: float | None = _setting(None, _SECONDS, "SECONDS", "Come back that much later.")
    worn: bool = _flag("Fail every flash write.")
    link_faults: float = _setting(
        0.0, _number(float, 0, 1), "SHARE", "Spoil this share of replies."
    )
    link_fault_kinds: tuple[str, ...] = _setting(
        LINK_FAULT_KINDS,
        _among("kind", LINK_FAULT_KINDS),
        "KIND",
        ", ".join(LINK_FAULT_KINDS) + ".",
    )
    link_seed: int = _setting(0, _COUNT, "N", "The seed of the link faults.")
    stall_s: float = _setting(3.0, _SECONDS, "SECONDS", "The longest stall.")

    socket: bool = _flag("Listen on a loopback socket instead of a pty, as always on Windows.")
    symlink: Path | None = _setting(None, _path, "PATH", "A name for the pty that outlives resets.")
    tty: Path | None = _setting(None, _path, "PATH", "Serve on this tty, such as /dev/ttyGS0.")
    gadget: Path | None = _setting(
        None, _path, "FOLDER", "That tty's configfs gadget, to unbind at each reset."
    )

    @classmethod
    def from_text(cls, written: Mapping[str, str]) -> Self:
        """From names and values as people type them. A list's items are apart by spaces."""
        known = {each.name: each for each in fields(cls)}
        known |= {each.metadata["flag"]: each for each in fields(cls) if each.metadata["flag"]}
        values = {}
        for name, text in written.items():
            if (setting := known.get(fold(name))) is None:
                raise BadInput(unknown("setting of a virtual board", name, known))
            try:
                values[setting.name] = setting.metadata["parse"](text.strip())
            except ValueError as problem:
                raise BadInput(f"{fold(name)}: {problem}") from None
        return cls(**values)

    def as_text(self) -> dict[str, str]:
        """What differs from the defaults, in the form that `from_text` reads."""
        return {
            each.name: " ".join(map(str, value)) if isinstance(value, tuple | list) else str(value)
            for each in fields(self)
            if (value := getattr(self, each.name)) != each.default
        }
