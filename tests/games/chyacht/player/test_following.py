"""The player's model must follow the real firmware, tick by tick, without being told its timing."""

import pytest

from rig.games.chyacht.player.following import TickStep, follow
from rig.games.chyacht.player.model import Model
from rig.games.chyacht.rules import STOCK, Box, Mode, SaveState
from rig.games.chyacht.rules.controls import Pad, Screen
from rig.games.chyacht.wire import decode_state

MODES = dict(zip("PC234", Mode, strict=True))
SCREENS = dict(zip("TOSEL", [s for s in Screen if s is not Screen.PLAY], strict=True))


class TraceFollower:
    def __init__(self):
        self.model = Model(SaveState.fresh(), Pad(STOCK.timings))
        self.flash = SaveState.fresh()
        self.buttons = 0
        self.state = decode_state(b"STATE 500 0 0 0 0 0 2 0 | 0 0 0 0 0 0 | 0")
        self.ticks = 0

    def tick(self, state):
        wrong = follow(self.model, TickStep(self.buttons, 1, self.state), state)
        self.state, self.ticks = state, self.ticks + 1
        self.collect_save()
        return wrong

    def collect_save(self):
        self.flash, self.model.new_save = self.model.new_save or self.flash, None

    def jump(self, letter):
        model = self.model
        model.options_opened_from = model.screen = Screen.TITLE
        if letter in MODES:
            model.save_state.start_game(MODES[letter])
        model.enter(SCREENS.get(letter, Screen.PLAY))

    def place_cursor(self, focus, index):
        cursor = self.model.cursor
        cursor.focus = focus
        if focus == 1:
            cursor.die = index
        else:
            cursor.box = Box(index)

    def command(self, letter, *words):
        model = self.model
        if letter == "K":
            self.buttons = int(words[0], 16)
        elif letter == "R":
            model.source.seed(int(words[0]))
        elif letter == "F" and len(model.source.forced) < 4:
            model.source.force(map(int, words))
        elif letter == "M":
            model.save_state.purse = int(words[0])
        elif letter == "J":
            self.jump(words[0])
        elif letter == "C":
            self.place_cursor(*map(int, words))
        elif letter == "G":
            model.score(Box(int(words[0])))
            self.collect_save()
        elif letter == "A":
            model.autoplay = words[0] == "1"
            model.cursor_to_default()
        elif letter == "V":
            model.save_state, model.autoplay = self.flash.copy(), False
            model.enter(Screen.TITLE)


TRACES = ["buttons", "joker", "joker-zeroed", "purse", "menus", "save-continue", "house-solo"]
TRACES += [f"random-{number}" for number in range(1, 7)]


@pytest.mark.parametrize("name", TRACES)
def test_recorded_play_raises_no_false_alarm(traces, name):
    follower = TraceFollower()
    lines = (traces / f"{name}.trace").read_text().splitlines()
    for number, line in enumerate(lines, 1):
        if line.startswith("> ") and lines[number : number + 1] != ["< ERR"]:
            follower.command(*line[2:].split())
        elif line.startswith("= "):
            _, count, state = line.split(" ", 2)
            for _ in range(int(count)):
                assert follower.tick(decode_state(state.encode())) == [], f"line {number}"
    assert follower.ticks > 300
