# Copy to .github/workflows/benchmarks.yml, and set the repository variable GPU_RUNNERS to the labels of
# your GPU runners, one for each model: ["nvidia-h100", "amd-mi300"].
# Self-hosted runners execute the code of a pull request: require approval for those from forks.
name: Benchmarks

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: benchmarks-${{ github.event.pull_request.number || github.sha }}
  cancel-in-progress: true

jobs:
  gate:
    if: github.event_name == 'pull_request'
    strategy:
      fail-fast: false
      matrix:
        gpu: ${{ fromJSON(vars.GPU_RUNNERS || '["gpu"]') }}
    runs-on: [self-hosted, linux, "${{ matrix.gpu }}"]
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # any commit of the pull request may hold an Accept-Slowdown trailer
      - name: Install
        run: tools/install-deps run
      # HEAD is the pull request merged into its target, and HEAD^1 is that target.
      # --device=gpu makes a broken driver fail the job, where the default would fall back to the CPU.
      # --fail-on=suspect fails a row that looks much slower, even if time ran out before that was certain.
      - name: Compare with the target branch
        run: >-
          tools/track ab HEAD^1 HEAD --device=gpu --budget=15m --fail-on=suspect
          --keep=benchmark-results --format=markdown --output=benchmark-results/summary.md
      - name: Write the job summary
        if: ${{ !cancelled() }}
        run: |
          if [ -f benchmark-results/summary.md ]; then
            cat benchmark-results/summary.md >> "$GITHUB_STEP_SUMMARY"
          fi
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: gate-${{ matrix.gpu }}
          path: benchmark-results

  # Unpack these artifacts into one folder for `tools/track history` and `tools/track report`.
  record:
    if: github.event_name == 'push'
    strategy:
      fail-fast: false
      matrix:
        gpu: ${{ fromJSON(vars.GPU_RUNNERS || '["gpu"]') }}
    runs-on: [self-hosted, linux, "${{ matrix.gpu }}"]
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - name: Install
        run: tools/install-deps run
      - name: Record this commit
        run: tools/track record --device=gpu --output=benchmark-results
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: results-${{ matrix.gpu }}-${{ github.sha }}
          path: benchmark-results
