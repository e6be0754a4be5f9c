# One suite for each JDK. Each name has its own history and its own comment.
name: Benchmarks by JDK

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
      fail-fast: false
      matrix:
        jdk: [17, 25]
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: ${{ matrix.jdk }}
      - run: mvn --batch-mode --quiet package
      # JMH leaves a benchmark that throws out of its JSON and exits 0. Only the log tells.
      - name: Measure
        shell: bash
        run: java -jar target/benchmarks.jar -prof gc -rf json -rff target/results.json | tee target/jmh.log
      - uses: your-org/jmhgate@v1
        id: jmhgate
        with:
          mode: measure
          results: |
            target/results.json
            target/jmh.log
          name: jdk-${{ matrix.jdk }}
      - uses: actions/upload-artifact@v6
        with:
          name: run-${{ matrix.jdk }}
          path: ${{ steps.jmhgate.outputs.run-file }}
          overwrite: true

  # Make each of these jobs a required check. They must always run: GitHub counts a skipped one as passed.
  gate:
    needs: measure
    if: always() && github.event_name != 'push'
    strategy:
      fail-fast: false
      matrix:
        jdk: [17, 25]
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      pull-requests: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # If measuring failed there are no results, so the next step fails and withdraws its old verdict.
      - uses: actions/download-artifact@v7
        continue-on-error: true
        with:
          name: run-${{ matrix.jdk }}
          path: ${{ runner.temp }}/runs
      - uses: your-org/jmhgate@v1
        with:
          store: git:refs/jmhgate/data
          results: ${{ runner.temp }}/runs
          name: jdk-${{ matrix.jdk }}

  # One JDK that fails does not keep the others from recording.
  record:
    needs: measure
    if: ${{ !cancelled() && github.event_name == 'push' }}
    strategy:
      fail-fast: false
      matrix:
        jdk: [17, 25]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: run-${{ matrix.jdk }}
          path: ${{ runner.temp }}/runs
      - uses: your-org/jmhgate@v1
        with:
          store: git:refs/jmhgate/data
          results: ${{ runner.temp }}/runs
          name: jdk-${{ matrix.jdk }}
