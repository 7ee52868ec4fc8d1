"""A page on loopback that shows a camera's view, with advice, while somebody aims it."""

import json
import os
import secrets
import sys
import threading
import webbrowser
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import resources

from rig.camera.calibration.quality import Quality, outline_of
from rig.camera.calibration.tracking import Tracker
from rig.camera.camera import Camera
from rig.camera.pictures import Picture, encode_jpeg
from rig.jobs.checks import CheckResult
from rig.shelf.board import Board
from rig.verdict import CameraFault

Advise = Callable[[Quality], Iterable[CheckResult]]

_PAUSE_S = 0.05
_POLICY = (
    "default-src 'none'; img-src blob: data:; connect-src 'self'; "
    "style-src 'unsafe-inline'; script-src 'unsafe-inline'; frame-ancestors 'none'"
)
_NOT_FOUND = CheckResult.problem(
    "panel", "not found", "point the camera at the board's screen, and move back until it is sharp"
)


def aim(camera: Camera, board: Board, advise: Advise) -> None:
    """Returns when the page's button is pressed."""
    tracker = Tracker(next(iter(board.game.calibration_screens(board.connection))))
    with closing(camera.frames()) as frames:
        view = View(f"{board.name}, seen by {camera.name}", next(frames))
        with _following(view, frames), _serving(view) as url:
            print(f"  aim the camera at {url} and press Calibrate there; Ctrl-C stops", flush=True)
            if sys.stdout.isatty() and _has_a_desktop():
                webbrowser.open(url)
            while not view.done.wait(_PAUSE_S):
                photo = view.photo
                place = tracker.find(photo)
                view.outline = outline_of(place).round(1).tolist() if place else []
                view.advice = list(advise(tracker.measure(photo, place))) if place else [_NOT_FOUND]
    if view.fault:
        raise view.fault


class View:
    """What the threads share. Each attribute is replaced whole, so none needs a lock."""

    def __init__(self, title: str, photo: Picture) -> None:
        self.title = title
        self.photo = photo
        self.outline: list[list[float]] = []
        self.advice: list[CheckResult] = []
        self.fault: CameraFault | None = None
        self.done = threading.Event()

    def as_json(self) -> bytes:
        height, width = self.photo.shape[:2]
        state = {"title": self.title, "width": width, "height": height, "outline": self.outline}
        return json.dumps({**state, "advice": [asdict(each) for each in self.advice]}).encode()


@contextmanager
def _following(view: View, frames: Iterator[Picture]) -> Iterator[None]:
    """Measuring is slower than the camera, and must not hold up the picture."""

    def follow() -> None:
        try:
            while not view.done.is_set():
                view.photo = next(frames)
        except CameraFault as fault:
            view.fault = fault
        finally:
            view.done.set()

    thread = threading.Thread(target=follow, daemon=True)
    thread.start()
    try:
        yield
    finally:
        view.done.set()
        thread.join()


@contextmanager
def _serving(view: View) -> Iterator[str]:
    root = f"/{secrets.token_urlsafe(9)}/"  # Other users and other sites can reach loopback too.
    pages: dict[str, tuple[str, Callable[[], bytes]]] = {
        root: ("text/html", resources.files("rig.jobs").joinpath("aim.html").read_bytes),
        f"{root}photo": ("image/jpeg", lambda: encode_jpeg(view.photo)),
        f"{root}state": ("application/json", view.as_json),
    }

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path not in pages:
                return self.send_error(HTTPStatus.NOT_FOUND)
            kind, content = pages[self.path]
            return self._reply(kind, content())

        def do_POST(self) -> None:
            if self.path != f"{root}done":
                return self.send_error(HTTPStatus.NOT_FOUND)
            self._reply("text/plain", b"")
            return view.done.set()

        def handle(self) -> None:
            with suppress(ConnectionError):  # The tab was closed.
                super().handle()

        def log_message(self, format: str, *args: object) -> None:
            """The terminal is for the calibration's results."""

        def _reply(self, kind: str, content: bytes) -> None:
            self.send_response(HTTPStatus.OK)
            self.send_header("Content-Type", kind)
            self.send_header("Content-Length", str(len(content)))
            self.send_header("Cache-Control", "no-store")
            self.send_header("Content-Security-Policy", _POLICY)
            self.end_headers()
            self.wfile.write(content)

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[_PAUSE_S], daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{root}"
        finally:
            server.shutdown()


def _has_a_desktop() -> bool:
    """Without one, Linux would start a text browser in this terminal."""
    return sys.platform != "linux" or bool({"DISPLAY", "WAYLAND_DISPLAY"} & set(os.environ))
