"""The bones of a checkout of upstream's repository."""

from rig.shelf.sketch import Sketch

LIBRARY = "platform/board/arduino/CHGame/libraries/CHGame"


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def make_sketch(checkout, name="CHYacht", game_id="CHYD"):
    folder = checkout.resolve() / LIBRARY / "examples" / "Games" / name
    write(folder / f"{name}.ino", f'const char *greeting = "{game_id} 0.1";')
    write(checkout / "tools" / "chgame.py")
    return Sketch(folder)


def build_simulator(sketch):
    return write(sketch.simulator)
