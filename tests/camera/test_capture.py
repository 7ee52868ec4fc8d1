import sys
import threading
from contextlib import closing
from types import SimpleNamespace

import cv2
import cv2_enumerate_cameras
import numpy as np
import pytest

from rig.camera.capture import Capture, describe, limit_opencv_threads, list_cameras, open_capture
from rig.verdict import CameraFault


class SilentCamera:
    """As V4L2 has it when USB bandwidth runs out: it opens, and no frame comes."""

    def __init__(self, *source):
        self.source = source
        self.settings = {}

    def isOpened(self):  # noqa: N802
        return True

    def set(self, key, value):
        self.settings[key] = value

    def grab(self):
        return False

    def release(self):
        pass


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has /dev/v4l")
def test_each_camera_is_listed_once_by_its_usb_socket(tmp_path):
    by_path = tmp_path / "v4l" / "by-path"
    by_path.mkdir(parents=True)
    for name, node in {"usb-1-video-index0": 0, "usb-1-video-index1": 1}.items():
        (tmp_path / f"video{node}").touch()
        (by_path / name).symlink_to(tmp_path / f"video{node}")
    assert list_cameras(tmp_path) == [str(by_path / "usb-1-video-index0")]


@pytest.fixture
def three_cameras(monkeypatch):
    attached = [
        ("HD Webcam C270", "usb-2"),
        ("Integrated Camera", "usb-0"),
        ("HD Webcam C270", "usb-1"),
    ]
    found = [SimpleNamespace(index=n, name=it[0], path=it[1]) for n, it in enumerate(attached)]
    monkeypatch.setattr(cv2_enumerate_cameras, "enumerate_cameras", lambda backend: found)


@pytest.mark.parametrize(
    ("system", "backend"), [("win32", cv2.CAP_DSHOW), ("darwin", cv2.CAP_AVFOUNDATION)]
)
def test_cameras_are_listed_and_opened_by_name(monkeypatch, three_cameras, system, backend):
    monkeypatch.setattr(sys, "platform", system)
    monkeypatch.setattr(cv2, "VideoCapture", SilentCamera)
    names = list_cameras()
    assert names == ["Integrated Camera", "HD Webcam C270", "HD Webcam C270 #2"]
    assert [open_capture(name).source for name in names] == [(n, backend) for n in (1, 2, 0)]


def test_an_unknown_name_is_answered_with_the_known_ones(three_cameras):
    with pytest.raises(CameraFault, match=r'(?s)no camera at C920.*"Integrated Camera"'):
        open_capture("C920")


class DirectShowCamera(SilentCamera):
    """Its `grab` returns at once, and only `retrieve` waits for a frame."""

    def __init__(self):
        super().__init__()
        self.grabs = self.retrievals = 0
        self.has_run = threading.Event()

    def grab(self):
        self.grabs += 1
        if self.grabs > 20:
            self.has_run.set()
        return True

    def retrieve(self):
        self.retrievals += 1
        return True, np.zeros((2, 2, 3), np.uint8)


def test_an_unwatched_directshow_camera_is_waited_for_and_not_polled(monkeypatch):
    device = DirectShowCamera()
    monkeypatch.setattr(sys, "platform", "win32")
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: device)
    with closing(Capture("0")):
        assert device.has_run.wait(60)
    assert device.retrievals == device.grabs


def test_on_macos_a_camera_is_opened_on_the_callers_thread(monkeypatch):
    threads = []
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(
        cv2, "VideoCapture", lambda *_: threads.append(threading.current_thread()) or SilentCamera()
    )
    Capture("0").close()
    assert threads == [threading.current_thread()]


def test_a_device_is_asked_for_mjpg(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", SilentCamera)
    assert open_capture("0").settings[cv2.CAP_PROP_FOURCC] == 0x47504A4D


def test_a_camera_that_opens_and_sends_nothing_points_at_usb_bandwidth(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", SilentCamera)
    with pytest.raises(CameraFault, match=r"(?s)opens but sends nothing.*errno 28"):
        next(Capture("0").frames())


def test_a_silent_stream_is_not_blamed_on_usb(monkeypatch):
    monkeypatch.setattr(cv2, "VideoCapture", SilentCamera)
    with pytest.raises(CameraFault, match="sends nothing") as raised:
        next(Capture("http://lab.example/video").frames())
    assert "USB" not in str(raised.value)


def test_a_camera_opens_on_an_opencv_before_4_13(monkeypatch):
    levels = []
    monkeypatch.delenv("OPENCV_LOG_LEVEL", raising=False)
    monkeypatch.delattr(cv2.utils, "logging", raising=False)
    monkeypatch.setattr(cv2, "setLogLevel", levels.append, raising=False)
    monkeypatch.setattr(cv2, "VideoCapture", SilentCamera)
    assert open_capture("0").isOpened()
    assert levels == [0]


def test_an_unforeseen_error_in_opening_is_reported_as_itself(monkeypatch):
    monkeypatch.delattr(cv2, "VideoCapture")
    with pytest.raises(CameraFault, match=r"AttributeError.*VideoCapture"):
        next(Capture("0").frames())


def test_a_missing_node_or_a_plain_file_is_no_camera(tmp_path):
    with pytest.raises(CameraFault, match="there is no camera at"):
        open_capture(str(tmp_path / "video0"))
    (tmp_path / "video0").touch()
    with pytest.raises(CameraFault, match="is not a camera"):
        open_capture(str(tmp_path / "video0"))


@pytest.mark.parametrize(
    ("source", "shown"),
    [
        ("http://me:secret@lab.example/a", "http://lab.example/a"),
        ("rtsp://me:se cr@et@[::1]:554/a", "rtsp://[::1]:554/a"),
        ("http://lab.example/a?user=me&pwd=se&cret", "http://lab.example/a?***"),
        ("http://lab.example?secret", "http://lab.example?***"),
        ("http://lab.example/a?timeout=1&p=secret", "http://lab.example/a?***"),
        ("rtsp://lab.example/user=me_password=secret", "rtsp://lab.example/user=me_password=***"),
        ("http://me:se/cr#et@lab.example/a", "http://***"),
        ("http://lab.example/a?pwd=se@cret", "http://***"),
        ("me:secret@lab.example/a?pwd=secret", "lab.example/a?***"),
        ("/dev/v4l/by-path/platform-usb@1-video", "/dev/v4l/by-path/platform-usb@1-video"),
        ("0", "0"),
    ],
)
def test_a_password_stays_out_of_messages(source, shown):
    assert describe(source) == shown


def test_opencv_s_threads_are_limited_before_a_camera_is_read_and_never_after(monkeypatch):
    events = []
    monkeypatch.setattr(cv2, "setNumThreads", events.append)
    monkeypatch.setattr(cv2, "VideoCapture", lambda *_: events.append("open") or SilentCamera())
    limit_opencv_threads.cache_clear()
    with closing(Capture("0")) as capture, pytest.raises(CameraFault):
        next(capture.frames())
    limit_opencv_threads()
    assert events == [1, "open"]
