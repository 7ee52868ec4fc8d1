"""From a request to its boards: the command line, a shelf file, the simulator or a virtual one."""

import hashlib
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from rig.files.words import quoted, unknown
from rig.protocol.exchange import Deadlines
from rig.shelf.builds import BUILD_FILE, Build, BuildFile, Builds, load_builds
from rig.shelf.config import BUILT_IN_CAMERA, NO_CAMERA, BoardEntry, Budget, Kind, ShelfRequest
from rig.shelf.devices import PortDevice, UsbBoard, attached_boards, board_at, parse_serial
from rig.shelf.errors import NoBoardLeft, NotOurs
from rig.shelf.shelf_file import (
    WAIT_MINUTES,
    ShelfBoard,
    ShelfFile,
    check_settings,
    load_shelf,
    located,
    looks_like_a_port,
    parse_command,
    parse_port,
    runs_virtual_board,
)
from rig.shelf.sketch import sketch_of
from rig.verdict import BadInput

DEFAULT_FILE = "shelf.yaml"


@dataclass(frozen=True)
class Selection:
    entries: tuple[BoardEntry, ...]
    source: str
    wait_minutes: float
    deadlines: Deadlines


def select_boards(request: ShelfRequest) -> Selection:
    return _Selector(request).select()


class _Selector:
    def __init__(self, request: ShelfRequest) -> None:
        self._request = request
        self._path = Path(request.shelf_file or Path(request.root, DEFAULT_FILE))
        self._has_file = bool(request.shelf_file) or os.path.lexists(self._path)
        # An option in the project's settings must work from any of its folders.
        self._folders = [Path(), Path(request.root)]
        self._wait_minutes = WAIT_MINUTES
        self._deadlines = Deadlines()
        self._camera_patience_s = BoardEntry.camera_patience_s

    def select(self) -> Selection:
        if self._request.boards:
            entries = self._from_specs()
            source = f"{_list(entries)}, from {self._request.option('board')}"
        elif self._has_file:
            entries = self._shelved
            source = f"{_list(entries)}, from {self._request.shelf_file or DEFAULT_FILE}"
        elif self._simulator:
            entries = [replace(self._one_spec("sim")[0], again_options=())]
            source = f"the simulator, from {BUILD_FILE}"
        else:
            entries = [replace(self._one_spec("virtual")[0], again_options=())]
            source = f"one virtual board per worker, since there is no {DEFAULT_FILE}"
        if self._request.allow_flash:
            permission = self._request.option("allow-flash")
            entries = [replace(e, again_options=(*e.again_options, permission)) for e in entries]
        return Selection(tuple(entries), source, self._wait_minutes, self._deadlines)

    def _from_specs(self) -> list[BoardEntry]:
        if self._request.shelf_file:
            _ = self._shelved  # A file that was asked for is checked, even if no spec uses it.
        entries: list[BoardEntry] = []
        for spec in self._request.boards:
            try:
                found = self._one_spec(spec.strip())
            except ValueError as problem:
                if isinstance(problem, BadInput) and problem.file:
                    raise
                cause = f"{self._request.option('board')} {quoted(spec)}: {problem}"
                raise BadInput(cause) from None
            known = {entry.key for entry in entries if entry.exclusive}
            entries += [entry for entry in found if entry.key not in known]
        return entries if len(entries) == 1 else self._one_holder_each(entries)

    def _one_holder_each(self, entries: list[BoardEntry]) -> list[BoardEntry]:
        """Several virtual boards or simulators make a shelf of this run's own."""
        copies = Counter(entry.name for entry in entries)
        for number, entry in enumerate(entries, 1):
            if not entry.exclusive:
                name = f"{entry.name}-{number}" if copies[entry.name] > 1 else entry.name
                key = f"run-{self._request.run_id}-{number}"
                entries[number - 1] = replace(entry, name=name, key=key, exclusive=True)
        return entries

    def _one_spec(self, spec: str) -> list[BoardEntry]:
        kind, colon, rest = spec.partition(":")
        match kind.lower(), colon:
            case "virtual", _:
                board = ShelfBoard.model_construct(name="virtual", virtual=rest or True)
                check_settings(board.settings)
                return [self._unshared(board, spec)]
            case "sim", _:
                command = parse_command(rest, *self._folders) if colon else self._built_simulator()
                return [self._unshared(ShelfBoard.model_construct(name="sim", sim=command), spec)]
            case "usb", "":
                return [self._on_usb(board.serial) for board in self._attached()]
            case "usb", _:
                return [self._on_usb(parse_serial(rest))]
        if named := [entry for entry in self._shelved if entry.name.lower() == spec.lower()]:
            return named
        if not looks_like_a_port(spec):
            choices = ["virtual", "usb", "sim:COMMAND", *(entry.name for entry in self._shelved)]
            raise ValueError(unknown("board", spec, choices))
        port = parse_port(spec)
        entry = self._entry(ShelfBoard(name="port", port=port))
        return [
            self._as_shelved(replace(entry, name=port, spec=port, again_options=self._again(port)))
        ]

    @cached_property
    def _simulator(self) -> Build | None:
        return load_builds(Path(self._request.root)).simulator()

    def _built_simulator(self) -> tuple[str]:
        if not (build := self._simulator):
            raise ValueError(
                f"no {BUILD_FILE} names a simulator: run `rig init` in the game's folder, "
                "or give sim:COMMAND"
            )
        if not build.output.is_file():
            raise NoBoardLeft("the simulator has not been built", build.advice)
        return (str(build.output),)

    def _unshared(self, board: ShelfBoard, spec: str) -> BoardEntry:
        entry = self._entry(board)
        again = self._again(spec)
        return replace(entry, key=board.name, exclusive=False, spec=spec, again_options=again)

    def _attached(self) -> list[UsbBoard]:
        if boards := attached_boards():
            return boards
        raise NoBoardLeft(
            "no CHGame is attached to USB", "check the cable, and that the board is switched on"
        )

    def _on_usb(self, serial: str) -> BoardEntry:
        entry = self._entry(ShelfBoard(name=serial, serial=serial))
        return self._as_shelved(entry)

    def _as_shelved(self, entry: BoardEntry) -> BoardEntry:
        """A board on the shelf keeps its name, camera and budget, however it was asked for."""
        for shelved in self._shelved:
            if shelved.key == entry.key or (entry.port and shelved.port == entry.port):
                return shelved
        return replace(entry, camera_patience_s=self._camera_patience_s)

    @cached_property
    def _shelved(self) -> list[BoardEntry]:
        if not self._has_file:
            return []
        shelf = load_shelf(self._path)
        self._wait_minutes = shelf.wait_minutes
        self._deadlines = Deadlines(reply_s=shelf.reply_seconds, greeting_s=shelf.boot_seconds)
        self._camera_patience_s = shelf.camera_seconds
        entries: dict[str, BoardEntry] = {}
        for board in shelf.boards:
            entry = self._entry(board, shelf)
            if (first := entries.setdefault(entry.key, entry)) is not entry:
                raise BadInput(f"'{first.name}' and '{entry.name}' are the same board", self._path)
        return list(entries.values())

    def _entry(self, board: ShelfBoard, shelf: ShelfFile | None = None) -> BoardEntry:
        kind = _kind(board)
        physical = kind in (Kind.USB, Kind.PORT)
        serial = board.serial or _serial_at(board.port)
        if serial and not board.serial:
            kind = Kind.USB  # Its port may have another name after a reset.
        permission = [board.flash_writes, shelf and shelf.flash_writes, not physical]
        spec = f"usb:{serial}" if board.serial and kind is Kind.USB else board.name
        folder = self._path.resolve().parent if shelf else None
        folders = [folder] if folder else self._folders
        return BoardEntry(
            name=board.name,
            kind=kind,
            key=serial or _port_key(board.port) or self._key_on_this_shelf(board.name),
            again_options=self._again(spec),
            spec=spec,
            serial=serial,
            port=board.port,
            command=located(board.command, *folders),
            settings=board.settings,
            virtual=kind is Kind.VIRTUAL or runs_virtual_board(board.command),
            camera=_camera(board, kind),
            camera_patience_s=self._camera_patience_s,
            labels=frozenset(board.labels),
            power_cycle=located(board.power_cycle, *folders),
            folder=folder,
            flash_writes=next(bool(choice) for choice in permission if choice is not None),
            budget=_budget(board, shelf, physical),
        )

    def _key_on_this_shelf(self, name: str) -> str:
        shelf = hashlib.sha256(os.fsencode(self._path.resolve())).hexdigest()[:8]
        return f"{name}-{shelf}"

    def _again(self, spec: str) -> tuple[str, ...]:
        # pytest takes a path that stands alone for a test's, and moves its root directory.
        option = self._request.option("board")
        again = (f"{option}={spec}",) if os.path.lexists(spec) else (option, spec)
        if self._request.shelf_file:
            return (f"{self._request.option('shelf')}={self._request.shelf_file}", *again)
        return again


