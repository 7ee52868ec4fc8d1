from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.games.chyacht import wire
from rig.games.chyacht.wire import Cam, Focus, State
from rig.protocol import replies
from rig.protocol.framing import MAX_LINE_BYTES, LineReader
from rig.protocol.replies import Fault
from rig.protocol.screenshot import Screenshot
from rig.verdict import BadInput, FirmwareFailure

LINE = b"STATE 495 0 1 2 0 0 1 1 | 6 6 1 3 4 3 | 6 21 0"
SMALL = st.integers(0, 255)
STATES = st.builds(
    State,
    st.integers(-(2**31), 2**31 - 1),
    *[SMALL] * 3,
    st.booleans(),
    st.sampled_from(Cam),
    st.sampled_from(Focus),
    SMALL,
    st.tuples(*[SMALL] * 5),
    SMALL,
    st.lists(st.integers(0, 1575), max_size=4).map(tuple),
    st.booleans(),
)
PIECES = st.one_of(
    st.binary(max_size=600),
    st.sampled_from([b"OK\n", b"\r\n", LINE + b"\n", b"FB 1 8224\n", b"\n" * 4112, b"x" * 4112]),
)


def read_all(chunks):
    reader, found = LineReader(), []
    for chunk in chunks:
        reader.feed(chunk)
        found += iter(lambda: reader.next_reply(screenshots=True), None)
        assert len(reader.unread) < MAX_LINE_BYTES + 8224
    return found, reader.unread


def test_a_state_line_is_read_field_for_field():
    assert wire.decode_state(LINE) == State(
        495, 0, 1, 2, False, Cam.OFF, Focus.DICE, 1, (6, 6, 1, 3, 4), 3, (6, 21), False
    )


def test_with_no_game_there_are_no_totals():
    assert wire.decode_state(b"STATE 500 0 0 0 0 0 2 0 | 0 0 0 0 0 0 | 0").totals == ()


def test_a_cam_phase_that_does_not_exist_is_the_firmwares_fault():
    with pytest.raises(FirmwareFailure, match="9 is not a valid Cam"):
        wire.decode_state(b"STATE 495 0 1 2 0 9 1 1 | 6 6 1 3 4 3 | 6 0")


@given(STATES)
def test_any_state_survives_the_wire(state):
    line = str(state).encode()
    assert wire.is_state(line)
    assert wire.decode_state(line) == state


@pytest.mark.parametrize("following", [b"OK", b"OK 1", b"CHYD 0.1", b"FAULT none", LINE])
def test_a_cut_line_that_runs_into_the_next_is_no_state(following):
    assert not any(wire.is_state(LINE[:n] + following) for n in range(1, len(LINE) + 1))


@pytest.mark.parametrize(
    "line",
    [
        b"STATE 495 0 1 2 0 0 1 1 77 PLAY | 6 6 1 3 4 3 -1 | 6 21 0",
        LINE + b" | 7 8 | BROKE",
        LINE + b" fps=60 save=OK",
        LINE + b" 0x1f 1.5 ",
        b"STATE v=2 495 0 1 2 0 0 1 1 | 6 6 1 3 4 3 | 6 21 lead=1 0",
    ],
)
def test_added_fields_change_nothing(line):
    assert wire.is_state(line)
    assert wire.decode_state(line) == wire.decode_state(LINE)


def test_fault_registers_are_read():
    line = b"FAULT mcause=00000005 mepc=00004a1c mtval=20005000 ra=000049F0 sp=20004f80"
    assert replies.decode_fault(line) == Fault(5, 0x4A1C, 0x20005000, 0x49F0, 0x20004F80)
    assert replies.decode_fault(b"FAULT none") is None
    assert replies.decode_fault(b"ERR") is None


@given(st.lists(PIECES, max_size=8).map(b"".join), st.lists(st.integers(0, 20_000), max_size=12))
def test_any_bytes_read_the_same_in_any_chunks(stream, cuts):
    edges = [0, *sorted(cuts), None]
    chunks = [stream[start:end] for start, end in pairwise(edges)]
    assert read_all(chunks) == read_all([stream])


@given(st.binary(max_size=300))
def test_any_line_can_be_shown_safely(line):
    shown = replies.printable(line)
    assert shown.isascii()
    assert shown.isprintable()


def test_a_screenshot_may_hold_line_ends_and_replies():
    raw = b"\nOK\n" * 2056
    found, unread = read_all([b"FB 12 8224\n" + raw + b"OK\r\nO"])
    assert replies.decode_screenshot(found[0]) == Screenshot(raw, frame=12)
    assert (found[1:], unread) == ([b"OK"], b"O")


def test_a_screenshots_even_pixel_is_the_low_nibble_and_its_colours_are_the_panels():
    palette = b"\x00\x00" + b"\x84\xe8" + b"\x3c\x23" + bytes(26)  # Black, E12, 26E.
    screenshot = Screenshot(b"\x21" + bytes(8191) + palette)
    assert screenshot.indices[0, :3].tolist() == [1, 2, 0]
    assert screenshot.picture.shape == (128, 128, 3)
    assert screenshot.picture[0, :2].tolist() == [[0x22, 0x11, 0xEE], [0xEE, 0x66, 0x22]]


def test_a_screenshot_of_another_size_is_refused():
    with pytest.raises(BadInput, match="8224 bytes, not 8192"):
        Screenshot(bytes(8192))
