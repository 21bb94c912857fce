from genesieve.cli.progress import show_progress

CLUSTER_RUN = """\
SNAKEMAKE
=========
  Host: login1

Building DAG of jobs...
SLURM run ID: cb1e8378
Job stats:
job         count
--------  -------
refit           2
total           2

[Sat Jan  2 09:51:33 2027]
rule refit:
    log: logs/refit/a.log
    resources: runtime=11, mem_mb=600
Job 5 has been submitted with SLURM jobid 2 (log: 2.log).
Error in rule refit:
    message: SLURM-job '2' failed, SLURM status is: 'TIMEOUT'.
    jobid: 5
    log: logs/refit/a.log, 2.log
Trying to restart job 5.
Submitted job 4 with external jobid '3'.
1 of 2 steps (50%) done
Something that no version has said yet
    and its detail
"""


def test_routine_is_dropped_and_faults_are_kept(capsys):
    show_progress(CLUSTER_RUN.splitlines(keepends=True))
    assert capsys.readouterr().err.splitlines() == [
        "Jobs: 0/2",
        "Error in rule refit:",
        "    message: SLURM-job '2' failed, SLURM status is: 'TIMEOUT'.",
        "    log: logs/refit/a.log, 2.log",
        "Trying to restart job 5.",
        "Jobs: 1/2",
        "Something that no version has said yet",
        "    and its detail",
    ]


def test_a_run_of_no_jobs(capsys):
    show_progress(["total        0\n"])
    assert capsys.readouterr().err == ""
