# One suite, measured on several runners at once and judged together.
# Each result is compared with the history of the machine that measured it.
name: Sharded benchmarks

on:
  push:
    branches: [main]
  pull_request:
  merge_group:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  measure:
    strategy:
      matrix:
        # The last shard takes whatever the others leave, so that no new benchmark is forgotten.
        include:
          - { shard: step, filter: largestStep }
          - { shard: rest, filter: -e largestStep }
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      - run: mvn --batch-mode --quiet package
      # JMH leaves a benchmark that throws out of its JSON and exits 0. Only the log tells.
      - name: Measure
        shell: bash
        run: java -jar target/benchmarks.jar ${{ matrix.filter }} -prof gc -rf json -rff target/results.json | tee target/jmh.log
      - uses: your-org/jmhgate@v1
        id: jmhgate
        with:
          mode: measure
          results: |
            target/results.json
            target/jmh.log
      - uses: actions/upload-artifact@v6
        with:
          name: run-${{ matrix.shard }}
          path: ${{ steps.jmhgate.outputs.run-file }}
          overwrite: true

  # Make this job a required check. It must always run: GitHub counts a skipped one as passed.
  gate:
    needs: measure
    if: always() && github.event_name != 'push'
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # With a shard short there are no results, so the next step fails and withdraws its old verdict.
      - uses: actions/download-artifact@v7
        if: needs.measure.result == 'success'
        with:
          pattern: run-*
          path: ${{ runner.temp }}/runs
      - uses: your-org/jmhgate@v1
        with:
          store: git:refs/jmhgate/data
          results: ${{ runner.temp }}/runs

  record:
    needs: measure
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          pattern: run-*
          path: ${{ runner.temp }}/runs
      - uses: your-org/jmhgate@v1
        with:
          store: git:refs/jmhgate/data
          results: ${{ runner.temp }}/runs
