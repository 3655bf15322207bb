name: clbench
description: Gates a pull request on its benchmarks, records the default branch, and builds the trend page.

inputs:
  device:
    description: As --device. With gpu, a broken driver fails the job instead of falling back to the CPU.
    default: gpu
  simulate:
    description: As --simulate, such as h100. The runner then needs no GPU, and its CPU verifies the results.
    default: ""
  fail-on:
    description: As --fail-on. When it is empty, the job fails for the same things as the command line.
    default: ""
  budget:
    description: The time that the gate may measure for.
    default: 15m
  options:
    description: More options, one on each line, such as --filter=Sort. The gate and the recording each get those that it takes.
    default: ""
  store:
    description: The branch that keeps the results.
    default: benchmark-results
  steps:
    description: Which of install, gate, record and page to do. Of several GPUs' jobs, only one may do page.
    default: install gate record page
  name:
    description: Tells apart the comments and artifacts of several jobs, such as the runner's GPU.
    default: ""
  verdict:
    description: In a workflow_run job, the summary.md of that run's artifact, which is posted as the comment.
    default: ""
  token:
    description: The token that writes the comment and pushes the results. A pull request's build does not get it.
    default: ${{ github.token }}

outputs:
  page:
    description: The folder of the trend page, if this job built one.
    value: ${{ steps.run.outputs.page }}
  page-artifact:
    description: The name of the artifact that holds that page, for deploy-pages.
    value: ${{ steps.run.outputs.page-artifact }}

runs:
  using: composite
  steps:
    - id: run
      shell: bash
      run: exec "$GITHUB_ACTION_PATH/tools/github-action" # so that no shell stays behind with the token
      env:
        CLBENCH_DEVICE: ${{ inputs.device }}
        CLBENCH_SIMULATE: ${{ inputs.simulate }}
        CLBENCH_FAIL_ON: ${{ inputs.fail-on }}
        CLBENCH_BUDGET: ${{ inputs.budget }}
        CLBENCH_OPTIONS: ${{ inputs.options }}
        CLBENCH_STORE: ${{ inputs.store }}
        CLBENCH_STEPS: ${{ inputs.steps }}
        CLBENCH_JOB_NAME: ${{ inputs.name }}
        CLBENCH_VERDICT: ${{ inputs.verdict }}
        CLBENCH_COMMENT_TOKEN: ${{ inputs.token }}
        CLBENCH_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        CLBENCH_PULL_BASE: ${{ github.event.pull_request.base.sha }}
        CLBENCH_PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        CLBENCH_QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
    - if: ${{ !cancelled() && steps.run.outputs.results }}
      uses: actions/upload-artifact@v7
      with:
        name: ${{ steps.run.outputs.artifact }}
        path: ${{ steps.run.outputs.results }}
        overwrite: true
    - if: ${{ !cancelled() && steps.run.outputs.page }}
      uses: actions/upload-pages-artifact@v5
      with:
        name: ${{ steps.run.outputs.page-artifact }}
        path: ${{ steps.run.outputs.page }}
