# Snakemake applies this to every run of this workflow.
keep-going: true
# Outputs appear by atomic rename, so one that exists is complete, even if its run was killed.
ignore-incomplete: true
# Submit a killed run's unfinished jobs afresh, and do not wait on their old cluster ids.
rerun-incomplete: true
# A lock on the output folder replaces Snakemake's, which a killed run leaves behind.
nolock: true
# File names carry a hash of the data, settings and code, so Snakemake's own records would only
# repeat work, as when a source file moves from a mirror to the download folder.
rerun-triggers: mtime
drop-metadata: true
# Solving an integer program at every step costs more than these jobs' order can gain.
scheduler: greedy
