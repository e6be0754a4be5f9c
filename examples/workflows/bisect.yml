# Finds the commit behind a change point that `jmhgate history` shows. Start it from the Actions tab.
name: Bisect
on:
  workflow_dispatch:
    inputs:
      good:
        description: A commit from before the change
        required: true
      bad:
        description: A commit from after it
        required: true
      benchmark:
        description: A JMH pattern for the benchmark
        required: true

permissions:
  contents: read

jobs:
  bisect:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
          fetch-depth: 0
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 21
      - id: jmhgate
        uses: your-org/jmhgate@v1
        with:
          mode: install
      - name: Bisect
        env:
          JMHGATE: ${{ steps.jmhgate.outputs.binary }}
          GOOD: ${{ inputs.good }}
          BAD: ${{ inputs.bad }}
          BENCHMARK: ${{ inputs.benchmark }}
        run: |
          "$JMHGATE" bisect "$GOOD" "$BAD" --budget 5h --format markdown -- "$BENCHMARK" >>"$GITHUB_STEP_SUMMARY"
