"""`--rig-each` under xdist: all of a board's tests go to one worker, so that none waits."""

from collections.abc import Callable
from typing import Any

import pytest
from xdist.scheduler import LoadScopeScheduling

from rig.plugin.preparing import PlannedTest


class ByBoard(LoadScopeScheduling):  # type: ignore[misc]
    def __init__(
        self, config: pytest.Config, log: Any, planned: Callable[[str], PlannedTest | None]
    ) -> None:
        super().__init__(config, log)
        self._planned = planned

    def _split_scope(self, nodeid: str) -> str:
        test = self._planned(nodeid)
        return test.board if test and test.board else nodeid

    def remove_node(self, node: Any) -> str | None:
        """The base class would run a test that killed its worker again, and again."""
        killer: str | None = None
        for unit in self.assigned_work[node].values():
            if killer := next((test for test, is_done in unit.items() if not is_done), None):
                unit[killer] = True
                break
        super().remove_node(node)
        return killer
