"""What the two update options do once every result is in, in the process that has the report."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import pytest

from rig.plugin import detection
from rig.plugin.fixtures import DESELECTED, uses_rig
from rig.plugin.items import ScenarioItem
from rig.plugin.session import RigSession, goldens_folder
from rig.report.records import Entry, Run
from rig.scenario.steps import walk
from rig.verdict import BadInput, Verdict

UNUSED_NOT_KNOWN = "Unused goldens are listed only when every test of the project runs and passes."


def update_scenario_files(config: pytest.Config, run: Run) -> list[BadInput]:
    """Gives the stale literals that are left."""
    from rig.scenario.updating import update_expects

    by_file: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in run.results:
        by_file[entry.file].append(entry)
    here, games = config.invocation_params.dir, RigSession.of(config).games
    updates = [
        update_expects(here / file, file, entries, games)
        for file, entries in sorted(by_file.items())
        if any(entry.findings.stale_values for entry in entries)
    ]
    run.expects_diff = "\n".join(update.diff for update in updates if update.diff)
    left = [problem for update in updates for problem in update.left]
    if any(it.findings.stale_values and it.verdict is not Verdict.PASSED for it in run.results):
        run.about.notices.append("Stale expect values stay in the tests that did not pass.")
    elif not (run.expects_diff or left):
        run.about.notices.append("No expect value was updated.")
    return left


def list_unused_goldens(config: pytest.Config, run: Run, *, has_every_snapshot: bool) -> None:
    from rig.camera.goldens import unused_goldens

    if has_every_snapshot and not run.not_run and set(run.counts()) == {Verdict.PASSED}:
        used = (golden for entry in run.results for golden in entry.findings.goldens_used)
        run.goldens_unused = unused_goldens(goldens_folder(config), used)
    else:
        run.about.notices.append(UNUSED_NOT_KNOWN)


def has_every_snapshot(session: pytest.Session) -> bool:
    """Whether this run leaves out no test of the project that might use a golden."""
    config = session.config
    deselected = config.stash.get(DESELECTED, [])
    if any("::" in arg for arg in config.args) or config.getoption("lf", False):
        return False
    if any(map(_may_use_goldens, deselected)):
        return False
    collected = {item.path for item in (*session.items, *deselected)}
    return collected.issuperset(_test_files(config))


def _may_use_goldens(item: pytest.Item) -> bool:
    if isinstance(item, ScenarioItem) and item.path.suffix.lower() in detection.SCENARIO_SUFFIXES:
        return any("snapshot" in placed.text.lower() for placed in walk(item.scenario.steps))
    return uses_rig(item)


def _test_files(config: pytest.Config) -> Iterator[Path]:
    not_entered = [*config.getini("norecursedirs"), "__pycache__"]
    for folder, folders, names in os.walk(config.rootpath):
        folders[:] = [
            name
            for name in folders
            if not any(map(Path(name).match, not_entered))
            and not Path(folder, name, "pyvenv.cfg").exists()
        ]
        for path in (Path(folder, name) for name in names):
            is_python = any(map(path.match, config.getini("python_files")))
            if is_python or detection.is_ours(path, config, False, is_wanted=False):
                yield path
