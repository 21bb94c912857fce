import logging

from snakemake_interface_logger_plugins.common import LogEvent

from snakemake_logger_plugin_genesieve import LogHandler

TIMEOUT = "SLURM-job '2' failed, SLURM status is: 'TIMEOUT'."


def shown(capsys, *records):
    handler = LogHandler(None, None)
    for level, message, details in records:
        handler.emit(logging.makeLogRecord({"levelno": level, "msg": message} | details))
    handler.close()
    return capsys.readouterr().err.splitlines()


def test_routine_is_dropped_and_faults_are_kept(capsys):
    assert shown(
        capsys,
        (logging.INFO, "Building DAG of jobs...", {}),
        (logging.INFO, "Job stats", {"event": LogEvent.RUN_INFO, "stats": {"total": 2}}),
        (logging.ERROR, "", {"event": LogEvent.JOB_ERROR, "rule_name": "fit", "rule_msg": TIMEOUT}),
        (logging.INFO, "Trying to restart job 5.", {}),
        (logging.INFO, None, {"event": LogEvent.PROGRESS, "done": 1, "total": 2}),
        (logging.WARNING, "Something that no version has said yet", {}),
    ) == [
        "Jobs: 0/2",
        f"Error in rule fit: {TIMEOUT}",
        "Trying to restart job 5.",
        "Jobs: 1/2",
        "Something that no version has said yet",
    ]


def test_a_run_of_no_jobs(capsys):
    assert shown(capsys, (logging.INFO, "", {"event": LogEvent.RUN_INFO, "stats": {"total": 0}})) == []
