name: save
description: Stands in for actions/cache/save, for one file, with the folder $FAKE_CACHE.
inputs:
  path: {description: The file.}
  key: {description: Its name in the cache.}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        FILE: ${{ inputs.path }}
        KEY: ${{ inputs.key }}
      run: cp "$FILE" "$FAKE_CACHE/$KEY"
