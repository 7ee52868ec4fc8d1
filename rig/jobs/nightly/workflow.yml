# Written by `rig init --workflow`. It needs a self-hosted runner that has the rig and the build
# tools on its PATH, and its boards in shelf.yaml in its account's home folder.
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
  night:
    runs-on: self-hosted
    timeout-minutes: 180
    env:
      PROJECT: "."
      REPORTS: ${{ github.workspace }}/../rig-reports # Beside the checkout, so last night's stays.
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      # Cancelling signals only the step's own process, so exec makes that the rig and not a shell.
      - run: exec rig nightly "$PROJECT" --shelf ~/shelf.yaml --reports "$REPORTS"
      # A cancelled step is killed after ten seconds, which may be too few for an upload.
      - if: always()
        run: |
          rig nightly "$PROJECT" --shelf ~/shelf.yaml --restore
          rig report "$REPORTS" >/dev/null
      - if: always()
        run: cp "$REPORTS/latest.html" "$RUNNER_TEMP/report.html"
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: rig-report
          path: ${{ runner.temp }}/report.html
