# Builds CHYacht, flashes the shelf and tests it. Copy this file into the firmware's repository;
# docs/nightly.md in chyacht-rig says how to set up the runner and these repository variables:
#   CHYACHT_SKETCH  the sketch's folder
#   RIG_PROJECT     the folder where `rig init` was run
#   RIG_SOURCE      what pip installs the rig from: git+https://…@COMMIT
name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: chgame-shelf

jobs:
  shelf:
    if: vars.CHYACHT_SKETCH != ''
    runs-on: [self-hosted, linux]
    timeout-minutes: 180
    env:
      SKETCH: ${{ vars.CHYACHT_SKETCH }}
      RIG_SOURCE: ${{ vars.RIG_SOURCE }}
      REVISION: "0"
      REPORTS: ${{ github.workspace }}/../rig-reports # Beside the checkout, so last night's stays.
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4

      - name: Install the rig
        run: |
          touch "$RUNNER_TEMP/started"
          python3 -m venv "$RUNNER_TEMP/venv"
          "$RUNNER_TEMP/venv/bin/pip" install "$RIG_SOURCE"
          echo "$RUNNER_TEMP/venv/bin" >> "$GITHUB_PATH"

      - name: Build the full debug firmware
        run: |
          arduino-cli compile "$SKETCH" --output-dir "$RUNNER_TEMP/build" \
            -b "CHGame:ch32v:rev$REVISION:opt=oslto,rtlib=nano,periph=game" \
            --build-property "build.extra_flags=-DCHGAME_DEBUG=1 -DCHYD_FULL"
          cp "$RUNNER_TEMP"/build/*.ino.bin "$RUNNER_TEMP/chyacht.bin"

      # A board that cannot be flashed goes into quarantine, and the others carry on.
      # Cancelling signals only the step's own process, so exec makes that the rig and not a shell.
      - name: Flash the shelf and run the scenarios
        working-directory: ${{ vars.RIG_PROJECT }}
        run: |
          exec pytest --rig-strict -n auto --rig-shelf="$HOME/shelf.yaml" --rig-reports="$REPORTS" \
            --rig-firmware="$RUNNER_TEMP/chyacht.bin" --rig-revision="$REVISION"

      - name: Soak the save pages
        working-directory: ${{ vars.RIG_PROJECT }}
        run: |
          exec rig soak --cycles 20 --hard-every 5 --seed "$GITHUB_RUN_NUMBER" \
            --shelf "$HOME/shelf.yaml" --reports "$REPORTS"

      - name: Write the job summary
        if: always()
        run: |
          mkdir -p "$REPORTS" "$RUNNER_TEMP/tonight"
          for run in "$REPORTS"/*/; do
            if [[ "$run/.rig-run" -nt "$RUNNER_TEMP/started" ]]; then
              [[ -f "$run/summary.md" ]] || rig report "$run"
              cat "$run/summary.md" >> "$GITHUB_STEP_SUMMARY"
              cp -r "$run" "$RUNNER_TEMP/tonight/"
            fi
          done

      - name: Upload the reports
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: rig-reports
          path: ${{ runner.temp }}/tonight
