"""Running a command so that a notebook shows its words and its progress."""

import re
import subprocess
import sys
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tqdm import tqdm

from genesieve.cli.launch import BAD_INPUT, FOLDER_LINE
from genesieve.errors import InputError

PROGRESS = re.compile(r"Jobs: (\d+)/(\d+)")
# In a process of its own, the command may handle signals, and its memory is given back.
COMMAND = [sys.executable, "-X", "utf8", "-u", "-P", "-m", "genesieve"]


def run_command(arguments: list[str]) -> Path:
    """Returns the output folder. What the command would print as its error is raised."""
    pipe = subprocess.PIPE
    with (
        subprocess.Popen([*COMMAND, *arguments], stdout=pipe, stderr=pipe, encoding="utf-8") as process,
        ThreadPoolExecutor(1) as pool,
    ):
        folder = pool.submit(_print_output, process.stdout or ())
        try:
            messages = _show_progress(process.stderr or ())
        except KeyboardInterrupt:
            process.terminate()  # the command then cancels its jobs
            raise
    if process.returncode == BAD_INPUT:
        raise InputError(messages.removeprefix("genesieve: "))
    if process.returncode:
        raise RuntimeError(messages or f"genesieve {arguments[0]} ended with status {process.returncode}.")
    if messages:
        print(messages, file=sys.stderr)
    return Path(folder.result())


def _print_output(lines: Iterable[str]) -> str:
    """Returns the output folder, which the last line names."""
    line = ""
    for line in lines:
        print(line, end="", flush=True)
    return line.removeprefix(FOLDER_LINE).removesuffix("\n")


def _show_progress(lines: Iterable[str]) -> str:
    """Draws the counts of jobs as a bar. Returns the other lines."""
    bar, others = None, []
    for line in lines:
        if not (counts := PROGRESS.fullmatch(line.strip())):
            others.append(line)
            continue
        if bar is None:
            bar = tqdm(total=int(counts[2]), bar_format="Jobs: {n}/{total} |{bar}| {elapsed}")
        bar.update(int(counts[1]) - bar.n)
        if bar.n == bar.total:
            bar.close()
    return "".join(others).strip()
