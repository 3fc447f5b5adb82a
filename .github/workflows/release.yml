# Builds a wheel and a plain archive for each system, and tests the program that they hold.
# A tag such as v0.3.0 also drafts a release with them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: dtolnay/rust-toolchain@stable

      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          # On Linux this runs as root in a container, so it gets a folder that later steps leave alone.
          args: --release --locked --out wheel --target-dir target-wheel

      - name: Try the wheel in a fresh environment
        run: .ci/try-wheel wheel/*.whl

      - name: Put the wheel's program in an archive
        env:
          NAME: playlab-${{ matrix.target }}
        run: |
          mkdir dist "$NAME"
          cp wheel/*.whl dist
          python -m zipfile --extract wheel/*.whl unpacked
          cp unpacked/*.data/scripts/playlab* README.md CHANGELOG.md LICENSE-* "$NAME"
          chmod +x "$NAME"/playlab*
          if [[ $RUNNER_OS == Windows ]]; then
            python -m zipfile --create "dist/$NAME.zip" "$NAME"
          else
            tar czf "dist/$NAME.tar.gz" "$NAME"
          fi

      - name: Hold that program to the golden results
        env:
          PLAYLAB_UNDER_TEST: ${{ github.workspace }}/playlab-${{ matrix.target }}/playlab
        run: cargo test --release --locked --test it golden

      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
          path: dist
      - run: gh release create "$GITHUB_REF_NAME" --draft --repo "$GITHUB_REPOSITORY" dist/*
        env:
          GH_TOKEN: ${{ github.token }}
