name: upload-artifact
description: Stands in for actions/upload-artifact, with a folder for each run in $FAKE_ARTIFACTS.
inputs:
  name: {description: The artifact.}
  path: {description: A file or a folder.}
  overwrite: {description: Ignored., default: ""}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        TO: ${{ github.run_id }}/${{ inputs.name }}
        FROM: ${{ inputs.path }}
      run: |
        mkdir -p "$FAKE_ARTIFACTS/$TO"
        if [[ -d $FROM ]]; then FROM=$FROM/.; fi
        cp -R "$FROM" "$FAKE_ARTIFACTS/$TO"