def _kind(board: ShelfBoard) -> Kind:
    if board.port or board.serial:
        return Kind.PORT if board.port else Kind.USB
    return Kind.SIMULATOR if board.sim else Kind.VIRTUAL


def _serial_at(port: str | None) -> str | None:
    try:
        board = board_at(port) if port else None
    except NotOurs:
        return None  # It is refused when it is opened, and the other boards carry on.
    return board.serial if board else None


def _port_key(port: str | None) -> str | None:
    return port and port.partition("?")[0]


def _camera(board: ShelfBoard, kind: Kind) -> str | None:
    if board.camera is None:
        return BUILT_IN_CAMERA if kind is Kind.VIRTUAL else None
    camera = str(board.camera)
    return {NO_CAMERA: None, BUILT_IN_CAMERA: BUILT_IN_CAMERA}.get(camera.lower(), camera)


def _budget(board: ShelfBoard, shelf: ShelfFile | None, physical: bool) -> Budget | None:
    """Other boards have no flash to wear out, and are counted only if the shelf file asks."""
    layers = list(filter(None, [shelf and shelf.wear, board.wear]))
    if not (physical or layers):
        return None
    budget = Budget()
    for limits in layers:
        budget = replace(budget, **limits.model_dump(exclude_none=True))
    return budget


