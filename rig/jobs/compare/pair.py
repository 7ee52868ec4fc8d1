"""Both sides, given the same moves and compared after each."""

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from rig.jobs.compare.moves import Move, Seen
from rig.jobs.compare.side import Side
from rig.jobs.compare.simulator import SimulatorSide
from rig.protocol.screenshot import Screenshot

# So many of the longest lines would still fit in a pipe, so a write never waits for a read.
_BATCH_MOVES = 36
_FILM_FRAMES = 24

Frames = list[tuple[bytes, bytes]]


@dataclass
class Divergence(Exception):
    """It is no `RigProblem`, so that it passes through a player untouched."""

    old: Seen
    new: Seen
    parts: tuple[str, ...]  # The fields of `Seen` that differ.
    moves: list[Move]  # From the start up to it.
    trail: list[int]  # A hash of all that OLD showed for each.
    frames: Frames  # The last few.
    where: str


class BothFailed(Exception):
    """Both crashed or hung, so there is nothing more to compare until they restart."""


class Pair:
    def __init__(self, old: Side, new: Side) -> None:
        self.sides = self.old, self.new = old, new
        self.game = old.game
        self.is_simulated = isinstance(old, SimulatorSide)
        self.is_physical = any(side.board.entry.physical for side in self.sides)
        self.has_a_past = any(side.keeps_flash for side in self.sides)
        # Saves can be made alike only by writing one.
        self.flash_may_differ = self.has_a_past and not all(it.may_write for it in self.sides)
        self.where = ""  # What is being played, for people.
        self.ticks = self.frames = self.frames_left_out = 0
        self.trail: list[int] = []
        self.seen = Seen()  # OLD's latest.
        self.film: deque[tuple[bytes, bytes]] = deque(maxlen=_FILM_FRAMES)
        self.picture = b""  # OLD's latest.
        self._played: list[Move] = []
        self._waiting: list[tuple[Move, str]] = []

    @property
    def has_played(self) -> bool:
        return bool(self._played or self._waiting)

    def restart(self, *, opening: bool = True) -> None:
        match_flash = self.has_a_past and not self.flash_may_differ
        for side in self.sides:
            side.restart(has_a_past=self.has_a_past, match_flash=match_flash)
        self.seen, self.picture = Seen(), b""
        self.trail, self._played, self._waiting = [], [], []
        self.film.clear()
        for line in self.game.opening_lines if opening else ():
            self.say(line)

    def run(self, buttons: int, ticks: int) -> None:
        """Like `say`, this may wait to be sent until `flush`."""
        self._add(Move(buttons, ticks))

    def say(self, line: str) -> None:
        if self.flash_may_differ and self.old.guard and self.old.guard.loads_flash(line):
            return
        self._add(Move(line=line))
        if seeding := self.game.reseeding_lines.get(line[:1]):
            self._add(Move(line=seeding))

    def replay(self, moves: Iterable[Move]) -> Divergence | None:
        """These moves and no others, from a new start."""
        self.restart(opening=False)
        try:
            for move in moves:
                self._add(move)
            self.flush()
        except Divergence as difference:
            return difference
        except BothFailed:
            pass
        return None

    def flush(self) -> None:
        waiting, self._waiting = self._waiting, []
        if not waiting:
            return
        moves = [move for move, _ in waiting]
        olds, news = self._exchange(moves)
        for (move, where), old, new in zip(waiting, olds, news, strict=False):
            if old.failure or new.failure:
                break
            self._compare(move, where, old, new)
        old, new = olds[-1], news[-1]
        if old.failure and new.failure:
            raise BothFailed(f"both sides fail: {old.failure}")
        if old.failure or new.failure:
            # A simulator's end may be noticed ahead of its last replies, so the whole batch counts.
            self._played += moves[min(len(olds), len(news)) - 1 :]
            raise self._difference(old, new, ("failure",), waiting[-1][1])

    def film_on(self, ticks: int) -> Frames:
        """What follows a difference, with no button down."""
        shown = zip(*self._exchange(Move(0, ticks).frames()), strict=False)
        return [(old.picture, new.picture) for old, new in shown if old.picture and new.picture]

    def _add(self, whole: Move) -> None:
        for move in whole.frames():
            self._waiting.append((move, self.where))
            is_full = len(self._waiting) >= _BATCH_MOVES or not self.is_simulated
            if is_full or (move.line and not self.old.command(move.line).shape):
                self.flush()

    def _exchange(self, moves: Sequence[Move]) -> tuple[list[Seen], list[Seen]]:
        for side in self.sides:
            side.send(moves)
        return self.old.receive(moves), self.new.receive(moves)

    def _compare(self, move: Move, where: str, old: Seen, new: Seen) -> None:
        self.seen, self.picture = old, old.picture or self.picture
        self.ticks += move.ticks
        self._played.append(move)
        if self.flash_may_differ and self.old.guard and self.old.guard.may_show_flash:
            self.frames_left_out += bool(old.picture)
            old, new = old._replace(picture=b""), new._replace(picture=b"")
        self.trail.append(hash(old))
        if old.picture and new.picture:
            self.frames += 1
            self.film.append((old.picture, new.picture))
        if old != new and (parts := _differing_parts(old, new)):
            raise self._difference(old, new, parts, where)

    def _difference(self, old: Seen, new: Seen, parts: tuple[str, ...], where: str) -> Divergence:
        return Divergence(old, new, parts, self._played, self.trail, list(self.film), where)


def _differing_parts(old: Seen, new: Seen) -> tuple[str, ...]:
    differs = {
        "reply": old.reply != new.reply,
        "state": old.state != new.state,
        "picture": old.picture != new.picture and differing_pixels(old.picture, new.picture),
    }
    return tuple(part for part in differs if differs[part])


def differing_pixels(old: bytes, new: bytes) -> int:
    """As the panel shows them, so the order of the palette does not matter."""
    return int((Screenshot(old).picture != Screenshot(new).picture).any(axis=2).sum())
