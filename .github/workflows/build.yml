name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu that GitHub keeps, so that the Linux build runs on the most systems.
        os: [ubuntu-24.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: All checks
        if: runner.os == 'Linux'
        run: bash .ci/run
      - name: Tests
        if: runner.os != 'Linux'
        run: python packaging/launch.py --test
      - name: Build
        run: python packaging/freeze.py
      - uses: actions/upload-artifact@v4
        with:
          name: tabletop-companion-${{ runner.os }}
          path: dist/tabletop-companion-*
          if-no-files-found: error
