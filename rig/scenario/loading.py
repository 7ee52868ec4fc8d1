"""Reading a scenario file, and checking all of it before a board is touched."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from rig.files.models import InvalidValue, check_model
from rig.files.words import fold, quoted
from rig.files.yaml_reader import line_of, read_yaml
from rig.game import Games
from rig.scenario.cases import Case, case_names, expanded_size, fill_in, split_cases
from rig.scenario.scenario import Scenario, WrittenFile, WrittenScenario
from rig.scenario.steps import DryRun, Say, check_steps, walk
from rig.verdict import BadInput, Needs

MAX_SCENARIOS = 50_000  # In one file, with its cases filled in.
MAX_CASE_VALUES = 2_000_000


def load_scenarios(path: Path | str, games: Games | None = None) -> list[Scenario]:
    """Every scenario in a file, with one for each case."""
    return scenarios_in(read_yaml(Path(path)), Path(path), games or Games())


def scenarios_in(tree: Any, path: Path, games: Games) -> list[Scenario]:
    if not isinstance(tree, dict):
        cause = "the file is empty" if tree is None else f"the file holds {quoted(tree)}"
        raise BadInput(f"{cause}; it should start with `scenarios:`", path, 1)
    written = check_model(tree, WrittenFile, path, 1).scenarios
    lines = [line_of(tree, ("scenarios", index)) or 1 for index in range(len(written))]
    templates = _split_within_limits(written, lines, path)
    scenarios: dict[str, Scenario] = {}
    for whole, (template, cases), line in zip(written, templates, lines, strict=True):
        if cases is None:
            made = [_build(whole, path, line, games)]
        else:
            made = list(_build_cases(whole, template, cases, (path, line), games))
        for scenario in made:
            if (first := scenarios.setdefault(scenario.name, scenario)) is not scenario:
                cause = f"the name {quoted(scenario.name)} is on line {first.line} and line {line}"
                raise BadInput(f"{cause}; each scenario needs its own", path, line)
    return list(scenarios.values())


def parse_scenario(written: Mapping[str, Any], games: Games | None = None) -> Scenario:
    """One scenario, without cases, from plain values."""
    if "cases" in written:
        raise BadInput("cases make several scenarios, so they need a file")
    return _build(dict(written), None, None, games or Games())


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
    whole: Any, template: Any, cases: list[Case], place: tuple[Path, int], games: Games
) -> Iterator[Scenario]:
    path, line = place
    made = []
    for index, case in enumerate(cases):
        try:
            with _blaming(template, path, line):
                made.append(_build(fill_in(template, case), path, line, games))
        except BadInput as problem:
            cause = f"{problem.cause} (in the case on line {line_of(whole, ('cases', index))})"
            raise BadInput(cause, path, problem.line) from None
    names = case_names([scenario.name for scenario in made], cases)
    return (replace(scenario, name=name) for scenario, name in zip(made, names, strict=True))


def _build(tree: Any, path: Path | None, line: int | None, games: Games) -> Scenario:
    keys = {fold(str(key)): it for key, it in tree.items()} if isinstance(tree, dict) else {}
    game = games[str(keys["game_id"]).strip()] if keys.get("game_id") else games.built_in
    written = check_model(tree, game.scenario_model() or WrittenScenario, path, line)
    all_steps = list(walk(written.steps))
    for placed in all_steps:
        if (owner := placed.step.game_id) not in ("", game.id):
            cause = f"{placed.text}: this is a step of {owner}, and the scenario is for {game.id}"
            raise BadInput(cause, path, placed.line)
    has_own_keys = bool(written.model_fields_set - set(WrittenScenario.model_fields))
    is_plain = not has_own_keys and not any(it.step.game_id for it in all_steps)
    is_raw = is_plain and any(isinstance(it.step, Say) for it in all_steps)
    steps = (*([] if is_raw else written.opening(tree, line)), *written.steps)
    dry_run = DryRun() if is_raw else written.dry_run(game)
    try:
        check_steps(steps, dry_run)
    except BadInput as problem:
        raise BadInput(problem.cause, path, problem.line) from None
    needs = Needs(
        dry_run.saves,
        dry_run.full_build,
        dry_run.hard_reset,
        dry_run.camera,
        written.labels,
        game_ids=frozenset([] if is_plain and not written.game_id else [game.id]),
    )
    return Scenario(
        written.name, path, line or 1, needs, steps, written.seed, written.marks, is_raw=is_raw
    )


@contextmanager
def _blaming(tree: Any, path: Path, line: int) -> Iterator[None]:
    try:
        yield
    except InvalidValue as problem:
        raise BadInput(str(problem), path, line_of(tree, problem.path, line)) from None
