"""Writing steps and scenarios as YAML."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

_NEEDS_NO_QUOTES = re.compile(r"\w([\w +.'-]*\w)?", re.ASCII)


def step_text(verb: str, value: Any) -> str:
    return verb if value is None else f"{verb}: {flow_text(value)}"


def flow_text(value: Any) -> str:
    """Plain values as one line of YAML."""
    if isinstance(value, dict):
        pairs = (f"{flow_text(k)}: {flow_text(v)}" for k, v in value.items() if v is not None)
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(flow_text, value))}]"
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value)
    return text if _NEEDS_NO_QUOTES.fullmatch(text) else json.dumps(text, ensure_ascii=False)


def dump_scenario(
    name: str, game: Mapping[str, Any], steps: Sequence[Any], pace: str = "hurried"
) -> str:
    """A file of one scenario. A step is a word, or a mapping of one word to its value."""
    lines = ["version: 1", "scenarios:", f"  - name: {flow_text(name)}"]
    if game:
        lines.append(f"    game: {flow_text(dict(game))}")
    if pace != "hurried":
        lines.append(f"    pace: {pace}")
    lines.append("    steps:")
    for step in steps:
        ((verb, value),) = step.items() if isinstance(step, dict) else [(step, None)]
        lines.append(f"      - {step_text(verb, value)}")
    return "\n".join(lines) + "\n"
