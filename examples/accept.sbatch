#!/bin/bash
#SBATCH --job-name=accept
#SBATCH --exclusive
#SBATCH --time=60
#SBATCH --output=accept-%j.log
#
# usage: sbatch --nodelist=NODES --ntasks-per-node=N accept.sbatch [FLAGS OF commtest accept]

# commtest takes its size from the allocation, and starts its own jobs inside it.
exec commtest accept --json "accept-$SLURM_JOB_ID.json" --html "accept-$SLURM_JOB_ID.html" \
  --bad-hosts "accept-$SLURM_JOB_ID.bad" "$@"
