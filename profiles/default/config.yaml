# Snakemake applies this to every run of this workflow.
keep-going: true
rerun-incomplete: true
# File names carry a hash of the data, settings and code, so Snakemake's own records would only
# repeat work, as when a source file moves from a mirror to the download folder.
rerun-triggers: mtime
drop-metadata: true
# Solving an integer program at every step costs more than these jobs' order can gain.
scheduler: greedy
