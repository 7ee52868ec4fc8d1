# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# Two to four people pass the handheld round. Nothing is staked, paid or counted.

scenarios:
  - name: two players take turns, each with a card
    marks: [smoke]
    game: {mode: party2}
    steps:
      - expect: {totals: [0, 0], seat: 1, round: 1}
      - roll: [6, 6, 6, 2, 2]
      - hold: [1, 2, 3]
      - score: sixes
      - expect: {totals: [18, 0], seat: 2, round: 1, held: [], rolls_left: 3, cursor: roll}
      - turn: {dice: [6, 6, 1, 2, 3], box: sixes}
      - expect: {totals: [18, 12], seat: 1, round: 2}
      - turn: {dice: [1, 2, 3, 4, 5], box: large_straight}
      - roll: [2, 3, 4, 5, 6]
      - refuse: sixes
      - score: small_straight
      - expect: {of_seat: 1, boxes: {sixes: 18, small_straight: open, large_straight: 40}}
      - expect: {of_seat: 2, boxes: {sixes: 12, small_straight: 30, large_straight: open}}

  - name: the round goes up after the third of three
    game: {mode: party3}
    steps:
      - turn: {dice: [1, 1, 1, 2, 3], box: ones}
      - turn: {dice: [2, 2, 2, 1, 3], box: twos}
      - expect: {totals: [3, 6, 0], seat: 3, round: 1}
      - turn: {dice: [3, 3, 3, 1, 2], box: threes}
      - expect: {totals: [3, 6, 9], seat: 1, round: 2}

  - name: the round goes up after the fourth of four
    game: {mode: party4}
    steps:
      - turn: {dice: [1, 1, 1, 2, 3], box: chance}
      - turn: {dice: [2, 2, 2, 1, 3], box: chance}
      - turn: {dice: [3, 3, 3, 1, 2], box: chance}
      - expect: {totals: [8, 10, 12, 0], seat: 4, round: 1}
      - turn: {dice: [4, 4, 4, 4, 4], box: yacht}
      - expect: {totals: [8, 10, 12, 50], seat: 1, round: 2}
      - expect: {of_seat: 4, boxes: {yacht: 50, chance: open}}

  - name: an empty purse is not refilled for a party
    game: {mode: party2, purse: 0}
    steps:
      - turn: {dice: [5, 5, 5, 5, 5], box: yacht}
      - expect: {totals: [50, 0], purse: 0}

  - name: each seat earns its own upper bonus, unpaid and uncounted
    game: {mode: party2}
    steps:
      - repeat: {times: 2, steps: [turn: {dice: [6, 6, 6, 6, 1], box: sixes}]}
      - repeat: {times: 2, steps: [turn: {dice: [5, 5, 5, 5, 1], box: fives}]}
      - turn: {dice: [4, 4, 4, 4, 4], box: fours}
      - turn: {dice: [4, 4, 4, 4, 1], box: fours}
      - expect: {totals: [99, 60], purse: 500}               # 64 + 35, and 60
      - turn: {dice: [3, 3, 3, 3, 3], box: yacht}
      - turn: {dice: [1, 1, 1, 2, 3], box: ones}
      - expect: {totals: [149, 98], purse: 500, stats: {yachts: 0, upper_bonuses: 0}}

  # The finished game writes flash once.
  - name: a party game ends after the last seat's thirteenth turn
    game: {mode: party2, seed: 8, purse: 0}
    steps:
      - autoplay: 25
      - expect: {seat: 2, round: 13, over: false}
      - autoplay: game
      - expect: {round: 13, over: true}
      - see: screen
      - wait: 130
      - press: A                                             # To the title, since nobody is broke.
      - see: screen
      - reboot
      - expect: {can_continue: false, stats: {games: 0, yachts: 0}}
