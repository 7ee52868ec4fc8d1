"""Debug prints, added state fields and other version text fail nothing, and hide nothing."""

import pytest

from rig.games.chyacht.wire import YachtHooks
from rig.protocol.commands import buttons, jump, perf, purse, score, screenshot, state, ticks
from rig.protocol.connection import Connection
from rig.protocol.errors import LinkGlitch
from rig.verdict import Print
from tests.protocol.test_exchange import cut, lose
from tests.protocol.toy_board import ToyBoard

PRINTS = {
    "a line": b"roll 4\n",
    "hundreds": b"".join(b"%d %d\n" % (n, n) for n in range(1500)),
    "no newline": b"x=3 ",
    "long, with no newline": b"." * 1022,
    "ends like a reply": b"save OK\nload OK 3\nversion CHYD 0.1\n",
    "starts like a reply": b"OK so far\nERR 5\nSTATE 3\nFAULT in x\nFB ready\n",
    "not ASCII": "caf\u00e9\t\x1b[1m\r\n\n".encode(),
}


def print_before_every_reply(toy, text):
    def harm(replies):
        toy.harms.append(harm)
        return [text + reply for reply in replies]

    toy.harms.append(harm)


@pytest.mark.parametrize("kind", PRINTS)
def test_prints_change_no_answer_and_cost_no_round_trip(connection, toy, kind):
    print_before_every_reply(toy, PRINTS[kind])
    _, seen, _, frame = connection.send(purse(7), state(), buttons(1), ticks(4))
    assert (seen.purse, frame) == (7, 5)
    assert connection.send(score(3), perf(), allow_error=True)[0] is False
    assert len(toy.writes) == 2
    assert connection.screenshot().raw == toy.picture()
    assert connection.prints.take()


@pytest.mark.parametrize("text", [b"booting\n", b"."])
@pytest.mark.parametrize("greeting", ["CHYD 0.1", "CHYD 0.2-\u03b2\t(1 May) OK", "CHYD"])
def test_any_version_is_met_through_prints(toy, text, greeting):
    toy.greeting = greeting.encode() + b"\n"
    print_before_every_reply(toy, text)
    connection = Connection(toy)
    assert (connection.hello(), connection.game_id) == (greeting, "CHYD")
    assert connection.raw("Z")[-1] == "ERR"


def test_a_print_with_every_command_is_not_taken_for_the_greeting_of_a_slow_game(toy):
    sound = toy.answer
    toy.answer = lambda line: [b"GOT it\n", *sound(line)]
    toy.harms.append(toy.stall(1))
    assert Connection(toy).hello() == "CHYD 0.1"


def test_prints_are_counted_by_kind_and_logged(connection, toy):
    toy.harms.append(lambda replies: [b"roll 4\nroll 5\nsaved\nt=1", *replies])
    connection.tick(1)
    assert connection.prints.take() == [Print("roll 4", 2), Print("saved", 1), Print("t=1", 1)]
    assert "< roll 5\n" in connection.log()
    assert "roll" not in connection.trace()


@pytest.mark.parametrize("harm", [lose(0), lose(1), cut(0), cut(1, 3)])
@pytest.mark.parametrize("text", [b"roll 4\n", b"save OK\n"])
def test_a_print_does_not_stand_in_for_a_reply(connection, toy, harm, text):
    toy.harms.append(lambda replies: [text, *replies])
    connection.send(buttons(0), ticks(1))
    toy.harms.append(lambda replies: [text, *harm(replies)])
    with pytest.raises(LinkGlitch):
        connection.send(buttons(1), ticks(30))


@pytest.mark.parametrize("missing", [1, 4, 7])
def test_a_print_does_not_make_up_a_short_screenshot(connection, toy, missing):
    toy.harms.append(lambda replies: [replies[0][:-missing], b"roll 4\n", replies[1]])
    assert connection.send(screenshot())[0].raw == toy.picture()


class Scores:
    """A connection to a board whose state line ends as the test says."""

    def __init__(self, clock):
        self.clock = clock
        self.connection = Connection(hooks_for=lambda _: YachtHooks())
        self.reset()

    def reset(self):
        self.toy = ToyBoard(self.clock)
        self.connection.attach(self.toy)

    def read(self, scores, *before, tray=b"3 0 0 2 0 | 1 2 3 4 5 0"):
        line = b"STATE 5 0 0 %b | %b\n" % (tray, scores)
        answer = ToyBoard.answer.__get__(self.toy)
        self.toy.answer = lambda sent: [line, b"OK\n"] if sent == "H" else answer(sent)
        seen = self.connection.send(*before, state())[-1]
        return seen.totals, seen.over


def test_a_line_with_no_game_shows_how_many_numbers_follow_over(clock):
    board = Scores(clock)
    assert board.read(b"0 1 0", tray=b"0 0 0 2 0 | 0 0 0 0 0 0") == ((), False)
    assert board.read(b"6 0 1 0") == ((6,), False)


def test_a_new_game_shows_it_too_and_that_outlasts_a_reset(clock):
    board = Scores(clock)
    assert board.read(b"6 0 77") == ((6,), False)
    assert board.read(b"0 0 0 0", jump("2")) == ((0, 0), False)
    board.reset()
    assert board.read(b"6 1 0") == ((6,), True)
    assert "| 6 1\n" in board.connection.trace()


def test_a_build_flashed_since_is_counted_afresh(clock):
    board = Scores(clock)
    board.read(b"0 0 0", jump("P"))
    board.reset()
    assert board.read(b"50 0") == ((50,), False)
    assert board.read(b"0 0 0", jump("C")) == ((0, 0), False)


def test_a_seat_too_many_is_not_taken_for_an_added_number(clock):
    board = Scores(clock)
    board.read(b"0 0", jump("P"))
    assert board.read(b"0 0 0 0", jump("2")) == ((0, 0, 0), False)
