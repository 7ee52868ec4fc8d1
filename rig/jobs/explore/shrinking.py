"""Cuts a failing episode down to the parts that matter."""

import time
from contextlib import suppress

from hypothesis import HealthCheck, Phase, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from rig.jobs.explore.course import Explorer, Played

_SEARCH = settings(
    max_examples=1000,
    derandomize=True,
    database=None,
    deadline=None,
    phases=[Phase.generate, Phase.shrink],
    suppress_health_check=list(HealthCheck),
)


class _OutOfRoom(BaseException):
    """Time or saves have run out. Hypothesis would take an Exception for a finding."""


def shrink(explorer: Explorer, found: Played, deadline: float) -> Played:
    """The shortest episode with the same symptom that turns up in time."""
    best = found
    while (shorter := _shrink_once(explorer, best, deadline)).episode.size < best.episode.size:
        best = shorter
    return best


def _shrink_once(explorer: Explorer, found: Played, deadline: float) -> Played:
    """Hypothesis shrinks only what it has generated itself, so it is given switches to generate.

    A part is kept while its bytes are not zero. Random bytes keep all of them, which is the known
    failure, and shrinking the bytes toward zero then drops every part that it can.
    """
    episode, best = found.episode, found
    verdicts: dict[tuple[bool, ...], bool] = {}

    def fails(switches: tuple[bytes, ...]) -> bool:
        nonlocal best
        kept = tuple(map(any, switches))
        if all(kept):
            verdicts[kept] = True
        if time.monotonic() > deadline or not explorer.can_afford(found):
            raise _OutOfRoom
        if verdicts and kept not in verdicts:
            played = explorer.repeat(episode.keeping(kept))
            verdicts[kept] = played.symptom == found.symptom
            if verdicts[kept] and played.episode.size < best.episode.size:
                best = played
        return verdicts.get(kept, False)

    # Switches of different sizes cannot be swapped, which would only try other parts at random.
    switches = [st.binary(min_size=2 + n, max_size=2 + n) for n in range(episode.part_count)]
    with suppress(NoSuchExample, _OutOfRoom):
        find(st.tuples(*switches), fails, settings=_SEARCH)
    return best
