name: Bundle

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Linux on offer, since a bundle needs the C library that it was built with, or a later one.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Install the libraries that Qt's X11 plugin takes with it
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y libegl1 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-shape0 libxkbcommon-x11-0
      - run: python -m pip install ".[bundle]"
      - run: python -m desktop.bundle
      - name: Serve, check over the socket and mark a Word draft with what was built
        env:
          ASKANCE_HOME: ${{ runner.temp }}/home
          ASKANCE_MODELS: ${{ runner.temp }}/models
        run: |
          dist/askance/askance models use deberta-base
          dist/askance/askance models use smollm2-135m
          dist/askance/askance models pull
          python -m desktop.try_bundle dist/askance/askance
      - uses: actions/upload-artifact@v4
        with:
          name: askance-${{ runner.os }}
          path: |
            dist/askance-*.tar.gz
            dist/askance-*.zip
          if-no-files-found: error
