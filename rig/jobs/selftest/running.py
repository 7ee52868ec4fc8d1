"""Shares the hunts and the clean runs among the cores, and reports each as it ends."""

import multiprocessing
import os
import signal
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from rig.jobs.selftest.suite import load_suite
from rig.jobs.selftest.trials import CleanRun, Hunt, hunt, run_clean
from rig.jobs.selftest.wording import conclude, describe_clean_run, describe_hunt
from rig.verdict import ExitStatus, RigError
from rig.virtual.faults import FAULTS, PlantedFault


class Selftest:
    def __init__(self, folder: Path, workers: int | None, say: Callable[[str], None]) -> None:
        load_suite(folder)  # A bad file is refused before any board starts.
        self._folder = folder
        self._workers = workers or _usable_cores()
        self._say = say
        self._hunts: list[Hunt] = []
        self._runs: list[CleanRun] = []

    def plant(self, faults: Sequence[PlantedFault], seed: int) -> ExitStatus:
        """With only some faults chosen, the clean board runs just their catchers."""
        is_whole = len(faults) == len(FAULTS)
        with self._pool() as pool:
            clean = [pool.submit(run_clean, self._folder, seed)] if is_whole else []
            self._collect([*clean, *(pool.submit(hunt, self._folder, it.name) for it in faults)])
            catchers = frozenset(each.catch.test_id for each in self._hunts if each.catch)
            if catchers and not is_whole:
                self._collect([pool.submit(run_clean, self._folder, seed, catchers)])
        return self._conclude()

    def run_clean(self, times: int, first_seed: int) -> ExitStatus:
        with self._pool() as pool:
            seeds = range(first_seed, first_seed + times)
            self._collect([pool.submit(run_clean, self._folder, seed) for seed in seeds])
        return self._conclude()

    @contextmanager
    def _pool(self) -> Iterator[ProcessPoolExecutor]:
        others = set(multiprocessing.active_children())
        with ProcessPoolExecutor(self._workers, initializer=_ignore_ctrl_c) as pool:
            try:
                yield pool
            except BrokenProcessPool:
                raise RigError("a worker was killed", "try fewer, with --jobs") from None
            except BaseException:
                # A clean run takes minutes, and a virtual board dies with its worker.
                for worker in set(multiprocessing.active_children()) - others:
                    worker.terminate()
                raise

    def _collect(self, futures: Iterable[Future[Any]]) -> None:
        for future in as_completed(futures):
            outcome: Hunt | CleanRun = future.result()
            if isinstance(outcome, Hunt):
                self._hunts.append(outcome)
                self._say("\n".join(describe_hunt(outcome)))
            else:
                self._runs.append(outcome)
                self._say("\n".join(describe_clean_run(outcome, self._folder)))

    def _conclude(self) -> ExitStatus:
        summary, status = conclude(self._hunts, self._runs)
        self._say("virtual boards only: this tests the rig and its scenarios, and no firmware")
        self._say(summary)
        return status


def _ignore_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)  # A forked worker inherits the command's handler.


def _usable_cores() -> int:
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1
