# Judges each pull request against the history of main, and shows the assembly of what got slower.
# The job that runs the benchmarks can write nothing, and the jobs that write run none of your code.
name: Benchmarks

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
        run: java -jar target/benchmarks.jar -prof gc -rf json -rff target/results.json | tee target/jmh.log
      - name: Set up perf and a disassembler
        continue-on-error: true
        run: ./setup-perfasm.sh
      # A profiler disturbs the scores, so it gets forks of its own. Only the log holds the assembly.
      - name: Profile
        continue-on-error: true
        run: java -jar target/benchmarks.jar -f 1 -w 1s -r 1s -prof perfasm:events=cpu-clock > target/perfasm.log 2>&1
      - uses: your-org/jmhgate@v1
        id: jmhgate
        with:
          mode: measure
          results: |
            target/results.json
            target/jmh.log
            target/perfasm.log
            target/benchmarks.jar
      - uses: actions/upload-artifact@v6
        with:
          name: run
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
      # If measuring failed there are no results, so the next step fails and withdraws its old verdict.
      - uses: actions/download-artifact@v7
        if: needs.measure.result == 'success'
        with:
          name: run
          path: ${{ runner.temp }}/runs
      - uses: your-org/jmhgate@v1
        id: jmhgate
        with:
          store: git:refs/jmhgate/data
          results: ${{ runner.temp }}/runs
      # For people to download, and for fork-comment.yml.
      - uses: actions/upload-artifact@v6
        if: ${{ !cancelled() && steps.jmhgate.outputs.report-json }}
        with:
          name: report-${{ github.run_attempt }}
          path: |
            ${{ steps.jmhgate.outputs.report-json }}
            ${{ steps.jmhgate.outputs.report-html }}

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
          name: run
          path: ${{ runner.temp }}/runs
      - uses: your-org/jmhgate@v1
        with:
          store: git:refs/jmhgate/data
          results: ${{ runner.temp }}/runs
