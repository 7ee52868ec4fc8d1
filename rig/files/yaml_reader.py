"""Strict YAML, with the line of every part. Scalars stay text, for a schema to type.

The tree is built from the parser's events with no recursion, since libyaml's own composer
overflows the C stack on deep nesting.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from rig.files.text import read_text
from rig.files.words import fold, quoted
from rig.verdict import BadInput

Span = tuple[int, int]  # Where a value starts and ends in the text that `read_text` gives.


class YamlText(str):
    span: Span


class YamlList(list[Any]):
    __slots__ = ("lines", "span")

    def __init__(self, span: Span = (0, 0)) -> None:
        self.span = span
        self.lines: list[int] = []

    def add(self, value: Any, line: int) -> None:
        self.append(value)
        self.lines.append(line)


class YamlMap(dict[str, Any]):
    __slots__ = ("lines", "span")

    def __init__(self, span: Span = (0, 0)) -> None:
        self.span = span
        self.lines: dict[str, int] = {}  # By folded key.

    def add(self, key: str, value: Any, line: int) -> None:
        self[key] = value
        self.lines[fold(key)] = line


def text_size(text: str) -> int:
    """How many values a text counts as against a limit, so that long text cannot slip under it."""
    return 1 + len(text) // 100


def line_of(node: object, path: Iterable[str | int], default: int | None = None) -> int | None:
    """The line of the deepest part of `path` that the document has.

    Parts that it lacks are passed over, since a model's path also names the members of unions
    and the keys that a short form leaves out.
    """
    line = default
    for part in path:
        if isinstance(node, YamlList) and isinstance(part, int) and part < len(node):
            line, node = node.lines[part], node[part]
        elif isinstance(node, YamlMap) and (key := fold(str(part))) in node.lines:
            line, node = node.lines[key], next(v for k, v in node.items() if fold(k) == key)
    return line


NO_COMPARISONS = (
    "in YAML '>' and '|' start a block of text; write an exact value, or put text in quotes"
)
MAX_DEPTH = 64
TOO_DEEP = f"nested past the limit of {MAX_DEPTH} levels"
NEEDS_SPACE = "a space must follow the colon"

_LIKELY_CAUSES = (
    (r"^[ -]*\t", "a tab is used to indent, and YAML allows only spaces"),
    (r"^```", "this is a Markdown fence, which is no part of the file; remove it"),
    (r"(:|^ *-) +[>|] *[^\s#]", NO_COMPARISONS),
    (r"(^[ -]*|[{,] *)[A-Za-z_]+:[^\s/]", NEEDS_SPACE),
    (r"^ *-[A-Za-z]", "a space must follow the dash"),
    (r"^[ -]*\w+: +[^\s\"'{\[#][^#]*:( |$)", "text with a colon in it must be put in quotes"),
    (r": +[@`%*&!]", "text that starts with a symbol must be put in quotes"),
)
_LONGEST_LINE_EXAMINED = 500


def explain_syntax(error: yaml.MarkedYAMLError, text: str, path: Path) -> BadInput:
    lines = text.split("\n")
    noticed = min(error.problem_mark.line if error.problem_mark else 0, len(lines) - 1)
    began = min(error.context_mark.line, noticed) if error.context_mark else noticed
    if "nesting depth" in str(error.problem):
        return BadInput(TOO_DEEP, path, noticed + 1)
    if conflict := re.search("^(<{7}|={7}|>{7})", text, re.MULTILINE):
        line = text.count("\n", 0, conflict.start()) + 1
        return BadInput("a merge conflict is still marked here", path, line)
    context = error.context or ""
    in_block = "parsing a block" in context
    # A key without its space runs on into the next line, where the parser then stumbles.
    earlier = noticed - 1 if in_block or not context else began
    for number in (noticed, max(earlier, 0)):
        for pattern, cause in _LIKELY_CAUSES:
            if re.search(pattern, lines[number][:_LONGEST_LINE_EXAMINED]):
                return BadInput(cause, path, number + 1)
    if "flow sequence" in context or "flow mapping" in context:
        bracket = "[" if "sequence" in context else "{"
        return BadInput(f"this '{bracket}' is not closed, or lacks a comma", path, began + 1)
    if "quoted scalar" in context and "escape" not in str(error.problem):
        return BadInput("this quotation mark is not closed", path, began + 1)
    if "simple key" in context:
        return BadInput("expected 'key: value' here", path, began + 1)
    hint = "; check that it lines up with the lines above" if in_block or not context else ""
    return BadInput(f"this line is not YAML ({error.problem}){hint}", path, noticed + 1)


MAX_ALIASED_VALUES = 1_000_000

_PARSER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_PLAIN_TAGS = {None, *(f"tag:yaml.org,2002:{t}" for t in ("str", "int", "bool", "seq", "map"))}
_MERGE_KEY = "<<"
_KEY_WITHOUT_SPACE = re.compile(r"(\w[\w -]*):(\S.*)")
_PASTED_SPACES = re.compile("(?:^|(?<=[:,-]))[ \u00a0]+", re.MULTILINE)


def read_yaml(path: Path) -> Any:
    """A file's one document as `YamlMap`, `YamlList` and text. An empty value is None."""
    return parse_yaml(read_text(path), path)


