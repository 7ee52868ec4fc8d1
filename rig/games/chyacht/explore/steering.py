"""Makes up an episode as it is played. Each has a theme that leads to some rare corner."""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations_with_replacement, cycle
from typing import Any

from rig.games.chyacht.explore.episode import Episode, PlainStep
from rig.games.chyacht.player.player import Pace
from rig.games.chyacht.rules import (
    LOWER_BOXES,
    STOCK,
    Box,
    Card,
    Dice,
    Felt,
    FirmwareConfig,
    GameState,
    Mode,
    SaveState,
    Speed,
)
from rig.games.chyacht.rules.card import BOXES
from rig.games.chyacht.rules.dice import DICE_COUNT, FACES
from rig.games.chyacht.rules.game_state import ROLLS_PER_TURN, ROUNDS
from rig.games.chyacht.rules.house import box_values, pick_box
from rig.games.chyacht.wire import MAX_SEED

_ALL_HANDS = tuple(combinations_with_replacement(FACES, DICE_COUNT))
_TRIES_FOR_A_TOTAL = 60

Turn = tuple[Dice, Box]


def any_hand(chance: random.Random) -> Dice:
    """Mostly a combination, or one die short of it."""
    face, other = chance.sample(FACES, 2)
    start = chance.randint(1, 3)
    shapes: tuple[list[int], ...] = (
        [face] * chance.randint(3, 5),
        [face] * 3 + [other] * 2,
        [face] * 2 + [other] * 2,
        list(range(start, start + 4)),
        list(range(min(start, 2), min(start, 2) + 5)),
        chance.sample(FACES, DICE_COUNT),
        [],
    )
    return _filled(chance, chance.choice(shapes), list(FACES))


def with_count(chance: random.Random, face: int, count: int) -> Dice:
    return _filled(chance, [face] * count, [other for other in FACES if other != face])


def close_call(chance: random.Random, card: Card) -> Dice:
    """A hand whose two best boxes are worth the same to the house, or as nearly as any."""

    def margin(dice: Dice) -> float:
        best, *others = sorted(box_values(card, dice).values(), reverse=True)
        return best - others[0] if others else math.inf

    hand = min(chance.sample(_ALL_HANDS, len(_ALL_HANDS)), key=margin)
    return _filled(chance, list(hand), [])


def upper_section(chance: random.Random, wanted_sum: int) -> list[Turn]:
    """Turns for an empty card whose upper boxes come to the sum, or as near as can be found."""
    faces = FACES[chance.randint(0, 2) :]  # The bonus is due even with boxes still open.
    tries = ({face: chance.randint(0, 4) for face in faces} for _ in range(300))
    counts = min(tries, key=lambda it: abs(sum(face * n for face, n in it.items()) - wanted_sum))
    turns = [(with_count(chance, face, n), Box(face - 1)) for face, n in counts.items() if n]
    chance.shuffle(turns)
    return turns


def card_coming_to(chance: random.Random, card: Card, total: int) -> list[Turn] | None:
    """Turns that fill the rest of the card and leave exactly this total, if any are found."""
    for _ in range(_TRIES_FOR_A_TOTAL):
        trial, turns = card.copy(), []
        while len(trial.open_boxes()) > 1:
            turns.append(_turn_toward(chance, trial, total))
            trial.score(*turns[-1])
        for dice in chance.sample(_ALL_HANDS, len(_ALL_HANDS)):
            last = (dice, trial.open_boxes()[0])
            if _total_after(trial, last) == total:
                return [*turns, last]
    return None


def _turn_toward(chance: random.Random, card: Card, total: int) -> Turn:
    """Of a few turns, the one after which ordinary play would end nearest to the total."""
    hands = [any_hand(chance) for _ in range(6)]
    hands.append((chance.choice(FACES),) * DICE_COUNT)  # The top tiers take several yachts.
    turns = [(dice, chance.choice(card.legal_boxes(dice))) for dice in hands]
    turns += [(dice, card.best_box(dice)) for dice, _ in turns]
    pars = {box: STOCK.house_par[box] / STOCK.house_point_value for box in card.open_boxes()}
    missing = total - sum(pars.values())
    return min(turns, key=lambda turn: abs(_total_after(card, turn) - pars[turn[1]] - missing))


