name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  audit:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: npm audit --omit=dev

  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
          cache: npm
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: python -m pip install pytest
      # It fetches code-server, which has no build for Windows.
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os != 'Windows'
      # Desktop VS Code needs a screen.
      - run: xvfb-run --auto-servernum npm test
        if: runner.os == 'Linux'
      - run: npm test
        if: runner.os != 'Linux'
