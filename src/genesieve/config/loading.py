"""Reading config files."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from genesieve.data.readers.text import read_text
from genesieve.errors import InputError, unknown
from genesieve.files import WORKFLOW

BUNDLED = {"example": "config.yaml", "papers": "papers.yaml", "leaderboard": "leaderboard.yaml"}
# Text copied from a web page has no-break spaces, which YAML would take for part of a name.
PASTED_SPACES = re.compile(r"(?:^|[-:,])[ \xa0]+", re.MULTILINE)


def parse_yaml(text: str, place: object) -> dict[str, Any]:
    """Parse as YAML 1.2, where `1e-5` is a number, `no` is text and a repeated key is an error."""
    try:
        content = YAML(typ="safe").load(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = text.splitlines()[mark.line : mark.line + 1] if mark else []
        hint = " Indent with spaces, not tabs." if line and "\t" in line[0] else ""
        hint += " Put a path with backslashes in single quotes." if line and "\\" in line[0] else ""
        where = f"{place}, line {mark.line + 1}" if mark else place
        problem = getattr(error, "problem", error)
        raise InputError(f"{where}: not valid YAML: {problem}.{hint}") from error
    if not isinstance(content, dict):
        raise InputError(f"{place}: a config is a mapping with keys such as 'studies:' and 'datasets:'.")
    return content


@cache
def bundled(file_name: str) -> dict[str, Any]:
    """One of the workflow's own YAML files. Shared between callers: do not change it."""
    return parse_yaml((WORKFLOW / "config" / file_name).read_text(encoding="utf-8"), file_name)


def read_config(name: str | Path) -> dict[str, Any]:
    """The config in a file, or a bundled one by its name."""
    if name in BUNDLED:
        return dict(bundled(BUNDLED[str(name)]))
    path = Path(name).expanduser()
    if not path.is_file():
        if path.suffix:
            raise InputError(f"{path}: no such config file.")
        raise unknown("config", name, BUNDLED)
    text = PASTED_SPACES.sub(lambda found: found[0].replace("\xa0", " "), read_text(path))
    return {"name": path.stem, "code_dir": str(path.resolve().parent), **parse_yaml(text, path)}


def outdir_of(config: Mapping[str, Any]) -> Path:
    """Left relative if given so: Snakemake knows files by the name that they were asked for by."""
    return Path(config.get("outdir", f"results/{config['name']}")).expanduser()
