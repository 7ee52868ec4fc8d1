"""Drives a YachtFirmware in this process, for the tests of the model and of its planted faults."""

from rig.games.chyacht.rules.controls import START, UP, A, B
from rig.games.chyacht.virtual.firmware import YachtFirmware
from rig.virtual.flash import Flash

FIELDS = ("purse", "seat", "round", "rolls", "busy", "cam", "focus", "sel")


class Console:
    def __init__(self, *lines, flash=None, **settings):
        self.flash = flash or Flash(None)
        self.firmware = YachtFirmware(self.flash, **settings)
        self.say(*lines)

    def say(self, *lines):
        for line in lines:
            assert self.firmware.command(line) == ["OK"], line

    @property
    def line(self):
        return self.firmware.command("H")[0]

    @property
    def scene(self):
        return self.firmware.view().scene

    def __getitem__(self, field):
        return int(self.line.split()[1 + FIELDS.index(field)])

    def run(self, ticks, buttons=0):
        for _ in range(ticks):
            self.firmware.tick(buttons)

    def tap(self, *buttons):
        for button in buttons:
            self.run(1, button)
            self.run(1)

    def ticks_until(self, field, value):
        for ticks in range(2000):
            if self[field] == value:
                return ticks
            self.run(1)
        raise AssertionError(f"{field} never became {value}: {self.line}")

    def roll(self, dice=None):
        self.say("C 2 0", *([f"F {' '.join(dice)}"] if dice else []))
        self.tap(A)
        for _ in range(100):
            if not self["cam"]:
                return
            self.tap(B)
        raise AssertionError(f"the cam never went off: {self.line}")

    def turn(self, dice, box):
        self.roll(dice)
        self.say(f"G {box.value}")
        self.ticks_until("busy", 0)

    def save_and_quit(self):
        self.tap(START, UP, A)
        self.ticks_until("busy", 0)
