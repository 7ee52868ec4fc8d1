"""Short tests for the runner to run."""

from rig.player import PlayerSettings
from rig.runner.runner import Case, run_test
from rig.verdict import Needs, StepRecord


def run(shelf, test, only=None, **needs):
    case = Case("a.yaml::a", "a", "a.yaml", line=1, needs=Needs(**needs), only=only, seed=1)
    return run_test(shelf, test, case, PlayerSettings())


def step(player, text):
    player.findings.steps.append(StepRecord(text, line=10 + len(player.findings.steps)))


def two_yachts(player, between=lambda player: None):
    step(player, "first yacht")
    player.new_game()
    player.turn([4, 4, 4, 4, 4], "yacht")
    step(player, "second yacht")
    between(player)
    player.turn([4, 4, 4, 4, 4], "fours")
    player.expect(total=170)


def disturbed(disturb, times=1):
    """`two_yachts`, with its virtual board disturbed in the first so many attempts."""

    def between(player):
        if len(player.findings.retries) < times:
            disturb(player.board.device.process)

    return lambda player: two_yachts(player, between)


def save_and_continue(player, hard=False):
    player.new_game()
    player.roll([1, 2, 3, 4, 6])
    player.hold([1])
    player.save()
    player.reboot(hard=hard)
    player.continue_game()


def retries(result):
    return [(retry.board, retry.recovery) for retry in result.findings.retries]
