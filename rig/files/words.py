"""Matching the words that people type, and quoting them back in messages."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

_LONGEST_QUOTE = 60
_MOST_CHOICES_LISTED = 24


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """The form in which words are compared: `Rolls-Left` and `rolls left` give `rolls_left`."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", word).strip().casefold())


def quoted(value: object) -> str:
    """A value from a file, short and printable enough for a message."""
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list | tuple):
        return "a list"
    if value is None:
        return "nothing"
    text = str(value)
    return repr(text if len(text) <= _LONGEST_QUOTE else text[:_LONGEST_QUOTE] + "...")


def unknown(kind: str, word: object, choices: Iterable[str]) -> str:
    """A message for a word that is none of the choices, with the nearest if one is near."""
    known = list(choices)
    by_folded = {fold(choice): choice for choice in known}
    opening = f"unknown {kind} {quoted(word)}"
    if isinstance(word, str) and (
        near := difflib.get_close_matches(fold(word[:_LONGEST_QUOTE]), by_folded, n=1)
    ):
        return f"{opening}; did you mean '{by_folded[near[0]]}'?"
    if 0 < len(known) <= _MOST_CHOICES_LISTED:
        return f"{opening}; choose from {', '.join(known)}"
    return opening
