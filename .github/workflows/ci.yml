# This workflow has not run yet: the project has so far been built on Linux only, outside GitHub.
name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - run: cargo test --locked --workspace --no-fail-fast

  # The minimum Rust version, as `rust-version` in Cargo.toml states it.
  lint-and-package:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile default && rustup default 1.95
      - run: cargo fmt --all --check
      - run: cargo clippy --locked --workspace --all-targets -- -D warnings
      - run: cargo xtask generate --check
      - run: .ci/package

  web:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup update stable && rustup default stable
      - run: .ci/web

  editors:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
      - run: rustup update stable && rustup default stable
      - run: sudo snap install nvim --classic
      - run: .ci/editors

  binaries:
    if: startsWith(github.ref, 'refs/tags/')
    needs: [test, lint-and-package, web]
    strategy:
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && rustup default stable
      - name: Build and pack
        run: |
          name="bytewright-$GITHUB_REF_NAME-$(rustc --print host-tuple)"
          cargo install --locked --no-track --path crates/cli --root "$name"
          cp -r README.md LICENSE-APACHE LICENSE-MIT docs man "$name"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "$name.zip" "$name"
          else
            tar -czf "$name.tar.gz" "$name"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: |
            bytewright-*.zip
            bytewright-*.tar.gz

  release:
    needs: binaries
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes bytewright-*
        env:
          GH_TOKEN: ${{ github.token }}
