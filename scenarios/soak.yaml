# yaml-language-server: $schema=../schemas/scenario.schema.json
#
# Each cycle plays on, saves, reboots, continues and compares everything. These two scenarios write
# flash 200 times, so they run only when asked for: `pytest -m soak`. For more, use `rig soak`.

scenarios:
  - name: saves survive soft reboots
    marks: [soak]
    steps:
      - soak: {cycles: 150}

  - name: saves survive real resets, and the pages take turns
    marks: [soak]
    steps:
      - soak: {cycles: 50, hard_every: 3}
