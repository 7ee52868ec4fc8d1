# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# The dice that come to rest in the cam show what was rolled, in the screenshot and on the panel.
# Nothing here writes flash, and only the last two scenarios need a full build.
#
# The same presses give the same tumble. `see: true` varies the shakes by the seed, so every
# scenario has a seed of its own. The summary counts the distinct tumbles: over 100 on any build.

scenarios:
  - name: every seat's dice land on a $face
    see: true
    game: {mode: party4, seed: $seed}
    cases:
      - {face: one, seed: 101, first: [1, 1, 1, 2, 6], second: [4, 1, 5, 1, 1]}
      - {face: two, seed: 102, first: [2, 2, 2, 3, 5], second: [1, 2, 6, 2, 2]}
      - {face: three, seed: 103, first: [3, 3, 3, 2, 5], second: [4, 3, 1, 3, 3]}
      - {face: four, seed: 104, first: [4, 4, 4, 5, 6], second: [2, 4, 3, 4, 4]}
      - {face: five, seed: 105, first: [5, 5, 5, 4, 6], second: [3, 5, 1, 5, 5]}
      - {face: six, seed: 106, first: [6, 6, 6, 4, 5], second: [2, 6, 3, 6, 6]}
    steps:
      - turn: {dice: $first, box: three_kind}
      - turn: {dice: $second, box: three_kind}
      - turn: {dice: $first, box: three_kind}
      - turn: {dice: $second, box: three_kind}
      - expect: {seat: 1, round: 2}

  - name: held dice sit on the plate and the rest tumble, with $count held
    see: true
    game: {mode: party2, seed: $seed}
    cases:
      - {count: one, seed: 201, held: [1], then: [4]}
      - {count: two, seed: 202, held: [2, 5], then: [1, 3]}
      - {count: three, seed: 203, held: [1, 3, 4], then: [2, 4, 5]}
      - {count: four, seed: 204, held: [2, 3, 4, 5], then: [1, 2, 3, 5]}
    steps:
      - repeat:
          times: 2
          steps:
            - roll: [1, 2, 3, 4, 5]
            - hold: $held
            - roll: [6, 6, 2, 5, 2]
            - hold: $then
            - roll
            - see: tray
            - score: chance

  - name: a $strength throw, tumbled whole and skipped
    game: {seed: $seed}
    cases:
      - {strength: feeble, seed: 301, first: 1, second: 4, third: 9}
      - {strength: weak, seed: 302, first: 19, second: 21, third: 23}
      - {strength: gentle, seed: 303, first: 26, second: 29, third: 32}
      - {strength: middling, seed: 304, first: 37, second: 41, third: 46}
      - {strength: firm, seed: 305, first: 53, second: 59, third: 64}
      - {strength: strong, seed: 306, first: 75, second: 84, third: 97}
      - {strength: furious, seed: 307, first: 120, second: 151, third: 240}
    steps:
      - roll: {dice: [6, 5, 3, 2, 1], shake_ticks: $first, whole: true, see: true}
      - roll: {dice: [4, 4, 6, 1, 3], shake_ticks: $second, see: true}
      - roll: {dice: [2, 5, 5, 6, 4], shake_ticks: $third, whole: true, see: true}
      - expect: {dice: [2, 5, 5, 6, 4], rolls_left: 0}

  - name: the dice show through the banner for $box
    see: true
    game: {seed: $seed}
    cases:
      - {box: small_straight, seed: 401, dice: [3, 1, 4, 2, 6], points: 30}
      - {box: large_straight, seed: 402, dice: [6, 2, 5, 3, 4], points: 40}
      - {box: full_house, seed: 403, dice: [3, 6, 3, 6, 3], points: 25}
      - {box: four_kind, seed: 404, dice: [5, 5, 2, 5, 5], points: 22}
    steps:
      - roll: $dice
      - see: tray
      - see: card
      - score: $box
      - see: card
      - expect: {total: $points}

  - name: a yacht shows through its confetti, in every seat's colour
    see: true
    game: {mode: party4, seed: 501}
    steps:
      - turn: {dice: [6, 6, 6, 6, 6], box: yacht}
      - turn: {dice: [1, 1, 1, 1, 1], box: yacht}
      - turn: {dice: [3, 3, 3, 3, 3], box: yacht}
      - turn: {dice: [4, 4, 4, 4, 4], box: yacht}
      - expect: {totals: [50, 50, 50, 50]}

  - name: a yacht completed by its last die, and a second one
    marks: [smoke]
    see: true
    game: {seed: 502}
    steps:
      - roll: [2, 2, 5, 2, 2]
      - hold: [1, 2, 4, 5]
      - roll: [2]
      - score: yacht
      - roll: [5, 5, 5, 5, 5]
      - see: card
      - score: fives
      - expect: {boxes: {yacht: 50, fives: 25}, bonus_yachts: 1, total: 175}

  - name: seeded dice land as predicted, with seed $seed
    see: true
    game: {mode: party4, seed: $seed}
    cases: [{seed: 601}, {seed: 602}, {seed: 603}, {seed: 604}, {seed: 605}]
    steps:
      - repeat:
          times: 4
          steps:
            - roll
            - roll
            - score: chance

  - name: the dealer's dice land as rolled
    see: true
    game: {mode: dealer, seed: 701}
    steps:
      - roll: [6, 6, 4, 3, 1]
      - score: {box: sixes, dealer: [[2, 3, 4, 5, 6]]}
      - expect: {totals: [12, 40]}
      - roll: [5, 5, 1, 2, 2]
      - score: fives
      - expect: {total: 22, round: 3}

  - name: a throw at a player's own pace
    pace: player
    see: true
    game: {seed: 801}
    steps:
      - roll: [3, 5, 1, 6, 3]
      - hold: [1, 5]
      - roll: [3, 2, 2]
      - see: tray
      - expect: {dice: [3, 3, 2, 2, 3], held: [1, 5]}

  - name: every seat's dice on $felt felt
    see: true
    game: {mode: party4, felt: $felt, seed: $seed}
    cases:
      - {felt: blue, seed: 901}
      - {felt: red, seed: 902}
      - {felt: purple, seed: 903}
    steps:
      - repeat:
          times: 4
          steps:
            - roll: [1, 2, 3, 5, 6]
            - hold: [2, 5]
            - roll: [4, 6, 1]
            - score: chance
      - expect: {totals: [19, 19, 19, 19]}

  - name: the short rest of fast speed
    see: true
    game: {speed: fast, seed: 1001}
    steps:
      - roll: [4, 1, 6, 6, 2]
      - hold: [3, 4]
      - roll: {dice: [3, 5, 6], whole: true}
      - expect: {dice: [3, 5, 6, 6, 6]}
