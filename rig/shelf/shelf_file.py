"""shelf.yaml, and the words that name a board there or on the command line.

Each function raises ValueError, and its caller says where the text came from.
"""

import os
import re
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path, PurePath
from typing import Annotated, Any, Self
from urllib.parse import urlsplit

import yaml
from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    ValidationInfo,
    WithJsonSchema,
    field_validator,
    model_validator,
)

from rig import built_in
from rig.camera import PATIENCE_S
from rig.files.models import InvalidValue, StrictModel, VersionedModel, load_model
from rig.files.words import fold, quoted, unknown, without_passwords
from rig.protocol.exchange import Deadlines
from rig.shelf.config import BUILT_IN_CAMERA, NO_CAMERA
from rig.shelf.devices import parse_serial
from rig.verdict import BadInput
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
    for name in VirtualSettings.from_text(settings).faults:
        built_in("virtual.faults").find_fault(name)


def parse_command(text: str, *folders: Path) -> tuple[str, ...]:
    if any(os.path.isfile(folder / text) for folder in folders):  # noqa: PTH113 (never raises)
        return (text,)  # A path may have spaces in it.
    on_windows = os.name == "nt"  # Where a backslash is part of a path, not an escape.
    try:
        words = shlex.split(text, posix=not on_windows)
    except ValueError:
        raise ValueError(f"the command {quoted(text)} has a quote that is not closed") from None
    if not words:
        raise ValueError("the simulator's command is missing")
    return tuple(word.strip("\"'") if on_windows else word for word in words)


def runs_virtual_board(command: Sequence[str]) -> bool:
    return any(
        PurePath(word).stem == "rig" and following == "virtual"
        for word, following in pairwise(command)
    )


def with_this_rig(command: Sequence[str]) -> tuple[str, ...]:
    """`rig` means this installation, whether or not it is on the PATH."""
    return (sys.executable, "-m", *command) if command[0] == "rig" else tuple(command)


def located(command: Sequence[str], *folders: Path) -> tuple[str, ...]:
    """With its program's whole path, if that is in one of the folders and not on the PATH.

    Windows looks for a program from the caller's folder, and not from where it is to run.
    """
    if not command or (PurePath(command[0]).name == command[0] and shutil.which(command[0])):
        return tuple(command)
    suffixes = ("", ".exe", ".bat", ".cmd") if os.name == "nt" else ("",)
    paths = (folder.absolute() / (command[0] + it) for folder in folders for it in suffixes)
    return (str(next(filter(os.path.isfile, paths), command[0])), *command[1:])


def as_argument_list(command: Any) -> Any:
    if isinstance(command, str):
        raise ValueError("no shell runs this: write a list, such as [program, -a, argument]")
    return command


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


MAX_BOARDS = 256
WAIT_MINUTES = 30.0
_JOINER = "\u200d"  # Part of some emoji and scripts, though it prints nothing itself.
_WAYS = ("port", "sim", "virtual")
_FORMS = {
    "sim": "a command, or a list of its words",
    "virtual": "true, or settings such as {lean: true}",
    "camera": "a device path, an index or a stream URL",
}


def _check_word(text: str) -> str:
    if not text.strip() or not text.replace(_JOINER, "").isprintable():
        raise ValueError(f"expected one line of text, not {quoted(text)}")
    return text.strip()


Word = Annotated[str, Field(max_length=500), AfterValidator(_check_word)]
# The rig reads every scalar as text, where an editor sees a number.
Argument = Annotated[str, WithJsonSchema({"type": ["string", "number"]})]
Saves = Annotated[int, Field(ge=0, le=10**9)]


class WearLimits(StrictModel):
    per_run: Saves | None = Field(default=None, description="The most saves on a board in one run.")
    lifetime: Saves | None = Field(default=None, description="The most saves on a board, ever.")


