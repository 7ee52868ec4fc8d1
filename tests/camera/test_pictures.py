from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from rig.camera import pictures
from rig.camera.pictures import encode_gif, encode_png, load_picture, show_difference, side_by_side
from rig.verdict import BadInput

BLUE_AND_RED = np.array([[[255, 0, 0], [0, 0, 255]]], np.uint8)


def test_a_png_keeps_colours_and_scales_by_whole_pixels(tmp_path):
    file = tmp_path / "würfel 1.png"
    file.write_bytes(encode_png(BLUE_AND_RED, scale=2))
    assert Image.open(file).getpixel((0, 0)) == (0, 0, 255)
    assert load_picture(file).tolist() == [[[255, 0, 0]] * 2 + [[0, 0, 255]] * 2] * 2


@pytest.mark.parametrize(("mode", "grey"), [("L", 200), ("RGBA", (200,) * 4), ("I;16", 200 * 257)])
def test_any_pixel_format_loads_as_bgr(tmp_path, mode, grey):
    Image.new(mode, (1, 1), grey).save(tmp_path / "grey.png")
    assert load_picture(tmp_path / "grey.png").tolist() == [[[200, 200, 200]]]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (None, "no such file"),
        (b"", "not a picture"),
        (b"scenarios: []", "not a picture"),
        (encode_png(np.arange(3072).astype(np.uint8).reshape(32, 32, 3))[:60], "damaged"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, data, cause):
    if data is not None:
        (tmp_path / "bad.png").write_bytes(data)
    with pytest.raises(BadInput, match=rf"bad\.png: .*{cause}"):
        load_picture(tmp_path / "bad.png")


def test_a_folder_is_refused(tmp_path):
    with pytest.raises(BadInput, match="cannot be read"):
        load_picture(tmp_path)


def test_a_huge_picture_is_refused_before_it_is_decoded(tmp_path, monkeypatch):
    monkeypatch.setattr(pictures, "MAX_PIXELS", 1)
    (tmp_path / "big.png").write_bytes(encode_png(BLUE_AND_RED))
    with pytest.raises(BadInput, match="over 1 pixels"):
        load_picture(tmp_path / "big.png")


def test_a_gif_has_every_frame():
    film = Image.open(BytesIO(encode_gif([BLUE_AND_RED, BLUE_AND_RED[:, ::-1]], 3, 80)))
    assert (film.n_frames, film.size, film.info["duration"]) == (2, (6, 3), 80)


def test_pictures_wrap_into_rows():
    squares = [np.full((10, 10, 3), level, np.uint8) for level in (100, 150, 200)]
    sheet = side_by_side(squares, columns=2)
    assert sheet.shape == (44, 44, 3)
    assert sheet[[8, 8, 26], [8, 26, 8], 0].tolist() == [100, 150, 200]


def test_the_difference_marks_only_what_changed():
    changed = np.array([[[255, 0, 0], [0, 1, 255]]], np.uint8)
    assert show_difference(BLUE_AND_RED, changed).tolist() == [[[63, 0, 0], [255, 0, 255]]]
