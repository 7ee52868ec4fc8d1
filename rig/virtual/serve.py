"""Runs one virtual board: under the control channel of a run, or for `rig virtual`."""

import json
import os
import queue
import signal
import socket
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn, TextIO

from rig.verdict import BadInput
from rig.virtual.board import VirtualBoard
from rig.virtual.settings import VirtualSettings


def serve_under_control() -> NoReturn:
    """Run a board until stdin closes, which it does however the parent ends."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Idle pools of many boards would spin.
    stdin = _take_stdin()
    number, _, written = json.loads(stdin.readline())
    try:
        board = VirtualBoard(VirtualSettings.from_text(written))
    except BadInput as problem:
        _answer(number, bad_input=str(problem))
        sys.exit(problem.exit_status)
    _answer(number, value=None)

    orders = _orders(board)
    requests: queue.SimpleQueue[str] = queue.SimpleQueue()
    waker, bell = socket.socketpair()
    threading.Thread(target=_listen, args=(stdin, requests, bell), daemon=True).start()
    while True:
        board.step([waker])
        while not requests.empty():
            waker.recv(1)
            if not (line := requests.get()):
                board.close()
                os._exit(0)  # The camera's threads may be in the middle of a photo.
            number, order, *arguments = json.loads(line)
            _answer(number, value=orders[order](*arguments))


def _take_stdin() -> TextIO:
    """On Windows a library that loads looks at stdin, and would wait for any read of it to end."""
    taken = os.fdopen(os.dup(0), encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    return taken


def _listen(stdin: TextIO, requests: "queue.SimpleQueue[str]", bell: socket.socket) -> None:
    while True:
        line = stdin.readline()
        requests.put(line)
        bell.send(b"!")
        if not line:
            return


def _answer(number: int, **fields: object) -> None:
    print(json.dumps({"request": number, **fields}), flush=True)


def _orders(board: VirtualBoard) -> dict[str, Callable[..., Any]]:
    chip, flash = board.chip, board.chip.flash
    return {
        "port": lambda: board.port_name,
        "unplug": board.unplug,
        "plug": board.plug,
        "power_cycle": board.power_cycle,
        "touch": board.touch,
        "mute": lambda: setattr(board, "muted", True),
        "wear_out": lambda: setattr(flash, "worn", True),
        "cut_power_in_next_save": lambda step: setattr(flash, "cut_power_at_step", step),
        "overwrite_page": lambda page, data: flash.overwrite(page, bytes.fromhex(data)),
        "pages": lambda: [flash.read(0).hex(), flash.read(1).hex()],
        "image": lambda: chip.program.image.hex(),
        "counts": lambda: {"boots": chip.boots, "ticks": board.ticks, "flash_writes": flash.writes},
        "link_faults": lambda: board.link_faults.injected,
        "camera": lambda action: getattr(chip.display.camera, action)(),
    }


_CONFIG_FILE = Path("firmware.yaml")


def serve(settings: VirtualSettings, *, stdio: bool, camera: bool) -> None:
    if settings.tuning_file is None and _CONFIG_FILE.is_file():
        settings = replace(settings, tuning_file=_CONFIG_FILE)
    if stdio and (settings.dead or settings.no_game):
        raise BadInput("--dead and --no-game need a port, so they cannot go with --stdio")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(EOFError, KeyboardInterrupt):
        if stdio:
            _run(VirtualBoard(settings, stdio=True), camera)
        else:
            _serve_on_a_port(settings, camera)


def _serve_on_a_port(settings: VirtualSettings, camera: bool) -> None:
    with tempfile.TemporaryDirectory(prefix="rig-virtual-") as folder:
        # A pty changes its name at each reset, and whoever is told the name cannot ask again.
        board = VirtualBoard(replace(settings, symlink=settings.symlink or Path(folder, "port")))
        try:
            if board.port_name:
                print(board.port_name, flush=True)
                _tell(f"Try: pytest scenarios --rig-board {board.port_name}    (Ctrl-C ends it)")
            _run(board, camera)
        finally:
            board.close()


def _run(board: VirtualBoard, camera: bool) -> None:
    if camera:
        _tell(f"Its camera: {board.chip.display.camera.start()}")
    while True:
        board.step()


def _tell(text: str) -> None:
    print(text, file=sys.stderr, flush=True)
