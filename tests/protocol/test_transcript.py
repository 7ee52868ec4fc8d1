import pytest

from rig.protocol import transcript
from rig.protocol.commands import buttons, purse, state, ticks
from rig.protocol.errors import Crash
from tests.protocol.toy_board import ToyBoard


def test_the_log_shows_noise_and_the_trace_only_what_was_believed(connection, toy):
    connection.start_log()
    toy.harms.append(lambda replies: [b"\x1b[2J\xff\n", *replies])
    connection.send(buttons(1), state(), ticks(2))
    assert "> K 1 ; H ; N 2\n         < \\x1b[2J\\xff\n         < OK\n" in connection.log()
    assert connection.trace().splitlines() == [
        "version 1",
        "pictures firmware",
        "> K 1",
        "< OK",
        "> H",
        "< STATE 1 0 0 3 0 0 2 0 | 1 2 3 4 5 0 | 0 0",
        "< OK",
        "> N 2",
        "< OK 3",
    ]


def test_a_trace_starts_at_the_first_known_state_and_notes_resets(connection, clock):
    for amount in (1, 2):
        with connection.traced_as("known ante=0"):
            connection.state()
        connection.send(purse(amount))
    connection.attach(ToyBoard(clock))
    assert connection.trace().splitlines()[2:] == [
        *("known ante=0", "> M 1", "< OK"),
        *("known ante=0", "> M 2", "< OK"),
        "reset",
    ]


def test_a_trace_ends_in_the_crash(connection, toy):
    toy.crash()
    with pytest.raises(Crash):
        connection.tick(7)
    assert connection.trace().endswith("> N 7\nends crash\n")


def test_a_long_test_keeps_the_end_of_its_log_and_the_start_of_its_trace(connection, monkeypatch):
    monkeypatch.setattr(transcript, "TRACED_ROUND_TRIPS", 50)
    connection.start_log()
    for _ in range(600):
        connection.tick(1)
    log, trace = connection.log().splitlines(), connection.trace().splitlines()
    assert (log[0], log[-1].strip()) == ("(100 earlier round trips are left out)", "< OK 601")
    assert trace[-2:] == ["< OK 51", "# The test went on, but a trace stops at 50 entries."]
