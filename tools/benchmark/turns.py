"""What moves cost a board in ticks and round trips, which is what a test's time comes to."""

from collections.abc import Callable
from statistics import mean

from rig.games.chyacht.player.player import Player
from rig.shelf.config import ShelfRequest
from rig.shelf.shelf import open_shelf

SEEDS = range(1, 51)


def turn(player: Player) -> None:
    player.roll()
    player.score("chance")


def seen_turn(player: Player) -> None:
    player.roll(see=True)
    player.score("chance")


def dealer_save_check(player: Player) -> None:
    """A turn each, a save in mid-turn, a reboot, continue and a reroll."""
    turn(player)
    player.roll()
    player.hold([1, 2])
    player.save()
    player.reboot()
    player.continue_game()
    player.roll()


def cost(player: Player, play: Callable[[Player], None]) -> tuple[int, int]:
    connection = player.board.connection
    ticks, round_trips = connection.ticks, connection.round_trips
    play(player)
    return connection.ticks - ticks, connection.round_trips - round_trips


def report(name: str, costs: list[tuple[int, int]]) -> None:
    ticks, round_trips = zip(*costs, strict=True)
    print(
        f"{name:<28}{mean(ticks):5.0f} ticks (at most {max(ticks)}),"
        f"{mean(round_trips):4.0f} round trips (at most {max(round_trips)})"
    )


def main() -> None:
    plays = {
        "a roll and a score": ("solo", turn),
        "the same, seeing the dice": ("solo", seen_turn),
        "the dealer save check": ("dealer", dealer_save_check),
    }
    print(f"hurried, after set-up, over seeds {SEEDS.start} to {SEEDS.stop - 1}")
    with open_shelf(ShelfRequest(boards=("virtual",))) as shelf, shelf.lease() as board:
        board.calibrate()
        for name, (mode, play) in plays.items():
            costs = []
            for seed in SEEDS:
                player = Player(board)
                player.new_game(mode, seed=seed)
                costs.append(cost(player, play))
            report(name, costs)
        report("set-up", [cost(Player(board), Player.new_game) for _ in SEEDS])


if __name__ == "__main__":
    main()
