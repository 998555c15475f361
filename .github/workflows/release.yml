# Builds the wheel and keeps it as an artifact of the run. Nothing is published.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  wheel:
    runs-on: ubuntu-latest
    # The wheel runs wherever glibc is at least as new as in this image.
    container: debian:12
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: scripts/build-wheel
      - uses: actions/upload-artifact@v4
        with:
          name: wheel
          path: dist/*.whl
          if-no-files-found: error

  try:
    needs: wheel
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: wheel
          path: dist
      - id: find
        run: echo "wheel=$(ls dist/*.whl)" >>"$GITHUB_OUTPUT"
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
