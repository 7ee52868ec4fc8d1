# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# What is drawn agrees with the game. None of this needs a golden: `see: screen` reads the numbers
# and the cursor through the build's look, and `see: same` holds for any art.

scenarios:
  - name: the drawn cursor follows the D-pad
    marks: [smoke]
    steps:
      - see: screen
      - roll: [1, 1, 1, 2, 4]
      - repeat: {times: 4, steps: [see: screen, press: RIGHT]}
      - press: A
      - see: screen
      - press: DOWN
      - see: screen
      - press: UP
      - press: UP
      - repeat: {times: 6, steps: [see: screen, press: DOWN]}
      - press: UP
      - press: LEFT
      - press: UP
      - press: UP
      - repeat: {times: 5, steps: [see: screen, press: DOWN]}
      - see: screen

  - name: the wall, the card and the purse follow each score
    game: {ante: 100, purse: 1000}
    steps:
      - turn: {dice: [6, 6, 6, 6, 6], box: yacht}
      - see: screen
      - turn: {dice: [6, 6, 6, 6, 6], box: sixes}
      - see: screen
      - turn: {dice: [5, 5, 5, 5, 1], box: fives}
      - see: screen
      - turn: {dice: [4, 4, 4, 4, 1], box: fours}
      - see: screen
      - turn: {dice: [4, 4, 4, 4, 1], box: twos}
      - see: screen

  - name: the purse reaches its new sum at fast speed
    game: {speed: fast}
    steps:
      - turn: {dice: [2, 2, 2, 2, 2], box: yacht}
      - see: screen

  - name: the wall of a $mode game shows whose turn and whose card it is
    game: {mode: $mode}
    cases: [{mode: party2, seats: 2}, {mode: party3, seats: 3}, {mode: party4, seats: 4}]
    steps:
      - repeat:
          times: $seats
          steps:
            - roll: [2, 3, 3, 5, 6]
            - press: UP
            - see: screen
            - press: SELECT
            - see: screen
            - roll: [3, 3, 3, 5, 6]                          # It brings back the player's own card.
            - see: screen
            - score: threes
            - see: screen

  - name: the wall follows the dealer's score
    game: {mode: dealer}
    steps:
      - turn: {dice: [1, 2, 2, 5, 6], box: chance, dealer: [[6, 6, 6, 6, 6]]}
      - see: screen
      - press: SELECT
      - see: screen

  - name: a message says why $move is refused, and then goes
    cases:
      - {move: a full box, roll: [6, 6, 6, 2, 2], hold: none, refuse: sixes}
      - {move: a joker's wrong box, roll: [2, 2, 2, 2, 2], hold: none, refuse: chance}
      - {move: a roll of no dice, roll: [6, 6, 6, 2, 2], hold: all, refuse: roll}
    steps:
      - turn: {dice: [6, 6, 6, 6, 6], box: yacht}
      - turn: {dice: [6, 6, 6, 2, 2], box: sixes}
      - roll: $roll
      - hold: $hold
      - refuse: $refuse                                      # This puts the cursor there.
      - wait: 150
      - remember
      - press: A
      - wait: 30                                             # The cursor's red flash is over.
      - see: different
      - see: same

  - name: a message says that no rolls are left, and then goes
    steps:
      - repeat: {times: 3, steps: [roll: [1, 1, 2, 4, 6]]}
      - press: B
      - wait: 30
      - remember
      - press: A
      - wait: 30
      - see: different
      - see: same

  - name: a message asks before a box is given up, and then goes
    steps:
      - roll: [2, 2, 3, 3, 6]
      - press: UP
      - repeat: {times: 6, steps: [press: UP]}
      - wait: 30
      - remember
      - press: A
      - see: different
      - see: same
      - expect: {round: 1}

  # The rest write flash.

  - name: the $mode table comes back as it was from the pause menu, the options and a reboot
    game: {mode: $mode}
    cases: [{mode: solo}, {mode: party3}]
    steps:
      - turn: {dice: [3, 3, 3, 1, 6], box: threes}
      - roll: [2, 5, 5, 1, 6]
      - hold: [2, 3]
      - repeat: {times: 4, steps: [press: LEFT]}
      - wait: 100
      - remember
      - press: START
      - see: different
      - press: B
      - see: same
      - press: START
      - cursor: options
      - press: A
      - see: screen
      - press: B
      - see: same
      - save
      - reboot
      - continue
      - see: same

  - name: the title shows each mode, and the statistics screen each number
    steps:
      - turn: {dice: [6, 6, 6, 6, 6], box: yacht}
      - save
      - cursor: new_game
      - repeat: {times: 5, steps: [press: RIGHT, see: screen]}
      - cursor: stats
      - press: A
      - see: screen
      - press: B
      - see: screen
