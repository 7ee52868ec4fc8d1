import shutil
import socket
import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

GATEWAY = """
from execnet.gateway_base import get_execmodel
from execnet.script import socketserver

socketserver.execmodel = get_execmodel("main_thread_only")
listener = socketserver.bind_and_listen("127.0.0.1:0", socketserver.execmodel)
print(listener.getsockname()[1], flush=True)
socketserver.startserver(listener)
"""
WAITS_FOR_THE_OTHER = """
import pathlib, time

FLAG = pathlib.Path({flag!r})

def pytest_runtest_logreport(report):
    if "moved to another host" in str(report.longrepr):
        FLAG.touch()

def pytest_runtest_setup(item):
    deadline = time.monotonic() + 120
    while "south" in (item.config.rootpath / "shelf.yaml").read_text() and not FLAG.exists():
        assert time.monotonic() < deadline
        time.sleep(0.05)
"""


@pytest.fixture
def host(project, tmp_path_factory, monkeypatch):
    """Starts a host on loopback with its own checkout and shelf, and gives its `--tx` option."""
    servers = []

    def start(**boards):
        home = tmp_path_factory.mktemp("host")
        shutil.copytree(project.path, home / "checkout")
        project.write_shelf(home / "checkout", **boards)
        with monkeypatch.context() as environment:
            environment.setenv("RIG_HOME", str(home))
            command = [sys.executable, "-c", GATEWAY]
            servers.append(subprocess.Popen(command, cwd=home, stdout=subprocess.PIPE, text=True))
        port = int(servers[-1].stdout.readline())
        return f"--tx=socket=127.0.0.1:{port}//chdir={home / 'checkout'}"

    yield start
    for server in servers:
        server.kill()
        server.communicate()


def boards_used(project):
    return {result["board"].partition("@")[0] for result in project.results.values()}


def test_each_host_uses_its_own_shelf_and_attachments_reaches_the_controller(project, host):
    project.write_many(8)
    gateways = host(north=""), host(south="")
    (project.path / "game.bin").write_bytes(bytes(range(256)))
    outcome = project.run(
        *("scenarios", "--dist=load", *gateways),
        *("--rig-fault", "no-yacht-bonus", "--rig-firmware", "game.bin"),
    )
    assert outcome.ret == 1
    outcome.assert_outcomes(passed=9, failed=1)
    assert boards_used(project) == {"north", "south"}
    assert outcome.stdout.str().count(": flashed, and answers") == 2
    picture = project.report_folder / "a-second-yacht-is-a-joker/last-screen.png"
    assert picture.read_bytes().startswith(b"\x89PNG")


def test_a_host_with_no_usable_board_gives_its_tests_to_the_other(project, host):
    project.write("scenarios/joker.yaml", "scenarios: [{name: one, steps: [roll]}]")
    project.write_many(12)
    # The healthy host waits for the other's error, so that it has not finished by then.
    project.write("conftest.py", WAITS_FOR_THE_OTHER.format(flag=str(project.path / "gave-up")))
    outcome = project.run("--dist=load", host(north="dead"), host(south=""))
    assert outcome.ret == 0
    assert list(project.verdicts.values()) == ["passed"] * 13
    assert boards_used(project) == {"south"}
    outcome.stdout.fnmatch_lines(["* ran again after a rig fault:", "quarantined north@127.0.0.1*"])


def test_a_host_that_cannot_be_reached_is_a_rig_error(project):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        outcome = project.run("--dist=load", f"--tx=socket=127.0.0.1:{closed.getsockname()[1]}")
    assert outcome.ret == 10
    outcome.stderr.fnmatch_lines(["*rig error: a host cannot be reached*"])
