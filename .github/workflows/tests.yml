name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  all:
    runs-on: ubuntu-latest
    container: debian:12 # For its Chromium and ser2net.
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends git make python3-venv
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run

  newest-python:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
      - run: make test

  other-systems:
    strategy:
      fail-fast: false
      matrix:
        system: [windows-latest, macos-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: python -m pip install --editable ".[dev]"
      - run: rig doctor --board virtual
      - run: pytest @.ci/portable-tests

  kernel:
    runs-on: ubuntu-latest
    container: debian:12 # The guest boots Debian's kernel.
    timeout-minutes: 90
    steps:
      - run: >
          apt-get update && apt-get install -y --no-install-recommends
          git make python3-venv qemu-system-x86 busybox-static kmod v4l-utils
      - uses: actions/checkout@v4
      - run: make test-kernel
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: kernel-reports
          path: reports/kernel

  workflows:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: docker://rhysd/actionlint:1.7.7
