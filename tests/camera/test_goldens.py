from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from rig.camera import goldens as goldens_file
from rig.camera.goldens import Goldens, encode_golden, load_golden
from rig.camera.pictures import encode_png
from rig.protocol.screenshot import Screenshot
from rig.verdict import BadInput, Findings, FirmwareFailure, RigError, Skip
from tests.games.chyacht.vision.tables import TABLE, shot, table

PNG_END = b"\0\0\0\0IEND\xaeB`\x82"
STILL = [table()]
FILM = [table(purse=purse) for purse in range(10)]


def record(folder, name, frames, set_name="virtual"):
    findings = Findings()
    Goldens(folder, set_name, update=True).compare(name, frames, findings)
    return findings.goldens_written


def compare(folder, name, frames, set_name="virtual"):
    Goldens(folder, set_name).compare(name, frames, Findings())


def failure(folder, name, frames):
    with pytest.raises(FirmwareFailure) as caught:
        compare(folder, name, frames)
    return caught.value


def test_updating_lists_only_what_changed(tmp_path):
    assert record(tmp_path, "a card", STILL) == ["virtual/a-card.png (new)"]
    assert record(tmp_path, "a card", STILL) == []
    assert record(tmp_path, "a card", [table(purse=1)]) == ["virtual/a-card.png (changed)"]
    record(tmp_path, "film", FILM)
    assert record(tmp_path, "film", FILM[:4] + STILL) == ["virtual/film.png (changed from frame 5)"]


def test_a_missing_golden_is_no_pass_and_is_not_written(tmp_path):
    with pytest.raises(Skip, match=r'no golden "card" in the set "virtual".*--rig-update-goldens'):
        compare(tmp_path, "card", STILL)
    assert list(tmp_path.iterdir()) == []


def test_one_set_never_judges_another(tmp_path):
    record(tmp_path, "card", STILL)
    with pytest.raises(Skip):
        compare(tmp_path, "card", STILL, "firmware")


def test_one_pixel_is_a_failure_that_says_where(tmp_path):
    record(tmp_path, "card", STILL)
    compare(tmp_path, "card", STILL)
    raw = bytearray(STILL[0].raw)
    raw[64 * 11 + 20] ^= 0x01
    failed = failure(tmp_path, "card", [Screenshot(raw)])
    assert failed.notes[0] == "1 pixel differs, within x 40 to 40 and y 11 to 11"
    [attachment] = failed.attachments
    panels = np.asarray(Image.open(BytesIO(attachment.data)))
    assert (panels == (255, 0, 255)).all(axis=2).sum() == 9


def test_a_change_of_palette_alone_is_a_failure(tmp_path):
    record(tmp_path, "card", STILL)
    assert "pixels differ" in failure(tmp_path, "card", [shot(TABLE, clock=3)]).notes[0]


def test_a_film_names_its_first_differing_frame(tmp_path):
    record(tmp_path, "throw", FILM)
    compare(tmp_path, "throw", FILM)
    failed = failure(tmp_path, "throw", FILM[:8] + STILL * 2)
    assert failed.notes[0] == "frame 9 is the first that differs"
    assert [each.filename[-3:] for each in failed.attachments] == ["png", "gif"]


@pytest.mark.parametrize("frames", [FILM[:2], FILM[:4]])
def test_a_film_of_another_length_is_a_failure(tmp_path, frames):
    record(tmp_path, "throw", FILM[:3])
    notes = failure(tmp_path, "throw", frames).notes
    assert f"there are {len(frames)} frames, and the golden has 3" in notes


def test_a_film_of_many_colours_is_kept_exactly(tmp_path):
    frames = list(np.random.default_rng(0).integers(0, 256, (2, 128, 128, 3), np.uint8))
    (tmp_path / "noise.png").write_bytes(encode_golden(frames))
    assert np.array_equal(load_golden(tmp_path / "noise.png"), frames)


def test_names_stay_text_and_stay_apart(tmp_path):
    names = ["../../up", "/root", "Card", "card", "a/b", "a\\b", "nul", "骰子", "x" * 400, ".."]
    for purse, name in enumerate(names):
        record(tmp_path / "goldens", name, [table(purse=purse)], "../set")
    [folder] = (tmp_path / "goldens").iterdir()
    assert [each.name for each in tmp_path.iterdir()] == ["goldens"]
    assert len({each.name.lower() for each in folder.iterdir()}) == 10


def test_one_name_for_two_pictures_is_refused(tmp_path):
    goldens = Goldens(tmp_path, "virtual", update=True)
    goldens.compare("card", STILL, Findings())
    with pytest.raises(BadInput, match='both called "card"'):
        goldens.compare("card", FILM[:1], Findings())
    compare(tmp_path, "card", STILL)


def test_workers_may_write_the_same_golden_at_once(tmp_path):
    with ThreadPoolExecutor(6) as pool:
        written = list(pool.map(lambda _: record(tmp_path, "throw", FILM), range(6)))
    assert {line for lines in written for line in lines} == {"virtual/throw.png (new)"}
    assert [each.name for each in (tmp_path / "virtual").iterdir()] == ["throw.png"]
    compare(tmp_path, "throw", FILM)


@pytest.mark.parametrize(
    "data", [b"", encode_golden([STILL[0].picture])[:-200], encode_png(STILL[0].picture)]
)
def test_a_damaged_golden_is_bad_input_until_it_is_updated(tmp_path, data):
    record(tmp_path, "card", STILL)
    (tmp_path / "virtual/card.png").write_bytes(data)
    with pytest.raises(BadInput, match=r"card\.png: .*--rig-update-goldens"):
        compare(tmp_path, "card", STILL)
    assert record(tmp_path, "card", STILL) == ["virtual/card.png (was damaged)"]


def test_no_flipped_bit_in_a_golden_blames_the_firmware(tmp_path):
    record(tmp_path, "card", STILL)
    path = tmp_path / "virtual/card.png"
    whole = path.read_bytes()
    for place in range(0, len(whole) - len(PNG_END), 5):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x10]) + whole[place + 1 :])
        with pytest.raises(BadInput, match=r"card\.png: "):
            compare(tmp_path, "card", STILL)


def test_a_newer_golden_is_refused_and_never_overwritten(tmp_path, monkeypatch):
    with monkeypatch.context() as newer:
        newer.setattr(goldens_file, "VERSION", 2)
        record(tmp_path, "card", STILL)
    for action in (compare, record):
        with pytest.raises(BadInput, match=r"version 2.*upgrade"):
            action(tmp_path, "card", FILM)


def test_a_folder_that_cannot_be_written_is_a_rig_error(tmp_path):
    (tmp_path / "virtual").write_text("in the way")
    with pytest.raises(RigError, match="cannot write the golden"):
        record(tmp_path, "card", STILL)


def test_a_set_needs_a_name(tmp_path):
    with pytest.raises(BadInput, match="needs a name"):
        Goldens(tmp_path, " ")
