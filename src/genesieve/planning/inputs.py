"""A run's input files: where each is, what it holds, and why it cannot be had."""

import re
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from genesieve.config.settings import Study
from genesieve.data.sources import Source, locate
from genesieve.errors import InputError
from genesieve.files import file_hash


class Inputs:
    def __init__(self, config: dict[str, Any]) -> None:
        """`config` is a checked one."""
        self._config, self._base_dir = config, Path(config["base_dir"])
        self.cache = self._base_dir / Path(config["resources"]).expanduser()
        self.mirror = self._base_dir / Path(config["mirror"]).expanduser() if config.get("mirror") else None
        if self.mirror and not self.mirror.is_dir():
            raise InputError(f"The mirror {self.mirror} is not a folder.")
        self._folders = [folder for folder in (self.mirror, self.cache) if folder]
        self._locate = cache(lambda source: locate(source, self._folders))
        self._file_hash = cache(file_hash)

    def downloads(self, studies: Iterable[Study]) -> dict[str, Source]:
        """The files that the studies need and that are not on disk, by name."""
        files: list[Source | Path] = []
        for study in studies:
            files += [file for dataset in study.datasets.values() for file in dataset.files]
            files += study.annotation_files
        return {file.name: file for file in files if isinstance(file, Source) and not self._locate(file)}

    def why_missing(self, file: Source | Path) -> str:
        """Empty if the file is on disk, or a job will fetch it."""
        if isinstance(file, Path) or self._locate(file) or not self._config["offline"]:
            return ""
        if reason := self._config["failed_downloads"].get(file.name):
            return reason.rstrip(".") + "."
        damaged = any((folder / file.name).is_file() for folder in self._folders)
        return f"{file.name} {'fails its checksum' if damaged else 'is not on disk'}, and the run is offline."

    def path(self, file: Source | Path) -> Path:
        return file if isinstance(file, Path) else self._locate(file) or self.cache / file.name

    def checksum(self, file: Source | Path) -> str:
        if isinstance(file, Path):
            return self._file_hash(file)
        if file.sha256 or file.git_blob:
            return file.sha256 or f"git blob {file.git_blob}"
        # An unpinned file is known by its content. Until a job has fetched it, only its URL is known.
        found = self._locate(file) if self._config["offline"] else None
        return self._file_hash(found) if found else f"unpinned, from {without_secrets(file.url)}"

    def label(self, file: Source | Path) -> str:
        """A file's name in the report."""
        if isinstance(file, Path) and file.is_relative_to(self._base_dir):
            return str(file.relative_to(self._base_dir))
        return file.name


def without_secrets(text: str) -> str:
    """A URL without its password or query, which may hold a token. Reports get passed around."""
    return re.sub(r"^(https?://)(?:[^/]*@)?([^?]*).*", r"\1\2", text)
