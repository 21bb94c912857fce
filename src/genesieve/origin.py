"""What a study's results came from. It lies beside them, so that outdated ones are never taken as current."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from genesieve.files import file_hash, slug, write_text

ORIGIN = ".origin.json"


@dataclass(frozen=True)
class Origin:
    base_dir: str = ""
    files: dict[str, str] = field(default_factory=dict)
    """The SHA-256 of each of the user's files, by its path from `base_dir`."""
    datasets: dict[str, str] = field(default_factory=dict)
    """By name, a hash of the files and columns that the config gave for the dataset."""
    settings: str = ""
    """A hash of the whole study."""

    @classmethod
    def load(cls, folder: Path) -> Origin:
        """Of a study's folder. It is empty if nothing is known."""
        if (folder / ORIGIN).is_file():
            return cls(**json.loads((folder / ORIGIN).read_bytes()))
        return _from_work(folder)

    def save(self, folder: Path) -> None:
        write_text(folder / ORIGIN, json.dumps(asdict(self), indent=1))

    def changed_files(self, base_dir: str | None = None) -> list[Path]:
        """A file that is gone has not changed: results may be moved away from their inputs."""
        checksums = {Path(base_dir or self.base_dir, name): checksum for name, checksum in self.files.items()}
        return [path for path, checksum in checksums.items() if path.exists() and file_hash(path) != checksum]


def _from_work(folder: Path) -> Origin:
    """Up to 0.2.0, the study's part of the page had the checksums, and the config had the paths."""
    work = folder.parent / "work"
    sections = list(work.glob(f"sections/{slug(folder.name)}-{'?' * 6}/*.json"))
    configs = list(work.glob("configs/*.json"))
    if not (sections and configs):
        return Origin()
    config = json.loads(max(configs, key=lambda path: path.stat().st_mtime).read_bytes())
    # Of a file outside `base_dir`, the page has only the name.
    paths = [
        Path(entry[key]).expanduser()
        for entry in config["datasets"].values()
        for key in ("expression", "labels", "annotations")
        if key in entry
    ]
    outside = {
        path.name: str(path)
        for path in paths
        if not Path(config["base_dir"], path).is_relative_to(config["base_dir"])
    }
    checksums = json.loads(sections[0].read_bytes()).get("checksums", {})
    return Origin(
        config["base_dir"], {outside.get(name, name): checksum for name, checksum in checksums.items()}
    )
