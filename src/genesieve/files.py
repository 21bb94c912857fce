"""Where the workflow's files are, and how outputs are written."""

import os
import re
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
# A wheel carries the workflow inside the package; a checkout has it at the top.
WORKFLOW = PACKAGE / "workflow" if (PACKAGE / "workflow").is_dir() else PACKAGE.parents[1]
PARTIAL_SUFFIX = ".partial"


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


def write_text(path: str | os.PathLike[str], text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def slug(name: str) -> str:
    """A user's name for something, as a safe part of a file name."""
    return re.sub(r"[^A-Za-z0-9_.-]", "_", name)[-80:]


def remove_siblings(stamp: str | os.PathLike[str]) -> None:
    """Withdraw the stamps of earlier plans, before the files that they vouch for are replaced."""
    for earlier in Path(stamp).parent.iterdir():
        earlier.unlink()
