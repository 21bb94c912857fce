"""Hashes of code. They go into file names, because Snakemake misses an edit to an imported library."""

import ast
import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from importlib.machinery import EXTENSION_SUFFIXES, PathFinder
from importlib.util import find_spec
from pathlib import Path

from genesieve.files import PACKAGE, WORKFLOW, digest, file_hash

NUMERICAL_LIBRARIES = {"numpy": "numpy", "scipy": "scipy", "sklearn": "scikit-learn"}
# Messages and file handling, which decide no number.
IGNORED = {PACKAGE / "errors.py", PACKAGE / "files.py"}


@dataclass(frozen=True)
class Code:
    logic: str
    """A hash that comments, layout, docstrings and the wording of errors leave as it is."""
    files: dict[Path, str] = field(default_factory=dict)
    """Each file's checksum, for a job to see that it runs the code that it was named for."""


@cache
def module_code(module: str) -> Code:
    """One of the package's modules, all that it imports, and the numerical libraries' versions."""
    return _code_from(_own_files(module))


def part_code(dotted_name: str) -> Code:
    """That of the module of one of a task's parts."""
    return module_code(dotted_name.rpartition(".")[0])


def class_code(dotted_name: str, code_dir: Path) -> Code | None:
    """The code behind a class or function, found without importing it. None if there is no such module."""
    module = dotted_name.rpartition(".")[0]
    if module.partition(".")[0] == "genesieve":
        return module_code(module) if _own_files(module) else None
    files, version = _located(module, code_dir)
    if version:
        return Code(version)
    return _code_from(files, code_dir) if files else None


@cache
def _located(module: str, code_dir: Path) -> tuple[list[Path], str]:
    """The files that importing a module runs or, for an installed library, what stands for its version."""
    top = module.partition(".")[0]
    if top in NUMERICAL_LIBRARIES or top in sys.stdlib_module_names:
        return [], top
    # A job appends `code_dir` to its path, so a module that is installed or on PYTHONPATH comes first.
    if top in ("", "__main__") or not (found := find_spec(top) or PathFinder.find_spec(top, [str(code_dir)])):
        return [], ""
    roots = [Path(place).parent for place in found.submodule_search_locations or [found.origin or ""]]
    if roots[0].name in ("site-packages", "dist-packages") and (distributions := _distributions().get(top)):
        return [], digest([_version(name) for name in sorted(distributions)])
    return [file for root in roots for file in _module_files(module, root)], ""


@cache
def folder_hash(folder: Path) -> str:
    """Of every byte, for the tables and the page, which show the package's wording."""
    files = sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return digest([(path.relative_to(folder), file_hash(path)) for path in files])


def _code_from(start: Iterable[Path], code_dir: Path = PACKAGE) -> Code:
    files, logic, versions, pending = {}, [], set(), list(start)
    while pending:
        if (path := pending.pop()) in files or path in IGNORED:
            continue
        source = path.read_bytes()
        files[path] = hashlib.sha256(source).hexdigest()
        own_logic, imports = _read(source)
        logic.append((path.name, own_logic))
        for level, module in imports:
            if level:
                pending += _module_files(module, path.parents[level - 1])
            elif path.is_relative_to(PACKAGE):
                pending += _own_files(module)
            elif module.partition(".")[0] == "genesieve":
                # The package's exports are found at run time, so a user's file may reach any of them.
                pending += [*_own_files(module), *(PACKAGE / "methods").rglob("*.py")]
            else:
                imported, version = _located(module, code_dir)
                pending += imported
                versions.add(version)
    return Code(digest(sorted(logic), sorted(versions), _library_versions()), files)


@cache
def _read(source: bytes) -> tuple[str, list[tuple[int, str]]]:
    """A hash of a file's logic, and each name that it imports, with its number of leading dots."""
    try:
        tree = ast.parse(source)
    except SyntaxError, ValueError:  # a compiled module, or a fault that the checks before the fits explain
        return digest(source), []
    imports = []
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            imports += [(0, alias.name) for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imports += [(node.level, f"{node.module or ''}.{alias.name}") for alias in node.names]
        elif isinstance(node, ast.Raise) and isinstance(node.exc, ast.Call):
            node.exc = node.exc.func
        if isinstance(body := getattr(node, "body", None), list):
            body[:] = [line for line in body if not _is_docstring(line)]
    return digest(ast.dump(tree)), imports


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    yield node
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _statements(child)


def _is_docstring(line: ast.stmt) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)


@cache
def _own_files(module: str) -> list[Path]:
    """The package's __init__ files hold no logic, and one holds the version number."""
    files = _module_files(module, PACKAGE.parent)
    return [file for file in files if file.is_relative_to(PACKAGE) and file.name != "__init__.py"]


def _module_files(module: str, root: Path) -> list[Path]:
    """The files that importing a dotted name runs, outermost first."""
    parts = [part for part in module.split(".") if part]
    stems = [root.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
    endings = ["/__init__.py", ".py", *EXTENSION_SUFFIXES]
    candidates = (Path(f"{stem}{ending}") for stem in stems for ending in endings)
    return [path for path in candidates if path.is_file()]


@cache
def _library_versions() -> list[tuple[str, str]]:
    # Jobs in conda run on the pinned versions, whatever is installed here.
    pins = dict(re.findall(r"([\w-]+)==(\S+)", (WORKFLOW / "envs" / "genesieve.yaml").read_text("utf-8")))
    return [(_version(name), pins[name]) for name in NUMERICAL_LIBRARIES.values()]


def _version(distribution: str) -> str:
    try:
        return metadata.version(distribution)
    except metadata.PackageNotFoundError:  # the jobs bring their own environment
        return ""


_distributions = cache(metadata.packages_distributions)
