"""A run's input files: where each is, what it holds, and why it cannot be had."""

import os
import re
import sys
from collections.abc import Collection, Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from genesieve.config.settings import Study
from genesieve.data.sources import Source, locate
from genesieve.data.urls import without_secrets
from genesieve.errors import InputError, counted
from genesieve.files import file_hash

SHA256 = re.compile("[0-9a-f]{64}")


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
        missing = {source.name: source for source in _sources(studies) if not self._locate(source)}
        taken = [str(self.cache / name) for name in missing if os.path.lexists(self.cache / name)]
        if taken and not self._config["offline"]:
            raise InputError(
                f"A download would replace {', '.join(taken)}, which fails the catalogue's checksum. "
                "Move or delete it, or set 'resources' to another folder."
            )
        return missing

    def fetch(
        self, studies: Collection[Study], urls: dict[str, str], catalogue: bool = True
    ) -> dict[str, str]:
        """Update the user's URLs, and download the `catalogue` files that are missing.

        `urls` has the secrets that the sources lack. Returns the reason for each file that is still missing.
        """
        wanted = self.downloads(studies) if catalogue else {}
        for source in (source for source in _sources(studies) if source.may_change):
            copy = self._locate(source)
            if copy and (self._config["offline"] or copy.parent != self.cache):
                _say(f"Using {copy} without asking the server for a newer version.")
            else:
                wanted[source.name] = replace(source, url=urls.get(source.url, source.url))
        if self._config["offline"] or not wanted:
            return {}
        from genesieve.data.download import fetch_all

        _say(f"Fetching {counted(len(wanted), 'file')} to {self.cache}")
        failed = {}
        for name, reason in fetch_all(wanted.values(), self.cache).items():
            if wanted[name].matches(self.cache / name):
                _say(f"{reason}. Using the earlier copy, which may be out of date.")
            else:
                _say(reason)
                failed[name] = reason
        return failed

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
        found = self._locate(file) if self._config["offline"] or file.may_change else None
        return self._file_hash(found) if found else f"unpinned, from {without_secrets(file.url)}"

    def checksums(self, files: Iterable[Source | Path]) -> dict[Path, str]:
        """For a job to see that it read what it was named for."""
        known = {self.path(file): self.checksum(file) for file in files}
        return {path: checksum for path, checksum in known.items() if SHA256.fullmatch(checksum)}

    def label(self, file: Source | Path) -> str:
        """A file's name in the report."""
        if isinstance(file, Path) and file.is_relative_to(self._base_dir):
            return str(file.relative_to(self._base_dir))
        return file.name


def _sources(studies: Iterable[Study]) -> list[Source]:
    files: list[Source | Path] = []
    for study in studies:
        files += [file for dataset in study.all_datasets for file in dataset.files]
        files += study.annotation_files
    return [file for file in dict.fromkeys(files) if isinstance(file, Source)]


def _say(message: str) -> None:
    print(message, file=sys.stderr)
