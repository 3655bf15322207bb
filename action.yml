name: clbench
description: Gates a pull request on its benchmarks, records the default branch, and builds the trend page.

inputs:
  device:
    description: As --device. With gpu, a broken driver fails the job instead of falling back to the CPU.
    default: gpu
  fail-on:
    description: As --fail-on; empty for regressions alone.
    default: missing,wrong,suspect
  budget:
    description: The time that the gate may measure for.
    default: 15m
  options:
    description: More options for both the gate and the recording, one on each line, such as --filter=Sort.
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
  token:
    description: The token that writes the comment.
    default: ${{ github.token }}

outputs:
  page:
    description: The folder of the trend page, if this job built one.
    value: ${{ steps.run.outputs.page }}

runs:
  using: composite
  steps:
    - id: run
      shell: bash
      run: '"$GITHUB_ACTION_PATH/tools/github-action"'
      env:
        CLBENCH_DEVICE: ${{ inputs.device }}
        CLBENCH_FAIL_ON: ${{ inputs.fail-on }}
        CLBENCH_BUDGET: ${{ inputs.budget }}
        CLBENCH_OPTIONS: ${{ inputs.options }}
        CLBENCH_STORE: ${{ inputs.store }}
        CLBENCH_STEPS: ${{ inputs.steps }}
        CLBENCH_JOB_NAME: ${{ inputs.name }}
        CLBENCH_COMMENT_TOKEN: ${{ inputs.token }}
        CLBENCH_DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        CLBENCH_PULL_BASE: ${{ github.event.pull_request.base.sha }}
        CLBENCH_PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        CLBENCH_QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
    - if: ${{ !cancelled() && steps.run.outputs.results }}
      uses: actions/upload-artifact@v4
      with:
        name: ${{ steps.run.outputs.artifact }}
        path: ${{ steps.run.outputs.results }}
        overwrite: true
    - if: ${{ !cancelled() && steps.run.outputs.page }}
      uses: actions/upload-pages-artifact@v3
      with:
        path: ${{ steps.run.outputs.page }}
