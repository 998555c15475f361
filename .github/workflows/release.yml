# Builds and tests the wheels and the conda package, and keeps them as artifacts of
# the run. Nothing is published.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  packages:
    runs-on: ubuntu-latest
    container:
      # Its packages hold LLVM 22 for x86-64 and for arm64.
      image: debian:12
      # The tests hide LLVM in a mount namespace.
      options: --privileged
    steps:
      - run: apt-get update -qq && apt-get install -qq bzip2 ca-certificates curl git python3
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
      - run: git config --global --add safe.directory "$PWD"
      - run: scripts/release
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: dist
          if-no-files-found: error

  try:
    needs: packages
    strategy:
      matrix:
        runner: [ubuntu-22.04, ubuntu-22.04-arm]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: packages
          path: dist
      - id: find
        run: echo "wheel=$(ls dist/*"$(uname -m)".whl)" >>"$GITHUB_OUTPUT"
      - uses: ./
        with:
          wheel: ${{ steps.find.outputs.wheel }}
          paths: test/adoption/samples
          fail-on: never
          sarif-file: samples.sarif
      - name: Both languages' faults were found
        run: |
          jq -e '[.runs[0].results[].locations[0].physicalLocation.artifactLocation.uri]
                 | any(endswith(".py")) and any(endswith(".cpp"))' samples.sarif
