# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# The house's play. It values a hand as ten times its points less the box's par, with extra for
# upper boxes until the bonus is won, and holds whatever gives the best mean after one more roll.
# The dealer's dice stay on the table after its turn, so they show what it held.
# Dice are written short here: 66612 is [6, 6, 6, 1, 2].

scenarios:
  - name: the dealer takes its turn and hands back
    marks: [smoke]
    game: {mode: dealer}
    steps:
      - expect: {totals: [0, 0]}
      - turn: {dice: 66622, box: sixes, dealer: [11654, 31654, 32654]}
      - expect: {totals: [18, 40], dice: 32654, seat: 1, round: 2, rolls_left: 3, cursor: roll}
      - turn: {dice: 66622, box: twos, dealer: [31613, 41315, 51613]}
      - expect: {totals: [22, 42], dice: 51613}
      - turn: {dice: 66622, box: full_house, dealer: [31465, 31465, 34465]}
      - expect: {totals: [47, 72], dice: 34465, round: 4}
      - expect: {of_seat: 2, boxes: {large_straight: 40, ones: 2, small_straight: 30, sixes: open}}

  - name: the dealer $does
    cases:
      - {does: stands on a large straight,
         rolls: [23456], ends: 23456, box: large_straight, points: 40, total: 40}
      - {does: holds three of a kind and stops at a yacht,
         rolls: [66612, 11166], ends: 66666, box: yacht, points: 50, total: 50}
      - {does: holds the later of two equal dice,
         rolls: [23455, 11161], ends: 23465, box: large_straight, points: 40, total: 40}
      - {does: draws twice to a straight,
         rolls: [12346, 66656, 11111], ends: 12341, box: small_straight, points: 30, total: 30}
      - {does: lets go of a die that it held,
         rolls: [66125, 11634, 11162], ends: 66662, box: sixes, points: 24, total: 24}
      - {does: breaks up a full house,
         rolls: [33355, 11111, 11111], ends: 33311, box: full_house, points: 25, total: 25}
      - {does: takes three of a kind over a par upper box,
         rolls: [55512, 11134, 11126], ends: 55526, box: three_kind, points: 23, total: 23}
      - {does: takes an upper box over four of a kind,
         rolls: [44441, 11112, 11113], ends: 44443, box: fours, points: 16, total: 16}
      - {does: puts a middling hand in chance,
         rolls: [12456, 12456, 12456], ends: 12456, box: chance, points: 18, total: 18}
      - {does: spends its ones on a poor hand,
         rolls: [11256, 11256, 11256], ends: 11256, box: ones, points: 2, total: 2}
    game: {mode: dealer}
    steps:
      - turn: {dice: 12346, box: chance, dealer: $rolls}
      - expect: {dice: $ends, totals: [16, $total]}
      - expect: {of_seat: 2, boxes: {$box: $points}}

  - name: the dealer's jokers score, and pay nothing
    game: {mode: dealer}
    steps:
      - turn: {dice: 12346, box: ones, dealer: [66666]}
      - expect: {totals: [1, 50], purse: 495}
      - turn: {dice: 12346, box: twos, dealer: [66666]}      # Its own upper box: 30 + 100.
      - expect: {totals: [3, 180], purse: 495}
      - turn: {dice: 12346, box: threes, dealer: [66666]}    # Four of a kind has the lowest par.
      - expect: {totals: [6, 310], purse: 495}
      - expect: {of_seat: 2, boxes: {yacht: 50, sixes: 30, four_kind: 30}, bonus_yachts: 2}

  - name: of two boxes of equal value the dealer takes the first
    game: {mode: dealer}
    steps:
      # Fives are worth 150 less a par of 157, and three of a kind 210 less 217.
      - turn: {dice: 12346, box: ones, dealer: [24555, 24555, 24555]}
      - expect: {totals: [1, 15]}
      - expect: {of_seat: 2, boxes: {fives: 15, three_kind: open}}

  - name: the house does not break up a full house for a yacht that can earn no bonus
    steps:
      - turn: {dice: 12346, box: yacht}
      - roll: 11122
      - autoplay: 1
      - expect: {boxes: {full_house: 25}}

  - name: the player has no cursor during the dealer's turn
    game: {mode: dealer, seed: 7}
    steps:
      - roll: 66622
      - score: {box: sixes, dealer: stop}
      - expect: {seat: 2, round: 1, rolls_left: 3, cursor: none}
      - press: UP
      - expect: {cursor: none}
      - settle
      - expect: {seat: 1, round: 2, total: 18, cursor: roll}

  - name: the dealer at a player's pace
    game: {mode: dealer}
    pace: player
    steps:
      - turn: {dice: 66622, box: sixes, dealer: [11654, 31654, 32654]}
      - expect: {totals: [18, 40], dice: 32654, seat: 1, round: 2}

  # The rules check every move, the pay and the statistics. The finished game writes flash once.
  - name: the house plays both seats to the end
    game: {mode: dealer, seed: 12}
    steps:
      - autoplay: game
      - expect: {over: true, round: 13}
      - see: screen
      - expect: {stats: {games: 1}}
