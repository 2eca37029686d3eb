# Builds an archive for each platform when a version is tagged, and attaches them to a draft release.
name: Release

on:
  push:
    tags: ["v[0-9]+.*"]
  # Builds the archives and makes no release.
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        # The oldest Linux on offer, since a binary needs the glibc that it was built with.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - name: Install Rust
        run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Build the archive, and run what is in it
        run: deploy/make-archive dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: dist/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          merge-multiple: true
      - name: Check the sums, and that the tag is the crate's version
        run: |
          cat -- *.sha256 >SHA256SUMS
          sha256sum --check SHA256SUMS
          ls "doorkeep-${GITHUB_REF_NAME#v}"-*.tar.gz
      - name: Make a draft release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes -- *.tar.gz *.sha256 SHA256SUMS
