#!/bin/sh
# Marks a failure for the status command in config.yaml. Snakemake fills in the braces.
id=${{PBS_JOBID:-${{LSB_JOBID:-${{SLURM_JOB_ID:-$JOB_ID}}}}}}
trap '[ $? = 0 ] || touch ".snakemake/cluster/$id.failed"' EXIT
{exec_job}
