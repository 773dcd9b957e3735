name: checkout
description: Stands in for actions/checkout. It fetches one commit and keeps no credentials.
inputs:
  ref: {description: What to fetch., default: ""}
  persist-credentials: {description: Ignored., default: ""}
runs:
  using: composite
  steps:
    - shell: bash
      env:
        REF: ${{ inputs.ref }}
        TOKEN: ${{ github.token }}
      run: |
        git init --quiet
        git remote add origin "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY"
        git -c "http.extraheader=Authorization: Basic $(printf 'x:%s' "$TOKEN" | base64)" fetch --quiet --depth=1 origin "${REF:-main}"
        git checkout --quiet FETCH_HEAD
