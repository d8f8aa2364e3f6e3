# Builds racview for Linux, Windows, macOS and browsers. For a version tag it attaches the archives to a draft release,
# and publishes the browser's version to the repository's pages.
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
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    env:
      RUSTUP_TOOLCHAIN: "1.95"
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - run: rustup toolchain install 1.95 --profile minimal
      # For the gamepad, and a software adapter for the trial picture.
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y libudev-dev mesa-vulkan-drivers
      - run: python scripts/release archives
      - uses: actions/upload-artifact@v7
        with:
          name: archive-${{ matrix.os }}
          path: archives/*

  publish:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: archive-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --generate-notes ./racview-*
        env:
          GH_TOKEN: ${{ github.token }}

  site:
    runs-on: ubuntu-24.04
    env:
      RUSTUP_TOOLCHAIN: "1.96"
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install 1.96 --profile minimal
      - run: scripts/web --release site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  # The repository's pages must have GitHub Actions as their source, and their environment must allow version tags.
  pages:
    if: github.ref_type == 'tag'
    needs: site
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5
