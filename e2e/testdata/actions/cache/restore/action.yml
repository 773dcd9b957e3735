name: restore
description: Stands in for actions/cache/restore, for one file, with the folder $FAKE_CACHE.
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
      run: if [[ -f $FAKE_CACHE/$KEY ]]; then cp "$FAKE_CACHE/$KEY" "$FILE"; fi
