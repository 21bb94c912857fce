"""Where a dataset comes from: its source files and its recipe. Planning imports this, so it stays light."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Source:
    name: str
    """The file's name in a mirror or the cache."""
    url: str
    sha256: str | None = None
    git_blob: str | None = None
    """Git's id of the content, which pins a file whose SHA-256 is not known."""
    may_change: bool = False
    """A user's URL, whose server is asked for a newer version on each run."""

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


@dataclass(frozen=True)
class Recipe:
    """How one stored matrix is made: read from `files`, or taken from `parts`."""

    name: str
    reader: str | None = None
    """A function of `data.recipes` or `data.cohorts`; None for a user's own files."""
    files: tuple[Source | Path, ...] = ()
    options: dict[str, Any] = field(default_factory=dict)
    """Keyword arguments of `read_dataset`."""
    annotated: bool = False
    """Whether the last of `files` is a table of annotations, which may name patients and batches."""
    parts: dict[str, Recipe] = field(default_factory=dict)
    """Several parts are joined on their common genes, with their keys as the classes."""
    shares_genes: bool = False
    """Whether to take the first part, on the genes that the others have too."""
    mapped: tuple[str, ...] = ()
    """The datasets whose probe maps are the first of `files`."""
    part_classes: tuple[str, ...] = ()
    """The classes to take from each part; all, if empty."""
    class_names: dict[str, str] = field(default_factory=dict)
    """If given, the name for each class that the reader finds. Samples of other classes are left out."""
    keep_classes: tuple[str, ...] = ()
    subsample: int | None = None
    keep_genes: tuple[str, ...] = ()
    """Those that preprocessing will keep. A sample needs a value in one of them."""
    find_groups: bool = False
    """Whether to look for related samples across the parts."""
    is_cross_validated: bool = False
    """Whether to leave out the classes that cannot be both learnt and tested."""
    suggest: bool = False
    """Whether to work out the preprocessing that suits the values."""
    expected: dict[str, Any] = field(default_factory=dict)
    """The catalogue's `shape`, `classes` and `counts_unconfirmed`."""

    @property
    def is_users_own(self) -> bool:
        return not (self.reader or self.parts)

    def walk(self) -> list[Recipe]:
        """This recipe and all that it needs, parts first."""
        return [*(needed for part in self.parts.values() for needed in part.walk()), self]


def locate(source: Source, folders: Iterable[Path]) -> Path | None:
    """The first sound copy of `source` in `folders`."""
    return next(filter(source.matches, (folder / source.name for folder in folders)), None)
