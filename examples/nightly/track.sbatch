#!/bin/bash
#SBATCH --job-name=nightly
#SBATCH --exclusive
#SBATCH --time=120
#SBATCH --dependency=singleton
#SBATCH --output=nightly-%j.log
#SBATCH --mail-type=FAIL
#
# usage: sbatch --nodelist=NODES --ntasks-per-node=N track.sbatch DIR [FLAGS OF commtest track]
#
# DIR is on a file system that outlasts the job. Name the same nodes every night, and submit it from
# cron or scrontab.

# commtest takes its size from the allocation, and starts its own jobs inside it.
exec commtest track "$@"
