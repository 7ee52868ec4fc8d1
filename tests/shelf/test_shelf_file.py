from pathlib import Path

import pytest

from rig.shelf.shelf_file import ShelfBoard, ShelfFile, dump_shelf, load_shelf
from rig.verdict import BadInput
from tests.shelf.shelves import SERIAL_1

EXAMPLES = sorted((Path(__file__).parents[2] / "fixtures" / "shelves").glob("*.yaml"))
CLEAN = f"""\
boards:
  - name: one
    serial: {SERIAL_1}
    camera: 0
    labels: [rev0, sd]
    power_cycle: [uhubctl, -p, 010, -a, off]
    flash_writes: true
"""


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "shelf.yaml").write_bytes(text.encode(encoding))
        return load_shelf(tmp_path / "shelf.yaml")

    return load


def test_every_value_keeps_its_meaning(load):
    board = load(CLEAN).boards[0]
    assert (board.name, board.serial, board.camera) == ("one", SERIAL_1, "0")
    assert board.labels == ("rev0", "sd")
    assert board.power_cycle == ("uhubctl", "-p", "010", "-a", "off")
    assert board.flash_writes is True


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-8-sig"),
        (CLEAN, "utf-16"),
        (CLEAN.replace(SERIAL_1, SERIAL_1.lower()), "utf-8"),
        (CLEAN.replace("flash_writes: true", "Flash-Writes: Yes"), "utf-8"),
        (CLEAN.replace("[rev0, sd]", "rev0, sd"), "utf-8"),
    ],
)
def test_ordinary_variations_read_the_same(load, text, encoding):
    assert load(text, encoding) == load(CLEAN)


@pytest.mark.parametrize(
    ("written", "settings"),
    [
        ("true", {}),
        ("lean", {"lean": "true"}),
        ("lean, retime=1.33", {"lean": "true", "retime": "1.33"}),
        ("{tumbles: [52, 60], Mute-After: 9}", {"tumbles": "52 60", "mute_after": "9"}),
    ],
)
def test_the_forms_of_a_virtual_board(load, written, settings):
    assert load(f"boards:\n- name: v\n  virtual: {written}\n").boards[0].settings == settings


@pytest.mark.parametrize("written", ["./sim --fast 'two words'", "[./sim, --fast, two words]"])
def test_the_forms_of_a_simulator(load, written):
    board = load(f"boards:\n- name: s\n  sim: {written}\n").boards[0]
    assert board.command == ("./sim", "--fast", "two words")


@pytest.mark.parametrize(
    ("lines", "line", "cause"),
    [
        (["serail: CG00"], 3, "did you mean 'serial'"),
        (["serial: CG00"], 3, "CG and 24 hex digits"),
        (["labels: [a]"], 2, "needs one of serial, port, sim or virtual"),
        (["virtual: false"], 2, "needs one of serial, port, sim or virtual"),
        (["port: COM3", "sim: x"], 4, "'port' or 'sim', not both"),
        ([f"serial: {SERIAL_1}", "virtual: true"], 4, "'serial' or 'virtual', not both"),
        (["port: ttyACM0"], 3, "is not a port such as"),
        (["port: rfc2271://host:1"], 3, "did you mean 'rfc2217'"),
        (["port: rfc2217://host"], 3, "needs a host and a port"),
        (["port: socket://host:99999"], 3, "needs a host and a port"),
        (["port: COM3", "port: COM4"], 4, "duplicate key"),
        (["port: COM3", "power_cycle: uhubctl -a cycle"], 4, "write a list"),
        (["port: COM3", "power_cycle: ['']"], 4, "program is missing"),
        (["port: COM3", "flash_writes: maybe"], 4, "expected true or false"),
        (["port: COM3", "wear: {per_run: -1}"], 4, "greater than or equal to 0"),
        (["port: COM3", "camera: [0, 1]"], 4, "expected a device path"),
        (["port: COM3", "camera: virtual"], 4, "only a virtual board"),
        (["sim: []"], 3, "command is missing"),
        (["sim: a 'b"], 3, "quote that is not closed"),
        (["virtual:", "  lean: true", "  retiem: 2"], 5, "did you mean 'retime'"),
        (["virtual: {retime: 0}"], 3, "retime: expected a number from"),
        (["virtual: {fault: no-yacht-bonsu}"], 3, "did you mean 'no-yacht-bonus'"),
    ],
)
def test_a_bad_board_is_refused_at_its_line(load, lines, line, cause):
    with pytest.raises(BadInput) as refusal:
        load("boards:\n- name: one\n" + "".join(f"  {text}\n" for text in lines))
    assert cause in refusal.value.cause
    assert (refusal.value.file.name, refusal.value.line) == ("shelf.yaml", line)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("", 1, "'boards' is missing"),
        ("boards: []", 1, "the shelf has no boards"),
        ("version: 2\nracks: 1\n", 1, "upgrade chyacht-rig"),
        ("boards:\n- {name: usb, port: COM1}", 2, "means a kind of board"),
        ("boards:\n- {name: ' ', port: COM1}", 2, "expected one line of text"),
        ("boards:\n- {name: a, port: COM1}\n- {name: A, port: COM2}", 3, "name 'A' already"),
        ("boards:\n- {name: a, port: COM1}\n- {name: b, port: com1}", 3, "port 'COM1' already"),
        (
            "boards:\n- {name: a, port: COM1, camera: 0}\n- {name: b, port: COM2, camera: 0}",
            3,
            "camera '0' already belongs to board 1, 'a'",
        ),
        ("boards:\n" + "- {name: a, virtual: true}\n" * 257, 1, "at most 256"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_shelf_is_refused_at_its_line(load, text, line, cause):
    with pytest.raises(BadInput) as refusal:
        load(text)
    assert cause in refusal.value.cause
    assert refusal.value.line == line


def test_a_missing_file_says_how_to_make_one(tmp_path):
    with pytest.raises(BadInput, match="`rig init` writes one"):
        load_shelf(tmp_path / "none.yaml")


def test_what_is_written_reads_back(load):
    board = ShelfBoard(name="no: #1 é", serial=SERIAL_1, camera="0", labels=("on", "1.10"))
    shelf = ShelfFile(flash_writes=False, boards=(board,))
    assert dump_shelf(shelf).startswith("version: 1\n")
    assert load(dump_shelf(shelf)) == shelf


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.name)
def test_the_examples_load_and_survive_rewriting(load, example):
    shelf = load_shelf(example)
    assert load(dump_shelf(shelf)) == shelf
