"""Where the workflow's files are, and how outputs are named and written."""

import hashlib
import itertools
import json
import os
import re
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the workflow inside the package; a checkout has it at the top.
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parents[1]
PARTIAL_SUFFIX = ".partial"
ANY_DIGEST = "[0-9a-f]" * 16
"""A glob for what `digest` returns."""
# A younger scratch file may belong to a cluster job that outlived its run.
SCRATCH_LIFETIME_SECONDS = 3600


@cache
def bundled(file_name: str) -> dict[str, Any]:
    """One of the workflow's own YAML files. Shared between callers: do not change it."""
    from ruamel.yaml import YAML  # few jobs need it

    return YAML(typ="safe").load(WORKFLOW / "config" / file_name)


@contextmanager
def atomic(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block succeeds."""
    target = Path(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    scratch = target.with_name(f".{uuid.uuid4().hex}{PARTIAL_SUFFIX}")
    try:
        yield scratch
        scratch.replace(target)
    except OSError as error:
        if not error.errno or error.filename not in (None, str(scratch)):
            raise
        # A full disk names no file, and the scratch name means nothing to the user.
        raise OSError(error.errno, error.strerror, str(target.absolute())) from error
    finally:
        scratch.unlink(missing_ok=True)


def remove_old_scratch(folder: Path) -> None:
    """Remove what `atomic` left behind in killed jobs."""
    for scratch in folder.rglob(f".{ANY_DIGEST * 2}{PARTIAL_SUFFIX}"):
        with suppress(FileNotFoundError):
            if scratch.stat().st_mtime < time.time() - SCRATCH_LIFETIME_SECONDS:
                scratch.unlink()


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def keep_numbered(path: Path) -> Path:
    """Rename calls.tsv to calls.1.tsv, or to the next free number."""
    names = (path.with_stem(f"{path.stem}.{number}") for number in itertools.count(1))
    return path.rename(next(name for name in names if not os.path.lexists(name)))


def digest(*parts: Any) -> str:
    """A short hash of any settings, for a file's name."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]


def files_of(path: Path) -> list[Path]:
    """The file itself or, for a folder such as 10x output, the files directly in it."""
    return sorted(filter(Path.is_file, path.iterdir())) if path.is_dir() else [path]


def file_hash(path: Path) -> str:
    if path.is_dir():
        listing = [(file.name, file_hash(file)) for file in files_of(path)]
        return hashlib.sha256(json.dumps(listing).encode()).hexdigest()
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def slug(name: str) -> str:
    """A user's name for something, as a safe part of a file name."""
    return re.sub(r"[^A-Za-z0-9_.-]", "_", name)[-80:]


def remove_siblings(stamp: str | os.PathLike[str]) -> None:
    """Withdraw the stamps of earlier plans, before the tables or the page are replaced."""
    for earlier in Path(stamp).parent.glob(f"{ANY_DIGEST}*"):
        if earlier != Path(stamp):
            earlier.unlink()
