"""What plain `snakemake` gets of the launcher's services: clear errors, the lock and the early checks."""

import os
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from genesieve.config.loading import from_snakemake
from genesieve.errors import InputError
from genesieve.jobs import failure_summary
from genesieve.locking import lock_folder
from genesieve.plan import Plan

LAUNCHED = "GENESIEVE_LAUNCHED"


@contextmanager
def exit_on_input_error() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        print(f"genesieve: {error}", file=sys.stderr, flush=True)
        # Snakemake would wrap any exception, SystemExit too, in a traceback.
        os._exit(2)


def plan_or_exit(config: Mapping[str, Any], config_files: Iterable[str | Path] | None) -> Plan:
    with exit_on_input_error():
        return Plan(from_snakemake(config, config_files or ()))


class Handlers:
    def __init__(self, plan: Plan) -> None:
        self.plan, self.started = plan, time.time()

    def start(self) -> None:
        if LAUNCHED in os.environ:
            return
        with exit_on_input_error():
            self.lock = lock_folder(self.plan.outdir)
            if self.plan.pending:
                from genesieve.preflight import preflight

                preflight(self.plan)

    def error(self) -> None:
        if LAUNCHED not in os.environ:
            print(failure_summary(self.plan.outdir / "logs", self.started), file=sys.stderr)
