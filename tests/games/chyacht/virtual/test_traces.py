"""The model against every recorded line and save page, with no protocol in between."""

from rig.games.chyacht.virtual.firmware import YachtFirmware
from rig.virtual.flash import Flash


def follow(trace):
    """Yield (line number, recorded, modelled) for everything that the game itself answers."""
    lines = trace.read_text().splitlines()
    flash, buttons, replies = Flash(None), 0, []
    tumbles = next(line for line in lines if line.startswith("tumbles")).split()[1:]
    firmware = YachtFirmware(flash, lean="build lean" in lines, tumbles=map(int, tumbles))
    for number, line in enumerate(lines, 1):
        mark, _, text = line.partition(" ")
        if mark == ">" and text[0] == "K":
            buttons = int(text[1:] or "0", 16)
        elif mark == ">" and text[0] == "N":
            for _ in range(int(text[1:])):
                firmware.tick(buttons)
            replies = [f"OK {firmware.frame}"]
        elif mark == ">":
            replies = firmware.command(text) or []
        elif mark == "<" and replies:
            yield number, text, replies.pop(0)
        elif mark == "=":
            count, _, state = text.partition(" ")
            for _ in range(int(count)):
                firmware.tick(buttons)
                yield number, state, firmware.command("H")[0]
        elif mark in ("A", "B"):
            yield number, text, flash.read("AB".index(mark))[:132].hex()
        elif mark in ("A:=", "B:="):
            flash.write("AB".index(mark[0]), bytes.fromhex(text).ljust(256, b"\xff"))


def test_every_recorded_trace_is_reproduced(traces):
    compared = 0
    for trace in sorted(traces.glob("*.trace")):
        for number, recorded, modelled in follow(trace):
            assert modelled == recorded, f"{trace.name}:{number}"
            compared += 1
    assert compared > 100_000
