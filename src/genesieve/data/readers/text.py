"""A user's file as text, whatever its compression, encoding and line ends."""

import bz2
import gzip
import lzma
import os
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes

from genesieve.data.readers.limits import LIMITS, check_size
from genesieve.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
OPENERS: dict[bytes, Callable[..., Any]] = {b"\x1f\x8b": gzip.open, b"BZh9": bz2.open, b"\xfd7zXZ": lzma.open}
SMALL = 2**26


def signature(path: Path) -> bytes:
    """A file's first bytes, which tell its format more surely than its name does."""
    try:
        with path.open("rb") as file:
            return file.read(8)
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror}). Check the path.") from None


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a plain or compressed file, with "\\n" for every line end."""
    path = Path(path)
    # Judging how natural a table reads turns a UTF-8 "β" into "Î²". With one byte to judge, the library
    # goes by validity alone: the byte-order mark, then UTF-8, then Windows-1252.
    match = from_bytes(
        _read_bytes(path),
        steps=1,
        chunk_size=1,
        threshold=100,
        cp_isolation=ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in (text := str(match)):
        raise InputError(
            f"{path}: is binary, or text in another encoding than UTF-8, UTF-16 or Windows-1252. "
            "Save it as UTF-8 text."
        )
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def _read_bytes(path: Path) -> bytes:
    start = signature(path)
    opener = next((opener for magic, opener in OPENERS.items() if start.startswith(magic)), None)
    if opener is None:
        check_size(path, "bytes once unpacked", path.stat().st_size)
        return path.read_bytes()
    try:
        with opener(path) as file:
            content = file.read(SMALL)
            if len(content) < SMALL:
                return content
            # Seeking unpacks without keeping anything, so the size is known before the memory is taken.
            check_size(path, "bytes once unpacked", file.seek(LIMITS["bytes once unpacked"] + 1))
            file.seek(0)
            return file.read()
    except (EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"{path}: is cut off or damaged ({error}). Download or copy it again.") from None
