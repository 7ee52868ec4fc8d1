"""Running one test to its true verdict, whatever the boards do meanwhile."""

from rig.jobs.judge.case import Case
from rig.jobs.judge.trial import Trial, judge

__all__ = ["Case", "Trial", "judge"]
