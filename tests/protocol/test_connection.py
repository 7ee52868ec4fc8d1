import pytest

from rig.games.chyacht import wire
from rig.protocol import commands
from rig.protocol.commands import Button, buttons, force, jump, purse, score, state, ticks
from rig.protocol.connection import Connection
from rig.protocol.errors import (
    Crash,
    Hang,
    LinkGlitch,
    LostPort,
    Refused,
    Silence,
    SimulatorBug,
)
from rig.protocol.exchange import Deadlines
from rig.protocol.replies import Fault, Perf
from rig.verdict import BadInput, FirmwareFailure, WrongGame
from tests.protocol.toy_board import REGISTERS, ToyBoard


def test_a_batch_is_one_write_with_one_reply_a_command(connection, toy):
    pressed, before, frame = connection.send(buttons(Button.A), state(), ticks(3))
    assert (pressed, before.purse, frame) == (True, 1, 4)
    assert toy.writes == ["K 1\nH\nN 3\n"]
    assert (connection.ticks, connection.round_trips) == (4, 2)


def test_the_fence_goes_ahead_of_an_n_whose_frame_is_not_known(connection, toy):
    assert connection.send(jump("P"), ticks(2)) == [True, 2]
    assert toy.writes in (["J P\n?\nN 2\n"], ["J P\n!\nN 2\n"])


@pytest.mark.parametrize("old", [False, True])
def test_every_query_is_decoded_on_old_firmware_and_new(clock, old):
    connection = Connection(ToyBoard(clock, old=old))
    for _ in range(2):  # Behind each of the two fences.
        assert connection.hello() == "CHYD 0.1"
        assert connection.fault() is None
        assert connection.state().dice == (1, 2, 3, 4, 5)
        assert connection.perf() == Perf(9000, 18900, 2, 40, 1312, {"heap": "7"})
        assert connection.screenshot().raw.startswith(b"\nOK\n\0")
        assert connection.send(score(0), allow_error=True) == [False]
        assert connection.raw("T") == ["ERR"]
        assert connection.send(purse(0)) == [True]


@pytest.mark.parametrize(
    ("batch", "cause"),
    [
        ((ticks(3), buttons(0)), "nothing may follow `N`"),
        ((force([1] * 5),) * 5, "queues 4"),
        ((buttons(Button.START), ticks(180)), "would leave the game"),
        ((), "no command"),
    ],
)
def test_a_trap_is_refused_before_a_byte_is_sent(connection, toy, batch, cause):
    with pytest.raises(BadInput, match=cause):
        connection.send(*batch)
    assert toy.writes == []


def test_start_is_counted_across_round_trips_until_a_tick_sees_it_released(connection):
    connection.send(buttons(Button.START), ticks(179))
    connection.send(buttons(0))
    with pytest.raises(BadInput, match="START held"):
        connection.send(buttons(Button.START), ticks(1))
    connection.tick(1)
    assert connection.send(buttons(Button.START), ticks(179)) == [True, 360]


@pytest.mark.parametrize(
    ("line", "reply"),
    [
        ("M 7", ["OK"]),
        ("Z", ["ERR"]),
        ("Q", ["CAL 1 2 3 4 5", "OK"]),
        ("N 2", ["OK 3"]),
        ("H", ["STATE 1 0 0 3 0 0 2 0 | 1 2 3 4 5 0 | 0 0", "OK"]),
        ("S", ["FB 1 8224"]),
        ("", []),
    ],
)
def test_a_raw_line_gets_its_whole_reply(connection, line, reply):
    assert connection.raw(line) == reply


def test_err_from_a_live_game_is_the_firmwares_refusal(connection, toy):
    toy.fault = REGISTERS  # Of a crash before the last reset.
    with pytest.raises(Refused, match="ERR to `G 4`"):
        connection.send(score(4))


@pytest.mark.parametrize("command", [state(), ticks(5), score(4), purse(9)])
def test_a_crash_is_found_behind_any_command(connection, toy, command):
    toy.crash()
    with pytest.raises(Crash, match="mcause=00000005 mepc=00004a1c") as raised:
        connection.send(command)
    assert raised.value.registers == Fault(5, 0x4A1C, 0x20005000, 0x49F0, 0x20004F80)


@pytest.mark.parametrize("trouble", ["mute", "stuck"])
def test_ticks_that_are_never_acknowledged_are_a_hang(connection, toy, trouble):
    setattr(toy, trouble, True)
    with pytest.raises(Hang, match="never acknowledged `N 9`"):
        connection.tick(9)


def test_the_deadline_grows_with_the_ticks(connection, toy):
    toy.harms.append(toy.stall(3000 / 3 * 0.028))
    assert connection.tick(3000) == 3001
    assert toy.writes == ["N 3000\n"]


