"""A line from the rig, outside pytest's header and summary."""

import pytest


def say(config: pytest.Config, text: str) -> None:
    from rig.report.text import printable

    if reporter := config.pluginmanager.get_plugin("terminalreporter"):
        reporter.write_line(f"rig: {printable(text)}")
        reporter.flush()
