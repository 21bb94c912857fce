"""Hashes of files, code and settings.

They go into the names of results, because Snakemake alone misses an edit to an imported
library and an input replaced by an older file.
"""

import hashlib
import json
import re
import sys
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from genesieve.files import PACKAGE, WORKFLOW

NUMERICAL_LIBRARIES = {"numpy": "numpy", "scipy": "scipy", "sklearn": "scikit-learn"}
IMPORT = re.compile(r"^\s*(?:from\s+([.\w]+)\s+import\s+(\([^)]*\)|.*)|import\s+(.*))", re.MULTILINE)


def digest(*parts: Any) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()[:16]


def file_hash(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


@cache
def folder_hash(folder: Path) -> str:
    files = sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return digest(
        [(path.relative_to(folder), hashlib.sha256(path.read_bytes()).hexdigest()) for path in files]
    )


@cache
def stage_hash(script: str) -> str:
    """Covers a workflow script, the modules that it imports, and the numerical libraries' versions."""
    # Jobs in conda run on the pinned versions, whatever is installed here.
    pins = dict(re.findall(r"([\w-]+)=(\S+)", (WORKFLOW / "envs" / "genesieve.yaml").read_text("utf-8")))
    versions = [(_version(name), pins[name]) for name in NUMERICAL_LIBRARIES.values()]
    return digest(_code_hash(WORKFLOW / "scripts" / script, PACKAGE.parent, "genesieve"), versions)


def class_hash(dotted_name: str, code_dir: Path) -> str | None:
    """Covers the code behind a class, without importing it. None if there is no such module."""
    module = dotted_name.rpartition(".")[0]
    top = module.partition(".")[0]
    if top in NUMERICAL_LIBRARIES:
        return _version(NUMERICAL_LIBRARIES[top])
    if top == "genesieve":
        return _own_class_hash(dotted_name)
    if not top:
        return None
    # A job appends `code_dir` to its path, so an installed module of the same name comes first.
    found = find_spec(top) or PathFinder.find_spec(top, [str(code_dir)])
    if found is None:
        return None
    location = Path(next(iter(found.submodule_search_locations or []), found.origin or ""))
    installed = location.parent.name in ("site-packages", "dist-packages")
    if installed and (distributions := _distributions().get(top)):
        return digest([_version(name) for name in sorted(distributions)])
    if top in sys.stdlib_module_names:
        return top
    files = _module_files(module, location.parent)
    # A user's class may build on the package's estimators, so any edit to those counts too.
    own = [_code_hash(path, location.parent, None) for path in files]
    return digest(own, folder_hash(PACKAGE / "methods")) if files else None


@cache
def _own_class_hash(dotted_name: str) -> str | None:
    module = dotted_name.rpartition(".")[0]
    if module == "genesieve":
        return folder_hash(PACKAGE / "methods")
    files = _module_files(module, PACKAGE.parent)
    return _code_hash(files[-1], PACKAGE.parent, "genesieve") if files else None


@cache
def _version(distribution: str) -> str:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:  # the jobs bring their own environment
        return ""


_distributions = cache(metadata.packages_distributions)


def _code_hash(start: Path, root: Path, only_package: str | None) -> str:
    """Covers a file and whatever it imports, at any depth, from under `root`."""
    sources: dict[Path, bytes] = {}
    pending = [start]
    while pending:
        path = pending.pop()
        if path in sources:
            continue
        sources[path] = path.read_bytes()
        for module in _imported_names(sources[path].decode(errors="replace")):
            if module.startswith("."):
                depth = len(module) - len(module.lstrip("."))
                pending += _module_files(module.lstrip("."), path.parents[depth - 1])
            elif only_package is None:
                pending += _module_files(module, root)
            elif module.startswith(f"{only_package}."):
                # The package's own __init__ files hold no logic, and one holds the version number.
                pending += [file for file in _module_files(module, root) if file.name != "__init__.py"]
    return digest(sorted(hashlib.sha256(source).hexdigest() for source in sources.values()))


def _imported_names(source: str) -> list[str]:
    names = []
    for package, members, plain in IMPORT.findall(source):
        joint = "" if package.endswith(".") else "."
        names += [package + joint + member for member in re.findall(r"\w+|\*", members)]
        names += re.findall(r"[.\w]+", plain)
    return names


def _module_files(module: str, root: Path) -> list[Path]:
    """The files that importing a dotted name runs, outermost first."""
    parts = [part for part in module.split(".") if part]
    stems = [root.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
    candidates = (path for stem in stems for path in (stem / "__init__.py", stem.with_suffix(".py")))
    return [path for path in candidates if path.is_file()]
