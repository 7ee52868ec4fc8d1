import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.protocol.bootloader import Bootloader, BootloaderInfo, Frame, FrameReader
from rig.protocol.errors import BootloaderError, LostPort
from rig.verdict import BadInput

FRAMES = st.builds(Frame, st.integers(0, 255), st.binary(max_size=512), st.just(True))
HELLO = bytes.fromhex("010100 0300 00300000 00c70000 0001 0002 0c0b0a090807060504030201")


class Scripted:
    """A link that answers each write with the next of its replies, or raises it."""

    def __init__(self, *replies):
        self.replies = list(replies)
        self.sent = []

    def write(self, data):
        self.sent.append(data)

    def read(self, _timeout_s):
        reply = self.replies.pop(0) if self.replies else b""
        if isinstance(reply, Exception):
            raise reply
        return reply


@pytest.mark.parametrize(
    ("frame", "wire"),
    [
        (Frame(1), "43 47 01 01 00 00 44 C5"),
        (Frame(5), "43 47 01 05 00 00 84 19"),
        (Frame(8, bytes.fromhex("00F50000 0001")), "43 47 01 08 06 00 00 F5 00 00 00 01 68 2B"),
        (Frame(0x85, b"\0"), "43 47 01 85 01 00 00 10 ED"),
        (Frame(0x88, b"\1"), "43 47 01 88 01 00 01 B7 C4"),
    ],
)
def test_frames_are_the_documented_bytes(frame, wire):
    assert frame.encode() == bytes.fromhex(wire)
    assert FrameReader().feed(bytes.fromhex(wire)) == [frame]


@given(st.lists(FRAMES, max_size=4), st.integers(1, 70))
def test_frames_are_found_between_game_replies_in_any_chunks(frames, size):
    stream = b"".join(b"CHYD 0.1\nCG" + frame.encode() for frame in frames)
    reader = FrameReader()
    chunks = (stream[start : start + size] for start in range(0, len(stream), size))
    assert [frame for chunk in chunks for frame in reader.feed(chunk)] == frames


@given(st.lists(st.binary(max_size=8) | st.just(b"CG\x01"), max_size=20).map(b"".join))
def test_no_bytes_stop_the_reader_for_good(noise):
    frames = FrameReader().feed(noise + bytes(520) + Frame(1).encode())
    assert frames[-1] == Frame(1)


def test_hello_gives_the_version_the_chip_and_the_revision():
    info = BootloaderInfo.decode(HELLO + b"CGR1")
    assert (info.version, info.can_read, info.has_game, info.revision) == (3, False, True, 1)
    assert (info.start_address, info.largest_image_bytes) == (0x3000, 50_944)
    assert info.serial == "CG0102030405060708090A0B0C"
    assert info.is_chip("CG0102030405060708090a0b0c")
    assert info.is_chip("CG090A0B0C0506070801020304")
    assert not info.is_chip("CG0102030405060708090A0B0D")
    assert BootloaderInfo.decode(HELLO).revision == 0


def test_a_damaged_reply_or_another_commands_is_not_the_answer():
    good = Frame(0x81, b"\0" + HELLO).encode()
    link = Scripted(good[:-1] + b"\0", Frame(0x85, b"\5").encode(), good)
    assert Bootloader(link).hello().version == 3


def test_run_may_lose_its_reply_with_the_port_but_not_be_refused():
    link = Scripted(LostPort("gone"), Frame(0x85, b"\5").encode())
    Bootloader(link).run()
    assert link.sent == [Frame(5).encode()]
    with pytest.raises(BootloaderError, match="no valid game"):
        Bootloader(link).run()


def test_a_write_that_is_not_answered_is_not_repeated():
    link = Scripted()
    with pytest.raises(BootloaderError, match="did not answer WRITE"):
        Bootloader(link, reply_s=0.001).write(0, b"abcd")
    assert len(link.sent) == 1


@pytest.mark.parametrize("length", [0, 55, 183, 311, 439, 512])
def test_a_read_that_could_stall_is_refused(length):
    with pytest.raises(BadInput, match=f"cannot read {length} bytes"):
        Bootloader(Scripted()).read(0xF500, length)
