"""The pytest plugin."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini("rig_scenarios", "Folders whose YAML files are scenarios.", type="paths")
