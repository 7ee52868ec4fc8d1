"""Which tests use the rig, and which of them run only when asked for."""

import re

import pytest

FIXTURE = "rig_attempt"
NEEDS_MARKER = (
    "rig(saves=0, full_build=False, hard_reset=False, camera=False, labels=()): "
    "what a test needs of a CHGame board."
)
SOAK_MARKER = "soak: wears a board's flash, so it is left out unless asked for."


def uses_rig(item: pytest.Item) -> bool:
    """Told by the fixture behind ours, since a project may have a `player` of its own."""
    return FIXTURE in getattr(item, "fixturenames", ())


def leave_out_soaks(session: pytest.Session, items: list[pytest.Item]) -> None:
    option = session.config.option
    if re.search(r"\bsoak\b", f"{option.markexpr} {option.keyword}"):
        return
    unasked = {
        item: None
        for item in items
        if uses_rig(item) and item.get_closest_marker("soak") and not session.isinitpath(item.path)
    }
    if unasked:
        items[:] = [item for item in items if item not in unasked]
        session.config.hook.pytest_deselected(items=list(unasked))
