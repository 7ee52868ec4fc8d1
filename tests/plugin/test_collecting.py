import pytest

SOAK = "scenarios: [{name: a soak, marks: [soak], steps: [{soak: {cycles: 2}}]}]"
BROKEN = "scenarios:\n  - name: broken\n    steps:\n      - rol: [1, 2, 3, 4, 5]\n"


def collected(project, *args):
    outcome = project.run("--collect-only", "-q", *args)
    return [line.partition("::")[2] for line in outcome.outlines if "::" in line]


def test_scenarios_and_scripts_are_collected_and_no_board_is_touched(project):
    project.write("scenarios/deeper/upstream.txt", "# a script\ntap A\nsnap title\n")
    project.write("scenarios/notes.txt", "Hold A to shake the dice.\n")
    project.write("scenarios/soak.yml", SOAK)
    project.write("elsewhere/config.yaml", "not: ours")
    names = collected(project, "-W", "error", "--strict-markers", "--rig-board=sim:no-such-program")
    assert names == ["upstream", "a second yacht is a joker", "chance is the sum"]
    assert not (project.path / "reports").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "names"),
    [
        (["-m", "smoke"], ["a second yacht is a joker"]),
        (["-k", "chance"], ["chance is the sum"]),
        (["-m", "not smoke"], ["chance is the sum"]),
        (["-m", "soak"], ["a soak"]),
        (["scenarios/soak.yaml"], ["a soak"]),
    ],
)
def test_choosing_scenarios_and_asking_for_the_soak(project, args, names):
    project.write("scenarios/soak.yaml", SOAK)
    assert collected(project, *args) == names


@pytest.mark.parametrize("workers", ["0", pytest.param("2", marks=pytest.mark.slow)])
def test_a_bad_file_stops_the_run_before_any_test(project, workers):
    project.write("scenarios/broken.yaml", BROKEN)
    outcome = project.run("-n", workers)
    assert outcome.ret == 2
    outcome.stdout.fnmatch_lines(["scenarios/broken.yaml:4: *did you mean*roll*"])
    outcome.assert_outcomes(errors=1)
    outcome.stdout.no_fnmatch_line("*Traceback*")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("args", "message"),
    [
        (["--rig-fault", "no-yaht-bonus"], "*did you mean*no-yacht-bonus*"),
        (["--rig-board", "virtaul", "-n", "auto"], "*did you mean*virtual*"),
        (["--rig-shelf", "missing.yaml"], "*missing.yaml: *"),
        (["--rig-tuning", "pytest.ini"], "*pytest.ini:*"),
        (["--rig-reports", "pytest.ini"], "*pytest.ini: reports go in a folder*"),
        (["--rig-firmware", "pytest.ini"], "*pytest.ini: this is text*"),
        (["--rig-revision", "1"], "*need --rig-firmware"),
        (["--rig-seed", "-1"], "*--rig-seed*from 0 to 4294967295*"),
        (["--rig-goldens", " "], "*--rig-goldens*empty*"),
        (["-o", "rig_keep_reports=0"], "*rig_keep_reports is a number of runs*"),
        (["-o", "rig_scenarios=senarios"], "*rig_scenarios names*senarios*not a folder*"),
    ],
)
def test_a_bad_option_is_refused_in_a_line(project, args, message):
    outcome = project.run(*args)
    assert outcome.ret == 4
    outcome.stderr.fnmatch_lines([message])
    assert "Traceback" not in outcome.stderr.str() + outcome.stdout.str()


@pytest.mark.slow
def test_a_named_file_is_a_scenario_in_a_project_with_no_settings(unrelated_project):
    unrelated_project.write("one.yml", "scenarios: [{name: one, steps: [roll]}]")
    unrelated_project.write("typo.yml", "senarios: [{name: one, steps: [roll]}]")
    assert unrelated_project.run("one.yml").ret == 0
    assert unrelated_project.verdicts == {"one": "passed"}
    outcome = unrelated_project.run("typo.yml")
    assert outcome.ret == 2
    outcome.stdout.fnmatch_lines(["typo.yml:1: *did you mean*scenarios*"])


@pytest.mark.slow
def test_a_path_outside_the_project_as_an_options_value_does_not_move_the_root(
    project, tmp_path_factory
):
    elsewhere = tmp_path_factory.mktemp("elsewhere")
    project.run("--rig-reports", elsewhere).assert_outcomes(passed=2)
    assert (elsewhere / "latest.html").exists()


@pytest.mark.slow
def test_every_txt_file_in_a_scripts_folder_is_a_script(project):
    project.write("pytest.ini", "[pytest]\nrig_scripts = scripts\n")
    project.write("scripts/one.txt", "wait 3\n")
    project.run().assert_outcomes(passed=1)
    project.write("scripts/two.txt", "wiat 3\n")
    outcome = project.run()
    assert outcome.ret == 2
    outcome.stdout.fnmatch_lines(["*two.txt:1: unknown verb 'wiat'; did you mean 'wait'?"])


@pytest.mark.slow
def test_a_script_with_a_typo_is_not_taken_for_a_note(project):
    project.write("scenarios/typo.txt", "tap A\nwiat 3\nsnap table\n")
    assert project.run().ret == 2
