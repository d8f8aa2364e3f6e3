# Builds racview for Linux, Windows and macOS, and for a version tag attaches the archives to a draft release.
name: Release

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
        include:
          # The oldest runner, so that the binary asks for the oldest C library.
          - { os: ubuntu-22.04, name: linux-x86_64, program: racview }
          - { os: windows-latest, name: windows-x86_64, program: racview.exe }
          - { os: macos-latest, name: macos-arm64, program: racview }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      ARCHIVE: racview-${{ matrix.name }}
      PROGRAM: target/release/${{ matrix.program }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal
      - run: cargo +1.95 build --locked --release
      - name: Try the program
        run: '"$PROGRAM" verify demo'
      - name: Pack it with its manual
        run: |
          mkdir "$ARCHIVE" archives
          cp -R "$PROGRAM" README.md LICENSE docs "$ARCHIVE"
          if [ "$RUNNER_OS" = Windows ]; then
            7z a "archives/$ARCHIVE.zip" "$ARCHIVE"
          else
            tar -czf "archives/$ARCHIVE.tar.gz" "$ARCHIVE"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ env.ARCHIVE }}
          path: archives/*

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./racview-*
        env:
          GH_TOKEN: ${{ github.token }}
