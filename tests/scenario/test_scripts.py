import pytest
from PIL import Image

from rig.virtual.process import VirtualProcess, VirtualSettings

EVERY_VERB = """\
# Each verb of upstream's scripts.
say R 5
say J P
wait 10
step 2
snap table
rec start 4
tap A
idle 8
rec stop throw
hold LEFT+UP
release
say H
gif tray 3 2
free 0.05
freegif live 0.1 0.05
perf turn
cal
snap after
"""


def test_every_verb_runs_and_the_files_are_upstreams(rig, tmp_path):
    (tmp_path / "all.txt").write_text(EVERY_VERB)
    done = rig("run", "all.txt", "out")
    assert done.status == 0
    sizes = {path.name: Image.open(path).size for path in (tmp_path / "out").iterdir()}
    assert sizes.pop("sheet.png")
    assert sizes == {
        **dict.fromkeys(["table.png", "after.png"], (384, 384)),
        **dict.fromkeys(["throw.gif", "tray.gif", "live.gif"], (256, 256)),
    }
    assert "STATE 495 0 0 2 " in done.out
    assert "turn PERF " in done.out


@pytest.mark.parametrize("line", ["say G 99", "prof"])
def test_err_ends_the_script_at_its_line(rig, tmp_path, line):
    (tmp_path / "s.txt").write_text(f"say J P\n{line}\nsnap late\n")
    done = rig("run", "s.txt", "out", "--board", "sim:rig virtual --stdio")
    assert done.status == 1
    assert f"s.txt:2: {line}" in done.out
    assert not (tmp_path / "out" / "late.png").exists()


def test_a_script_may_not_save_on_a_physical_board_without_leave(rig, tmp_path):
    (tmp_path / "s.txt").write_text("say J P\nwait 2\ntap START\ntap UP\ntap A\nwait 20\n")
    with VirtualProcess(VirtualSettings()) as board:
        refused = rig("run", "s.txt", "out", "--board", board.port())
        assert (refused.status, board.counts()["flash_writes"]) == (10, 0)
        allowed = rig("run", "s.txt", "out", "--board", board.port(), "--allow-flash")
        assert (allowed.status, board.counts()["flash_writes"]) == (0, 1)
    assert "1 save in this run" in allowed.out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tapp A", "did you mean 'tap'?"),
        ("tap Z", "unknown button"),
        ("wait", "expected `wait N`"),
        ("snap ../out", "cannot be the name of a file"),
        ("rec stop x", "no `rec start`"),
        ("say B", "bootloader"),
    ],
)
def test_a_bad_line_is_refused_before_anything_runs(rig, tmp_path, line, cause):
    (tmp_path / "s.txt").write_text(f"snap first\n{line}\n")
    done = rig("run", "s.txt", "out")
    assert (done.status, (tmp_path / "out").exists()) == (2, False)
    assert "s.txt:2: " in done.err
    assert cause in done.err
