# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# Each screen and each animation looks exactly as it did when the goldens were written.
# A real board has its own set: write it once with --rig-update-goldens, and look through it.
#
# Each scenario names its seed, and none uses `see` on a throw, which takes a varying number of
# ticks. Only those after the comment near the end write flash.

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

  - name: a long shake with its power bar, the drop, and a short shake
    game: {seed: 1}
    steps:
      - roll: {dice: [1, 2, 3, 4, 6], shake_ticks: 165, snapshot: long shake, every: 9}
      - snapshot: {name: dice dropping, ticks: 36, every: 2}
      - press: DOWN
      - press: {buttons: A, ticks: 10}
      - press: B
      - snapshot: {name: shake let go early, ticks: 30, every: 6}

  - name: the show for $what
    game: {seed: 1, ante: $ante, speed: $speed}
    cases:
      - {what: a small score, dice: [1, 1, 2, 3, 5], ante: 5, speed: normal, ticks: 68}
      - {what: a yacht, dice: [5, 5, 5, 5, 5], ante: 25, speed: normal, ticks: 112}
      - {what: a yacht at fast speed, dice: [2, 2, 2, 2, 2], ante: 100, speed: fast, ticks: 64}
    steps:
      - roll: $dice
      - wait: 90
      - press: UP
      - press: A
      - snapshot: {name: show for $what, ticks: $ticks, every: 4}

  - name: the shows for a second yacht with the upper bonus, and for nothing
    game: {seed: 1, ante: 25}
    steps:
      - turn: {dice: [6, 6, 6, 6, 6], box: yacht}
      - turn: {dice: [5, 5, 5, 5, 1], box: fives}
      - turn: {dice: [4, 4, 4, 4, 1], box: fours}
      - roll: [6, 6, 6, 6, 6]
      - press: UP
      - press: A
      - snapshot: {name: show for a second yacht, ticks: 175, every: 7}
      - roll: [2, 2, 3, 3, 6]
      - refuse: sixes
      - snapshot: {name: box is full, ticks: 72, every: 12}
      - repeat: {times: 5, steps: [press: UP]}
      - press: A
      - snapshot: asking before a zero
      - press: A
      - snapshot: {name: show for nothing, ticks: 48, every: 3}

  - name: the upper bonus alone
    game: {seed: 1, ante: 25}
    steps:
      - turn: {dice: [6, 6, 6, 6, 1], box: sixes}
      - turn: {dice: [5, 5, 5, 5, 1], box: fives}
      - turn: {dice: [4, 4, 4, 4, 1], box: fours}
      - roll: [3, 3, 3, 2, 1]
      - press: UP
      - press: LEFT
      - repeat: {times: 2, steps: [press: DOWN]}
      - press: A
      - snapshot: {name: show for the upper bonus, ticks: 120, every: 6}

  - name: each refusal and its message
    game: {seed: 1}
    steps:
      - turn: {dice: [3, 3, 3, 3, 3], box: yacht}
      - roll: [3, 3, 3, 3, 3]
      - refuse: chance
      - snapshot: joker goes elsewhere
      - hold: all
      - refuse: roll
      - snapshot: all dice held
      - hold: none
      - repeat: {times: 2, steps: [roll: [1, 2, 2, 4, 6]]}
      - wait: 100
      - refuse: hold
      - snapshot: {name: no rolls left, ticks: 72, every: 8}
      - press: DOWN
      - snapshot: no way to ROLL
      - refuse: roll
      - snapshot: pick a box
      - press: START
      - cursor: sound
      - press: A
      - snapshot: sound switched off
      - press: A
      - snapshot: sound switched on

  - name: the turn passes on in a $mode game
    game: {mode: $mode, seed: 1}
    cases: [{mode: party3}, {mode: dealer}]
    steps:
      - roll: [6, 6, 5, 5, 4]
      - press: UP
      - press: A
      - snapshot: {name: next turn in $mode, ticks: 96, every: 8}

  - name: the dealer's whole turn
    game: {mode: dealer, seed: 3}
    steps:
      - roll: [6, 6, 5, 5, 4]
      - score: {box: chance, dealer: stop}
      - snapshot: {name: dealers turn, ticks: 880, every: 22}

  # The rest write flash.

  - name: the title, the options and the statistics
    game: {seed: 1}
    steps:
      - save
      - snapshot: {name: title, ticks: 260, every: 10}
      - cursor: new_game
      - snapshot: title with the cursor moved
      - press: RIGHT
      - snapshot: title with the dealer chosen
      - cursor: options
      - press: A
      - snapshot: {name: options coming up, ticks: 18, every: 3}
      - cursor: felt
      - snapshot: options on the felt
      - cursor: back
      - snapshot: options on back
      - press: B
      - cursor: stats
      - press: A
      - settle
      - press: {buttons: SELECT, ticks: 90}                  # Now they are the same on any board.
      - snapshot: statistics
      - snapshot: {name: statistics being reset, hold: SELECT, ticks: 96, every: 24}

  - name: a solo game that wins, and one that leaves the player broke
    game: {seed: 1}
    steps:
      - save
      - cursor: stats
      - press: A
      - settle
      - press: {buttons: SELECT, ticks: 90}                  # So the next game is the best so far.
      - new_game: {seed: 1}
      - turn: {dice: 66666, box: yacht}
      - turn: {dice: 66666, box: sixes}
      - turn: {dice: 66666, box: three_kind}
      - turn: {dice: 66666, box: four_kind}
      - turn: {dice: 66666, box: full_house}
      - turn: {dice: 66666, box: small_straight}
      - turn: {dice: 66666, box: large_straight}
      - turn: {dice: 66666, box: chance}
      - turn: {dice: 66666, box: ones}
      - turn: {dice: 66666, box: twos}
      - turn: {dice: 66666, box: threes}
      - turn: {dice: 66666, box: fours}
      - wait: 70
      - snapshot: last turn
      - turn: {dice: 55512, box: fives}
      - snapshot: {name: solo win, ticks: 100, every: 10}
      - press: A
      - snapshot: {name: title with no game, ticks: 20, every: 20}
      - new_game: {seed: 1, purse: 9}
      - turn: {dice: 12346, box: yacht}
      - turn: {dice: 12346, box: sixes}
      - turn: {dice: 12346, box: three_kind}
      - turn: {dice: 12346, box: four_kind}
      - turn: {dice: 12346, box: full_house}
      - turn: {dice: 12346, box: small_straight}
      - turn: {dice: 12346, box: large_straight}
      - turn: {dice: 12346, box: chance}
      - turn: {dice: 12346, box: ones}
      - turn: {dice: 12346, box: twos}
      - turn: {dice: 12346, box: threes}
      - turn: {dice: 12346, box: fours}
      - roll: 12346
      - press: UP
      - press: A
      - press: A
      - snapshot: {name: solo loss, ticks: 140, every: 14}
      - press: A
      - snapshot: {name: broke, ticks: 180, every: 12}

  - name: the result of $what
    game: {mode: dealer, seed: 1, speed: fast}
    cases:
      - {what: a win,  mine: 55512, dealers: 55123}
      - {what: a tie,  mine: 66666, dealers: 66666}
      - {what: a loss, mine: 55512, dealers: 66666}
    steps:
      - turn: {dice: 66666, box: yacht,          dealer: &sixes [66666, 66666, 66666]}
      - turn: {dice: 66666, box: sixes,          dealer: *sixes}
      - turn: {dice: 66666, box: three_kind,     dealer: *sixes}
      - turn: {dice: 66666, box: four_kind,      dealer: *sixes}
      - turn: {dice: 66666, box: full_house,     dealer: *sixes}
      - turn: {dice: 66666, box: small_straight, dealer: *sixes}
      - turn: {dice: 66666, box: large_straight, dealer: *sixes}
      - turn: {dice: 66666, box: chance,         dealer: *sixes}
      - turn: {dice: 66666, box: ones,           dealer: *sixes}
      - turn: {dice: 66666, box: twos,           dealer: *sixes}
      - turn: {dice: 66666, box: threes,         dealer: *sixes}
      - turn: {dice: 66666, box: fours,          dealer: *sixes}
      - turn: {dice: $mine, box: fives,          dealer: [$dealers, $dealers, $dealers]}
      - snapshot: {name: result of $what, ticks: 80, every: 20}
      - see: screen

  - name: the result of a party                              # `J E` spares it a whole game.
    game_id: CHYD
    steps:
      - say: J 3
      - say: F 6 6 5 5 4
      - press: A
      - wait: 300
      - say: G 12
      - wait: 120
      - say: J E
      - wait: 10
      - snapshot: {name: result of a party, ticks: 80, every: 20}
