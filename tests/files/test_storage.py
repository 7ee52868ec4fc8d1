import os
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rig.files.storage import safe_name, write_atomically


@given(st.text())
def test_any_text_makes_one_harmless_file_name(text):
    assert re.fullmatch(r"[a-z0-9_][a-z0-9_-]{0,79}", safe_name(text))


def test_names_that_differ_stay_apart():
    names = ["a joker", "A joker", "a/joker", "a joker?", "ジョーカー", "джокер", "con", "x" * 200]
    assert safe_name("a joker") == "a-joker"
    assert len({safe_name(name) for name in names} - {"con"}) == len(names)


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path, monkeypatch):
    def full_disk(_descriptor):
        raise OSError(28, "No space left on device")

    write_atomically(tmp_path / "file", b"old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="No space"):
        write_atomically(tmp_path / "file", b"new")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]
