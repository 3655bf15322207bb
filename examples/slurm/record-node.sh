#!/bin/bash
# One node's part of clbench.sbatch. Its GPUs take turns, because they share the bus and the host's memory.
set -euo pipefail

record() {
  tools/track record --executable="$CLBENCH" --output="$CLBENCH_RESULTS" "$@"
}

# Of the GPUs that Slurm made visible, leaves only the one at position $1.
show_only() {
  local variable visible
  for variable in CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES ZE_AFFINITY_MASK; do
    IFS=, read -ra visible <<<"${!variable:-}"
    if ((${#visible[@]} > $1)); then
      export "$variable=${visible[$1]}"
    fi
  done
  # AMD's OpenCL would apply this list to what the one above leaves.
  unset GPU_DEVICE_ORDINAL
}

IFS=, read -ra gpus <<<"${SLURM_STEP_GPUS:-}"
if ((${#gpus[@]} == 0)); then
  record --device=cpu --label="$SLURMD_NODENAME" "$@"
  exit
fi

status=0
for position in "${!gpus[@]}"; do
  (
    show_only "$position"
    record --device=gpu --label="$SLURMD_NODENAME GPU ${gpus[position]}" "$@"
  ) || status=$?
done
exit "$status"
