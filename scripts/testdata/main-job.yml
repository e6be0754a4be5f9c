# The workflow that .ci/act runs. The results are committed, so it needs no JDK.
# The README's step for stored baselines takes the place of the comment in capitals.
name: Main job

on: [push, pull_request]

jobs:
  benchmarks:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Note the job's state
        run: |
          cat >"$RUNNER_TEMP/state" <<'END'
          git rev-parse HEAD
          env | grep -Ev '^(GITHUB_|_=)' | sort
          find . -type f -print0 | sort -z | xargs -0 cksum
          END
          bash -e "$RUNNER_TEMP/state" >"$RUNNER_TEMP/before"
      - name: Stand in for JMH
        run: test -e build/jmh/results.json
      # THE README'S STEP
      - name: Compare the job's state
        if: always()
        run: |
          bash -e "$RUNNER_TEMP/state" | diff "$RUNNER_TEMP/before" -
          echo "verdict=${{ steps.jmhgate.outputs.verdict }} regressions=${{ steps.jmhgate.outputs.regressions }}"
          test -s "${{ steps.jmhgate.outputs.report-json }}"
          test -s "${{ steps.jmhgate.outputs.report-markdown }}"
          test -s "${{ steps.jmhgate.outputs.report-html }}"
          test -s "${{ steps.jmhgate.outputs.run-file }}"
          printf 'The reports exist, %s\n' 'and the job is as it was.'
