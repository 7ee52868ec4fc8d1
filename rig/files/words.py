"""Matching the words that people type, and quoting them back in messages."""

import difflib
import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from pathlib import PurePath

from rig.verdict import BadInput

_LONGEST_QUOTE = 60
_MOST_CHOICES_LISTED = 24
_URL = re.compile(
    r"(?<=://)([^/?#\n]*)(.*)"
)  # To the line's end, since a password can hold spaces.
_PYSERIAL_OPTIONS = re.compile(r"\?((ign_set_control|poll_modem|logging|timeout)(=[\w.]*)?(&|$))*")
_SECRET_IN_PATH = re.compile(r"((pass|pwd|token|secret|key|auth)\w{,20}=).*", re.IGNORECASE)


@lru_cache(maxsize=4096)
def fold(word: str) -> str:
    """The form in which words are compared: `Rolls-Left` and `rolls left` give `rolls_left`."""
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", word).strip().casefold())


def without_passwords(text: str) -> str:
    """The text without the parts of a URL that can hold a password, whatever it is called there."""
    return _URL.sub(_public_part, text)


def _public_part(url: re.Match[str]) -> str:
    authority, rest = url.groups()
    if "@" in rest:  # Either side of it may be the password.
        return "***"
    path = re.split(r"[?#]", rest)[0]
    if (query := rest[len(path) :]) and not _PYSERIAL_OPTIONS.fullmatch(query):
        query = "?***"
    return authority.rpartition("@")[2] + _SECRET_IN_PATH.sub(r"\1***", path) + query


def quoted(value: object) -> str:
    """A value from a file, short and printable enough for a message."""
    if isinstance(value, dict):
        return "a mapping"
    if isinstance(value, list | tuple):
        return "a list"
    if value is None:
        return "nothing"
    text = without_passwords(str(value))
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


def check_version(what: str, version: int, known: int, file: PurePath | None = None) -> None:
    """Refuse a file that a later rig wrote."""
    if version > known:
        cause = f"this {what} is version {version}, and this rig reads version {known}"
        raise BadInput(f"{cause}; upgrade chyacht-rig", file)
