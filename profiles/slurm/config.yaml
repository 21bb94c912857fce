# Jobs go to your default account and partition. docs/cluster.md shows how to choose others.
executor: slurm
jobs: 100
# For the downloads, tables and report, which run on the submitting node.
local-cores: 2
# Each retry asks for more memory and time.
retries: 2
# Seconds that a shared file system may take to show a finished job's output.
latency-wait: 60
