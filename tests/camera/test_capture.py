import sys

import cv2
import pytest

from rig.camera.capture import Capture, describe, list_cameras, open_capture
from rig.verdict import CameraFault


class SilentCamera:
    """As V4L2 has it when USB bandwidth runs out: it opens, and no frame comes."""

    def __init__(self, *_source):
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
