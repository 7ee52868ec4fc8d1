# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# The play screen and the dice cam look exactly as they did when the goldens were written.
# A real board has its own set: write it once with --rig-update-goldens, and look through it.
#
# Nothing here writes flash, and only the last scenario needs a full build. Each names its seed,
# and none uses `see` on a throw, which takes a varying number of ticks.

scenarios:
  - name: the table through a turn
    marks: [smoke]
    game: {seed: 1}
    steps:
      - wait: 30
      - snapshot: table before the first roll
      - roll: [2, 5, 5, 2, 1]
      - wait: 30
      - snapshot: table after a roll
      - hold: [1, 4]
      - wait: 10
      - snapshot: table with two dice held
      - roll: [6, 2, 3]
      - roll: [4, 2, 1]
      - wait: 30
      - snapshot: table with no rolls left
      - score: twos
      - wait: 120
      - snapshot: table after a score
      - expect: {total: 6}

  - name: the pause menu
    game: {seed: 1}
    steps:
      - roll: [6, 3, 3, 1, 4]
      - wait: 120
      - press: START
      - snapshot: pause menu
      - press: UP
      - snapshot: pause menu on save and quit

  - name: a card with a joker and the upper bonus
    game: {seed: 1}
    steps:
      - turn: {dice: [6, 6, 6, 6, 6], box: yacht}
      - turn: {dice: [6, 6, 6, 6, 6], box: sixes}
      - turn: {dice: [5, 5, 5, 5, 1], box: fives}
      - turn: {dice: [4, 4, 4, 4, 1], box: fours}
      - roll: [6, 6, 6, 6, 6]
      - wait: 240
      - snapshot: card offering a joker
      - expect: {total: 251}

  - name: the seats of a dealer game
    game: {mode: dealer, seed: 1}
    steps:
      - turn: {dice: [3, 3, 3, 1, 6], box: threes, dealer: [11414, 11211, 11111]}
      - wait: 120
      - snapshot: seats of dealer
      - press: SELECT
      - snapshot: next card of dealer

  - name: the seats of a $mode game
    game: {mode: $mode, seed: 1}
    cases: [{mode: party2}, {mode: party3}, {mode: party4}]
    steps:
      - turn: {dice: [3, 3, 3, 1, 6], box: threes}
      - wait: 120
      - snapshot: seats of $mode
      - press: SELECT
      - snapshot: next card of $mode

  - name: a whole throw of five dice
    game: {seed: 1}
    steps:
      - roll: {dice: [1, 3, 4, 6, 6], shake_ticks: 40, whole: true, snapshot: whole throw, every: 6}

  - name: a weak throw beside three held dice
    game: {seed: 1}
    steps:
      - roll: [5, 2, 5, 1, 3]
      - hold: [1, 3, 5]
      - roll: {dice: [2, 4], shake_ticks: 1, whole: true, snapshot: weak throw, every: 12}

  - name: a strong throw of a yacht, with its banner and confetti
    game: {seed: 1}
    steps:
      - roll: {dice: [4, 4, 4, 4, 4], shake_ticks: 90, whole: true, snapshot: yacht, every: 15}

  - name: the other seats' dice, skipped
    game: {mode: party4, seed: 1}
    steps:
      - turn: {dice: [1, 2, 2, 5, 6], box: chance}
      - turn: {dice: [2, 3, 4, 5, 6], box: large_straight, snapshot: second seat, every: 12}
      - turn: {dice: [2, 2, 3, 3, 3], box: full_house, snapshot: third seat, every: 12}
      - turn: {dice: [6, 6, 6, 6, 1], box: four_kind, snapshot: fourth seat, every: 12}

  - name: a throw and the table on $felt felt
    game: {felt: $felt, seed: 1}
    cases: [{felt: blue}, {felt: red}, {felt: purple}]
    steps:
      - roll: {dice: [1, 2, 4, 5, 6], snapshot: throw on $felt felt, every: 12}
      - wait: 30
      - snapshot: table on $felt felt
