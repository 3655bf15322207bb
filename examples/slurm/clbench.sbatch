#!/bin/bash
# Records every GPU of the allocation (or each node's CPU where it has none), then builds one report.
# Submit it from a built checkout that all nodes can see. Arguments go to `tools/track record`:
#
#   sbatch --nodes=4 --gpus-per-node=8 examples/slurm/clbench.sbatch --runs=3
#
# CLBENCH is the executable (./clbench), and CLBENCH_RESULTS the output folder (clbench-JOBID).
#
#SBATCH --job-name=clbench
#SBATCH --output=clbench-%j.log
#SBATCH --ntasks-per-node=1
#SBATCH --exclusive
#SBATCH --time=02:00:00
set -euo pipefail

export CLBENCH=${CLBENCH:-./clbench}
export CLBENCH_RESULTS=${CLBENCH_RESULTS:-clbench-${SLURM_JOB_ID:?submit this script with sbatch}}

if [[ ! -x tools/track || ! -x $CLBENCH ]]; then
  echo "clbench.sbatch: no tools/track or no $CLBENCH in $PWD; run tools/run, and submit from the checkout" >&2
  exit 2
fi

# A broken card or node must not cost the others their report, but the job still ends as failed.
status=0
srun --label --kill-on-bad-exit=0 --wait=0 examples/slurm/record-node.sh "$@" || status=$?

tools/track report --title="Slurm job $SLURM_JOB_ID" --output="$CLBENCH_RESULTS/report.html" -- "$CLBENCH_RESULTS"
exit "$status"
