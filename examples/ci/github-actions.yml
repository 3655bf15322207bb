# Copy to .github/workflows/benchmarks.yml, and replace OWNER with the account that holds clbench.
# A self-hosted runner executes the code of a pull request: require approval for those from forks.
name: Benchmarks
on:
  pull_request:
  merge_group:
  push: {branches: [main]}
jobs:
  benchmarks:
    if: github.event_name != 'push'
    runs-on: [self-hosted, linux]
    permissions: {contents: read, pull-requests: write}
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: OWNER/clbench@main
  record:
    if: github.event_name == 'push'
    runs-on: [self-hosted, linux]
    permissions: {contents: write}
    outputs: {page: "${{ steps.clbench.outputs.page-artifact }}"}
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0, persist-credentials: false}
      - id: clbench
        uses: OWNER/clbench@main

  # Optional: publishes the trend page. Under Settings > Pages, set the source to GitHub Actions.
  publish:
    needs: record
    if: ${{ !cancelled() && needs.record.outputs.page }}
    runs-on: ubuntu-latest
    permissions: {pages: write, id-token: write}
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v5
        with: {artifact_name: "${{ needs.record.outputs.page }}"}
