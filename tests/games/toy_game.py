"""A game that is not CHYacht, as a simulator. RIGHT moves a bar, and every line is logged.

Its hooks: `Z n` puts the bar there, `D` does so after being HELD for 12 ticks, `W` says where the
bar is, `X` crashes it as a board would, and `Y` hangs it.
"""

import struct
import sys
import time
from pathlib import Path

REGISTERS = "FAULT mcause=00000005 mepc=00004a1c mtval=20005000 ra=000049f0 sp=20004f80"
PALETTE = struct.pack("<16H", 0, 0xFFFF, *[0xF800] * 14)


class Toy:
    def __init__(self, speed):
        self.speed = speed
        self.frame = self.bar = self.buttons = self.held_for = 0
        self.crashed = False

    def answer(self, letter, argument):
        if letter == "?":
            return ["TOY v2"]
        if letter == "!":
            return [REGISTERS if self.crashed else "FAULT none"]
        if letter in "KL":
            self.buttons = int(argument, 16) if letter == "K" else self.buttons
            return ["OK"]
        if letter == "S":
            row = bytes(0x11 * (column == self.bar) for column in range(64))
            sys.stdout.buffer.write(b"FB %d 8224\n" % self.frame + row * 128 + PALETTE)
            return []
        if self.crashed:
            return [] if letter == "N" else ["ERR"]
        return self.run(int(argument)) if letter == "N" else self.hook(letter, argument)

    def run(self, ticks):
        self.frame += ticks
        self.bar += self.speed * ticks * bool(self.buttons & 0x20)
        is_free = 0 < self.held_for <= ticks
        self.held_for = max(self.held_for - ticks, 0)
        self.bar = 40 if is_free else self.bar
        return [*(["OK"] if is_free else []), f"OK {self.frame}"]

    def hook(self, letter, argument):
        if letter == "Z":
            self.bar = int(argument)
        elif letter == "D":
            self.held_for = 12
        elif letter == "X":
            self.crashed = True
        elif letter == "Y":
            time.sleep(600)
        return {"Z": ["OK"], "D": ["HELD"], "W": [f"BAR {self.bar}", "OK"], "X": []}.get(
            letter, ["ERR"]
        )


if __name__ == "__main__":
    toy = Toy(speed=2 if "--bug" in sys.argv else 1)
    for line in sys.stdin:
        with Path("heard.log").open("a") as log:
            log.write(line)
        if line.strip():
            replies = toy.answer(line[0], line[1:].strip())
            sys.stdout.buffer.write("".join(reply + "\n" for reply in replies).encode())
            sys.stdout.buffer.flush()
