name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  suite:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test --no-fail-fast

  # The harnesses in tests/ and e2e/ need Unix signals and descriptors, so this runs each crate's own
  # tests, and then the product.
  windows:
    runs-on: windows-latest
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - run: rustup target add wasm32-unknown-unknown
      - run: cargo test --locked --lib --no-fail-fast
      - run: cargo install --locked --debug --path native-host
      - run: |
          waybill doctor --isolated
          waybill check --sample -o sample.zip || test $? = 1
          waybill verify sample.zip
          waybill backup home.backup
          waybill restore home.backup --replace
