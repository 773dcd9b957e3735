name: benchbot
on:
  pull_request:
  issue_comment:
    types: [created]
permissions: {}

jobs:
  plan: # decides what to measure, and checks who asked
    if: github.event_name == 'pull_request' || (github.event.issue.pull_request && contains(github.event.comment.body, '/bench'))
    runs-on: ubuntu-latest
    permissions: {contents: read, pull-requests: write, statuses: write}
    outputs:
      plan: ${{ steps.bot.outputs.plan }}
      matrix: ${{ steps.bot.outputs.matrix }}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: {persist-credentials: false}
      - id: bot
        uses: benchbot/benchbot@v1
        with: {mode: plan}

  measure: # runs the code under test, so its token can only read
    needs: plan
    if: needs.plan.outputs.matrix
    runs-on: ubuntu-latest
    permissions: {contents: read}
    strategy:
      fail-fast: false
      matrix: ${{ fromJSON(needs.plan.outputs.matrix) }}
    concurrency:
      group: ${{ matrix.group }}
      cancel-in-progress: true
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: {persist-credentials: false}
      # Set up what your build needs here.
      - uses: benchbot/benchbot@v1
        with:
          mode: measure
          plan: ${{ needs.plan.outputs.plan }}
          shard: ${{ matrix.shard }}
        env: # optional; give the key a spending limit
          OPENROUTER_API_KEY: ${{ secrets.OPENROUTER_API_KEY }} # zizmor: ignore[secrets-outside-env] an environment needs setting up first

  publish: # runs none of the code under test
    needs: [plan, measure]
    if: always() && needs.plan.result != 'skipped' && (needs.plan.outputs.plan || github.event_name == 'pull_request')
    runs-on: ubuntu-latest
    permissions: {contents: write, pull-requests: write, statuses: write}
    steps:
      - uses: actions/checkout@3d3c42e5aac5ba805825da76410c181273ba90b1 # v7.0.1
        with: {persist-credentials: false}
      - uses: benchbot/benchbot@v1
        with:
          mode: publish
          plan: ${{ needs.plan.outputs.plan }}
