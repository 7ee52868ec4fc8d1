import pytest

from rig.camera.goldens import Goldens
from rig.verdict import FirmwareFailure, Skip
from tests.games.chyacht.player.scripted_board import ScriptedBoard, checks_of
from tests.games.chyacht.vision.tables import table


def snapshots_of(board=None, goldens=None, **settings):
    board = board or ScriptedBoard(lambda tick: table())
    return checks_of(board, goldens, **settings)[0].snapshots


def test_missing_goldens_skip_the_test_at_its_end(tmp_path):
    snapshots = snapshots_of(goldens=Goldens(tmp_path, "firmware"))
    for name in ("one", "two"):
        snapshots.compare(name, [snapshots.take()])
    with pytest.raises(Skip, match=r'no golden "one".*and 1 more'):
        snapshots.finish()


def test_a_film_is_compared_frame_by_frame(tmp_path):
    def film(goldens, step):
        snapshots = snapshots_of(goldens=goldens)
        snapshots.compare("count", [table(purse=frame * step) for frame in range(3)])
        snapshots.finish()
        return snapshots.findings.goldens_written

    assert film(Goldens(tmp_path, "mine", update=True), 1) == ["mine/count.png (new)"]
    assert film(Goldens(tmp_path, "mine"), 1) == []
    with pytest.raises(FirmwareFailure, match="frame 2 is the first that differs"):
        film(Goldens(tmp_path, "mine"), 2)


def test_another_variant_neither_compares_nor_writes_goldens(tmp_path):
    snapshots = snapshots_of(goldens=Goldens(tmp_path, "mine", update=True), variant=1)
    snapshots.compare("card", [snapshots.take()])
    with pytest.raises(Skip, match="play differently"):
        snapshots.finish()
    assert list(tmp_path.iterdir()) == []
