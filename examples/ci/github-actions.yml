# Copy to .github/workflows/benchmarks.yml, and replace OWNER with the account that holds clbench.
# A self-hosted runner executes the code of a pull request: require approval for those from forks.
name: Benchmarks
on:
  pull_request:
  push: {branches: [main]}
jobs:
  benchmarks:
    runs-on: [self-hosted, linux]
    permissions: {contents: write, pull-requests: write}
    outputs: {page: "${{ steps.clbench.outputs.page }}"}
    steps:
      - uses: actions/checkout@v4
        with: {fetch-depth: 0}
      - id: clbench
        uses: OWNER/clbench@main

  # Optional: publishes the trend page. Under Settings > Pages, set the source to GitHub Actions.
  publish:
    needs: benchmarks
    if: ${{ !cancelled() && needs.benchmarks.outputs.page }}
    runs-on: ubuntu-latest
    permissions: {pages: write, id-token: write}
    environment: github-pages
    steps:
      - uses: actions/deploy-pages@v4
