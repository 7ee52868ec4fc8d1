"""Workers on other hosts, reached through xdist's `--tx` gateways."""

import dataclasses
import os
from pathlib import Path
from typing import Any

import pytest

from rig.plugin.options import with_values_joined


def host_of(spec: Any) -> str:
    """The gateway's address, or "" for a worker that shares this host's shelf."""
    address: str = spec.ssh or spec.socket or spec.vagrant_ssh or spec.via or ""
    return address.split()[-1] if address else ""


def is_lost_host(error: BaseException) -> bool:
    """xdist lets a gateway that will not open end the run with a traceback."""
    return (
        isinstance(error, ConnectionError | TimeoutError) or type(error).__name__ == "HostNotFound"
    )


def uses_only_other_hosts(config: pytest.Config) -> bool:
    gateways = [] if config.getoption("collectonly") else config.getoption("tx", None) or []
    return bool(gateways) and all("popen" not in text or "via=" in text for text in gateways)


def detach_paths(config: pytest.Config) -> list[str]:
    """Takes the test paths off the workers' command line, and returns them.

    xdist refuses any argument that names a file here unless it copies that file, and a shelf's
    host has its own checkout. So the paths go in the worker's briefing instead.
    """
    invocation = config.invocation_params
    given = [str(arg) for arg in invocation.args]
    paths = [arg for arg in given if arg in config.option.file_or_dir]

    def names_a_file(option: str, value: str) -> bool:
        is_option = option.startswith("-") and value not in paths
        return is_option and os.path.lexists(value.partition("::")[0])

    args = [arg for arg in with_values_joined(given, names_a_file) if arg not in paths]
    config.invocation_params = dataclasses.replace(invocation, args=tuple(args))
    return [_from_root(path, config) for path in paths]


def _from_root(arg: str, config: pytest.Config) -> str:
    file, separator, test = arg.partition("::")
    path = Path(os.path.normpath(config.invocation_params.dir / file))
    if not path.is_relative_to(config.rootpath):
        return arg
    return path.relative_to(config.rootpath).as_posix() + separator + test