def parse_yaml(text: str, path: Path, *, with_spans: bool = False) -> Any:
    """`with_spans` makes each text a `YamlText`, which is slower."""
    if "\u00a0" in text:
        text = _PASTED_SPACES.sub(lambda spaces: " " * len(spaces[0]), text)
    builder = _TreeBuilder(path, with_spans)
    try:
        for event in yaml.parse(text, _PARSER):
            builder.take(event)
    except yaml.MarkedYAMLError as error:
        raise explain_syntax(error, text, path) from None
    return builder.root


def _ending_at(text: str, end: int) -> YamlText:
    """Its span leaves out any anchor and quotes, and is wrong if it has escapes or line breaks."""
    placed = YamlText(text)
    placed.span = end - len(text), end
    return placed


@dataclass(slots=True)
class _Part:
    """A value being built, and what it would cost with its aliases written out."""

    value: Any
    line: int
    anchor: str | None = None
    size: int = 1
    depth: int = 0
    in_braces: bool = False
    key: str | None = None
    key_line: int = 0


class _TreeBuilder:
    def __init__(self, path: Path, with_spans: bool) -> None:
        self.root: Any = None
        self._with_spans = with_spans
        self._path = path
        self._open: list[_Part] = []
        self._anchors: dict[str, _Part] = {}
        self._aliased_values = 0

    def take(self, event: Any) -> None:
        line = event.start_mark.line + 1
        if getattr(event, "tag", None) not in _PLAIN_TAGS:
            cause = f"the YAML tag {quoted(event.tag)} is not supported"
            raise self._refuse(f"{cause}; put text that starts with '!' in quotes", line)
        kind = type(event)
        if kind is yaml.ScalarEvent:
            self._scalar(event, line)
        elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
            self._check_depth(1, line)
            span = event.end_mark.index - 1, 0  # At its bracket, which follows any anchor.
            value = YamlMap(span) if kind is yaml.MappingStartEvent else YamlList(span)
            self._open.append(_Part(value, line, event.anchor, 1, 1, bool(event.flow_style)))
        elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
            self._close(event.end_mark.index)
        elif kind is yaml.AliasEvent:
            self._alias(event.anchor, line)

    def _scalar(self, event: Any, line: int) -> None:
        text = event.value
        if event.style in (">", "|") and not text.strip():
            raise self._refuse(NO_COMPARISONS, line)
        value = text if text or event.style else None
        if value and self._with_spans:
            value = _ending_at(text, event.end_mark.index - (event.style in ("'", '"')))
        self._attach(_Part(value, line, event.anchor, text_size(text)))

    def _alias(self, name: str, line: int) -> None:
        target = self._anchors.get(name)
        if target is None:
            raise self._refuse(f"the alias {quoted('*' + name)} has no finished anchor above", line)
        self._aliased_values += target.size
        if self._aliased_values > MAX_ALIASED_VALUES:
            cause = f"aliases expand past the limit of {MAX_ALIASED_VALUES:,} values"
            raise self._refuse(cause, line)
        self._check_depth(target.depth, line)
        self._attach(_Part(target.value, line, None, target.size, target.depth))

    def _close(self, end: int) -> None:
        part = self._open.pop()
        part.value.span = part.value.span[0], end
        if isinstance(part.value, YamlMap) and _MERGE_KEY in part.value:
            self._merge(part.value)
        self._attach(part)

    def _merge(self, mapping: YamlMap) -> None:
        merged, line = mapping.pop(_MERGE_KEY), mapping.lines.pop(_MERGE_KEY)
        for source in merged if isinstance(merged, list) else [merged]:
            if not isinstance(source, YamlMap):
                raise self._refuse("'<<' takes a mapping, or a list of them", line)
            for key, value in source.items():
                if fold(key) not in mapping.lines:
                    mapping.add(key, value, source.lines[fold(key)])

    def _attach(self, part: _Part) -> None:
        if part.anchor:
            self._anchors[part.anchor] = part
        if not self._open:
            self._set_root(part)
            return
        parent = self._open[-1]
        parent.size += part.size
        if part.depth >= parent.depth:
            parent.depth = part.depth + 1
        if type(parent.value) is YamlList:
            parent.value.add(part.value, part.line)
        elif parent.key is not None:
            self._add_entry(parent, parent.key, part.value)
        elif isinstance(part.value, str):
            parent.key, parent.key_line = part.value, part.line
        else:
            raise self._refuse(f"a key must be text, not {quoted(part.value)}", part.line)

    def _add_entry(self, parent: _Part, key: str, value: Any) -> None:
        if value is None and parent.in_braces and (pair := _KEY_WITHOUT_SPACE.fullmatch(key)):
            # To YAML, {total:5} is one key with no value.
            value = _ending_at(pair[2], key.span[1]) if isinstance(key, YamlText) else pair[2]
            key = pair[1]
        if first := parent.value.lines.get(fold(key)):
            cause = f"duplicate key {quoted(key)}: it is on line {first} and line {parent.key_line}"
            raise self._refuse(cause, parent.key_line)
        parent.value.add(key, value, parent.key_line)
        parent.key = None

    def _set_root(self, part: _Part) -> None:
        if self.root is None:
            self.root = part.value
        elif part.value is not None:
            raise self._refuse("a second YAML document starts here; remove the '---'", part.line)

    def _check_depth(self, added: int, line: int) -> None:
        if len(self._open) + added > MAX_DEPTH:
            raise self._refuse(TOO_DEEP, line)

    def _refuse(self, cause: str, line: int) -> BadInput:
        return BadInput(cause, self._path, line)
