"""What the user asked of `rig soak`, and how that combines with a soak that is resumed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rig.files.project import REPORTS, find_project
from rig.jobs.soak.journal import Heading
from rig.jobs.soak.plan import SoakPlan, default_hard_every, parse_duration_s
from rig.player.settings import DEFAULT_SEED
from rig.report.commands import request_options, shell_line
from rig.shelf.request import ShelfRequest
from rig.verdict import BadInput


@dataclass(frozen=True)
class SoakOrder:
    """None stands for an option that was not given."""

    request: ShelfRequest
    cycles: int | None = None
    duration: str | None = None
    hard_every: int | None = None
    seed: int | None = None
    first_cycle: int | None = None
    reports: Path = Path(REPORTS)
    resume: bool = False
    resume_from: Path | None = None

    def new_plan(self) -> SoakPlan:
        return SoakPlan(
            self.cycles,
            None if self.duration is None else parse_duration_s(self.duration),
            default_hard_every(self.cycles) if self.hard_every is None else self.hard_every,
            DEFAULT_SEED if self.seed is None else self.seed,
            1 if self.first_cycle is None else self.first_cycle,
        )

    def resumed_plan(self, plan: SoakPlan) -> SoakPlan:
        """A new length replaces the old one. What decides the play cannot change."""
        for option, asked, fixed in (
            ("--seed", self.seed, plan.seed),
            ("--first-cycle", self.first_cycle, plan.first_cycle),
            ("--hard-every", self.hard_every, plan.hard_every),
        ):
            if asked not in (None, fixed):
                raise BadInput(f"this soak began with {option} {fixed}, and must resume with it")
        if self.cycles is None and self.duration is None:
            return plan
        asked_for = self.new_plan()
        return replace(plan, cycles=asked_for.cycles, duration_s=asked_for.duration_s)

    def resumed_request(self, heading: Heading) -> ShelfRequest:
        """The same boards, unless others are named. Permission to write flash is never remembered."""
        request = replace(self.request, faults=self.request.faults or heading.faults)
        if request.boards or request.shelf_file:
            return request
        return replace(request, boards=heading.boards, shelf_file=heading.shelf_file)

    def command(self, plan: SoakPlan, board_options: Sequence[str] = ()) -> str:
        words = ["rig", "soak"]
        words += ["--cycles", str(plan.cycles)] if plan.cycles else []
        words += ["--duration", f"{math.ceil(plan.duration_s)}s"] if plan.duration_s else []
        words += ["--first-cycle", str(plan.first_cycle)] if plan.first_cycle > 1 else []
        words += ["--hard-every", str(plan.hard_every), "--seed", str(plan.seed)]
        return shell_line([*words, *request_options(self.request, board_options)])

    def resume_command(self, journal: Path) -> str:
        words = ["rig", "soak", "--resume-from", str(journal)]
        if self.reports.absolute() != find_project().reports.absolute():
            words += ["--reports", str(self.reports)]
        words += ["--allow-flash"] if self.request.allow_flash else []
        return shell_line([*words, *(["--over-budget"] if self.request.over_budget else [])])
