name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    # The device tests are written for Debian's servers and kernel.
    runs-on: ubuntu-latest
    container:
      image: rust:1.95-bookworm
      # The tests of a full disk mount one, in a namespace of their own.
      options: --privileged
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  other:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 test --locked --workspace

  archive:
    needs: [linux, other]
    strategy:
      fail-fast: false
      matrix:
        include:
          # In Debian 12, so that the program asks for no newer C library than that has.
          - { os: ubuntu-24.04, name: x86_64-linux, container: "rust:1.95-bookworm" }
          - { os: ubuntu-24.04-arm, name: aarch64-linux, container: "rust:1.95-bookworm" }
          - { os: macos-latest, name: aarch64-macos }
          - { os: windows-latest, name: x86_64-windows }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
      VERSION: ${{ github.ref_type == 'tag' && github.ref_name || 'snapshot' }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      # An archive keeps the modes and signatures that an artifact would lose.
      - run: scripts/pack-archive "lifesynth-$VERSION-${{ matrix.name }}"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: |
            target/archive/*.tar.gz
            target/archive/*.zip
          if-no-files-found: error