class ShelfBoard(StrictModel):
    name: Annotated[Word, Field(max_length=64)]
    serial: Annotated[str, AfterValidator(parse_serial)] | None = Field(
        default=None, description="The USB serial string: CG and 24 hex digits."
    )
    port: Annotated[Word, AfterValidator(parse_port)] | None = Field(
        default=None, description="A pyserial port or URL."
    )
    sim: tuple[Argument, ...] | Word | None = Field(
        default=None, description="A simulator's command."
    )
    virtual: bool | Word | dict[str, str | bool | float | list[str | int]] | None = Field(
        default=None, union_mode="left_to_right", description="true, or a virtual board's settings."
    )
    camera: Annotated[Word | int, AfterValidator(str)] | None = Field(
        default=None, description="A device path, an index or a stream URL."
    )
    labels: tuple[Word, ...] = ()
    power_cycle: Annotated[tuple[Argument, ...], BeforeValidator(as_argument_list)] = Field(
        default=(), description="A program and its arguments."
    )
    flash_writes: bool | None = Field(
        default=None, description="Whether tests may overwrite its save."
    )
    wear: WearLimits | None = None

    @property
    def command(self) -> tuple[str, ...]:
        return parse_command(self.sim) if isinstance(self.sim, str) else self.sim or ()

    @property
    def settings(self) -> dict[str, str]:
        if isinstance(self.virtual, dict):
            return {fold(name): _as_text(value) for name, value in self.virtual.items()}
        return parse_settings(self.virtual) if isinstance(self.virtual, str) else {}

    @field_validator("name")
    @classmethod
    def _unlike_a_spec(cls, name: str) -> str:
        if name.partition(":")[0].lower() in ("virtual", "usb", "sim"):
            raise ValueError(f"{quoted(name)} means a kind of board on the command line")
        return name

    @field_validator("labels", mode="before")
    @classmethod
    def _one_or_many(cls, labels: Any) -> Any:
        return labels.replace(",", " ").split() if isinstance(labels, str) else labels

    @field_validator(*_FORMS, mode="wrap")
    @classmethod
    def _one_message(cls, written: Any, check: Callable[[Any], Any], about: ValidationInfo) -> Any:
        try:
            return check(written)
        except ValueError:  # Pydantic would explain the failure of each form in turn.
            raise ValueError(f"expected {_FORMS[about.field_name or '']}") from None

    @model_validator(mode="after")
    def _reachable(self) -> Self:
        ways = [way for way in _WAYS if getattr(self, way) not in (None, False)]
        if self.serial and ways != ["port"]:
            ways.insert(0, "serial")
        if not ways:
            raise ValueError(f"{quoted(self.name)} needs one of serial, port, sim or virtual")
        if len(ways) > 1:
            raise InvalidValue(f"a board has '{ways[0]}' or '{ways[1]}', not both", ways[1])
        try:
            if ways == ["sim"] and not any(self.command[:1]):
                raise ValueError("the simulator's command is missing")
            if ways == ["virtual"]:
                check_settings(self.settings)
        except ValueError as problem:
            raise InvalidValue(str(problem), ways[0], *self._bad_setting()) from None
        if self.power_cycle and not self.power_cycle[0]:
            raise InvalidValue("the power command's program is missing", "power_cycle")
        if str(self.camera).lower() == BUILT_IN_CAMERA and ways != ["virtual"]:
            raise InvalidValue("only a virtual board has a virtual camera", "camera")
        return self

    def _bad_setting(self) -> list[str]:
        for name, value in self.settings.items() if isinstance(self.virtual, dict) else ():
            try:
                check_settings({name: value})
            except ValueError:
                return [name]
        return []


class ShelfFile(VersionedModel):
    """The boards of one host. `flash_writes` and `wear` are defaults for every board."""

    flash_writes: bool | None = None
    wear: WearLimits | None = None
    wait_minutes: Annotated[float, Field(gt=0, le=7 * 24 * 60)] = Field(
        default=WAIT_MINUTES, description="How long to wait for a board that another run holds."
    )
    reply_seconds: Annotated[float, Field(ge=0.01, le=600)] = Field(
        default=Deadlines.reply_s, description="How long a board may take over a reply."
    )
    boot_seconds: Annotated[float, Field(ge=0.01, le=600)] = Field(
        default=Deadlines.greeting_s,
        description="How long a board may take to return and start its game.",
    )
    camera_seconds: Annotated[float, Field(ge=0.1, le=600)] = Field(
        default=PATIENCE_S, description="How long a camera may take to show a new picture."
    )
    boards: Annotated[tuple[ShelfBoard, ...], Field(max_length=MAX_BOARDS)]

    @model_validator(mode="after")
    def _all_different(self) -> Self:
        if not self.boards:
            raise InvalidValue("the shelf has no boards; `rig init` finds them", "boards")
        for key in ("name", "serial", "port", "camera"):
            owners: dict[str, str] = {}
            for index, board in enumerate(self.boards):
                value = str(getattr(board, key) or "")
                if value.lower() in owners:
                    cause = f"{key} {quoted(value)} already belongs to {owners[value.lower()]}"
                    raise InvalidValue(cause, "boards", index, key)
                if value and (key != "camera" or value.lower() not in (NO_CAMERA, BUILT_IN_CAMERA)):
                    owners[value.lower()] = f"board {index + 1}, {quoted(board.name)}"
        return self


def load_shelf(path: Path) -> ShelfFile:
    if not path.exists():
        raise BadInput("there is no such shelf file; `rig init` writes one", path)
    return load_model(path, ShelfFile)


def dump_shelf(shelf: ShelfFile) -> str:
    """YAML that `load_shelf` reads back the same."""
    fields = {"version": shelf.version, **shelf.model_dump(mode="json", exclude_defaults=True)}
    return yaml.safe_dump(fields, sort_keys=False, allow_unicode=True, width=200)


def _as_text(value: object) -> str:
    return " ".join(map(str, value)) if isinstance(value, list) else str(value)
