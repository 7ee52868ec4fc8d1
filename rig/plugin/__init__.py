"""The pytest plugin."""

import pytest

from rig.plugin.options import add_options


def pytest_addoption(parser: pytest.Parser) -> None:
    add_options(parser)
