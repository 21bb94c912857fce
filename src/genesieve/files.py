"""Where the workflow's files are, and how outputs are named and written."""

import hashlib
import json
import os
import re
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the workflow inside the package; a checkout has it at the top.
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parents[1]
PARTIAL_SUFFIX = ".partial"
# A younger scratch file may belong to a cluster job that outlived its run.
SCRATCH_LIFETIME_SECONDS = 3600


@contextmanager
def atomic(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block succeeds."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        yield scratch
        scratch.replace(target)
    finally:
        scratch.unlink(missing_ok=True)


def remove_old_scratch(folder: Path) -> None:
    """Remove what `atomic` left behind in killed jobs."""
    for scratch in folder.rglob(f".*{PARTIAL_SUFFIX}"):
        with suppress(FileNotFoundError):
            if scratch.stat().st_mtime < time.time() - SCRATCH_LIFETIME_SECONDS:
                scratch.unlink()


@contextmanager
def replacing(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder whose files then replace those put into `folder` this way before.

    Any other file there, such as a figure that the user edited and saved under a new name, stays.
    """
    scratch, record = folder / ".building", folder / ".generated"
    shutil.rmtree(scratch, ignore_errors=True)
    scratch.mkdir(parents=True)
    try:
        yield scratch
        names = sorted(str(path.relative_to(scratch)) for path in scratch.rglob("*") if path.is_file())
        for name in record.read_text("utf-8").splitlines() if record.exists() else []:
            (folder / name).unlink(missing_ok=True)
        write_text(record, "\n".join(names))
        for name in names:
            (folder / name).parent.mkdir(exist_ok=True)
            (scratch / name).replace(folder / name)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def digest(*parts: Any) -> str:
    """A short hash of any settings, for a file's name."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]


def file_hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def slug(name: str) -> str:
    """A user's name for something, as a safe part of a file name."""
    return re.sub(r"[^A-Za-z0-9_.-]", "_", name)[-80:]


def remove_siblings(stamp: str | os.PathLike[str]) -> None:
    """Withdraw the stamps of earlier plans, before the tables or the page are replaced."""
    for earlier in Path(stamp).parent.iterdir():
        earlier.unlink()
