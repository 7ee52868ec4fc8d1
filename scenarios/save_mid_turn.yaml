# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# SAVE & QUIT keeps the whole game, at any moment of any turn. Each `save` writes flash once,
# and each `continue` reads every seat's card from the screen.

scenarios:
  - name: a joker survives a reboot
    steps:
      - turn: {dice: [4, 4, 4, 4, 4], box: yacht}
      - roll: [4, 4, 1, 2, 3]
      - hold: [1, 2]
      - roll: [4, 4, 4]
      - save
      - reboot
      - continue
      - expect: {dice: [4, 4, 4, 4, 4], held: [1, 2], rolls_left: 1, total: 50}
      - refuse: [ones, full_house]
      - score: fours
      - expect: {total: 170, round: 3}

  - name: a solo game is kept before and after each roll
    steps:
      - turn: {dice: [6, 6, 6, 2, 2], box: sixes}
      - save
      - reboot
      - continue
      - expect: {dice: [6, 6, 6, 2, 2], held: [], rolls_left: 3, round: 2, total: 18, cursor: roll}
      - refuse: chance
      - roll: [5, 1, 5, 2, 5]
      - hold: [1, 3, 5]
      - save
      - reboot
      - continue
      - expect: {dice: [5, 1, 5, 2, 5], held: [1, 3, 5], rolls_left: 2, cursor: dice}
      - roll: [3, 3, 3, 3, 3]
      - hold: [2, 4]
      - save
      - reboot
      - continue
      - expect: {dice: [5, 3, 5, 3, 5], held: [2, 4], rolls_left: 1}
      - roll: [4, 4, 4]
      - save
      - reboot
      - continue
      - expect: {dice: [4, 3, 4, 3, 4], held: [2, 4], rolls_left: 0, cursor: full_house}
      - refuse: [roll, hold]
      - score: full_house
      - expect: {total: 43, round: 3}

  - name: full boxes stay full, and bonuses are kept but not paid again
    steps:
      - turn: {dice: [6, 6, 6, 6, 6], box: yacht}
      - turn: {dice: [6, 6, 6, 6, 6], box: sixes}
      - turn: {dice: [5, 5, 5, 5, 5], box: fives}
      - turn: {dice: [4, 4, 1, 2, 3], box: fours}            # The upper boxes reach 63.
      - turn: {dice: [2, 2, 3, 3, 6], box: ones}
      - turn: {dice: [2, 2, 3, 3, 6], box: large_straight}
      - turn: {dice: [2, 2, 3, 3, 6], box: chance}
      - roll: [1, 2, 3, 4, 5]
      - hold: all
      - save
      - reboot
      - continue
      - expect:
          total: 364                                         # 63 + 35 + 50 + 200 + 16
          purse: 511
          held: all
          bonus_yachts: 2
          boxes: {ones: 0, twos: open, fours: 8, fives: 25, sixes: 30, large_straight: 0, chance: 16}
      - refuse: [roll, ones, sixes, large_straight, yacht, chance]
      - score: twos
      - expect: {total: 366, purse: 511}
      - turn: {dice: [3, 3, 3, 3, 3], box: threes}
      - expect: {total: 481, purse: 516, bonus_yachts: 3}

  - name: a zeroed yacht box and the game's own stake are kept
    game: {purse: 99, ante: 100}                             # The purse covers only 25.
    steps:
      - turn: {dice: [6, 6, 6, 6, 1], box: yacht}
      - turn: {dice: [6, 6, 6, 6, 1], box: sixes}
      - turn: {dice: [5, 5, 5, 5, 1], box: fives}
      - save
      - reboot
      - continue
      - expect: {purse: 74, boxes: {yacht: 0}}
      - roll: [4, 4, 4, 4, 4]
      - refuse: [yacht, chance]
      - score: fours
      - expect: {total: 99, purse: 79}                       # No 100; a fifth of 25.

  - name: a dealer game is kept in the player's turn
    game: {mode: dealer}
    steps:
      - turn: {dice: [6, 6, 6, 2, 2], box: sixes, dealer: [[6, 6, 6, 6, 6]]}
      - roll: [2, 2, 5, 2, 1]
      - hold: [1, 2, 4]
      - save
      - reboot
      - continue
      - expect: {totals: [18, 50], seat: 1, round: 2, held: [1, 2, 4], rolls_left: 2}
      - roll: [2, 6]
      - score: {box: twos, dealer: [[6, 6, 6, 6, 6]]}        # The house still plays seat 2.
      - expect: {totals: [26, 180], seat: 1, round: 3}

  - name: a dealer game is kept in the dealer's turn
    game: {mode: dealer, seed: 7}
    steps:
      - roll: [6, 6, 6, 2, 2]
      - score: {box: sixes, dealer: stop}
      - save
      - reboot
      - expect: {totals: [18, 0], seat: 2, round: 1, rolls_left: 3}
      - continue
      - settle
      - expect: {total: 18, seat: 1, round: 2}

  - name: a party of two is kept in the second seat's turn
    game: {mode: party2}
    steps:
      - turn: {dice: [1, 1, 1, 2, 3], box: ones}
      - roll: [2, 3, 4, 5, 5]
      - hold: [5]
      - save
      - reboot
      - continue
      - expect: {totals: [3, 0], seat: 2, round: 1, held: [5], rolls_left: 2}
      - score: small_straight
      - turn: {dice: [2, 2, 2, 2, 2], box: yacht}
      - expect: {totals: [53, 30], seat: 2, round: 2}

  - name: a party of three is kept in the third seat's turn
    game: {mode: party3}
    steps:
      - turn: {dice: [1, 1, 1, 2, 3], box: ones}
      - turn: {dice: [2, 2, 2, 1, 3], box: twos}
      - roll: [3, 3, 1, 2, 6]
      - hold: [1, 2]
      - roll: [3, 4, 5]
      - save
      - reboot
      - continue
      - expect: {totals: [3, 6, 0], seat: 3, dice: [3, 3, 3, 4, 5], held: [1, 2], rolls_left: 1}
      - score: threes
      - expect: {totals: [3, 6, 9], seat: 1, round: 2}

  - name: a party of four keeps all four cards
    game: {mode: party4}
    steps:
      - turn: {dice: [1, 1, 1, 2, 3], box: ones}
      - turn: {dice: [2, 2, 2, 1, 3], box: yacht}
      - turn: {dice: [3, 3, 3, 3, 3], box: yacht}
      - turn: {dice: [4, 4, 4, 4, 4], box: yacht}
      - turn: {dice: [1, 2, 3, 4, 5], box: large_straight}
      - turn: {dice: [6, 6, 5, 5, 4], box: chance}
      - turn: {dice: [3, 3, 3, 1, 1], box: full_house}
      - turn: {dice: [6, 6, 6, 6, 6], box: sixes}
      - repeat: {times: 3, steps: [turn: {dice: [5, 5, 1, 2, 3], box: fives}]}
      - roll: [6, 6, 6, 6, 6]
      - save
      - reboot
      - continue
      - expect: {totals: [53, 36, 85, 180], seat: 4, round: 3}
      - expect: {of_seat: 2, boxes: {yacht: 0, chance: 26, ones: open}, bonus_yachts: 0}
      - expect: {of_seat: 4, boxes: {yacht: 50, sixes: 30, fives: open}, bonus_yachts: 1}
      - refuse: [sixes, fives]
      - score: chance
      - expect: {totals: [53, 36, 85, 310], seat: 1, round: 4}

  - name: every box keeps its own points
    steps:
      - turn: {dice: 12346, box: ones}
      - turn: {dice: 12346, box: twos}
      - turn: {dice: 12346, box: threes}
      - turn: {dice: 12346, box: fours}
      - turn: {dice: 12356, box: fives}
      - turn: {dice: 12346, box: sixes}
      - turn: {dice: 22216, box: three_kind}
      - turn: {dice: 44441, box: four_kind}
      - turn: {dice: 22333, box: full_house}
      - turn: {dice: 12346, box: small_straight}
      - turn: {dice: 23456, box: large_straight}
      - turn: {dice: 12346, box: chance}
      - save
      - reboot: soft
      - continue
      - expect:
          total: 162
          boxes: {three_kind: 13, four_kind: 17, full_house: 25, chance: 16, yacht: open}