def _list(entries: list[BoardEntry]) -> str:
    def describe(entry: BoardEntry) -> str:
        flagged = entry.virtual and not entry.name.startswith("virtual")
        return f"{entry.name} (virtual)" if flagged else entry.name

    return ", ".join(map(describe, entries))


def notices(entries: Sequence[BoardEntry], request: ShelfRequest) -> list[str]:
    lines = []
    attached = {board.serial for board in attached_boards()}
    virtual = [entry.name for entry in entries if entry.virtual]
    if len(virtual) == len(entries):
        lines.append("virtual boards only: no firmware was tested")
    elif virtual:
        lines.append(f"no firmware was tested on {', '.join(virtual)}, being virtual")
    if request.faults:
        lines.append(f"planted in the virtual boards: {', '.join(request.faults)}")
    if attached and not any(entry.physical for entry in entries):
        subject = "a CHGame is" if len(attached) == 1 else f"{len(attached)} CHGames are"
        lines.append(f"{subject} attached but unused: pass {request.option('board')} usb")
    for entry in entries:
        if entry.kind is Kind.USB and entry.serial not in attached:
            lines.append(f"{entry.name} was not on USB when the run began")
        elif entry.kind is Kind.PORT and not PortDevice(entry.port or "").locate():
            lines.append(f"{entry.name}: there was no {entry.port} when the run began")
        elif entry.kind is Kind.SIMULATOR and (
            stale := stale_notice(entry.command[0], request.root)
        ):
            lines.append(stale)
    return list(dict.fromkeys(lines))


def stale_notice(program: str, root: str) -> str:
    """Empty unless this is a simulator whose sources have changed since it was built."""
    simulator = Path(program).resolve()
    builds = load_builds(Path(root))
    build = builds.simulator()
    if not (build and build.output.resolve() == simulator):
        builds = Builds(builds.root, BuildFile(), sketch_of(simulator))
        build = builds.simulator()
    if build and builds.sketch and (source := builds.sketch.source_newer_than(simulator)):
        return f"the simulator is older than {source.name}, so it tests old code: {build.advice}"
    return ""
