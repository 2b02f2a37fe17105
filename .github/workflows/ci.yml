name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ['v*']

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    name: ${{ matrix.script }}
    runs-on: ubuntu-latest
    # The scripts install Debian's browsers when they run as root.
    container:
      image: rust:1-bookworm
      options: --init --shm-size=2g
    timeout-minutes: 90
    strategy:
      fail-fast: false
      matrix:
        script: [.ci/run, .ci/slow]
    steps:
      - uses: actions/checkout@v4
        with:
          # The tests build the earlier releases.
          fetch-depth: 0
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: git config --global --add safe.directory "$PWD"
      - run: apt-get update -qq && apt-get install -y -qq python3-venv
      - run: rustup component add clippy rustfmt && rustup target add thumbv7em-none-eabi x86_64-pc-windows-gnu
      - run: ${{ matrix.script }}

  other-systems:
    name: ${{ matrix.system }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        system: [macos-latest, windows-latest]
    env:
      npm_config_script_shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: tests/quick
      - run: bridge/pack

  release:
    if: github.ref_type == 'tag'
    needs: [linux, other-systems]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: pip install cargo-zigbuild ziglang
      - run: >-
          rustup target add aarch64-unknown-linux-gnu x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-gnu
      - run: tarball=$(.ci/release "$GITHUB_REF_NAME") && gh release create "$GITHUB_REF_NAME" "$tarball" --draft
        env:
          GH_TOKEN: ${{ github.token }}
