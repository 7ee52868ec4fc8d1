"""Rewrites a scenario file's stale literals where they stand, and nothing else in it."""

import difflib
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rig.files.text import read_text, replace_lines
from rig.files.words import fold
from rig.files.yaml_reader import Span, YamlText, parse_yaml
from rig.game import Games
from rig.scenario.cases import fill_in, split_cases, values_in_longer_text
from rig.scenario.loading import scenarios_in
from rig.scenario.steps import PlacedStep, flow_text, walk
from rig.verdict import BadInput, Result, StaleValue, Verdict

_BY_HAND = "change it by hand"


@dataclass
class Update:
    diff: str = ""
    left: list[BadInput] = field(default_factory=list)  # Stale literals that it did not rewrite.


@dataclass
class _Literal:
    """One place in the file. Cases, aliases and variables can give it many uses."""

    node: Any
    key: str
    wanted: dict[tuple[object, ...], set[str | None]] = field(default_factory=dict)  # By use.


def update_expects(path: Path, shown: str, results: Sequence[Result], games: Games) -> Update:
    """`results` are all of this file's. Only a test that passed has a say."""
    update = Update()
    try:
        text = read_text(path)
        tree = parse_yaml(text, path, with_spans=True)
        uses, edits = _count_uses(tree), {}
        for span, literal in _stale_literals(tree, path, results, games, update).items():
            if cause := _why_not(literal, uses[span], text):
                line = text.count("\n", 0, max(span[0], 0)) + 1
                update.left.append(BadInput(f"{literal.key}: {cause}", shown, line))
            else:
                (edits[span],) = set.union(*literal.wanted.values())
        if edits:
            update.diff = _write(path, shown, text, edits, games)
    except BadInput as problem:
        update.left.append(BadInput(f"nothing was changed: {problem.cause}", shown, problem.line))
    except OSError as error:
        update.left.append(BadInput(f"cannot write it: {error.strerror}", shown))
    for left in update.left:
        left.file = shown
    return update


def _stale_literals(
    tree: Any, path: Path, results: Sequence[Result], games: Games, update: Update
) -> dict[Span, _Literal]:
    scenarios = {it.name: it for it in scenarios_in(tree, path, games)}
    passes = [result for result in results if result.verdict is Verdict.PASSED]
    runs = Counter(result.name for result in passes)  # With --rig-each, one for each board.
    findings: defaultdict[tuple[str, int, tuple[str, ...]], list[StaleValue]] = defaultdict(list)
    for result in passes:
        for stale in result.findings.stale_values:
            findings[result.name, stale.step, stale.keys].append(stale)
    literals: dict[Span, _Literal] = {}
    for use, found in findings.items():
        name, number, keys = use
        steps = list(walk(scenarios[name].steps)) if name in scenarios else []
        if number >= len(steps) or steps[number].text != found[0].step_text:
            raise BadInput("the file was edited during the run")
        values = {value for stale in found for value in stale.values}
        values |= {""} if len(found) < runs[name] else set()
        written = _written(steps[number], keys)
        for value in values - {""}:
            for part, node, new in _replacements(written, value):
                if not hasattr(node, "span"):
                    cause = f"{keys[-1]}: it is made of variables, and should come to {value}"
                    update.left.append(BadInput(f"{cause}; {_BY_HAND}", path, steps[number].line))
                    continue
                literal = literals.setdefault(node.span, _Literal(node, keys[-1]))
                wanted = literal.wanted.setdefault((*use, part), set())
                wanted |= {new} if len(values) == 1 else {new, None}
    return literals


def _written(placed: PlacedStep, keys: tuple[str, ...]) -> Any:
    node = placed.written
    for depth in range(1, len(keys) + 1):
        node = next(value for key, value in node.items() if placed.step.is_key(key, keys[:depth]))
    return node


def _replacements(node: Any, value: str) -> Iterator[tuple[int, Any, str]]:
    """The smallest parts to change, each in the form in which it was written."""
    if not value.startswith("["):
        yield 0, node, _styled(node, value)
        return
    items = re.findall(r"[^][, ]+", value)
    if isinstance(node, list) and len(node) == len(items):
        pairs = enumerate(zip(node, items, strict=True))
        yield from ((at, old, new) for at, (old, new) in pairs if old != new)
    elif isinstance(node, list):
        yield 0, node, value
    else:
        gap = re.search("[, ]+", node)
        is_run = not gap and node.isdigit() and all(len(item) == 1 for item in items)
        is_run &= len(node) == len(items)
        yield 0, node, ("" if is_run else gap[0] if gap else " ").join(items) or "none"


def _styled(old: Any, new: str) -> str:
    if not isinstance(old, str):
        return new
    if new.isdigit():
        return "$" * old.startswith("$") + (f"{int(new):,}" if "," in old else new)
    for words in (("on", "off"), ("yes", "no")):
        if fold(old) in words and new in ("true", "false"):
            return words[new == "false"]
    return new


def _count_uses(tree: Any) -> Counter[Span]:
    uses: Counter[Span] = Counter()
    for whole in next(value for key, value in tree.items() if fold(key) == "scenarios"):
        template, cases = split_cases(whole)
        # A name may follow its case's values.
        parts = [value for key, value in template.items() if fold(key) != "name"]
        if cases is None:
            uses.update(_spans(parts))
        for case in cases or ():
            uses.update(_spans([fill_in(part, case) for part in parts]))
            uses.update(_spans(list(values_in_longer_text(parts, case))))
    return uses


def _spans(node: Any) -> Iterator[Span]:
    if hasattr(node, "span"):
        yield node.span
    if isinstance(node, dict | list):
        for part in [*node, *node.values()] if isinstance(node, dict) else node:
            yield from _spans(part)


def _why_not(literal: _Literal, uses: int, text: str) -> str:
    node, wanted = literal.node, set.union(*literal.wanted.values())
    old, new = flow_text(node), " or ".join(sorted(filter(None, wanted)))
    if len(wanted) > 1:
        return f"the tests or passes that share {old} disagree, and want {new}; give each its own"
    if len(literal.wanted) < uses:
        return (
            f"{old} should be {new}, but it has another use that holds, or that did not run and "
            "pass; run them all, or give each its own"
        )
    source = text[slice(*node.span)]
    if isinstance(node, YamlText):
        is_plain = source == node
    else:  # What is inside it will go, so nothing else may use that.
        is_plain = bool(re.fullmatch(r"[\[{][^\n#&*$]*", source))
    return "" if is_plain and "\n" not in source else f"{old} should be {new}; {_BY_HAND}"


def _write(path: Path, shown: str, text: str, edits: dict[Span, Any], games: Games) -> str:
    edited = text
    for (start, end), new in sorted(edits.items(), reverse=True):
        edited = edited[:start] + new + edited[end:]
    scenarios_in(parse_yaml(edited, path), path, games)  # It must still load.
    before, after = text.split("\n"), edited.split("\n")
    replace_lines(path, {at: line for at, line in enumerate(after) if line != before[at]})
    return "\n".join(difflib.unified_diff(before, after, shown, shown, n=0, lineterm=""))
