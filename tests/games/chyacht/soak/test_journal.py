import pytest

from rig.games.chyacht.soak.journal import CycleRecord, Heading, SoakJournal
from rig.games.chyacht.soak.plan import SoakPlan
from rig.verdict import BadInput, RigError

HEADING = Heading(1, SoakPlan(10, None, 5, 1, 1), ("a", "b"), (), "shelf.yaml", ())


def cycle(number, board="a"):
    return CycleRecord(board, number, 20.0, 100, False, False, 1)


@pytest.fixture
def path(tmp_path):
    journal = SoakJournal.new_in(tmp_path)
    journal.begin(HEADING)
    for record in (cycle(1), cycle(1, "b"), cycle(2), cycle(3)):
        journal.append(record)
    return journal.path


def cycles_in(path):
    journal = SoakJournal.at(path)
    journal.load()
    return {name: statistics.cycles for name, statistics in journal.statistics.items()}


def test_each_board_is_counted_apart(path):
    assert SoakJournal.at(path).load() == HEADING
    assert cycles_in(path) == {"a": 3, "b": 1}


def test_the_newest_soak_is_found(path, tmp_path):
    later = SoakJournal.new_in(tmp_path)
    later.begin(HEADING)
    assert SoakJournal.newest_in(tmp_path) == later.path != path


def test_a_crash_at_any_byte_of_a_line_loses_only_that_line(path):
    whole = path.read_bytes()
    for lost in range(1, len(whole.splitlines()[-1]) + 2):
        path.write_bytes(whole[:-lost])
        journal = SoakJournal.at(path)
        journal.begin(journal.load())
        journal.append(cycle(3))
        assert cycles_in(path) == {"a": 3, "b": 1}


def test_an_editors_line_ends_and_mark_do_no_harm(path):
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert cycles_in(path) == {"a": 3, "b": 1}


@pytest.mark.parametrize(
    ("old", "new", "line", "cause"),
    [
        (b'"cycle":2', b'"cycle":"2"', 4, "not a soak's record"),
        (b'"cycle":2', b"\0\0\xff", 4, "not a soak's record"),
        (b'"cycle":2', b"[" * 2_000_000, 4, "not a soak's record"),
        (b'"cycle":2', b'"cycle":1', 4, "missing or repeated"),
        (b'"board":"b"', b'"board":"c"', 3, "does not name"),
        (b'"ms":20.0', b'"ms":-1', 2, "impossible"),
        (b'"ms":20.0', b'"ms":NaN', 2, "impossible"),
        (b'"game_from":1', b'"game_from":9', 2, "impossible"),
        (b'"cycles":10', b'"cycles":0', 1, "not a soak's record"),
    ],
    ids=range(9),
)
def test_damage_is_refused_by_its_line_and_left_as_it_is(path, old, new, line, cause):
    damaged = path.read_bytes().replace(old, new, 1)
    path.write_bytes(damaged)
    with pytest.raises(BadInput, match=rf"jsonl:{line}: .*damaged: .*{cause}"):
        cycles_in(path)
    assert path.read_bytes() == damaged


@pytest.mark.parametrize("keep", [slice(0, 0), slice(1, None)])
def test_a_file_with_no_heading_is_refused(path, keep):
    path.write_bytes(b"".join(path.read_bytes().splitlines(keepends=True)[keep]))
    with pytest.raises(BadInput, match="no heading"):
        cycles_in(path)


@pytest.mark.parametrize("newer", [b'"version":2,', b'"version":2,"plan":"of another shape"}\n'])
def test_a_newer_version_is_refused(path, newer):
    path.write_bytes(path.read_bytes().replace(b'"version":1,', newer))
    with pytest.raises(BadInput, match=r"version 2.*upgrade"):
        cycles_in(path)


def test_two_soaks_cannot_share_a_file(path):
    with SoakJournal.at(path).held(), pytest.raises(BadInput, match="still running"):  # noqa: SIM117
        with SoakJournal.at(path).held():
            pass


def test_nothing_to_resume_is_said_plainly(tmp_path):
    with pytest.raises(BadInput, match="no soak here to resume"):
        SoakJournal.newest_in(tmp_path)
    with pytest.raises(BadInput, match="no such file"):
        SoakJournal.at(tmp_path / "gone.jsonl")


def test_a_folder_that_cannot_be_written_is_a_rig_error(tmp_path):
    (tmp_path / "soaks").write_text("in the way")
    with pytest.raises(RigError, match="cannot record the soak"):
        SoakJournal.new_in(tmp_path).begin(HEADING)
