# Copy to .github/workflows/benchmarks.yml, and replace OWNER with the account that holds clbench.
# It estimates an H100's times on a runner with no GPU. To measure, drop `simulate` and name a runner that has one.
# A self-hosted runner executes the code of a pull request: require approval for those from forks.
name: Benchmarks
on:
  pull_request:
  merge_group:
  push: {branches: [main]}
jobs:
  benchmarks:
    if: github.event_name != 'push'
    runs-on: ubuntu-24.04
    permissions: {contents: read, pull-requests: write}
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0, persist-credentials: false}
      - uses: OWNER/clbench@main
        with: {simulate: h100}
  record:
    if: github.event_name == 'push'
    runs-on: ubuntu-24.04
    permissions: {contents: write}
    outputs: {page: "${{ steps.clbench.outputs.page-artifact }}"}
    steps:
      - uses: actions/checkout@v7
        with: {fetch-depth: 0, persist-credentials: false}
      - id: clbench
        uses: OWNER/clbench@main
        with: {simulate: h100}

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
