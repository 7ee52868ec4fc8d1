"""The far-sighted way of picking boxes against the greedy one, on the same rolls."""

import math
import random
from statistics import mean, stdev

from rig.games.chyacht.rules import YahtzeeGame, far_sighted_box, greedy_box
from rig.games.chyacht.rules.scorer import Picker

GAMES = 10_000


def scores(pick: Picker) -> list[int]:
    chance = random.Random(1)
    games = [YahtzeeGame(pick=pick) for _ in range(GAMES)]
    for game in games:
        while not game.is_complete:
            game.roll(chance.choices(range(1, 7), k=5))
    return [game.score() for game in games]


def main() -> None:
    greedy, far_sighted = scores(greedy_box), scores(far_sighted_box)
    gains = [ours - theirs for ours, theirs in zip(far_sighted, greedy, strict=True)]
    error = stdev(gains) / math.sqrt(GAMES)
    print(f"{GAMES:,} games of one roll a turn")
    print(f"greedy {mean(greedy):.1f}, far-sighted {mean(far_sighted):.1f} points")
    print(f"gain {mean(gains):.1f}, standard error {error:.1f}")


if __name__ == "__main__":
    main()
