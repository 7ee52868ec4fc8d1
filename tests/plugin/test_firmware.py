import pytest

from rig.virtual.process import VirtualProcess, VirtualSettings

GAME = bytes(range(256)) * 8


@pytest.mark.parametrize("workers", [(), ("-n", "auto")])
def test_the_shelf_is_flashed_once_before_the_first_test(project, workers):
    (project.path / "game.bin").write_bytes(GAME)
    port = project.path / "port"
    with VirtualProcess(VirtualSettings(no_game=True, symlink=port)) as board:
        done = project.run("--rig-board", str(port), "--rig-firmware", "game.bin", *workers)
        assert (board.image(), board.counts()["boots"]) == (GAME, 1)
    assert done.ret == 0
    done.assert_outcomes(passed=2)


def test_old_firmware_is_never_tested_in_place_of_the_new(project):
    (project.path / "game.bin").write_bytes(GAME)
    done = project.run("--rig-board", "virtual:revision=1", "--rig-firmware", "game.bin")
    assert done.ret == 10
    assert set(project.verdicts.values()) == {"rig error"}
