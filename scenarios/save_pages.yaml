# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# The game boots from a damaged save page, and must fall back on the save before it, whole.
# These need the save hook (docs/save-hook.md). Without it they write no flash, and the run lists
# them as not checked.

scenarios:
  - name: the older save survives $what
    game: {mode: $mode}
    cases:
      - {what: a flipped bit,          damage: flipped_bit,     mode: party2}
      - {what: a half-written page,    damage: half_written,    mode: solo}
      - {what: another game's save,    damage: other_game,      mode: solo}
      - {what: another version's save, damage: other_version,   mode: solo}
      - {what: a counter that wraps,   damage: wrapped_counter, mode: solo}
    steps:
      - turn: {dice: [4, 4, 4, 4, 4], box: yacht}
      - roll: [6, 6, 1, 2, 3]
      - hold: [1, 2]
      - recover: $damage
      - expect: {total: 50, dice: [6, 6, 1, 2, 3], held: [1, 2], rolls_left: 2}
