RETUNED = """\
scenarios:
  - name: the bonus is now 50
    game: {mode: dealer}
    steps:
      - turn: {dice: [4, 4, 4, 4, 4], box: yacht}
      - turn: {dice: [4, 4, 4, 4, 4], box: fours}
      - expect: {total: 120, purse: 510}
"""


def test_the_rig_follows_firmware_yaml_and_fails_a_stock_board_by_it(project):
    project.write("scenarios/joker.yaml", RETUNED)
    project.write("firmware.yaml", "yacht_bonus: 50\nantes: [10, 50, 200]\n")
    assert project.run().ret == 0
    project.write("stock.yaml", "")
    assert project.run("--rig-board", "virtual:tuning=stock.yaml").ret == 1


def test_house_legal_lets_another_dealer_pass(project):
    project.write(
        "scenarios/joker.yaml",
        "scenarios: [{name: n, game: dealer, steps: [autoplay: 4]}]",
    )
    project.write("greedy.yaml", "house_par: {chance: -900, ones: -900}")
    assert project.run("--rig-board", "virtual:tuning=greedy.yaml").ret == 1
    project.write("firmware.yaml", "house: legal")
    assert project.run("--rig-board", "virtual:tuning=greedy.yaml").ret == 0
