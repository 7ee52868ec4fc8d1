# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# Every button on the tray, the card, the pause menu, the title and the menus behind it.
# `press` holds a button for one tick unless told otherwise. A held direction moves on its 1st
# tick, then on its 23rd, 28th, 33rd and so on. `wait: 20` lets a screen fade out.

scenarios:
  # ROLL and the shake

  - name: before the first roll, only A does anything
    marks: [smoke]
    steps:
      - press: UP
      - press: B
      - press: LEFT
      - press: RIGHT
      - press: DOWN
      - expect: {cursor: roll, rolls_left: 3}
      - press: A
      - settle
      - expect: {rolls_left: 2, cursor: die 1}

  - name: B calls off a shake, and costs no roll
    steps:
      - cancel_shake
      - expect: {dice: [1, 2, 3, 4, 5], rolls_left: 3, cursor: roll}
      - roll: [2, 6, 3, 1, 6]
      - hold: [2, 5]
      - cancel_shake
      - expect: {dice: [2, 6, 3, 1, 6], held: [2, 5], rolls_left: 2}
      - roll                                                 # The rules predict it from the seed.
      - expect: {held: [2, 5], rolls_left: 1}

  - name: a long shake throws once
    steps:
      - press: {buttons: A, ticks: 120}
      - settle
      - expect: {rolls_left: 2}

  # The tray

  - name: LEFT and RIGHT move along the dice and stop at the ends
    steps:
      - roll: [6, 6, 6, 2, 2]
      - press: LEFT
      - expect: {cursor: die 1}
      - press: RIGHT
      - expect: {cursor: die 2}
      - press: [LEFT, RIGHT]                                 # RIGHT wins.
      - expect: {cursor: die 3}
      - repeat: {times: 3, steps: [press: RIGHT]}
      - expect: {cursor: die 5}
      - press: LEFT
      - expect: {cursor: die 4}

  - name: a held direction repeats
    steps:
      - roll: [6, 6, 6, 2, 2]
      - press: {buttons: RIGHT, ticks: 22}
      - expect: {cursor: die 2}
      - press: {buttons: RIGHT, ticks: 23}
      - expect: {cursor: die 4}
      - press: {buttons: LEFT, ticks: 27}
      - expect: {cursor: die 2}
      - press: {buttons: RIGHT, ticks: 28}
      - expect: {cursor: die 5}

  - name: A holds a die and lets it go, and does not repeat
    steps:
      - roll: [6, 6, 6, 2, 2]
      - press: A
      - expect: {held: [1]}
      - press: [RIGHT, A]                                    # It moves first.
      - expect: {held: [1, 2]}
      - press: {buttons: A, ticks: 25}
      - expect: {held: [1]}
      - see: tray

  - name: DOWN goes to ROLL, and UP or B comes back to the same die
    steps:
      - roll: [6, 6, 6, 2, 2]
      - press: RIGHT
      - press: DOWN
      - press: DOWN
      - press: RIGHT
      - expect: {cursor: roll}
      - press: UP
      - expect: {cursor: die 2}
      - press: [UP, DOWN]                                    # DOWN wins.
      - expect: {cursor: roll}
      - press: B
      - expect: {cursor: die 2}
      - press: DOWN
      - press: A
      - settle
      - expect: {rolls_left: 1, cursor: die 2}

  - name: with no rolls left the cursor starts on the card, and cannot hold or reach ROLL
    steps:
      - roll: [1, 1, 2, 2, 3]
      - roll: [1, 1, 2, 2, 3]
      - roll: [2, 3, 4, 5, 5]
      - expect: {cursor: small_straight}
      - press: B
      - press: A
      - press: DOWN
      - expect: {cursor: die 1, held: []}

  # The card

  - name: UP or B goes to the box worth most, the first of them on a tie
    steps:
      - roll: [6, 6, 6, 2, 2]
      - press: UP
      - expect: {cursor: full_house}
      - press: LEFT
      - press: B
      - expect: {cursor: die 1}
      - press: B
      - expect: {cursor: full_house}
      - press: A
      - settle
      - expect: {total: 25, cursor: roll}
      - roll: [6, 6, 6, 2, 2]
      - press: UP
      - expect: {cursor: three_kind}                         # Chance is worth 22 as well.

  - name: the card has two columns
    steps:
      - roll: [6, 6, 6, 2, 2]
      - press: UP
      - press: LEFT
      - press: LEFT
      - expect: {cursor: threes}
      - press: [UP, RIGHT]
      - expect: {cursor: four_kind}
      - press: RIGHT
      - press: UP
      - press: UP
      - expect: {cursor: three_kind}
      - press: LEFT
      - press: UP
      - expect: {cursor: ones}
      - press: [LEFT, RIGHT, UP, DOWN]                       # RIGHT and DOWN win.
      - expect: {cursor: four_kind}
      - repeat: {times: 5, steps: [press: DOWN]}
      - expect: {cursor: chance}
      - press: LEFT
      - expect: {cursor: sixes}
      - press: RIGHT
      - expect: {cursor: yacht}

  - name: DOWN from the foot of either column goes to the dice
    steps:
      - roll: [6, 6, 5, 5, 4]
      - press: UP
      - expect: {cursor: chance}
      - press: DOWN
      - expect: {cursor: die 1}
      - press: UP
      - press: LEFT
      - press: DOWN
      - expect: {cursor: die 1}

  - name: a box worth 0 takes a second A, and a direction forgets the first
    steps:
      - roll: [6, 6, 6, 2, 2]
      - press: UP
      - press: LEFT
      - press: A
      - expect: {cursor: threes, round: 1}
      - press: LEFT                                          # Even one that moves nothing.
      - press: A
      - expect: {cursor: threes, round: 1}
      - press: A
      - settle
      - expect: {round: 2, total: 0, boxes: {threes: 0}}

  - name: leaving the card with B does not forget the first A
    steps:
      - turn: {dice: [6, 6, 6, 6, 6], box: sixes}
      - turn: {dice: [6, 6, 5, 5, 4], box: fives}
      - turn: {dice: [6, 6, 5, 5, 4], box: fours}
      - turn: {dice: [6, 6, 5, 5, 4], box: chance}
      - roll: [6, 6, 5, 5, 4]                                # Every open box is worth 0.
      - press: UP
      - press: A
      - press: B
      - press: B
      - expect: {cursor: ones, round: 5}
      - press: A
      - settle
      - expect: {round: 6, boxes: {ones: 0}}

  - name: A scores the box even as B leaves it
    steps:
      - roll: [6, 6, 6, 2, 2]
      - press: UP
      - press: [A, B]
      - settle
      - expect: {total: 25, round: 2, held: []}

  - name: SELECT shows each seat's card in turn, and changes nothing
    game: {mode: party3}
    steps:
      - turn: {dice: [1, 1, 1, 2, 3], box: ones}
      - turn: {dice: [2, 2, 2, 1, 3], box: twos}
      - turn: {dice: [3, 3, 3, 1, 2], box: threes}
      - roll: [6, 6, 6, 2, 2]
      - repeat: {times: 3, steps: [press: SELECT, see: card]}
      - expect: {seat: 1, totals: [3, 6, 9], dice: [6, 6, 6, 2, 2], rolls_left: 2, cursor: die 1}

  # The menus. `cursor` goes to a row by its name, so that these hold when the rows are rearranged.
  # After a bare press, `see: screen` requires the cursor to be drawn where the rules have it.

  - name: START pauses, and $button resumes
    cases: [{button: START}, {button: B}, {button: A}]
    steps:
      - roll: [6, 6, 6, 2, 2]
      - press: START
      - press: RIGHT
      - expect: {cursor: die 1}
      - press: $button
      - press: RIGHT
      - expect: {cursor: die 2, held: []}

  - name: the pause menu wraps, and always opens on its first row
    steps:
      - roll: [6, 6, 6, 2, 2]
      - press: START
      - repeat: {times: 6, steps: [press: DOWN, see: screen]}
      - cursor: resume
      - press: A
      - press: RIGHT
      - expect: {cursor: die 2}
      - press: START
      - press: DOWN
      - press: B
      - press: START
      - see: screen
      - press: B
      - press: RIGHT
      - expect: {cursor: die 3, held: []}

  - name: the dealer waits while the game is paused
    game: {mode: dealer, seed: 7}
    steps:
      - roll: [6, 6, 6, 2, 2]
      - score: {box: sixes, dealer: stop}
      - press: START
      - wait: 300
      - expect: {seat: 2, rolls_left: 3}
      - press: START
      - settle
      - expect: {seat: 1, round: 2, total: 18}

  - name: START does not pause a throw or a score show
    steps:
      - press: A
      - press: START
      - settle
      - press: UP
      - expect: {cursor: card}
      - press: A
      - press: START
      - settle
      - expect: {round: 2, cursor: roll}

  - name: SOUND switches the sound, and leaves the menu open
    steps:
      - roll: [6, 6, 6, 2, 2]
      - press: START
      - press: [UP, DOWN]                                    # UP wins here, and wraps.
      - see: screen
      - press: {buttons: UP, ticks: 30}                      # It does not repeat.
      - see: screen
      - cursor: sound
      - press: A
      - press: RIGHT
      - expect: {cursor: die 1}
      - press: B
      - expect: {options: {sound: off}}

  # The rest write flash.

  - name: SAVE & QUIT saves and goes to the title
    steps:
      - turn: {dice: [6, 6, 6, 2, 2], box: sixes}
      - press: START
      - cursor: save_and_quit
      - press: A
      - see: screen
      - reboot
      - continue
      - expect: {total: 18, round: 2}

  - name: the options menu, from the pause menu
    steps:
      - roll: [6, 6, 6, 2, 2]
      - press: START
      - cursor: options
      - press: A
      - see: screen
      - press: {buttons: DOWN, ticks: 28}                    # Three rows on,
      - see: screen
      - press: {buttons: DOWN, ticks: 28}                    # and round the end.
      - see: screen
      - press: {buttons: UP, ticks: 23}
      - see: screen
      - cursor: ante
      - press: LEFT                                          # It wraps back to the highest.
      - see: screen
      - press: RIGHT
      - press: RIGHT
      - cursor: speed
      - press: A
      - cursor: felt
      - press: RIGHT
      - press: RIGHT
      - cursor: back
      - press: LEFT                                          # This row has no value.
      - see: screen
      - press: A                                             # It saves, and returns to the table.
      - wait: 20
      - press: RIGHT
      - expect: {cursor: die 2}
      - reboot
      - expect: {options: {ante: 25, speed: fast, felt: red, sound: on}}

  - name: the title continues a game, or starts one in any mode
    steps:
      - turn: {dice: [6, 6, 6, 2, 2], box: sixes}
      - save
      - cursor: continue
      - press: RIGHT                                         # Off the mode, this does nothing.
      - press: START
      - wait: 20
      - turn: {dice: [2, 2, 2, 1, 3], box: twos}
      - expect: {totals: [24], purse: 495}
      - reboot
      - cursor: new_game
      - press: RIGHT                                         # Against the dealer.
      - press: A
      - expect: {totals: [0, 0], purse: 490}                 # The ante goes before the fade.
      - wait: 20
      - reboot
      - cursor: new_game
      - repeat: {times: 2, steps: [press: RIGHT]}
      - press: A
      - wait: 20
      - expect: {totals: [0, 0], purse: 495}                 # A party of two.
      - reboot
      - cursor: new_game
      - press: {buttons: LEFT, ticks: 30}                    # It wraps, and does not repeat.
      - press: A
      - wait: 20
      - expect: {totals: [0, 0, 0, 0], purse: 495}
      - reboot
      - cursor: new_game
      - repeat: {times: 8, steps: [press: RIGHT]}            # Once round, and three more.
      - press: A
      - wait: 20
      - expect: {totals: [0, 0, 0], purse: 495}

  - name: the title leads to the options and the statistics
    steps:
      - turn: {dice: [3, 3, 3, 3, 3], box: yacht}
      - save
      - press: {buttons: DOWN, ticks: 40}
      - see: screen
      - press: {buttons: UP, ticks: 23}
      - see: screen
      - press: {buttons: UP, ticks: 40}
      - see: screen
      - cursor: options
      - press: A
      - cursor: ante
      - press: RIGHT
      - press: B                                             # It saves, and returns to the title.
      - wait: 20
      - cursor: stats
      - press: A
      - wait: 20
      - press: {buttons: SELECT, ticks: 89}                  # One tick short of clearing them.
      - press: B
      - wait: 20
      - expect: {options: {ante: 25}, stats: {yachts: 1}}
      - cursor: stats
      - press: A
      - wait: 20
      - press: {buttons: SELECT, ticks: 90}                  # It clears them, and saves.
      - press: A
      - wait: 20
      - reboot
      - expect: {options: {ante: 25}, stats: {yachts: 0, games: 0}, can_continue: true}