def test_silence_ends_at_its_deadline_with_a_remedy(toy, clock):
    toy.mute = True
    with pytest.raises(Silence, match="within 6 s") as raised:
        Connection(toy).state()
    assert "release build" in raised.value.remedy
    assert clock.now == pytest.approx(7, abs=0.1)


def test_a_device_that_never_stops_talking_is_given_up_on(toy, clock):
    def chatter(_timeout_s):
        clock.now += 0.01
        return b"$GPGGA,123519\r\n" * 20

    toy.read = chatter
    with pytest.raises(Silence, match=r"the last that it sent was '\$GPGGA,123519'"):
        Connection(toy).state()


def test_another_game_is_named_and_sent_only_questions(clock):
    toy = ToyBoard(clock, greeting=b"CHBJ 1.2")
    with pytest.raises(WrongGame, match="for the game CHYD, and the board runs CHBJ"):
        Connection(toy).send(wire.soft_reboot())
    assert set("".join(toy.writes)) == set("?!\n")


def test_a_new_link_replaces_the_old_and_is_greeted(connection, toy, clock):
    fresh = ToyBoard(clock)
    connection.attach(fresh)
    assert connection.tick(2) == 2
    assert toy.closed
    assert fresh.writes[0].startswith("?\n")
    connection.close()
    with pytest.raises(LostPort, match="closed"):
        connection.state()


def test_after_ctrl_c_nothing_is_sent_until_the_owed_ticks_are_acknowledged(connection, toy, clock):
    def interrupt(_timeout_s):
        del toy.read
        raise KeyboardInterrupt

    toy.harms.append(toy.stall(5))
    toy.read = interrupt
    with pytest.raises(KeyboardInterrupt):
        connection.tick(600)
    written_at = []
    toy.harms.append(lambda replies: written_at.append(clock.now) or replies)
    assert connection.state().purse == 601
    assert written_at[0] >= toy.held_until


@pytest.mark.parametrize(("long_runs", "error"), [(0, SimulatorBug), (23, LostPort)])
def test_a_bug_line_is_believed_only_until_the_simulators_clock_wraps(
    connection, toy, long_runs, error
):
    def report_bug(_timeout_s):
        raise SimulatorBug(["BUG flush overlaps drawing"])

    for _ in range(long_runs):
        connection.tick(65_535)
    toy.read = report_bug
    with pytest.raises(error):
        connection.tick(1)


def answering(toy, letter, replies):
    sound = toy.answer
    toy.answer = lambda line: replies if line[0] == letter else sound(line)


@pytest.mark.parametrize("old", [False, True])
@pytest.mark.parametrize(
    ("command", "replies", "told"),
    [
        (state(), [b"STATE 5 0 0 3 2 0 2 0 | 1 2 3 4 5 0 | 0 0\n", b"OK\n"], "busy must be 0 or 1"),
        (state(), [b"STATE 5 0 0 3 0 0 2 0 | 1 2 3 4 5 0 | 0 7\n", b"OK\n"], "over must be 0 or 1"),
        (state(), [b"STATE 5 0 0 3 | 1 2 3 4 5 0 | 0 0\n", b"OK\n"], "`H` with STATE 5 0 0 3 "),
        (state(), [b"ERR\n"], "`H` with ERR$"),
        (commands.screenshot(), [b"FB 0 8192\n" + bytes(8191) + b"\n"], "`S` with FB 0 8192$"),
    ],
)
def test_the_same_bad_reply_on_every_try_is_the_firmwares(clock, old, command, replies, told):
    toy = ToyBoard(clock, old=old)
    answering(toy, command.letter, replies)
    with pytest.raises(FirmwareFailure, match=told):
        Connection(toy).send(command)


def test_a_reply_that_is_always_lost_stays_the_links(connection, toy):
    answering(toy, "H", [])
    with pytest.raises(LinkGlitch):
        connection.state()


def test_a_simulator_runs_its_ticks_in_strides_only_while_they_are_slow(toy):
    connection = Connection(toy, Deadlines(stride_ticks=6))
    connection.tick(12)
    toy.harms.append(toy.stall(0.1))
    connection.tick(12)
    connection.tick(12)
    sent = [write.splitlines()[-1] for write in toy.writes[-5:]]
    assert sent == ["N 6", "N 6", "N 12", "N 6", "N 6"]


def test_after_a_hang_a_slow_board_is_asked_for_a_few_ticks_at_a_time(connection, toy, clock):
    toy.stuck = True
    with pytest.raises(Hang):
        connection.tick(300)
    slow = ToyBoard(clock)
    write = slow.write

    def write_and_take_long(data):
        frame = slow.frame
        write(data)
        slow.held_until = max(slow.held_until, clock.now + (slow.frame - frame) * 0.1)

    slow.write = write_and_take_long
    connection.attach(slow)
    assert connection.tick(300) == 300
