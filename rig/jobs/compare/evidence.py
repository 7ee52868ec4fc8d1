"""A difference in words, pictures and a script."""

import zlib
from collections.abc import Iterator
from pathlib import Path

from rig.camera.pictures import Picture, encode_gif, encode_png, show_difference, side_by_side
from rig.files.storage import write_atomically
from rig.jobs.compare.moves import Seen, script_lines
from rig.jobs.compare.pair import Divergence, Frames, differing_pixels
from rig.protocol.replies import printable
from rig.protocol.screenshot import Screenshot
from rig.verdict import RigError

SCRIPT, PICTURE, FILM = "repeat.script", "difference.png", "difference.gif"
_SCALE = 2
_FRAME_MS = 80
_HELD_FRAMES = 10  # The film rests on the difference.


def describe(difference: Divergence) -> Iterator[str]:
    sides = {"OLD": difference.old, "NEW": difference.new}
    for name, seen in sides.items():
        if seen.failure:
            yield f"only {name} fails: {seen.failure}"
    if "reply" in difference.parts:
        yield f"the replies to `{difference.moves[-1].line}` differ"
        yield from (f"  {name}  {_text(seen.reply)}" for name, seen in sides.items())
    if "state" in difference.parts:
        old, new = (_state(seen) for seen in sides.values())
        yield from ("the states differ", f"  OLD  {old}", f"  NEW  {new}")
    elif "picture" in difference.parts and difference.old.state:
        yield f"both states are {_state(difference.old)}"
    if "picture" in difference.parts:
        pixels = differing_pixels(difference.old.picture, difference.new.picture)
        yield f"the pictures differ in {pixels:,} {'pixel' if pixels == 1 else 'pixels'}"


def write_evidence(difference: Divergence, after: Frames, reports: Path) -> list[Path]:
    """The script comes first. The folder is named for it, so no other difference is overwritten."""
    lines = [*script_lines(difference.moves), "snap difference"]
    script = "".join(f"{line}\n" for line in lines).encode()
    files = {SCRIPT: script}
    if frames := difference.frames:
        film = [_both(frame, "") for frame in frames]
        film += [_both(frames[-1], "first difference")] * _HELD_FRAMES
        film += [_both(frame, "afterwards") for frame in after]
        shown = next((it for it in (frames[-1], *after) if it[0] != it[1]), frames[-1])
        files[PICTURE] = encode_png(_both(shown, "difference"))
        files[FILM] = encode_gif(film, 1, _FRAME_MS)
    folder = reports / "compare" / f"{zlib.crc32(script):08x}"
    try:
        for name, data in files.items():
            write_atomically(folder / name, data)
    except OSError as error:
        remedy = "make room, or choose another folder with --reports"
        raise RigError(f"cannot write in {folder}: {error.strerror}", remedy) from None
    return [folder / name for name in files]


def _both(frame: tuple[bytes, bytes], caption: str) -> Picture:
    old, new = (Screenshot(raw).picture for raw in frame)
    return side_by_side([old, new, show_difference(old, new)], ["OLD", "NEW", caption], _SCALE)


def _state(seen: Seen) -> str:
    return _text(tuple(line for line in seen.state if line != b"OK"))


def _text(lines: tuple[bytes, ...]) -> str:
    return " ; ".join(map(printable, lines)) or "nothing that can be read"
