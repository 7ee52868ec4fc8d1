import random
import struct
import zlib

import pytest

from rig.shelf.image import Image, load_image
from rig.verdict import BadInput

GAME = random.Random(1).randbytes(3000)
BOOTLOADER = GAME[:8] + b"CHBL" + GAME[12:]


def package(image=GAME, tag=b"CX35", version=1, memory_map=0x003000F7):
    fields = (version, 512, tag, memory_map, len(image), zlib.crc32(image))
    header = (b"CHG1" + struct.pack("<HH4sIII", *fields)).ljust(508, b"\0")
    return header + struct.pack("<I", zlib.crc32(header)) + image


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]


@pytest.fixture
def write(tmp_path):
    def write(name, data=GAME):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


@pytest.mark.parametrize(("tag", "revision"), [(b"CX35", 0), (b"CGR1", 1)])
def test_a_package_gives_its_image_and_its_board(write, tag, revision):
    picture_and_record = bytes(70_000)
    path = write("GAME.CHG", package(tag=tag) + picture_and_record)
    assert load_image(path) == Image(GAME, revision)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (package()[:100], "ends within its header"),
        (package()[:-1], "cut short"),
        (flipped(package(), 0), "does not begin with CHG1"),
        (flipped(package(), 40), "header fails its CRC"),
        (flipped(package(), 600), "fails its CRC"),
        (package(version=2), "of version 2"),
        (package(tag=b"CGR2"), "does not know .'CGR2'"),
        (package(memory_map=0x004000F7), "does not know"),
        (package(BOOTLOADER), "a bootloader's image"),
        (package(bytes(50_436)), "save page A"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unfit_package_is_refused(write, data, message):
    with pytest.raises(BadInput, match=f"game.chg: .*{message}"):
        load_image(write("game.chg", data))


@pytest.mark.parametrize(
    ("name", "revision"),
    [
        ("build/rev1/debug/game.bin", 1),
        ("build/rev0/debug/game.bin", 0),
        ("build/CHGame.ch32v.rev1/game.bin", 1),
        ("rev1/checkout/build/game.bin", 0),
    ],
)
def test_a_raw_image_is_for_the_revision_that_its_folder_names(write, name, revision):
    assert load_image(write(name)).revision == revision


def test_the_package_beside_a_raw_image_counts_only_if_it_holds_that_image(write):
    write("game.ino.chg", package(tag=b"CGR1"))
    assert load_image(write("game.ino.bin")).revision == 1
    assert load_image(write("game.ino.bin", GAME[::-1])).revision == 0


@pytest.mark.parametrize(
    ("name", "data", "option", "message"),
    [
        ("rev1/debug/a.bin", GAME, 0, "its folder rev1 says 1, but --revision says 0"),
        ("a.chg", package(), 1, "its header says 0, but --revision says 1"),
        ("rev2/debug/a.bin", GAME, None, "must be 0 or 1, but its folder rev2 says 2"),
        ("a.bin", GAME, 7, "must be 0 or 1, but --revision says 7"),
    ],
    ids=["folder", "package", "unknown-folder", "unknown-option"],
)
def test_a_revision_in_doubt_is_refused(write, name, data, option, message):
    with pytest.raises(BadInput, match=message):
        load_image(write(name, data), option)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "this is empty"),
        (b"\x7fELF" + bytes(99), "an ELF file"),
        (b":10000000\n", "an Intel HEX file"),
        (BOOTLOADER, "a bootloader's image"),
        (bytes(50_433), "save page A, and the game would save to B alone"),
        (bytes(50_689), "both save pages"),
        (bytes(50_945), "over the 50,944 bytes that fit"),
    ],
    ids=["empty", "elf", "hex", "bootloader", "page-a", "both-pages", "too-big"],
)
def test_an_unfit_image_is_refused_before_any_board_is_touched(tmp_path, data, message):
    (tmp_path / "game.bin").write_bytes(data)
    with pytest.raises(BadInput, match=f"game.bin: .*{message}"):
        load_image(tmp_path / "game.bin")


@pytest.mark.parametrize(("size", "told"), [(50_432, False), (50_944, True)])
def test_the_largest_images_are_taken(tmp_path, size, told):
    (tmp_path / "game.bin").write_bytes(bytes(size))
    assert len(load_image(tmp_path / "game.bin", overwrite_saves=told).data) == size
