"""Holding a run to its flash budgets: the cost stated first, and each save counted beforehand."""

from collections.abc import Sequence
from typing import TypedDict

from rig.shelf.entries import BoardEntry, Budget
from rig.shelf.errors import OverBudget
from rig.shelf.ledger import Counts, Ledger
from rig.shelf.request import ShelfRequest
from rig.verdict import Skip


class WearRow(TypedDict):
    board: str
    run: int
    lifetime: int
    run_budget: int
    lifetime_budget: int


class Wear:
    def __init__(self, request: ShelfRequest) -> None:
        self._request = request

    def may_write(self, entry: BoardEntry) -> bool:
        return entry.flash_writes or self._request.allow_flash

    def affords(self, entry: BoardEntry, saves: int) -> bool:
        if entry.budget is None or self._request.over_budget:
            return True
        return saves <= self._room(entry.budget, Ledger(entry.key).read())

    def count_save(self, entry: BoardEntry) -> None:
        """Call this before the write, so that a crash can only make the count too high."""
        if not self.may_write(entry):
            raise self.no_permission_to_write([entry])
        if entry.budget is None:
            return
        with Ledger(entry.key).changing() as counts:
            if self._room(entry.budget, counts) < 1 and not self._request.over_budget:
                raise self.refusal([entry], 1)
            counts.add_one(self._request.run_id)

    def check_cost(self, entries: Sequence[BoardEntry], saves: int | None, each: bool) -> str:
        """Refuse a run that cannot fit, else say what it will cost. Empty if nothing will wear."""
        writable = [entry for entry in entries if self.may_write(entry)]
        budgets = [(entry, entry.budget) for entry in writable if entry.budget]
        if saves == 0 or not budgets:
            return ""
        rooms = [self._room(budget, Ledger(entry.key).read()) for entry, budget in budgets]
        wearing = [entry for entry, _ in budgets]
        if saves is not None and not self._request.over_budget:
            short = [entry for entry, room in zip(wearing, rooms, strict=True) if room < saves]
            if short and (each or (len(wearing) == len(writable) and sum(rooms) < saves)):
                raise self.refusal(short, saves)
        left = ", ".join(
            f"{room:,} on {entry.name}" for entry, room in zip(wearing, rooms, strict=True)
        )
        cost = "an unknown number of saves" if saves is None else f"about {count_saves(saves)}"
        spread = "" if len(writable) == 1 else " on each board" if each else " in all"
        lifted = " (lifted for this run)" if self._request.over_budget else ""
        return f"flash wear: this run makes {cost}{spread}; the budget allows {left}{lifted}"

    def no_permission_to_write(self, entries: Sequence[BoardEntry]) -> Skip:
        names = ", ".join(entry.name for entry in entries)
        return Skip(
            f"saving would overwrite the save on {names} and wear the flash: pass "
            f"{self._request.option('allow-flash')}, or set `flash_writes: true` on the shelf"
        )

    def refusal(self, entries: Sequence[BoardEntry], saves: int) -> OverBudget:
        standing = "; ".join(describe_wear(row) for entry in entries if (row := self.row(entry)))
        return OverBudget(
            f"{count_saves(saves)} more would pass the flash wear budget ({standing})",
            f"save less, raise `wear` in the shelf file, or pass "
            f"{self._request.option('over-budget')}",
        )

    def row(self, entry: BoardEntry) -> WearRow | None:
        if entry.budget is None:
            return None
        counts = Ledger(entry.key).read()
        return WearRow(
            board=entry.name,
            run=counts.of_run(self._request.run_id),
            lifetime=counts.lifetime,
            run_budget=entry.budget.per_run,
            lifetime_budget=entry.budget.lifetime,
        )

    def _room(self, budget: Budget, counts: Counts) -> int:
        this_run = budget.per_run - counts.of_run(self._request.run_id)
        return max(0, min(this_run, budget.lifetime - counts.lifetime))


def count_saves(saves: int) -> str:
    return "1 save" if saves == 1 else f"{saves:,} saves"


def describe_wear(row: WearRow) -> str:
    return (
        f"{row['board']}: {count_saves(row['run'])} in this run of {row['run_budget']:,} allowed, "
        f"{row['lifetime']:,} in its life of {row['lifetime_budget']:,}"
    )
