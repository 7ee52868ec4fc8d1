# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# Antes and payouts. Each finished game writes flash once; the rest of this file writes none.
# Dice are written short here: 66612 is [6, 6, 6, 1, 2].

scenarios:
  - name: a purse of $purse at an ante of $ante stakes $stake
    cases:
      - {purse: 500, ante: 5,   stake: 5,   left: 495, paid: 500}
      - {purse: 500, ante: 25,  stake: 25,  left: 475, paid: 500}
      - {purse: 500, ante: 100, stake: 100, left: 400, paid: 500}
      # The ante steps down to what the purse covers.
      - {purse: 100, ante: 100, stake: 100, left: 0,   paid: 100}
      - {purse: 99,  ante: 100, stake: 25,  left: 74,  paid: 99}
      - {purse: 25,  ante: 100, stake: 25,  left: 0,   paid: 25}
      - {purse: 24,  ante: 100, stake: 5,   left: 19,  paid: 24}
      - {purse: 25,  ante: 25,  stake: 25,  left: 0,   paid: 25}
      - {purse: 24,  ante: 25,  stake: 5,   left: 19,  paid: 24}
      - {purse: 5,   ante: 5,   stake: 5,   left: 0,   paid: 5}
      # A purse under 5 is first refilled to 500.
      - {purse: 4,   ante: 5,   stake: 5,   left: 495, paid: 500}
      - {purse: 0,   ante: 100, stake: 100, left: 400, paid: 500}
      # The purse is wider than 16 bits.
      - {purse: 65540, ante: 5, stake: 5,   left: 65535, paid: 65540}
    game: {purse: $purse, ante: $ante}
    steps:
      - expect: {purse: $left}
      - turn: {dice: 22222, box: yacht}                      # It pays the stake back.
      - expect: {purse: $paid}

  - name: at an ante of $ante a joker pays the ante, and the upper bonus a fifth of it
    cases:
      - {ante: 5,   before: 500, purse: 506}
      - {ante: 25,  before: 500, purse: 530}
      - {ante: 100, before: 500, purse: 620}
    game: {ante: $ante}
    steps:
      - turn: {dice: 66666, box: yacht}
      - turn: {dice: 66661, box: sixes}
      - turn: {dice: 55551, box: fives}
      - expect: {total: 94, purse: $before}
      - turn: {dice: 44444, box: fours}                      # 20 + 100 + 35
      - expect: {total: 249, purse: $purse}

  - name: five of a kind pays nothing outside the yacht box, or once that holds 0
    steps:
      - turn: {dice: 55555, box: chance}
      - turn: {dice: 12346, box: yacht}
      - turn: {dice: 55555, box: fives}
      - expect: {purse: 495}

  - name: a dealer game is staked too
    game: {mode: dealer, ante: 25}
    steps:
      - expect: {purse: 475}
      - turn: {dice: 33333, box: yacht, dealer: [23456]}
      - expect: {purse: 500, stats: {yachts: 1, games: 0}}

  # The first nine turns make 203, and win back the ante and a fifth. Five of a kind in the last
  # four is a joker, worth 100 more and another ante.
  - name: a solo game of $total at an ante of $ante pays $pays
    cases:
      - {total: 259, ante: 5,   pays: 0,   purse: 501,  win: 0,   yachts: 1, record: 501,
         large: 23456, three: 12346, four: 12346, chance: 12346}
      - {total: 260, ante: 25,  pays: 25,  purse: 530,  win: 0,   yachts: 1, record: 530,
         large: 23456, three: 12346, four: 12346, chance: 12356}
      - {total: 299, ante: 100, pays: 100, purse: 620,  win: 0,   yachts: 1, record: 620,
         large: 23456, three: 66654, four: 12346, chance: 66665}
      - {total: 300, ante: 5,   pays: 10,  purse: 511,  win: 5,   yachts: 1, record: 511,
         large: 23456, three: 66655, four: 12346, chance: 66665}
      - {total: 349, ante: 25,  pays: 50,  purse: 580,  win: 25,  yachts: 2, record: 580,
         large: 12346, three: 66666, four: 12346, chance: 12346}
      - {total: 350, ante: 100, pays: 300, purse: 920,  win: 200, yachts: 2, record: 920,
         large: 12346, three: 66666, four: 12346, chance: 12356}
      - {total: 399, ante: 5,   pays: 15,  purse: 521,  win: 10,  yachts: 2, record: 521,
         large: 23456, three: 66666, four: 12346, chance: 66554}
      - {total: 400, ante: 25,  pays: 125, purse: 655,  win: 100, yachts: 2, record: 655,
         large: 23456, three: 66666, four: 12346, chance: 66654}
      - {total: 499, ante: 5,   pays: 25,  purse: 536,  win: 20,  yachts: 3, record: 536,
         large: 23456, three: 66666, four: 22222, chance: 12346}
      - {total: 500, ante: 100, pays: 1000, purse: 1720, win: 900, yachts: 3, record: 1720,
         large: 23456, three: 66666, four: 22222, chance: 12356}
    game: {ante: $ante}
    steps:
      - turn: {dice: 11123, box: ones}
      - turn: {dice: 22213, box: twos}
      - turn: {dice: 33312, box: threes}
      - turn: {dice: 44412, box: fours}
      - turn: {dice: 55512, box: fives}
      - turn: {dice: 66612, box: sixes}
      - turn: {dice: 33322, box: full_house}
      - turn: {dice: 12346, box: small_straight}
      - turn: {dice: 11111, box: yacht}
      - expect: {total: 203}
      - turn: {dice: $large, box: large_straight}
      - turn: {dice: $three, box: three_kind}
      - turn: {dice: $four, box: four_kind}
      - expect: {round: 13, over: false}
      - turn: {dice: $chance, box: chance}
      - expect: {total: $total, purse: $purse, round: 13, over: true}
      - see: screen
      - expect:
          stats: {games: 1, best: $total, yachts: $yachts, upper_bonuses: 1, best_purse: $record,
                  biggest_win: $win, dealer_wins: 0, dealer_losses: 0, times_broke: 0}

  # Both sides get the same dice until the last round. The dealer's are forced for all three
  # rolls, so that they end the same whatever it holds.
  - name: $result against the dealer pays $pays
    cases:
      - {result: a win,  last: 11112, total: 345, pays: 50, purse: 555, wins: 1, losses: 0}
      - {result: a tie,  last: 11123, total: 344, pays: 25, purse: 530, wins: 0, losses: 0}
      - {result: a loss, last: 11223, total: 343, pays: 0,  purse: 505, wins: 0, losses: 1}
    game: {mode: dealer, ante: 25}
    steps:
      - turn: {dice: 66666, box: yacht,          dealer: [66666]}
      - turn: {dice: 23456, box: large_straight, dealer: [23456]}
      - turn: {dice: 12345, box: small_straight, dealer: [12345]}
      - turn: {dice: 22333, box: full_house,     dealer: [22333, 22333, 22333]}
      - turn: {dice: 66665, box: four_kind,      dealer: [66665, 66665, 66665]}
      - turn: {dice: 66665, box: sixes,          dealer: [66665, 66665, 66665]}
      - turn: {dice: 55556, box: fives,          dealer: [55556, 55556, 55556]}
      - turn: {dice: 44446, box: fours,          dealer: [44446, 44446, 44446]}
      - turn: {dice: 33336, box: threes,         dealer: [33336, 33336, 33336]}
      - turn: {dice: 66655, box: three_kind,     dealer: [66655]}
      - turn: {dice: 66554, box: chance,         dealer: [66554]}
      - turn: {dice: 22216, box: twos,           dealer: [22216, 22216, 22216]}
      - expect: {totals: [341, 341], purse: 505}             # The dealer's bonuses pay nothing.
      - turn: {dice: $last, box: ones,           dealer: [11123, 11123, 11123]}
      - expect: {totals: [$total, 344], purse: $purse, over: true}
      - see: screen
      - expect:
          stats: {games: 1, best: $total, yachts: 1, upper_bonuses: 1,
                  dealer_wins: $wins, dealer_losses: $losses}

  - name: a player left with 4 is broke, and gets a new purse
    game: {purse: 9}
    steps:
      - &a_game_that_wins_nothing
        repeat:
          times: 1
          steps:
            - turn: {dice: 12346, box: ones}
            - turn: {dice: 12346, box: twos}
            - turn: {dice: 12346, box: threes}
            - turn: {dice: 12346, box: fours}
            - turn: {dice: 12346, box: fives}
            - turn: {dice: 12346, box: sixes}
            - turn: {dice: 12346, box: three_kind}
            - turn: {dice: 12346, box: four_kind}
            - turn: {dice: 12346, box: full_house}
            - turn: {dice: 12346, box: small_straight}
            - turn: {dice: 12346, box: large_straight}
            - turn: {dice: 12346, box: yacht}
            - turn: {dice: 12346, box: chance}
      - expect: {total: 62, purse: 4, over: true}
      - wait: 130
      - press: A                                             # From the result to BROKE.
      - wait: 130
      - expect: {purse: 4}
      - press: START                                         # It refills the purse, and saves.
      - wait: 20
      - expect: {purse: 500}
      - reboot
      - expect: {purse: 500, can_continue: false, stats: {games: 1, times_broke: 1}}

  - name: a player left with 5 is not broke
    game: {purse: 10}
    steps:
      - *a_game_that_wins_nothing
      - expect: {total: 62, purse: 5, over: true}
      - press: A                                             # Too soon: the result stays up.
      - wait: 130
      - press: A                                             # From the result to the title.
      - wait: 130
      - cursor: new_game
      - press: A                                             # A new game takes the last 5.
      - wait: 20
      - expect: {purse: 0, round: 1, over: false, stats: {games: 1, times_broke: 0}}
