# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# Rolls, holds, the thirteen boxes and the upper bonus. Nothing here writes flash.

scenarios:
  - name: a new game
    marks: [smoke]
    steps:
      - expect: {dice: [1, 2, 3, 4, 5], held: [], rolls_left: 3, seat: 1, round: 1, total: 0}
      - expect: {over: false, cursor: roll, boxes: {ones: open, yacht: open, chance: open}}

  - name: a turn has three rolls, and held dice keep their faces
    marks: [smoke]
    steps:
      - refuse: [hold, chance]                               # Nothing is rolled yet.
      - roll: [6, 1, 6, 2, 3]
      - hold: [1, 3]
      - roll: [5, 5, 5, 5, 5]
      - expect: {dice: [6, 5, 6, 5, 5], held: [1, 3], rolls_left: 1}
      - hold: [2, 4, 5]
      - roll: [4, 1]
      - expect: {dice: [4, 5, 1, 5, 5], held: [2, 4, 5], rolls_left: 0}
      - refuse: [roll, hold]
      - score: fives
      - expect: {total: 15, dice: [4, 5, 1, 5, 5], held: [], rolls_left: 3, round: 2}
      - refuse: [hold, chance]
      - roll: [2, 2, 2, 2, 3]
      - expect: {dice: [2, 2, 2, 2, 3]}

  - name: with all five dice held there is no roll
    steps:
      - roll: [2, 3, 4, 5, 6]
      - hold: all
      - refuse: roll
      - expect: {rolls_left: 2}
      - hold: [1, 2, 3, 4]
      - roll: [1]
      - expect: {dice: [2, 3, 4, 5, 1], rolls_left: 1}

  - name: a box is used once, even for 0
    steps:
      - turn: {dice: [6, 6, 6, 2, 2], box: sixes}
      - turn: {dice: [6, 6, 6, 2, 2], box: ones}
      - turn: {dice: [6, 6, 6, 2, 2], box: chance}
      - roll: [1, 1, 6, 6, 6]
      - refuse: [sixes, ones, chance]
      - expect: {total: 40, round: 4, boxes: {ones: 0, twos: open, sixes: 18, chance: 22}}

  - name: $dice in $box scores $points
    cases:
      - {box: ones,           dice: [1, 2, 1, 4, 1], points: 3}
      - {box: twos,           dice: [2, 2, 1, 2, 2], points: 8}
      - {box: threes,         dice: [1, 2, 4, 5, 3], points: 3}
      - {box: fours,          dice: [4, 6, 6, 4, 6], points: 8}
      - {box: fives,          dice: [5, 5, 5, 5, 5], points: 25}
      - {box: sixes,          dice: [6, 1, 6, 6, 6], points: 24}
      - {box: sixes,          dice: [1, 2, 3, 4, 5], points: 0}
      - {box: three_kind,     dice: [2, 5, 2, 6, 2], points: 17}
      - {box: three_kind,     dice: [6, 6, 1, 6, 6], points: 25}
      - {box: three_kind,     dice: [3, 3, 3, 3, 3], points: 15}
      - {box: three_kind,     dice: [6, 6, 5, 5, 4], points: 0}
      - {box: four_kind,      dice: [1, 6, 1, 1, 1], points: 10}
      - {box: four_kind,      dice: [6, 6, 6, 6, 6], points: 30}
      - {box: four_kind,      dice: [6, 6, 6, 5, 5], points: 0}
      - {box: full_house,     dice: [1, 2, 1, 2, 1], points: 25}
      - {box: full_house,     dice: [5, 5, 6, 6, 6], points: 25}
      - {box: full_house,     dice: [4, 4, 4, 4, 2], points: 0}
      - {box: full_house,     dice: [3, 3, 5, 5, 6], points: 0}
      - {box: full_house,     dice: [3, 3, 3, 5, 6], points: 0}
      - {box: small_straight, dice: [4, 6, 2, 1, 3], points: 30}
      - {box: small_straight, dice: [2, 3, 3, 4, 5], points: 30}
      - {box: small_straight, dice: [6, 5, 4, 3, 1], points: 30}
      - {box: small_straight, dice: [2, 3, 4, 5, 6], points: 30}
      - {box: small_straight, dice: [1, 2, 3, 5, 6], points: 0}
      - {box: small_straight, dice: [1, 2, 4, 5, 6], points: 0}
      - {box: large_straight, dice: [5, 3, 1, 2, 4], points: 40}
      - {box: large_straight, dice: [6, 5, 4, 3, 2], points: 40}
      - {box: large_straight, dice: [1, 3, 4, 5, 6], points: 0}
      - {box: large_straight, dice: [1, 2, 3, 4, 4], points: 0}
      - {box: yacht,          dice: [1, 1, 1, 1, 1], points: 50}
      - {box: yacht,          dice: [6, 6, 6, 6, 5], points: 0}
      - {box: yacht,          dice: [5, 6, 6, 6, 6], points: 0}
      - {box: chance,         dice: [1, 2, 4, 6, 6], points: 19}
    steps:
      - turn: {dice: $dice, box: $box}
      - expect: {total: $points, boxes: {$box: $points}}

  - name: the card offers what the dice would score
    steps:
      - roll: [3, 3, 5, 5, 5]
      - see: card
      - roll: [2, 3, 4, 5, 6]
      - see: card
      - score: large_straight
      - turn: {dice: [4, 4, 4, 4, 4], box: yacht}
      - roll: [4, 4, 4, 4, 4]                                # A joker: only fours is offered.
      - see: card
      - expect: {total: 90}

  - name: the upper bonus comes at 63, at once, and only once
    steps:
      - turn: {dice: [6, 6, 6, 6, 1], box: sixes}
      - turn: {dice: [5, 5, 5, 5, 1], box: fives}
      - turn: {dice: [4, 4, 4, 4, 1], box: fours}
      - turn: {dice: [2, 3, 3, 5, 6], box: twos}
      - expect: {total: 62}
      - turn: {dice: [6, 6, 5, 5, 4], box: chance}           # Lower boxes do not count.
      - expect: {total: 88}
      - turn: {dice: [1, 3, 3, 5, 6], box: ones}
      - expect: {total: 124}                                 # 1 + 35
      - turn: {dice: [3, 3, 3, 5, 6], box: threes}
      - expect: {total: 133}

  # Only these two pin what a seed rolls.
  - name: seed $seed decides the dice
    cases:
      - {seed: 0,          first: [2, 6, 3, 1, 6], second: [6, 5, 6, 4, 5], third: [1, 6, 3, 2, 1]}
      - {seed: 1,          first: [1, 1, 4, 1, 4], second: [2, 1, 1, 3, 5], third: [4, 3, 5, 1, 1]}
      - {seed: 4294967295, first: [1, 6, 3, 6, 3], second: [4, 3, 1, 5, 3], third: [6, 6, 3, 5, 4]}
    game: {seed: $seed}
    steps:
      - roll
      - expect: {dice: $first}
      - roll
      - expect: {dice: $second}
      - score: chance
      - roll
      - expect: {dice: $third}

  - name: held dice and forced rolls take nothing from the seed
    game: {seed: 0}                                          # It gives 2 6 3 1 6 6 5 ...
    steps:
      - roll: [4, 4, 5, 5, 5]
      - hold: [1, 3]
      - roll
      - expect: {dice: [4, 2, 5, 6, 3]}
      - hold: [2, 3, 4]
      - roll
      - expect: {dice: [1, 2, 5, 6, 6]}

  - name: the house plays a few turns
    game: {seed: 7}
    steps:
      - autoplay: 3
      - expect: {round: 4, rolls_left: 3, cursor: roll}
