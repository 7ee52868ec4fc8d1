"""`cases`: one scenario for each mapping, with `$name` standing for a value."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from rig.files.models import InvalidValue
from rig.files.words import fold, quoted, unknown
from rig.files.yaml_reader import YamlList, YamlMap, text_size

_REFERENCE = re.compile(r"\$(?:([^\W\d]\w*)|\{([^\W\d]\w*)\})")
_LONGEST_LABEL = 60
_FREE_TEXT = ("name", "snapshot")  # Here a `$word` that no case defines is just text.

Case = dict[str, Any]  # By folded name.


def split_cases(written: Any) -> tuple[Any, list[Case] | None]:
    """A scenario without its cases, and the cases."""
    keys = [k for k in written if fold(k) == "cases"] if isinstance(written, YamlMap) else []
    if not keys:
        return written, None
    cases = written[keys[0]]
    if not isinstance(cases, list) or not cases:
        raise InvalidValue("cases: expected a list of mappings, such as [{ante: 5}]", "cases")
    for index, case in enumerate(cases):
        if not isinstance(case, dict):
            raise InvalidValue(f"cases: expected a mapping, not {quoted(case)}", "cases", index)
        for name, value in case.items():
            if value is None:
                raise InvalidValue(f"cases: {quoted(name)} has no value", "cases", index, name)
    template = YamlMap()
    for key, value in written.items():
        if key != keys[0]:
            template.add(key, value, written.lines[fold(key)])
    return template, [{fold(k.removeprefix("$")): v for k, v in case.items()} for case in cases]


def expanded_size(template: Any, cases: list[Case]) -> int:
    """How many values filling in every case would make, found without doing so."""
    texts = list(_texts(template))
    uses = Counter(_name(found) for text in texts for found in _REFERENCE.finditer(text))
    filled = sum(
        uses[name] * sum(map(text_size, _texts(value)))
        for case in cases
        for name, value in case.items()
    )
    return len(cases) * sum(map(text_size, texts)) + filled


def fill_in(node: Any, case: Case, *, free_text: bool = False) -> Any:
    if isinstance(node, str):
        return _fill_text(node, case, free_text) if "$" in node else node
    if isinstance(node, YamlList):
        items = YamlList(node.span)
        for index, item in enumerate(node):
            items.add(_fill_part(item, case, index, free_text), node.lines[index])
        return items
    if isinstance(node, YamlMap):
        mapping = YamlMap(node.span)
        for key, value in node.items():
            new_key = _fill_part(key, case, key, False)
            if not isinstance(new_key, str) or fold(new_key) in mapping.lines:
                raise InvalidValue(f"{quoted(key)} does not give a key of its own", key)
            filled = _fill_part(value, case, key, fold(key) in _FREE_TEXT)
            mapping.add(new_key, filled, node.lines[fold(key)])
        return mapping
    return node


def values_in_longer_text(node: Any, case: Case) -> Iterator[Any]:
    """The case's values that `fill_in` copies into other text, such as `$first $second`."""
    if isinstance(node, str) and not _REFERENCE.fullmatch(node):
        yield from (case.get(_name(found)) for found in _REFERENCE.finditer(node))
    elif isinstance(node, list):
        for item in node:
            yield from values_in_longer_text(item, case)
    elif isinstance(node, dict):
        for key, value in node.items():
            is_free_text = fold(key) in _FREE_TEXT and isinstance(value, str)
            yield from values_in_longer_text([key, f"{value} " if is_free_text else value], case)


def case_names(names: list[str], cases: list[Case]) -> list[str]:
    """Names that tell the cases apart: their own, else with their values, else numbered too."""
    if len(set(names)) == len(names):
        return names
    labels = ["-".join(map(_label, case.values())) for case in cases]
    if len(set(labels)) < len(labels) or max(map(len, labels)) > _LONGEST_LABEL:
        labels = [str(number) for number in range(1, len(cases) + 1)]
    return [f"{name}[{label}]" for name, label in zip(names, labels, strict=True)]


def _fill_part(node: Any, case: Case, place: str | int, free_text: bool) -> Any:
    try:
        return fill_in(node, case, free_text=free_text)
    except InvalidValue as problem:
        raise InvalidValue(str(problem), place, *problem.path) from None


def _fill_text(text: str, case: Case, free_text: bool) -> Any:
    def value_of(found: re.Match[str]) -> Any:
        if _name(found) in case:
            return case[_name(found)]
        if free_text:
            return found[0]
        raise InvalidValue(unknown("variable", found[0], (f"${name}" for name in case)))

    if not free_text and (whole := _REFERENCE.fullmatch(text)):
        return value_of(whole)
    return _REFERENCE.sub(lambda found: " ".join(filter(None, _texts(value_of(found)))), text)


def _name(reference: re.Match[str]) -> str:
    return fold(reference[1] or reference[2])


def _label(value: Any) -> str:
    texts = list(filter(None, _texts(value)))
    joined = ("" if all(len(text) == 1 for text in texts) else ",").join(texts)
    return re.sub(r"[^\w ,.$+-]", "_", joined)


def _texts(node: Any) -> Iterator[str]:
    """Every key and scalar, and an empty text for each other value."""
    yield node if isinstance(node, str) else ""
    if isinstance(node, dict):
        for key, value in node.items():
            yield key
            yield from _texts(value)
    elif isinstance(node, list):
        for item in node:
            yield from _texts(item)
