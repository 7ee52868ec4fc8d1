"""Where the rig keeps its own files, and how it names and writes them."""

import hashlib
import os
import re
import time
from pathlib import Path

MAX_NAME_LENGTH = 80
_REPLACE_PATIENCE_S = 1.0
_WINDOWS_DEVICE = re.compile(r"con|prn|aux|nul|com\d|lpt\d")
_PLAIN_WORDS = re.compile(r"[a-z0-9_]+([ -][a-z0-9_]+)*")


def rig_home() -> Path:
    """The folder for this machine's locks, ledgers and calibrations. It may not exist yet."""
    if chosen := os.environ.get("RIG_HOME"):
        return Path(chosen)
    import platformdirs

    return platformdirs.user_state_path("chyacht-rig", appauthor=False)


def safe_name(text: str) -> str:
    """One path component that is legal on every system.

    Lower-case words are joined with dashes. Any other text also gets a hash, so that names that
    differ in case, punctuation or script stay apart.
    """
    slug = "-".join(re.findall(r"[a-z0-9_]+", text.lower()))
    plain = _PLAIN_WORDS.fullmatch(text) and not (" " in text and "-" in text)
    if plain and len(slug) <= MAX_NAME_LENGTH and not _WINDOWS_DEVICE.fullmatch(slug):
        return slug
    digest = hashlib.sha256(text.encode(errors="backslashreplace")).hexdigest()[:8]
    return f"{slug[: MAX_NAME_LENGTH - len(digest) - 1]}-{digest}".lstrip("-")


def write_atomically(path: Path, data: bytes) -> None:
    """Write a file, making its folder. A crash or a full disk leaves the old contents whole."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{os.urandom(6).hex()}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        _replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def _replace(draft: Path, path: Path) -> None:
    # Windows refuses while a reader or a virus scanner has the old file open.
    deadline = time.monotonic() + (_REPLACE_PATIENCE_S if os.name == "nt" else 0)
    while True:
        try:
            draft.replace(path)
        except PermissionError:
            if time.monotonic() >= deadline:
                raise
            time.sleep(0.02)
        else:
            return
