"""Reading a scenario file, and checking all of it before a board is touched."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from rig.files.models import InvalidValue, check_model
from rig.files.tree import line_of
from rig.files.words import fold, quoted
from rig.files.yaml_reader import read_yaml
from rig.rules import STOCK, FirmwareConfig
from rig.scenario.cases import Case, case_names, expanded_size, fill_in, split_cases
from rig.scenario.dumping import step_text
from rig.scenario.file_format import WrittenFile, WrittenScenario
from rig.scenario.outline import DryRun
from rig.scenario.scenario import Scenario
from rig.scenario.steps.base import PlacedStep
from rig.scenario.steps.sequence import check_steps
from rig.verdict import BadInput

MAX_SCENARIOS = 50_000  # In one file, with its cases filled in.
MAX_CASE_VALUES = 2_000_000


def load_scenarios(path: Path | str, config: FirmwareConfig = STOCK) -> list[Scenario]:
    """Every scenario in a file, with one for each case."""
    path = Path(path)
    tree = read_yaml(path)
    if not isinstance(tree, dict):
        cause = "the file is empty" if tree is None else f"the file holds {quoted(tree)}"
        raise BadInput(f"{cause}; it should start with `scenarios:`", path, 1)
    written = check_model(tree, WrittenFile, path, 1).scenarios
    lines = [line_of(tree, ("scenarios", index)) or 1 for index in range(len(written))]
    templates = _split_within_limits(written, lines, path)
    scenarios: dict[str, Scenario] = {}
    for whole, (template, cases), line in zip(written, templates, lines, strict=True):
        if cases is None:
            made = [_build(whole, path, line, config)]
        else:
            made = list(_build_cases(whole, template, cases, (path, line), config))
        for scenario in made:
            if (first := scenarios.setdefault(scenario.name, scenario)) is not scenario:
                cause = f"the name {quoted(scenario.name)} is on line {first.line} and line {line}"
                raise BadInput(f"{cause}; each scenario needs its own", path, line)
    return list(scenarios.values())


def parse_scenario(written: Mapping[str, Any], config: FirmwareConfig = STOCK) -> Scenario:
    """One scenario, without cases, from plain values."""
    if "cases" in written:
        raise BadInput("cases make several scenarios, so they need a file")
    return _build(dict(written), None, None, config)


def _split_within_limits(
    written: list[Any], lines: list[int], path: Path
) -> list[tuple[Any, list[Case] | None]]:
    templates = []
    count = size = 0
    for whole, line in zip(written, lines, strict=True):
        with _blaming(whole, path, line):
            template, cases = split_cases(whole)
        templates.append((template, cases))
        count += len(cases) if cases else 1
        size += expanded_size(template, cases) if cases else 0
        if count > MAX_SCENARIOS:
            raise BadInput(f"the file passes the limit of {MAX_SCENARIOS:,} scenarios", path, line)
        if size > MAX_CASE_VALUES:
            raise BadInput(f"cases expand past the limit of {MAX_CASE_VALUES:,} values", path, line)
    return templates


def _build_cases(
    whole: Any, template: Any, cases: list[Case], place: tuple[Path, int], config: FirmwareConfig
) -> Iterator[Scenario]:
    path, line = place
    made = []
    for index, case in enumerate(cases):
        try:
            with _blaming(template, path, line):
                made.append(_build(fill_in(template, case), path, line, config))
        except BadInput as problem:
            cause = f"{problem.cause} (in the case on line {line_of(whole, ('cases', index))})"
            raise BadInput(cause, path, problem.line) from None
    names = case_names([scenario.name for scenario in made], cases)
    return (replace(scenario, name=name) for scenario, name in zip(made, names, strict=True))


def _build(tree: Any, path: Path | None, line: int | None, config: FirmwareConfig) -> Scenario:
    written = check_model(tree, WrittenScenario, path, line)
    game = next((value for key, value in tree.items() if fold(key) == "game"), None)
    opening = PlacedStep(written.game, step_text("new_game", game), line_of(tree, ["game"], line))
    steps = (opening, *written.steps)
    dry_run = DryRun(config)
    dry_run.camera = written.see
    try:
        check_steps(steps, dry_run)
    except BadInput as problem:
        raise BadInput(problem.cause, path, problem.line) from None
    return Scenario(
        name=written.name,
        file=path,
        line=line or 1,
        needs=dry_run.needs(written.labels),
        steps=steps,
        seed=written.game.seed,
        marks=written.marks,
        pace=written.pace,
        see=written.see,
        house_legal=written.house == "legal",
    )


@contextmanager
def _blaming(tree: Any, path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except InvalidValue as problem:
        raise BadInput(str(problem), path, line_of(tree, problem.path, line)) from None
