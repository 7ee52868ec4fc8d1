# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# What a reboot keeps and what it loses. A soft reboot makes the game forget and reload; a hard one
# resets the chip. Each `save`, each `options` and each finished game writes flash once.

scenarios:
  - name: a $kind reboot goes back to the save, and later play is lost
    cases: [{kind: soft}, {kind: hard}]
    steps:
      - turn: {dice: [6, 6, 6, 2, 2], box: sixes}
      - roll: [5, 5, 1, 2, 3]
      - hold: [1, 2]
      - save
      - continue                                             # No reboot is needed for this.
      - roll: [5, 5, 5]
      - score: yacht
      - expect: {total: 68, round: 3}
      - reboot: $kind
      - expect: {can_continue: true, stats: {yachts: 0}}
      - continue
      - expect: {total: 18, round: 2, dice: [5, 5, 1, 2, 3], held: [1, 2]}
      - expect: {rolls_left: 2, boxes: {sixes: 18, yacht: open}}

  # Saves go to two pages in turn, so three in a row try each page as the newer.
  - name: the latest save is the one that loads
    steps:
      - turn: {dice: [1, 1, 1, 1, 1], box: yacht}
      - save
      - continue
      - turn: {dice: [2, 2, 2, 1, 3], box: twos}
      - save                                                 # Twice with no reboot between.
      - reboot: hard
      - continue
      - expect: {total: 56, round: 3}
      - turn: {dice: [3, 3, 3, 1, 2], box: threes}
      - save
      - reboot: hard
      - reboot: soft                                         # Loading does not use a save up.
      - expect: {stats: {yachts: 1}}
      - continue
      - expect: {total: 65, round: 4}

  - name: an abandoned game leaves the earlier save in place
    game: {purse: 70000}
    steps:
      - turn: {dice: [6, 6, 6, 2, 2], box: sixes}
      - save
      - cursor: new_game
      - press: A                                             # A new game, from the title.
      - wait: 20
      - turn: {dice: [1, 2, 3, 4, 5], box: large_straight}
      - expect: {total: 40, purse: 69990}
      - reboot
      - continue
      - expect: {total: 18, purse: 69995, boxes: {sixes: 18, large_straight: open}}

  # The reboot compares the purse and every statistic with the rules.
  - name: a finished game leaves its purse and statistics, and nothing to continue
    game: {seed: 5}
    steps:
      - save                                                 # The end must replace this.
      - continue
      - autoplay: game
      - expect: {over: true}
      - reboot: hard
      - expect: {totals: [], can_continue: false}
      - expect: {stats: {games: 1}}

  - name: options outlast both kinds of reboot
    steps:
      - turn: {dice: [6, 6, 6, 2, 2], box: sixes}
      - options: {ante: 25, speed: fast, felt: purple, sound: off}
      - reboot: soft
      - expect: {options: {ante: 25, speed: fast, felt: purple, sound: off}}
      - options: {ante: 100, felt: blue, sound: on}
      - reboot: hard
      - expect: {options: {ante: 100, speed: fast, felt: blue, sound: on}}
      - continue                                             # Saving options saved the game too.
      - turn: {dice: [2, 2, 2, 2, 2], box: yacht}            # The rules pay it by the old stake.
      - expect: {total: 68}
