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

  plugin:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, name: x86_64-linux }
          - { os: macos-latest, name: aarch64-macos }
          - { os: windows-latest, name: x86_64-windows }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: scripts/bundle-plugin
      # An archive keeps the modes and signatures that an artifact would lose.
      - name: Pack
        run: |
          cp NOTICE.md LICENSE-* docs/plugin.md target/plugin/
          tar czf "lifesynth-plugin-${{ matrix.name }}.tar.gz" -C target/plugin .
      - uses: actions/upload-artifact@v4
        with:
          name: plugin-${{ matrix.name }}
          path: lifesynth-plugin-*.tar.gz

  archive:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [linux, other]
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, name: x86_64-linux, features: jack }
          - { os: ubuntu-22.04-arm, name: aarch64-linux, features: jack }
          - { os: macos-latest, name: aarch64-macos, features: app }
          - { os: windows-latest, name: x86_64-windows, features: app }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libasound2-dev libjack-jackd2-dev
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 install --locked --path . --features ${{ matrix.features }} --root lifesynth --no-track
      - name: Pack
        run: |
          cp -r README.md NOTICE.md LICENSE-* docs packaging lifesynth/
          lifesynth/bin/lifesynth man >lifesynth/lifesynth.1
          for shell in bash zsh fish; do
            lifesynth/bin/lifesynth completions "$shell" >"lifesynth/completions.$shell"
          done
          tar czf "lifesynth-$GITHUB_REF_NAME-${{ matrix.name }}.tar.gz" lifesynth
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: lifesynth-*.tar.gz
