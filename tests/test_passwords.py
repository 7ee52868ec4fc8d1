"""A password in a URL reaches neither the terminal nor any file that the rig writes."""

import os
import socket
from pathlib import Path

import pytest

from rig.virtual.process import VirtualProcess, VirtualSettings

PASSWORD = "hunter2"
SCENARIO = "scenarios: [{name: a, steps: [{roll: {see: true}}, {expect: {purse: 1}}]}]"


def leaks(folder, *outputs):
    files = [*folder.glob("reports/**/*"), *Path(os.environ["RIG_HOME"]).rglob("*")]
    texts = {str(file): file.read_bytes().decode("latin-1") for file in files if file.is_file()}
    texts |= dict.fromkeys(outputs, "")
    return [name for name, text in texts.items() if PASSWORD in name + text]


@pytest.fixture
def refusing_address():
    with socket.socket() as bound:
        bound.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{bound.getsockname()[1]}"


def test_a_cameras_password_stays_out_of_a_run(pytester, refusing_address):
    camera = f"http://me:{PASSWORD}@{refusing_address}/video?user=me&pwd={PASSWORD}"
    pytester.makefile(".yaml", a=SCENARIO)
    pytester.makefile(".yaml", shelf=f"boards: [{{name: b, virtual: true, camera: '{camera}'}}]")
    run = pytester.runpytest_subprocess("a.yaml", "--showlocals")
    assert f"{refusing_address}/video" in run.stdout.str()
    assert leaks(pytester.path, run.stdout.str(), run.stderr.str()) == []


def test_a_boards_password_stays_out_of_a_run(pytester):
    pytester.makefile(".yaml", a=SCENARIO)
    with VirtualProcess(VirtualSettings(socket=True)) as board:
        port = board.port()
        spec = port.replace("://", f"://me:{PASSWORD}@")
        run = pytester.runpytest_subprocess("a.yaml", "--rig-board", spec)
    assert (run.ret, port in run.stdout.str()) == (1, True)
    assert leaks(pytester.path, run.stdout.str(), run.stderr.str()) == []


def test_a_boards_password_stays_out_of_a_soak_that_can_still_be_resumed(rig, tmp_path):
    with VirtualProcess(VirtualSettings(socket=True)) as board:
        spec = board.port().replace("://", f"://me:{PASSWORD}@")
        first = rig("soak", "--cycles=1", "--hard-every=0", "--allow-flash", "--board", spec)
        second = rig("soak", "--cycles=2", "--resume", "--allow-flash")
    assert (first.status, second.status) == (0, 0)
    assert leaks(tmp_path, first.out, first.err, second.out, second.err) == []


@pytest.mark.parametrize(
    "boards",
    [
        "{name: a, port: 'rfc2217://lab.example:2217?password=PW'}",
        "{name: a, port: 'rfc2217://me:PW@lab.example'}",
        "{name: a, port: 'http://me:PW@lab.example:80'}",
        "{name: a, sim: a, camera: &c 'http://h?p=PW'}, {name: b, sim: b, camera: *c}",
    ],
)
def test_a_mistake_in_a_shelf_is_told_without_its_password(rig, tmp_path, boards):
    (tmp_path / "shelf.yaml").write_text(f"boards: [{boards.replace('PW', PASSWORD)}]")
    done = rig("boards")
    assert (done.status, "shelf.yaml:1" in done.err) == (2, True)
    assert leaks(tmp_path, done.out, done.err) == []
