"""`rig virtual`: one board, until Ctrl-C or the end of its input."""

import signal
import sys
import tempfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from rig.verdict import BadInput
from rig.virtual.board.board import VirtualBoard
from rig.virtual.settings import VirtualSettings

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
