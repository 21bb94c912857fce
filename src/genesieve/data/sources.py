"""Source files, and finding a sound copy on disk. Planning imports this, so it stays light."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Source:
    name: str
    """The file's name in a mirror or the cache."""
    url: str
    sha256: str | None = None
    git_blob: str | None = None
    """Git's id of the content, which pins a file whose SHA-256 is not known."""

    def matches(self, path: Path) -> bool:
        """Whether `path` is a file that passes the checksum. With no checksum, any file does."""
        if not path.is_file():
            return False
        if self.sha256:
            digest, expected = hashlib.sha256(), self.sha256
        elif self.git_blob:
            header = b"blob %d\0" % path.stat().st_size
            digest, expected = hashlib.sha1(header, usedforsecurity=False), self.git_blob
        else:
            return True
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, lambda: digest).hexdigest() == expected.lower()


def locate(source: Source, folders: Iterable[Path]) -> Path | None:
    """The first sound copy of `source` in `folders`."""
    return next(filter(source.matches, (folder / source.name for folder in folders)), None)
