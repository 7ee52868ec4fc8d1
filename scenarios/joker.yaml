# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# A joker is five of a kind when the yacht box is already full. It goes in its own upper box if
# that is open, else in any open lower box, else in any open upper box. It earns 100 more only
# if the yacht box holds 50.
#
# Nothing here writes flash, so it runs on any debug build. What a joker pays is in purse.yaml.

scenarios:
  - name: a second yacht is a joker
    marks: [smoke]
    steps:
      - roll: [4, 4, 4, 4, 4]
      - score: yacht
      - expect: {total: 50}
      - roll: [4, 4, 4, 4, 4]
      - refuse: [ones, full_house, yacht, chance]
      - score: fours
      - expect: {total: 170, round: 3}                      # 50 + 20 + 100
      - expect: {boxes: {fours: 20, yacht: 50, ones: open}, bonus_yachts: 1}

  - name: each face has its own upper box
    steps:
      - turn: {dice: [2, 2, 2, 2, 2], box: yacht}
      - roll: [1, 1, 1, 1, 1]
      - refuse: [twos, three_kind]
      - score: ones
      - expect: {total: 155}
      - roll: [2, 2, 2, 2, 2]
      - refuse: [threes, four_kind]
      - score: twos
      - expect: {total: 265}
      - roll: [3, 3, 3, 3, 3]
      - refuse: [fours, small_straight]
      - score: threes
      - expect: {total: 380}
      - roll: [6, 6, 6, 6, 6]
      - refuse: [fives, large_straight]
      - score: sixes
      - expect: {total: 510}
      - roll: [5, 5, 5, 5, 5]
      - refuse: [fours, chance]
      - score: fives                                         # The upper boxes reach 85.
      - expect: {total: 670, bonus_yachts: 5}                # 25 + 100 + 35

  - name: a joker fills the lower boxes, and only then takes 0 above
    steps:
      - turn: {dice: [6, 6, 6, 6, 6], box: yacht}
      - turn: {dice: [6, 6, 1, 2, 3], box: sixes}
      - expect: {total: 62}
      - roll: [6, 6, 6, 6, 6]
      - refuse: [ones, sixes, yacht]
      - score: full_house
      - expect: {total: 187}                                 # 25 + 100
      - turn: {dice: [6, 6, 6, 6, 6], box: small_straight}
      - expect: {total: 317}                                 # 30 + 100
      - turn: {dice: [6, 6, 6, 6, 6], box: large_straight}
      - expect: {total: 457}                                 # 40 + 100
      - turn: {dice: [6, 6, 6, 6, 6], box: three_kind}
      - expect: {total: 587}                                 # 30 + 100
      - turn: {dice: [6, 6, 6, 6, 6], box: four_kind}
      - expect: {total: 717}
      - roll: [6, 6, 6, 6, 6]
      - refuse: [ones, fives]                                # Chance is still open.
      - score: chance
      - expect: {total: 847}
      - roll: [6, 6, 6, 6, 6]
      - refuse: [sixes, chance]
      - score: twos
      - expect: {total: 947}                                 # 0 + 100
      - roll: [3, 3, 3, 3, 3]
      - refuse: [ones]                                       # Its own box still comes first.
      - score: threes
      - expect:
          total: 1062
          bonus_yachts: 8
          boxes: {ones: open, twos: 0, threes: 15, sixes: 12, full_house: 25, yacht: 50}

  - name: with 0 in the yacht box a joker has the same rules, but no bonus
    steps:
      - turn: {dice: [1, 2, 3, 4, 6], box: yacht}
      - expect: {total: 0}
      - roll: [5, 5, 5, 5, 5]
      - refuse: [ones, full_house, yacht, chance]
      - score: fives
      - expect: {total: 25}
      - roll: [5, 5, 5, 5, 5]
      - refuse: [ones, fives]
      - score: large_straight
      - expect: {total: 65}
      - turn: {dice: [5, 5, 5, 5, 5], box: small_straight}
      - expect: {total: 95}
      - turn: {dice: [5, 5, 5, 5, 5], box: full_house}
      - expect: {total: 120}
      - turn: {dice: [5, 5, 5, 5, 5], box: chance}
      - turn: {dice: [5, 5, 5, 5, 5], box: four_kind}
      - expect: {total: 170}
      - roll: [5, 5, 5, 5, 5]
      - refuse: [sixes]                                      # Three of a kind is still open.
      - score: three_kind
      - turn: {dice: [5, 5, 5, 5, 5], box: sixes}
      - expect: {total: 195, boxes: {sixes: 0, yacht: 0}, bonus_yachts: 0}

  - name: an upper box that holds 0 is full to a joker
    steps:
      - turn: {dice: [2, 2, 2, 2, 2], box: yacht}
      - turn: {dice: [1, 3, 4, 5, 5], box: twos}
      - roll: [2, 2, 2, 2, 2]
      - refuse: [twos, ones]
      - score: large_straight
      - expect: {total: 190}

  - name: there is no joker while the yacht box is open
    steps:
      - turn: {dice: [5, 5, 5, 5, 5], box: full_house}
      - turn: {dice: [5, 5, 5, 5, 5], box: small_straight}
      - turn: {dice: [5, 5, 5, 5, 5], box: ones}
      - expect: {total: 0}
      - turn: {dice: [5, 5, 5, 5, 5], box: fives}
      - turn: {dice: [5, 5, 5, 5, 5], box: large_straight}
      - expect: {total: 25}
      - turn: {dice: [5, 5, 5, 5, 5], box: yacht}
      - expect: {total: 75, bonus_yachts: 0}

  - name: only the dice that are scored make a joker
    steps:
      - turn: {dice: [3, 3, 3, 3, 3], box: yacht}
      - roll: [3, 3, 3, 3, 3]
      - hold: [1, 2, 3, 4]
      - roll: [2]
      - score: full_house
      - expect: {total: 50}
      - roll: [3, 1, 3, 2, 6]
      - hold: [1, 3]
      - roll: [3, 5, 3]
      - hold: [1, 2, 3, 5]
      - roll: [3]
      - expect: {dice: [3, 3, 3, 3, 3], rolls_left: 0, cursor: threes}
      - score: threes
      - expect: {total: 165}

  - name: a joker goes by its own seat's card
    game: {mode: party2}
    steps:
      - turn: {dice: [2, 2, 2, 2, 2], box: yacht}
      - turn: {dice: [2, 2, 2, 2, 2], box: full_house}       # Seat 2's yacht box is open.
      - expect: {totals: [50, 0]}
      - turn: {dice: [2, 2, 2, 2, 2], box: twos}
      - turn: {dice: [2, 2, 2, 2, 2], box: yacht}
      - expect: {totals: [160, 50]}
      - turn: {dice: [2, 2, 2, 2, 2], box: full_house}
      - roll: [2, 2, 2, 2, 2]
      - refuse: [chance]
      - score: twos
      - expect: {totals: [285, 160], bonus_yachts: 1, of_seat: 2}

  - name: a joker at a player's pace
    pace: player
    steps:
      - turn: {dice: [1, 1, 1, 1, 1], box: yacht}
      - roll: [1, 1, 1, 1, 1]
      - refuse: [large_straight]
      - score: ones
      - expect: {total: 155}
