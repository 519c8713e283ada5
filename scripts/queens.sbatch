#!/usr/bin/env bash
# Counts the shards of a count in a Slurm job array:
#
#   sbatch --array=1-K scripts/queens.sbatch N K FOLDER [FLAG...]
#   queens merge FOLDER
#
# FOLDER must be on a file system that the nodes share. Each FLAG goes to `queens count`. Set QUEENS
# if the command is not on the PATH.
#
# A task may be requeued, preempted or submitted again at any time: it goes on from its checkpoint.
# Shortly before its time limit, it saves and requeues itself. K is an argument, and not the size of
# the array, so that `--array=3,7-9` can repeat just those shards.
#
# If K is above the greatest index M that the cluster allows, 1000 by default, submit `--array=1-M`.
# Task I then counts the shards I, I + M, I + 2M and so on.
#
#SBATCH --job-name=queens
#SBATCH --output=queens-%A_%a.out
#SBATCH --open-mode=append
#SBATCH --requeue
#SBATCH --signal=B:USR1@60
set -euo pipefail

if [[ $# -lt 3 || -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
  echo "usage: sbatch --array=1-K queens.sbatch N K FOLDER [FLAG...]" >&2
  exit 2
fi
size=$1 shards=$2 folder=$3 shard=$SLURM_ARRAY_TASK_ID
shift 3
mkdir -p -- "$folder"

array_size=$(scontrol show config 2>/dev/null | awk '$1 == "MaxArraySize" { print $3 }') || true
stride=$((${array_size:-1001} - 1))
is_last() { ((shard + stride > 10#$shards)); }

flags=("$@")
if [[ " $* " != *\ --threads[\ =]* ]]; then
  flags+=(--threads "${SLURM_CPUS_PER_TASK:-1}")
fi

# A signal cuts `wait` short, so the trap waits again, for the last save.
stop() {
  kill -TERM $! 2>/dev/null || true
  local status=0
  wait $! || status=$?
  if [[ $status -eq 0 ]] && ! is_last; then
    status=3
  fi
  if [[ $1 == requeue && $status -ne 0 && $status -ne 2 ]]; then
    scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
  fi
  exit "$status"
}

while true; do
  "${QUEENS:-queens}" count "$size" --shard "$shard/$shards" --checkpoint="$folder/$shard.json" \
    "${flags[@]}" &
  trap 'stop requeue' USR1
  trap 'stop for-good' TERM
  wait $!
  is_last && break
  shard=$((shard + stride))
done
