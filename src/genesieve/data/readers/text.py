"""A user's file as text, whatever its compression, encoding and line ends."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from charset_normalizer import from_bytes

from genesieve.data.readers.limits import check_size
from genesieve.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
CHUNK_BYTES = 2**26


def signature(path: Path) -> bytes:
    """A file's first bytes, which tell its format more surely than its name does."""
    try:
        with path.open("rb") as file:
            return file.read(8)
    except OSError as error:
        raise InputError(f"{path}: cannot be opened ({error.strerror}). Check the path.") from None


def read_text(path: str | os.PathLike[str]) -> str:
    """The text of a plain or compressed file."""
    return decoded(read_bytes(Path(path)), Path(path))


def decoded(content: bytes, path: Path) -> str:
    """With "\\n" for every line end."""
    # Judging how natural a table reads turns a UTF-8 "β" into "Î²". With one byte to judge, the library
    # goes by validity alone: the byte-order mark, then UTF-8, then Windows-1252.
    match = from_bytes(
        content,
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


def read_bytes(path: Path) -> bytes:
    signature(path)  # explains a file that cannot be opened
    check_size(path, "bytes once unpacked", size := path.stat().st_size)
    try:
        with _unpacked(path) as file:
            content = file.read(size + CHUNK_BYTES)
            if len(content) < size + CHUNK_BYTES:
                return content
            # Counted first, so that the size is known before the memory is taken.
            size = len(content)
            check_size(path, "bytes once unpacked", size)
            while chunk := file.read(CHUNK_BYTES):
                size += len(chunk)
                check_size(path, "bytes once unpacked", size)
        with _unpacked(path) as file:
            return file.read()
    except InputError, MemoryError:
        raise
    except Exception as error:  # each decompressor has errors of its own
        raise InputError(f"{path}: is cut off or damaged ({error}). Download or copy it again.") from None


@contextmanager
def _unpacked(path: Path) -> Iterator[BinaryIO]:
    from xopen import xopen  # a submitting node may have Snakemake alone

    # A file with no name, since xopen would trust an extension over the content.
    with os.fdopen(os.open(path, os.O_RDONLY), "rb") as nameless, xopen(nameless, "rb", threads=0) as file:
        yield file
