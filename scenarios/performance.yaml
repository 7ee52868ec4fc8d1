# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# Render times and the stack's high-water mark over one whole throw, as the board reports them.
# The firmware's author measured a worst frame of 18.9 ms and 1,312 of 2,048 bytes of stack; the
# limits leave about a third more. Simulators report no figures, and the run lists the check as
# not checked there.

scenarios:
  - name: $throw keeps to the frame budget
    marks: [performance]
    cases:
      - {throw: a gentle throw,                dice: [1, 2, 2, 4, 6], shake: 1}
      - {throw: a hard throw,                  dice: [6, 6, 5, 5, 4], shake: 120}
      - {throw: a straight with its banner,    dice: [2, 3, 4, 5, 6], shake: 40}
      - {throw: a yacht with all its confetti, dice: [6, 6, 6, 6, 6], shake: 40}
    steps:
      - frame_budget: {dice: $dice, shake_ticks: $shake, worst_ms: 25, stack_bytes: 1792}
      - expect: {dice: $dice}

  - name: the last of four seats, with dice held, keeps to the frame budget
    marks: [performance]
    game: {mode: party4}
    steps:
      - repeat: {times: 3, steps: [turn: {dice: [1, 2, 2, 4, 6], box: chance}]}
      - roll: [6, 6, 1, 2, 3]
      - hold: [1, 2]
      - frame_budget: {dice: [6, 6, 6], mean_ms: 19, worst_ms: 25, stack_bytes: 1792}
      - expect: {dice: [6, 6, 6, 6, 6], seat: 4}