def _total_after(card: Card, turn: Turn) -> int:
    trial = card.copy()
    trial.score(*turn)
    return trial.total


def _filled(chance: random.Random, dice: list[int], faces: list[int]) -> Dice:
    dice = dice + chance.choices(faces, k=DICE_COUNT - len(dice))
    chance.shuffle(dice)
    return tuple(dice)


Steps = Iterator[PlainStep]

_TABLE_BUTTONS = ("A", "A", "B", "UP", "DOWN", "LEFT", "RIGHT")
_EDGE_SEEDS = (0, 2**31, MAX_SEED)


@dataclass(frozen=True)
class Ground:
    """What the board allows."""

    config: FirmwareConfig
    is_full_build: bool
    may_save: Callable[[], bool]


class Steering:
    """Every step is chosen after the one before it has run, by looking at the rig's model."""

    def __init__(
        self, seed: int, episode: int, ground: Ground, look: Callable[[], SaveState]
    ) -> None:
        self._chance = chance = random.Random(f"{seed} {episode}")
        self._ground = ground
        self._look = look
        self._has_saved = False
        # The house comes last: it meets most faults too, and makes the cause least plain.
        free, finish = self._free_play, self._exact_finish
        themes = [free, self._jokers, self._upper_bonus_edge, free, self._openings, finish]
        themes += [self._jokers, finish, free, finish, finish, self._many_saves]
        themes += [self._dealers_close_calls, self._yachts_elsewhere, self._house_alone]
        laps, place = divmod(episode - 1, len(themes))
        self._theme = themes[place]
        self._oddness = chance.choice([0.0, 0.1, 0.3])
        goals = _finishing_goals(ground.config)
        finishes = laps * themes.count(finish) + themes[:place].count(finish)
        self._goal = goals[finishes % len(goals)]
        modes = [Mode.SOLO, Mode.SOLO, Mode.DEALER]
        if self._theme == finish:
            modes = [self._goal[0]]
        elif self._theme == self._dealers_close_calls:
            modes = [Mode.DEALER]
        elif self._theme != self._upper_bonus_edge:
            modes += [Mode.SOLO, Mode.DEALER, Mode.PARTY2, Mode.PARTY3, Mode.PARTY4, Mode.PARTY4]
        pace: Pace = "player" if self._sometimes(0.1) else "hurried"
        self.opening = Episode(self._new_game(chance.choice(modes)), pace)

    def steps(self) -> Steps:
        yield from self._theme()
        if self._sometimes(0.5):
            yield from self._save_and_reboot()

    @property
    def _game(self) -> GameState:
        game = self._look().game
        assert game is not None
        return game

    def _sometimes(self, share: float) -> bool:
        return self._chance.random() < share

    def _new_game(self, mode: Mode) -> dict[str, Any]:
        chance, antes = self._chance, self._ground.config.antes
        game: dict[str, Any] = {"mode": str(mode)}
        game["seed"] = chance.randrange(MAX_SEED + 1)
        if self._sometimes(0.5):
            edges = [0, *antes, 2 * antes[0], *(ante + antes[0] for ante in antes)]
            game["purse"] = max(0, chance.choice(edges) - chance.randint(0, 1))
        if self._ground.is_full_build and self._sometimes(0.7):
            game |= self._options()
        return game

    def _options(self) -> dict[str, Any]:
        chance = self._chance
        ante = chance.choice(self._ground.config.antes)
        return {
            "ante": ante,
            "speed": str(chance.choice(list(Speed))),
            "felt": str(chance.choice(list(Felt))),
        }

    def _free_play(self) -> Steps:
        for _ in range(self._chance.randint(2, 8)):
            dice = any_hand(self._chance)
            yield from self._turn(None if self._sometimes(0.3) else dice, None)

    def _openings(self) -> Steps:
        """Many games of one turn, since seeds and antes have many edges and each game meets one."""
        chance = self._chance
        for seed in _EDGE_SEEDS:
            yield {"new_game": {"seed": seed}}
            yield "roll"
        for _ in range(20):
            yield {"new_game": self._new_game(chance.choice([Mode.SOLO, Mode.DEALER]))}
            if self._sometimes(0.3):
                yield from self._turn((chance.randint(1, 6),) * DICE_COUNT, Box.YACHT)

    def _many_saves(self) -> Steps:
        """A write that is lost only now and then shows only if every save is read back."""
        yield from self._turn(None, None)
        for _ in range(ROLLS_PER_TURN):
            yield "roll"
            yield {"hold": [self._chance.randint(1, DICE_COUNT)]}
            yield from self._save_and_reboot()
        for _ in range(60):
            yield from self._save_and_reboot()

    def _jokers(self) -> Steps:
        chance = self._chance
        face = chance.randint(1, 6)
        lower_first = self._sometimes(0.4)
        for _ in self._game.cards[: 1 if self._game.mode is Mode.DEALER else None]:
            alike = chance.choice([DICE_COUNT, DICE_COUNT, 2])
            yield from self._turn(with_count(chance, face, alike), Box.YACHT)
        for _ in range(9 if lower_first else chance.randint(1, 5)):
            face = chance.randint(1, 6) if self._sometimes(0.15) else face
            lower = self._game.card.open_boxes(LOWER_BOXES)
            yield from self._turn((face,) * DICE_COUNT, lower[0] if lower and lower_first else None)
        yield from self._save_and_reboot()
        if self._game.mode is Mode.SOLO and self._ground.may_save() and self._sometimes(0.3):
            yield {"autoplay": "game"}
            yield from self._after_the_end()

    def _yachts_elsewhere(self) -> Steps:
        """Five of a kind is no joker while the yacht box is open."""
        for box in LOWER_BOXES:
            if box is not Box.YACHT:
                yield from self._turn((self._chance.randint(1, 6),) * DICE_COUNT, box)

    def _upper_bonus_edge(self) -> Steps:
        wanted = self._ground.config.upper_bonus_from + self._chance.randint(-1, 1)
        for dice, box in upper_section(self._chance, wanted):
            yield from self._turn(dice, box)

    def _dealers_close_calls(self) -> Steps:
        """Hands that the house can hardly choose between, before its upper bonus and after."""
        chance = self._chance
        for face in (None, 6, 5, 4, 3, None, None, None, None):
            card = self._game.cards[1]
            dice = with_count(chance, face, 4) if face else close_call(chance, card)
            yield "roll"
            box = self._game.card.best_box(self._game.dice)
            yield {"score": {"box": str(box), **_dealer_ending_on(dice)}}

    def _house_alone(self) -> Steps:
        if self._ground.may_save() and self._sometimes(0.5):
            yield {"autoplay": "game"}
            yield from self._after_the_end()
        else:
            yield {"autoplay": self._chance.randint(1, 6)}

    def _exact_finish(self) -> Steps:
        """The house plays the opening, which keeps the scenario short; the rest is aimed."""
        chance, (mode, total) = self._chance, self._goal
        if mode is Mode.SOLO:  # With 50 there, jokers bring any tier within reach.
            yield {"roll": [chance.randint(1, 6)] * DICE_COUNT}
            yield {"score": str(Box.YACHT)}
        yield {"autoplay": chance.randint(4, 6)}
        game, dealers_dice = self._game, []
        if mode is Mode.DEALER:
            card = game.cards[1].copy()
            while not card.is_complete:
                dealers_dice.append(any_hand(chance))
                card.score(dealers_dice[-1], pick_box(card, dealers_dice[-1]))
            total += card.total
        for dice, box in card_coming_to(chance, game.cards[0], total) or ():
            if self._game.round == ROUNDS - 1 and not self._ground.may_save():
                return
            yield {"roll": list(dice)}
            forced = _dealer_ending_on(dealers_dice.pop(0)) if dealers_dice else {}
            yield {"score": {"box": str(box), **forced}}
        yield from self._after_the_end()

    def _after_the_end(self) -> Steps:
        if not self._game.is_over:
            return
        self._has_saved = True
        if self._sometimes(0.5):
            yield from self._reboot()
        if self._ground.may_save() and self._sometimes(0.3):  # Records need two games to go wrong.
            yield {"new_game": self._new_game(Mode.SOLO)}
            yield {"autoplay": "game"}

    def _turn(self, dice: Dice | None, box: Box | None) -> Steps:
        """End on these dice and in this box, as far as the odd moves on the way allow."""
        chance = self._chance
        yield from self._odd_move()
        for _ in range(chance.choice([0, 0, 0, 1, 2])):
            yield "roll" if dice is None or self._sometimes(0.3) else {"roll": list(dice)}
            matching = [
                die + 1
                for die in range(DICE_COUNT)
                if not dice or dice[die] == self._game.dice[die]
            ]
            yield {"hold": chance.sample(matching, chance.randint(0, len(matching)))}
            yield from self._odd_move()
        yield {"roll": list(dice)} if dice else "roll"
        yield from self._odd_move()
        game = self._game
        if game.round >= ROUNDS - 1 or not game.has_rolled or game.is_dealers_turn:
            return
        legal = game.card.legal_boxes(game.dice)
        forbidden = [each for each in BOXES if each not in legal]
        if still_open := [str(each) for each in forbidden if game.card.boxes[each] is None]:
            yield {"refuse": chance.choice(still_open)}
        elif forbidden and self._sometimes(0.4):
            yield {"refuse": str(chance.choice(forbidden))}
        if box not in legal:
            box = chance.choice([game.card.best_box(game.dice), chance.choice(legal)])
        yield from self._score(box)

    def _score(self, box: Box | None) -> Steps:
        if self._game.mode is not Mode.DEALER or self._sometimes(0.6):
            yield {"score": str(box)}
        elif self._sometimes(self._oddness * 2):
            yield {"score": {"box": str(box), "dealer": "stop"}}
            yield from self._save_and_reboot()
            yield "settle"
        else:
            face = self._chance.randint(1, 6)
            dice = self._chance.choice([(face,) * DICE_COUNT, any_hand(self._chance)])
            yield {"score": {"box": str(box), "dealer": [list(dice)]}}

    def _odd_move(self) -> Steps:
        if not self._sometimes(self._oddness):
            return
        chance = self._chance
        kind = chance.choice(["save"] * 4 + ["refuse"] * 2 + ["cancel", "options", "press", "lose"])
        if kind == "save":
            yield from self._save_and_reboot()
        elif kind == "refuse":
            yield {"refuse": chance.choice(["roll", "hold", str(chance.choice(BOXES))])}
        elif kind == "cancel":
            yield "cancel_shake"
        elif kind == "press":
            yield from ({"press": button} for button in chance.choices(_TABLE_BUTTONS, k=4))
            yield "settle"
        elif kind == "options" and self._ground.may_save():
            self._has_saved = True
            yield {"options": {**self._options(), "sound": self._sometimes(0.5)}}
        elif kind == "lose" and self._has_saved:
            yield from self._reboot()

    def _save_and_reboot(self) -> Steps:
        if not self._look().in_progress or not self._ground.may_save():
            return
        self._has_saved = True
        yield "save"
        yield from self._reboot()

    def _reboot(self) -> Steps:
        yield {"reboot": "hard" if self._sometimes(0.25) else "soft"}
        if self._look().in_progress:
            yield "continue"
            if self._game.is_dealers_turn:
                yield "settle"


def _dealer_ending_on(dice: Dice) -> dict[str, list[list[int]]]:
    """Whatever it holds, the same roll again leaves it the same hand."""
    return {"dealer": [list(dice)] * ROLLS_PER_TURN}


def _finishing_goals(config: FirmwareConfig) -> list[tuple[Mode, int]]:
    """A solo game's total, or the lead over the dealer. The two take turns, rarest first."""
    totals = [edge - short for short in (0, 1) for edge, _ in reversed(config.paytable)]
    leads = cycle([0, 1, -1])
    return [
        goal
        for total in totals or [0] * 3
        for goal in ((Mode.DEALER, next(leads)), (Mode.SOLO, total))
    ]
