"""A virtual board behind the real ser2net."""

import shutil
import socket
import subprocess

import pytest

from rig.shelf.reset import enter_bootloader
from rig.verdict import Verdict
from tests.runner.games import retries, run, save_and_continue, two_yachts
from tests.shelf.shelves import until

SER2NET = shutil.which("ser2net") or shutil.which("ser2net", path="/usr/sbin")
CONFIGURATION = """\
connection: &board
  accepter: telnet(rfc2217),tcp,127.0.0.1,{port}
  connector: serialdev,{device},115200n81,local
"""

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not SER2NET, reason="ser2net is not installed"),
    pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning"),
]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture
def remote(shelves, bus, tmp_path):
    """Gives the shelf and the board, with these settings."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    file = tmp_path / "ser2net.yaml"
    file.write_text(CONFIGURATION.format(port=port, device=tmp_path / "tty"))
    # A pty has no DTR for ser2net to set, and so no acknowledgement for pyserial to wait for.
    entry = {"name": "far", "port": f"rfc2217://127.0.0.1:{port}?ign_set_control"}

    def start(**settings):
        board = bus.attach(symlink=tmp_path / "tty", away_s=0.5, **settings)
        until(lambda: is_listening(port))
        return shelves.write(entry, flash_writes=True).open(), board

    with subprocess.Popen([SER2NET, "-n", "-u", "-c", file]) as server:
        yield start
        server.kill()


def test_a_save_survives_a_hard_reboot(remote):
    shelf, board = remote()
    result = run(shelf, lambda player: save_and_continue(player, hard=True), saves=1)
    assert (result.verdict, result.virtual, retries(result)) == (Verdict.PASSED, False, [])
    assert [
        not_checked.check
        for not_checked in result.findings.not_checked
        if "pages" in not_checked.check
    ] == []
    assert board.counts()["boots"] == 2
    assert shelf.health()["wear"][0]["lifetime"] == 1


def test_an_unplugged_board_is_found_again(remote):
    shelf, _ = remote(unplug_after=100, replug_s=1, faults=("no-yacht-bonus",))
    result = run(shelf, two_yachts)
    assert (result.verdict, retries(result)) == (Verdict.FAILED, [("far", "resynchronising")])


def test_the_touch_crosses_the_network(remote):
    shelf, _ = remote(release=True)
    with shelf.claim("far") as lease:
        assert enter_bootloader(lease).client.hello().has_game
