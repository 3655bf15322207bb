# Optional: posts the verdict on a pull request from a fork, whose own job may not comment.
# Copy to .github/workflows/benchmarks-comment.yml on the default branch, and replace OWNER.
# This job has a token that can write, so it must never check out or run the fork's code.
name: Benchmarks comment
on:
  workflow_run: {workflows: [Benchmarks], types: [completed]}
jobs:
  comment:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.head_repository.full_name != github.repository
    runs-on: ubuntu-latest
    permissions: {actions: read, pull-requests: write}
    steps:
      - uses: actions/download-artifact@v8
        continue-on-error: true # a gate that broke down left none, and the comment then says so
        with:
          name: clbench-gate
          path: ${{ runner.temp }}/clbench-gate
          run-id: ${{ github.event.workflow_run.id }}
          github-token: ${{ github.token }}
      - uses: OWNER/clbench@main
        with: {verdict: "${{ runner.temp }}/clbench-gate/summary.md"}
