import cv2
import numpy as np
import pytest

from rig.games.chyacht.vision.dice import read_dice
from rig.games.chyacht.vision.networks import MODELS
from rig.games.chyacht.wire import Cam
from rig.verdict import BadInput
from tests.camera.drawings import CRANE_TICKS, three_screens, throw
from tools.benchmark import dice as benchmark
from tools.benchmark.recorded_throws import load_throws


@pytest.mark.parametrize("seat", range(4))
@pytest.mark.parametrize("thrown", [(5,), (6, 2), (4, 1, 3), (3, 3, 6, 5), (2, 1, 6, 4, 5)])
def test_the_thrown_faces_come_back_in_order(seat, thrown):
    frames = [throw(thrown, seed=seat, seat=seat, felt=seat, tick=tick) for tick in CRANE_TICKS]
    reading = read_dice(*frames)
    assert (reading.faces, reading.sure) == (sorted(thrown), True)


def test_what_is_no_throw_at_rest_cannot_be_told():
    noise = np.random.default_rng(1).integers(0, 256, (128, 128, 3), np.uint8)
    pictures = [
        *(np.full((128, 128, 3), level, np.uint8) for level in (0, 128, 255)),
        noise,
        cv2.GaussianBlur(throw(), (0, 0), 2.5),
        np.ascontiguousarray(throw()[::-1]),
        throw(phase=Cam.TUMBLING),
        *three_screens()[:2],
    ]
    assert [read_dice(picture).sure for picture in pictures] == [False] * len(pictures)


def test_frames_of_two_throws_cannot_be_told():
    assert not read_dice(throw(seed=1), throw(seed=2)).sure


def test_a_hidden_die_is_not_passed_over():
    picture = throw()
    die = read_dice(picture).dice[0]
    cv2.circle(picture, (round(die.x), round(die.y) + 3), 11, picture[100, 64].tolist(), -1)
    assert not read_dice(picture).sure


@pytest.mark.parametrize(
    "picture", [None, np.zeros((128, 128), np.uint8), np.zeros((384, 384, 3), np.uint8)]
)
def test_the_wrong_kind_of_array_is_refused(picture):
    with pytest.raises(BadInput, match="128x128 BGR"):
        read_dice(picture)


def test_the_networks_weigh_under_a_megabyte_each():
    assert 0 < max(path.stat().st_size for path in MODELS.glob("*.onnx")) < 1_000_000


@pytest.mark.slow
def test_a_sample_of_the_firmwares_cranes(recordings):
    tally = benchmark.read_screenshots(load_throws(recordings, "cranes")[::4])
    assert (tally.wrong, tally.mispainted_passed) == (0, 0)
    assert tally.right >= 0.99 * tally.throws


@pytest.mark.slow
def test_a_sample_of_the_firmwares_single_frames(recordings):
    tally = benchmark.read_screenshots(load_throws(recordings, "throws")[::6])
    assert tally.wrong <= tally.throws / 1000
    assert tally.right >= 0.9 * tally.throws
    assert (tally.mispainted > 50, tally.mispainted_passed) == (True, 0)


@pytest.mark.slow
@pytest.mark.parametrize("camera", [benchmark.virtual_camera, benchmark.other_camera])
def test_a_sample_of_the_firmwares_cranes_photographed(recordings, camera):
    tally = benchmark.read_photos(load_throws(recordings, "cranes")[:200], camera, recordings)
    assert (tally.wrong, tally.mispainted_passed) == (0, 0)
    assert tally.right >= 0.98 * tally.throws
