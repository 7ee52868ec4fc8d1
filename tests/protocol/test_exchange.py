"""Lost, cut, repeated and late replies: the answer is right, or it is a rig error."""

import contextlib
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rig.protocol.commands import buttons, jump, purse, score, screenshot, state, ticks
from rig.protocol.connection import Connection
from rig.protocol.errors import LinkGlitch
from tests.protocol.toy_board import Clock, ToyBoard


def lose(index):
    return lambda replies: [*replies[: index % len(replies)], *replies[index % len(replies) + 1 :]]


def repeat(index):
    return lambda replies: [*replies[: index % len(replies) + 1], *replies[index % len(replies) :]]


def repeat_from(index):
    return lambda replies: replies + replies[index % len(replies) :]


def cut(index, kept=1):
    def harm(replies):
        at = index % len(replies)
        return [*replies[:at], replies[at][: kept % len(replies[at])], *replies[at + 1 :]]

    return harm


def after(junk):
    return lambda replies: [junk, *replies]


@pytest.mark.parametrize(
    "stale",
    [
        b"STATE 999 0 0 3 0 0 2 0 | 1 2 3 4 5 0 | 0 0\nOK\n",
        b"CHYD 0.1\n" * 7,
        b"CHYD 0.1\nFAULT none\nCHYD 0.1\nCHYD 0.1\nFAULT none\n",
        b"STATE 999 0 0",
        b"FB 3 8224\n" + bytes(100),
        bytes(range(256)) * 40,
    ],
    ids=["state", "greetings", "an old barrier", "half a line", "half a screenshot", "noise"],
)
def test_what_was_waiting_on_a_new_link_is_passed_over(toy, stale):
    toy.pending = stale
    connection = Connection(toy)
    assert connection.send(purse(5), state())[1].purse == 5


def test_a_game_that_starts_late_and_answers_every_greeting_is_met(toy):
    toy.harms.append(toy.stall(4))
    connection = Connection(toy)
    assert [connection.tick(1), connection.state().purse] == [1, 1]


@pytest.mark.parametrize("first", [(purse(10), state()), (purse(10), state(), ticks(1))])
def test_a_whole_round_trip_said_twice_is_not_taken_for_the_next(connection, toy, first):
    toy.harms.append(repeat_from(0))
    connection.send(*first)
    with contextlib.suppress(LinkGlitch):
        assert connection.send(purse(20), *first[1:])[1].purse == 20
    assert connection.state().purse == toy.purse


def test_a_repeated_acknowledgement_does_not_release_the_next_command_early(connection, toy):
    toy.harms.extend([repeat_from(0), toy.stall(1)])
    connection.send(jump("P"), ticks(1))
    assert connection.send(jump("P"), ticks(1)) == [True, 1]
    assert (len(toy.writes), toy.pending) == (2, b"")


@pytest.mark.parametrize(
    "harm", [lose(0), lose(1), lose(2), cut(0, 30), cut(2), after(b"\xff\x00")]
)
def test_a_query_is_asked_again(connection, toy, harm):
    toy.harms.append(harm)
    assert connection.state().purse == 1


@pytest.mark.parametrize("harm", [*map(repeat, range(4)), after(b"CHYD 0.1\n"), after(b"OK 1\n")])
def test_spare_lines_do_not_cost_the_test(connection, toy, harm):
    toy.harms.append(harm)
    seen, _, frame = connection.send(state(), buttons(1), ticks(4))
    assert (seen.purse, frame, connection.state().purse) == (1, 5, 5)


def test_a_late_reply_does_not_cost_the_test(connection, toy):
    toy.harms.append(toy.stall(3))
    assert connection.send(purse(8), ticks(1)) == [True, 2]


@pytest.mark.parametrize("harm", [lose(0), lose(1), cut(0), cut(1, 3)])
def test_a_move_without_its_replies_is_in_doubt_and_is_never_sent_again(connection, toy, harm):
    toy.harms.append(harm)
    with pytest.raises(LinkGlitch, match="`K 1 ; N 30`"):
        connection.send(buttons(1), ticks(30))
    assert "".join(toy.writes).count("N 30") == 1
    assert connection.state().purse == toy.purse


def test_a_spare_ok_cannot_hide_a_refusal(connection, toy):
    toy.harms.append(repeat(1))
    with pytest.raises(LinkGlitch):
        connection.send(score(3), buttons(0), ticks(1))


def test_a_frame_counter_that_jumps_is_not_believed(connection, toy):
    toy.frame = 500
    with pytest.raises(LinkGlitch, match="got OK 501"):
        connection.tick(1)


@pytest.mark.parametrize("missing", [1, 9, 11, 64, 8000])
def test_a_short_screenshot_and_its_late_tail_give_no_wrong_picture(connection, toy, missing):
    tail = toy.picture()[-missing:][:64]
    toy.harms.extend([lambda replies: [replies[0][:-missing], replies[1]], after(tail)])
    assert connection.screenshot().raw == toy.picture()
    assert connection.send(purse(3), state())[1].purse == 3


INDEX = st.integers(0, 7)
HARMS = st.one_of(
    *[st.builds(harm, INDEX) for harm in (lose, repeat, repeat_from)],
    st.builds(cut, INDEX, st.integers(0, 9000)),
    st.just(list),
)
SHAPES = st.sampled_from(["H", "MH", "MHN", "HN", "JHN", "HMH", "N", "MS", "S", "GMN"])


@settings(max_examples=300)
@given(st.lists(st.tuples(SHAPES, HARMS), max_size=12), st.booleans(), st.integers(5, 200))
def test_no_run_of_faults_gives_a_stale_answer_or_blames_the_firmware(steps, old, chunk_bytes):
    clock = Clock()
    toy = ToyBoard(clock, old=old, chunk_bytes=chunk_bytes * 8 if old else chunk_bytes)
    connection = Connection(toy)
    with mock.patch("rig.protocol.exchange.time", clock):
        connection.resynchronise()
        for number, (shape, harm) in enumerate(steps, start=1):
            made = {"H": state(), "M": purse(number * 1001), "N": ticks(1), "J": jump("P")}
            made |= {"S": screenshot(), "G": score(0)}
            truth = toy.purse
            toy.harms.append(harm)
            try:
                answers = connection.send(*map(made.get, shape), allow_error=True)
            except LinkGlitch:
                continue
            for letter, answer in zip(shape, answers, strict=True):
                truth = number * 1001 if letter == "M" else truth
                assert letter != "H" or answer.purse == truth
                assert letter != "S" or answer.raw == toy.picture()
                assert letter != "N" or answer == toy.frame
                assert letter != "G" or answer is False
