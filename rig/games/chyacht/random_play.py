"""Random play that reaches CHYacht's rare corners. The rules only aim it, and judge nothing."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import cycle
from random import Random

from rig.game import Round
from rig.games.chyacht import wire
from rig.games.chyacht.planned_games import (
    Plan,
    any_dice,
    plan_game,
    plan_jokers,
    with_other_chance,
)
from rig.games.chyacht.random_moves import DIRECTIONS, RandomMoves
from rig.games.chyacht.rules import LOWER_BOXES, Box, Card, Dice, FirmwareConfig
from rig.games.chyacht.rules.controls import DOWN, LEFT, RIGHT, SELECT, START, UP, A, B
from rig.games.chyacht.wire import Focus
from rig.protocol.connection import Connection

Activity = Callable[["_Session"], None]

_ACTIVITIES_A_ROUND = 3
_GAMES = "PC234"
_SEATS = dict(zip(_GAMES, (1, 2, 2, 3, 4), strict=True))
_FADE_TICKS = 9


def random_rounds(random: Random, config: FirmwareConfig) -> Iterator[Round]:
    """After a short tour for short runs, every activity is dealt once before any is again."""
    yield partial(_play, [_Session.tour], random.getrandbits(64), config)
    while True:
        deck = _activities(config)
        random.shuffle(deck)
        for start in range(0, len(deck), _ACTIVITIES_A_ROUND):
            hand = deck[start : start + _ACTIVITIES_A_ROUND]
            yield partial(_play, hand, random.getrandbits(64), config)


def _activities(config: FirmwareConfig) -> list[Activity]:
    totals = [points + off for points, _ in config.paytable for off in (-1, 0)]
    uppers = [config.upper_bonus_from + off for off in (-1, 0, 1)]
    leads = [*(("C", lead) for lead in (-1, 0, 1)), ("2", 0), ("2", -1), ("3", -1), ("4", -1)]
    return [
        *(partial(_Session.solo_game, total=total) for total in totals),
        *(partial(_Session.solo_game, upper=upper) for upper in uppers),
        *(partial(_Session.close_game, letter=letter, lead=lead) for letter, lead in leads),
        *(partial(_Session.last_ante, left=config.antes[0] + off) for off in (-1, 0)),
        *(partial(_Session.free_game, letter=letter) for letter in _GAMES),
        *(partial(_Session.house_game, letter=letter) for letter in "PPPPPPPPC2"),
        *[_Session.joker_game, _Session.mashing, _Session.menus] * 3,
        *[_Session.dealer_game, _Session.interrupted_house, _Session.stakes, _Session.idling],
    ]


def _play(hand: list[Activity], seed: int, config: FirmwareConfig, connection: Connection) -> None:
    session = _Session(connection, Random(seed), config)
    session.say(wire.seed(0 if session.chance(0.1) else session.random.getrandbits(32)))
    session.wait(1, 12)
    if session.chance(0.3):
        session.reboot()
        session.mash(20)
    for activity in hand:
        session.hurry = session.random.choice([1.0, 0.9, 0.9, 0.7])
        if session.chance(0.4):
            session.change_options()
        activity(session)


class _Session(RandomMoves):
    def __init__(self, connection: Connection, random: Random, config: FirmwareConfig) -> None:
        super().__init__(connection, random)
        self._config = config

    def tour(self) -> None:
        self.hurry = 1.0
        self.mash(12, DIRECTIONS)
        self._start("C")
        self._walk_the_table()
        self.play_a_turn()
        self.watch_the_house(2000)
        self._pause()
        self.change_options()
        self._start("4")
        for box in self.random.sample(list(Box), 3):
            self.throw()
            self.score(box)
        self.settle()
        self._save_and_continue(reboots=1.0)
        self._see_the_menus()

    def solo_game(self, total: int | None = None, upper: int | None = None) -> None:
        self._follow("P", [plan_game(self.random, self._config, total=total, upper=upper)])

    def joker_game(self) -> None:
        letter = self.random.choice("PPC2")
        plans = [plan_jokers(self.random, self._config) for _ in range(_SEATS[letter])]
        self._follow(letter, plans)

    def close_game(self, letter: str, lead: int) -> None:
        """The first seat is so many points ahead of one other."""
        plans = [plan_game(self.random, self._config)] * _SEATS[letter]
        plans[self.random.randrange(1, len(plans))] = with_other_chance(
            plans[0], -lead, self.random
        )
        self._follow(letter, plans)

    def last_ante(self, left: int) -> None:
        """A game that pays nothing, and leaves so much in the purse."""
        low = plan_game(self.random, self._config, total=self.random.randint(100, 150))
        self._follow("P", [low], last_purse=left)

    def free_game(self, letter: str) -> None:
        self.hurry = 0.6
        self._start(letter)
        self._walk_the_table()
        for _ in range(7):
            self._between_turns(0.35)
            self.play_a_turn()
            self.watch_the_house(2000)

    def dealer_game(self) -> None:
        self._start("C")
        for dice, box in plan_game(self.random, self._config):
            self.throw(dice)
            self.score(box)
            if self.chance(0.3):
                self.watch_the_house(self.random.randint(60, 400))
                self._pause()
            self.watch_the_house(2000)
        self._see_the_end()

    def interrupted_house(self) -> None:
        """The dealer is paused or saved at any point of a turn, or the game is left there."""
        self._start("C")
        for _ in range(12):
            if not self.state().busy:
                self.throw()
                self.score(self.random.choice(list(Box)))
            self.watch_the_house(self.random.randint(40, 300))
            while self.state().cam and self.chance(0.97):
                self.pass_time(self.state(), hurry=True)
            self.wait(1, 50)
            self.random.choice([self._pause, *[self._save_and_continue] * 3, self._leave])()
            self.watch_the_house(2000)

    def house_game(self, letter: str) -> None:
        self.hurry = 0.97
        self._start(letter)
        self.say(wire.autoplay(True))
        self.watch_the_house(7000)
        self._let_shake_end()
        self.say(wire.autoplay(False))
        if self.state().over:
            self._see_the_end()

    def mashing(self) -> None:
        for _ in range(6):
            self.jump(self.random.choice(_GAMES + _GAMES + "TTOSEL"))
            for _ in range(4):
                if self.chance(0.3):
                    self.say(wire.force(any_dice(self.random)))
                self.mash(self.random.randint(4, 24))
            if self.chance(0.3):
                self.reboot()
                self.mash(8)
        self.reboot()  # It empties the queue of forced rolls.

    def menus(self) -> None:
        self.jump("T")
        for _ in range(5):
            self.mash(8, DIRECTIONS)
            self.hold_to_repeat(self.random.choice([UP, DOWN]))
            self.mash(2, DIRECTIONS)
            self.tap(self.random.choice([A, START]))
            self.wait(3, 20)
            self.mash(10)
            self.tap(B)
            self.wait(_FADE_TICKS, 20)
            self.jump("T")
        self.change_options()
        self.reboot()
        self._see_the_menus()
        self._clear_statistics()

    def stakes(self) -> None:
        """Each ante, with purses that only just cover one, or do not."""
        for _ in self._config.antes:
            self.jump("T")
            self.tap(DOWN, DOWN, DOWN, UP, A)
            self.wait(_FADE_TICKS, 15)
            self.tap(RIGHT, B)
            self.wait(_FADE_TICKS, 15)
            for purse in (0, *(it + off for it in self._config.antes for off in (-1, 0, 1))):
                self.say(wire.purse(purse))
                self.jump(self.random.choice("PC"))
                self.wait(3, 6)
        for purse in (999, 1000, 99_999, 1_234_567, 0, 500):
            self.say(wire.purse(purse))
            self.wait(30, 70)
        self.jump("P")
        for faces in ("0 2 3 4 5", "1 2 3 4 7"):  # The game drops these.
            self._connection.raw(f"F {faces}")
        self.wait(1)
        for _ in range(wire.FORCED_ROLLS_QUEUED + 1):
            self.say(wire.force(any_dice(self.random)))
            self.wait(1)
        for _ in range(3):
            self.play_a_turn()
        self.reboot()

    def idling(self) -> None:
        for letter, ticks in zip("TPELOS", (1700, 300, 400, 400, 100, 100), strict=True):
            self.jump(letter)
            self.wait(ticks)
        for pause in (1, 17):  # Each tick is drawn, with the blinking text both on and off.
            self.jump("P")
            self.wait(pause)
            for buttons in [A] * 200 + [0] * 300:
                self.run(buttons, 1)

    def change_options(self) -> None:
        self.jump("O")
        for _ in range(self.random.randint(4, 7)):
            self.mash(self.random.randint(0, 2), (LEFT, RIGHT, RIGHT))
            self.tap(DOWN)
        if self.chance(0.3):
            self.hold_to_repeat(self.random.choice([UP, DOWN]))
            self.tap(A)
        self.tap(B)
        self.wait(_FADE_TICKS, 20)

    def _start(self, letter: str) -> None:
        if self.chance(0.2):
            self.say(wire.purse(self.random.choice([30, 120, 990, 70_000])))
        self.jump(letter)
        self.wait(1, 12)

    def _follow(self, letter: str, plans: list[Plan], last_purse: int | None = None) -> None:
        self.reboot()  # A forced roll that is left over would spoil the plan.
        self._start(letter)
        turns = [turn for each_seat in zip(*plans, strict=True) for turn in each_seat]
        cards = cycle([Card(self._config) for _ in plans])
        for number, ((dice, box), card) in enumerate(zip(turns, cards, strict=False), 1):
            is_the_dealers = letter == "C" and number % 2 == 0  # It would not wait to be forced.
            if not is_the_dealers:
                self._between_turns(0.3 if number == len(turns) else 0.05)
            self.throw(dice)
            if not is_the_dealers and self.chance(0.03):
                self.settle()
                self._save_and_continue()
            if not is_the_dealers:
                self._try_a_forbidden_box(card, dice)
            if box in card.legal_boxes(dice):
                card.score(dice, box)
            if last_purse is not None and number == len(turns):
                self.say(wire.purse(last_purse))
            self.score(box)
        self._see_the_end()

    def _try_a_forbidden_box(self, card: Card, dice: Dice) -> None:
        forbidden = [box for box in Box if box not in card.legal_boxes(dice)]
        to_a_joker = [box for box in forbidden if box in card.open_boxes()]
        if forbidden and self.chance(0.4 if to_a_joker else 0.03):
            self.settle()
            self.say(wire.cursor(Focus.CARD, self.random.choice(to_a_joker or forbidden)))
            self.tap(A, A)
            self.wait(3, 30)

    def _between_turns(self, share: float) -> None:
        if self.chance(share):
            self.settle()
            self.random.choice([self._pause, self._save_and_continue, self._look_around])()

    def _walk_the_table(self) -> None:
        """To every edge of the tray and of the card."""
        self.throw()
        self.settle()
        for button in (RIGHT, LEFT, UP, RIGHT, DOWN, UP, LEFT, UP, DOWN):
            self.tap(*[button] * (len(LOWER_BOXES) + 1))

    def _leave(self) -> None:
        self.jump(self.random.choice("CCTE"))
        self.wait(10, 40)
        self.jump("C")

    def _look_around(self) -> None:
        self.mash(5, (*DIRECTIONS, SELECT, SELECT, B))
        self.wait(10, 70)

    def _pause(self) -> None:
        self.tap(START)
        item = self.random.randrange(3)
        self.tap(*self.random.choice([[DOWN] * item, [UP] * (4 - item)]))
        self.tap(self.random.choice([A, A, A, B, START]))
        self.wait(_FADE_TICKS, 80)
        if item:
            self.mash(self.random.randint(0, 4), DIRECTIONS)
            self.tap(B)
            self.wait(_FADE_TICKS, 20)

    def _save_and_continue(self, reboots: float = 0.8) -> None:
        self.tap(START, UP, A)
        self.wait(_FADE_TICKS, 30)
        if self.chance(reboots):
            self.reboot()
        self.tap(UP, UP, UP, A)
        self.wait(_FADE_TICKS, 20)
        self.tap(*[SELECT] * len(self.state().totals))

    def _see_the_end(self) -> None:
        self.settle()
        self.wait(_FADE_TICKS)
        for _ in range(2):  # The result, and then perhaps the news that the player is broke.
            if self.chance(0.5):
                self.wait(70, 170)
            else:
                self.wait(40, 56)
            button = self.random.choice([A, START])
            for _ in range(12):
                self.run(button, 1)
                self.wait(1)
                if self.state().busy:
                    break
            self.wait(_FADE_TICKS, 24)
            if self.state().purse >= self._config.antes[0]:
                break
        self._see_the_menus()
        if self.chance(0.7):
            self.reboot()
            self._see_the_menus()
        if self.chance(0.15):
            self._clear_statistics()

    def _see_the_menus(self) -> None:
        for letter in "SOT":
            self.jump(letter)
            self.wait(9, 12)

    def _clear_statistics(self) -> None:
        self.jump("S")
        needed = self._config.timings.clear_stats_hold
        for ticks in (needed - 1, self.random.choice([needed, needed + 1, 4 * needed])):
            self.run(SELECT | self.random.choice([0, 0, A]), ticks)
            self.wait(2, 6)
        self.tap(self.random.choice([A, B]))
        self.wait(_FADE_TICKS, 20)
        self.reboot()
        self._see_the_menus()
