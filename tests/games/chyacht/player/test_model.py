import copy
import random

from rig.games.chyacht.player.model import Model
from rig.games.chyacht.rules import STOCK, SaveState
from rig.games.chyacht.rules.controls import BUTTONS, Pad, Screen


def snapshot(model):
    return copy.deepcopy({**vars(model), "pad": vars(model.pad)})


def wander(presses, ticks):
    """Gives each model's values from before a press was tried on its copy, and the model."""
    model = Model(SaveState.fresh(), Pad(STOCK.timings))
    for _ in range(ticks):
        before, trial = snapshot(model), model.copy()
        assert snapshot(trial) == before
        trial.take_input(presses.choice((0, *BUTTONS)), end_screen_ready=True)
        yield before, model
        model = trial
        model.showing, model.cam_on = False, model.shaking
        if model.fading_to:
            model.enter(model.fading_to)


def test_input_tried_on_a_copy_never_reaches_the_original():
    screens = set()
    for seed in range(20):
        for before, model in wander(random.Random(seed), 60):
            assert snapshot(model) == before
            screens.add(model.screen)
    assert screens >= {Screen.TITLE, Screen.PLAY, Screen.OPTIONS, Screen.STATS}
