"""Limits on what a throw may cost the board."""

from dataclasses import dataclass

from rig.protocol import Perf
from rig.verdict import Findings, FirmwareFailure, FrameTimes, Mismatch


@dataclass(frozen=True)
class FrameBudget:
    mean_ms: float | None = None
    worst_ms: float | None = None
    late_frames: int | None = None
    stack_bytes: int | None = None

    def check(self, perf: Perf, findings: Findings) -> None:
        if not perf.frames:
            raise FirmwareFailure("the board says that it drew no frame during the throw")
        if not (perf.mean_us or perf.worst_us or perf.stack_bytes):
            findings.not_applicable("frame budget", "this board reports no render times or stack")
            return
        findings.frame_times.append(
            FrameTimes(perf.mean_us, perf.worst_us, perf.late_frames, perf.frames, perf.stack_bytes)
        )
        figures = {
            "mean_ms": (self.mean_ms, perf.mean_us / 1000),
            "worst_ms": (self.worst_ms, perf.worst_us / 1000),
            "late_frames": (self.late_frames, perf.late_frames),
            "stack_bytes": (self.stack_bytes, perf.stack_bytes),
        }
        for name in ("mean_ms", "worst_ms", "stack_bytes"):
            limit, measured = figures[name]
            if limit is not None and not measured:
                findings.not_applicable(f"frame budget for {name}", "this board reports it as 0")
        overruns = [
            Mismatch(name, f"at most {limit:g}", f"{measured:g}")
            for name, (limit, measured) in figures.items()
            if limit is not None and measured > limit
        ]
        if overruns:
            raise FirmwareFailure(f"over budget in a throw of {perf.frames} frames", overruns)
