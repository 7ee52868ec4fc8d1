"""A test as the judge sees it."""

from dataclasses import dataclass, field

from rig.verdict import Needs


@dataclass(frozen=True)
class Case:
    test_id: str
    name: str
    file: str = ""
    line: int | None = None
    needs: Needs = field(default_factory=Needs)
    only: str | None = None  # The name of the one board that it must run on.
    seed: int | None = None
