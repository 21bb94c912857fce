# PBS, SGE, LSF or SLURM through their own commands. See docs/cluster.md.
#   GENESIEVE_SCHEDULER       pbs, sge, lsf or slurm; by default, the one whose commands are on PATH
#   GENESIEVE_SUBMIT_OPTIONS  added to each submission, such as a queue or a project
__use_yte__: true
__definitions__:
  - import os, shutil

__variables__:
  # `submit` prints the id of the job that runs the script "$1".
  # `queue` prints the unfinished jobs, each on a line that starts with its id.
  schedulers:
    slurm:
      known_by: sbatch
      submit: >-
        sbatch --parsable -J {rule} -o .snakemake/cluster/%j.log
        -c {threads} --mem {resources.mem_mb}M -t {resources.runtime}
        $GENESIEVE_SUBMIT_OPTIONS "$1" | grep -o '^[0-9]*'
      queue: squeue --me -h -o %i
      cancel: scancel
    lsf:
      known_by: bsub
      # One slot, since some sites multiply the memory by the slots and others do not.
      threads: 1
      submit: >-
        bsub -J {rule} -o .snakemake/cluster/%J.log
        -n {threads} -M {resources.mem_mb}MB -R 'span[hosts=1] rusage[mem={resources.mem_mb}MB]'
        -W {resources.runtime}
        $GENESIEVE_SUBMIT_OPTIONS < "$1" | grep -o '^Job <[0-9]*' | grep -o '[0-9]*$'
      # Judged by its words, since an empty queue may give a non-zero exit status.
      queue: bjobs 2>&1 | grep -E '^([0-9]|No unfinished)'
      cancel: bkill
    sge:
      known_by: qconf
      # No slots are asked for, since parallel environments differ by site.
      threads: 1
      submit: >-
        qsub -terse -V -cwd -S /bin/sh -N {rule} -j y -o .snakemake/cluster/
        -l mem_free={resources.mem_mb}M,h_rt=$(({resources.runtime} * 60))
        $GENESIEVE_SUBMIT_OPTIONS "$1"
      queue: qstat
      cancel: qdel
    pbs:
      known_by: qsub
      submit: >-
        qsub -V -S /bin/sh -N {rule} -j oe -o .snakemake/cluster/
        -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))
        $GENESIEVE_SUBMIT_OPTIONS "$1"
      # By state, since Torque goes on listing finished jobs. It may refuse PBS Pro's suspended states.
      queue: qselect -u "$(id -un)" -s EHQRTW && (qselect -u "$(id -un)" -s SU 2>/dev/null || true)
      cancel: qdel
  found: ?[name for name, each in schedulers.items() if shutil.which(each["known_by"])]
  scheduler: ?schedulers[os.environ.get("GENESIEVE_SCHEDULER") or (found + ["pbs"])[0]]

executor: cluster-generic
jobscript: jobscript.sh
cluster-generic-submit-cmd: >-
  ?"submit() ( mkdir -p .snakemake/cluster && " + scheduler["submit"] + " ); submit"
# A job that left the queue without a mark of failure may have been killed. Snakemake then misses its
# output and retries it. While the scheduler does not answer, jobs count as running.
cluster-generic-status-cmd: >-
  ?'status() ( if ! queue=$(' + scheduler["queue"] + ') || echo "$queue" | grep -Eq "^ *$1( |$)";
  then echo running; elif [ -e ".snakemake/cluster/$1.failed" ];
  then echo failed; else echo success; fi ); status'
cluster-generic-cancel-cmd: ?scheduler["cancel"]
max-threads: ?scheduler.get("threads", 8)
max-status-checks-per-second: 5

# As in profiles/slurm.
jobs: 100
local-cores: 2
retries: 2
latency-wait: 60
