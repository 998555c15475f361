name: cujit-tidy
description: Check host code that calls CUDA's JIT libraries, and annotate what is found
branding:
  icon: check-circle
  color: green

inputs:
  wheel:
    description: >-
      Path or URL of a cujit-tidy wheel. Without it, the step uses a cujit-tidy
      on the PATH, or else builds one, which takes minutes.
    default: ""
  paths:
    description: Files and folders to check, one to a line
    default: .
  args:
    description: More arguments for cujit-tidy, one to a line
    default: ""
  baseline:
    description: A file from --write-baseline, whose findings do not count
    default: ""
  fail-on:
    description: The least severity that fails the step (warning, error or never)
    default: warning
  sarif-file:
    description: Where to write a SARIF report as well
    default: ""

runs:
  using: composite
  steps:
    # Inputs travel in the environment, so that none is ever read as shell code.
    - run: '"$GITHUB_ACTION_PATH/scripts/github-action"'
      shell: bash
      env:
        INPUT_WHEEL: ${{ inputs.wheel }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
