def test_a_scripts_snaps_are_held_to_goldens_that_must_first_be_written(project):
    project.write("table.txt", "say J P\nwait 30\nsnap table\n")
    assert project.run("table.txt").ret == 10
    assert project.verdicts == {"table": "skipped"}

    written = project.run("table.txt", "--rig-update-goldens")
    written.stdout.fnmatch_lines(["1 golden changed:", "*virtual/table-table.png (new)"])
    assert project.run("table.txt").ret == 0

    project.write("table.txt", "say J C\nwait 30\nsnap table\n")
    assert project.run("table.txt").ret == 1
    assert list(project.report_folder.glob("table/golden-difference.png"))
