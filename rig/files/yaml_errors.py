"""Saying in plain words why a file is not YAML."""

import re
from pathlib import Path

import yaml

from rig.verdict import BadInput

NO_COMPARISONS = (
    "in YAML '>' and '|' start a block of text; write an exact value, or put text in quotes"
)
MAX_DEPTH = 64
TOO_DEEP = f"nested past the limit of {MAX_DEPTH} levels"
NEEDS_SPACE = "a space must follow the colon"

_LIKELY_CAUSES = (
    (r"^[ -]*\t", "a tab is used to indent, and YAML allows only spaces"),
    (r"^```", "this is a Markdown fence, which is no part of the file; remove it"),
    (r"^(<{7}|={7}|>{7})", "a merge conflict is still marked here"),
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
