name: download-artifact
description: Stands in for actions/download-artifact. A lone artifact gets no folder of its own.
inputs:
  name: {description: One artifact., default: ""}
  pattern: {description: Several artifacts., default: ""}
  path: {description: Where they go.}
  run-id: {description: Another run., default: ""}
  github-token: {description: Ignored., default: ""}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FROM: ${{ inputs.run-id || github.run_id }}/${{ inputs.name || inputs.pattern }}
        TO: ${{ inputs.path }}
      run: |
        found=("$FAKE_ARTIFACTS"/$FROM)
        if ((${#found[@]} == 1)); then found=("${found[0]}/."); fi
        mkdir -p "$TO"
        cp -R "${found[@]}" "$TO"
