"""A Snakemake logger that shows a progress bar and faults. The log under .snakemake/log/ keeps the rest."""

import logging
import sys
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

LINES_WITHOUT_TERMINAL = 20
# A failed job's own log says more than these.
ECHOES_OF_A_FAILED_JOB = ("RuleException", "Exiting because a job", "WorkflowError:\nAt least one job")
# The SLURM plugin warns of what is normal: that jobs go to the default account.
ROUTINE_WARNINGS = ("No SLURM account given", "No account was given", "Unable to guess SLURM account")
WORTH_SAYING = ("Nothing to be done", "Trying to restart")


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False
    _bar: Any = None

    def emit(self, record: logging.LogRecord) -> None:
        event, details, message = getattr(record, "event", None), vars(record), record.getMessage()
        if event == LogEvent.RUN_INFO and "stats" in details:
            self._show_progress(0, details["stats"]["total"])
        elif event == LogEvent.PROGRESS:
            self._show_progress(details["done"], details["total"])
        elif event == LogEvent.JOB_ERROR:
            # Only a cluster has anything to add to the summary of failures that ends the run.
            if reason := details.get("rule_msg"):
                self._say(f"Error in rule {details['rule_name']}: {reason}")
        elif message.startswith(WORTH_SAYING) or (
            record.levelno >= logging.WARNING
            and not message.startswith(ECHOES_OF_A_FAILED_JOB + ROUTINE_WARNINGS)
        ):
            self._say(message)

    def close(self) -> None:
        if self._bar is not None:
            self._bar.close()
        super().close()

    def _show_progress(self, done: int, total: int) -> None:
        from tqdm import tqdm  # every Snakemake process imports its plugins, and few use this one

        if self._bar is None:
            # disable=None draws the bar only on a terminal. A log file gets a few plain lines.
            self._bar = tqdm(total=total, disable=None, bar_format="Jobs: {n}/{total} |{bar}| {elapsed}")
        self._bar.update(done - self._bar.n)
        if self._bar.disable and total and done * LINES_WITHOUT_TERMINAL % total < LINES_WITHOUT_TERMINAL:
            self._say(f"Jobs: {done}/{total}")

    def _say(self, message: str) -> None:
        from tqdm import tqdm

        tqdm.write(message, file=sys.stderr)
