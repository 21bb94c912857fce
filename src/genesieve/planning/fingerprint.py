"""Hashes of code. They go into file names, because Snakemake misses an edit to an imported library."""

import ast
import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cache
from importlib import metadata
from importlib.machinery import PathFinder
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
    return _code_from(_own_files(module), PACKAGE.parent)


def part_code(dotted_name: str) -> Code:
    """That of the module of one of a task's parts."""
    return module_code(dotted_name.rpartition(".")[0])


def class_code(dotted_name: str, code_dir: Path) -> Code | None:
    """The code behind a class or function, found without importing it. None if there is no such module."""
    module = dotted_name.rpartition(".")[0]
    top = module.partition(".")[0]
    if top == "genesieve":
        return module_code(module) if _own_files(module) else None
    if top in NUMERICAL_LIBRARIES or top in sys.stdlib_module_names:
        return Code(top)
    # A job appends `code_dir` to its path, so an installed module of the same name comes first.
    found = top and (find_spec(top) or PathFinder.find_spec(top, [str(code_dir)]))
    if not found:
        return None
    root = Path(next(iter(found.submodule_search_locations or []), found.origin or "")).parent
    if root.name in ("site-packages", "dist-packages") and (distributions := _distributions().get(top)):
        return Code(digest([_version(name) for name in sorted(distributions)]))
    files = _module_files(module, root)
    return _code_from(files, root) if files else None


@cache
def folder_hash(folder: Path) -> str:
    """Of every byte, for the tables and the page, which show the package's wording."""
    files = sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return digest([(path.relative_to(folder), file_hash(path)) for path in files])


def _code_from(start: Iterable[Path], root: Path) -> Code:
    files, logic, pending = {}, [], list(start)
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
            elif module.partition(".")[0] != "genesieve":
                pending += _module_files(module, root) if root != PACKAGE.parent else []
            elif path.is_relative_to(PACKAGE):
                pending += _own_files(module)
            else:
                # The package's exports are found at run time, so a user's file may reach any of them.
                pending += [*_own_files(module), *(PACKAGE / "methods").rglob("*.py")]
    return Code(digest(sorted(logic), _library_versions()), files)


@cache
def _read(source: bytes) -> tuple[str, list[tuple[int, str]]]:
    """A hash of a file's logic, and each name that it imports, with its number of leading dots."""
    try:
        tree = ast.parse(source)
    except SyntaxError, ValueError:  # the checks before the fits explain it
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
    return [file for file in _module_files(module, PACKAGE.parent) if file.name != "__init__.py"]


def _module_files(module: str, root: Path) -> list[Path]:
    """The files that importing a dotted name runs, outermost first."""
    parts = [part for part in module.split(".") if part]
    stems = [root.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]
    candidates = (path for stem in stems for path in (stem / "__init__.py", stem.with_suffix(".py")))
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
