"""envs/genesieve.yaml against the pip pins and against what jobs import."""

import ast
import re
import sys
from importlib.metadata import packages_distributions

from ruamel.yaml import YAML

from genesieve.evaluation.tasks.task import ALL_TASKS
from tests.deployment.runs import ROOT, run

PIP_NAME = {"matplotlib-base": "matplotlib"}


def canonical(name):
    return re.sub(r"[-_.]", "-", PIP_NAME.get(name, name)).lower()


def conda_pins():
    dependencies = YAML(typ="safe").load(ROOT / "envs" / "genesieve.yaml")["dependencies"]
    pins = (dependency.split("=") for dependency in dependencies)
    return {canonical(name): version for name, version in pins if name != "python"}


def imported_by_jobs():
    """The third-party modules that the scripts, the tasks' parts and the methods import, at any depth."""
    pending = [*ROOT.glob("scripts/*.py"), *ROOT.glob("src/genesieve/methods/**/*.py")]
    parts = [part for task in ALL_TASKS.values() for part in (*task.parts, task.predictor) if part]
    pending += [ROOT / "src" / f"{part.rpartition('.')[0].replace('.', '/')}.py" for part in parts]
    seen, modules = set(), set()
    while pending:
        if (path := pending.pop()) in seen or not path.is_file():
            continue
        seen.add(path)
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import | ast.ImportFrom):
                names = [alias.name for alias in node.names]
                if isinstance(node, ast.ImportFrom):
                    names = [node.module, *(f"{node.module}.{name}" for name in names)]
                pending += [ROOT / "src" / f"{name.replace('.', '/')}.py" for name in names]
                modules |= {name.partition(".")[0] for name in names}
    # Snakemake lends itself to its jobs.
    return modules - sys.stdlib_module_names - {"genesieve", "snakemake"}


def test_conda_and_pip_pin_the_same_versions():
    lines = re.findall(r"^([\w.-]+)==([^\s;]+)", (ROOT / "requirements.txt").read_text(), re.MULTILINE)
    pip = {canonical(name): version for name, version in lines}
    assert conda_pins() == {name: pip.get(name) for name in conda_pins()}


def test_the_environment_has_what_jobs_import():
    distributions = packages_distributions()
    needed = {canonical(distributions[module][0]) for module in imported_by_jobs()}
    assert {"numba", "matplotlib", "h5py"} <= needed
    assert needed - set(conda_pins()) == set()


def test_make_refuses_a_python_without_wheels_before_it_creates_anything(tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.version_info = (3, 14, 0)")
    command = ["make", "-f", ROOT / "Makefile", f"PYTHON=PYTHONPATH=. {sys.executable}", ".venv/bin/python"]
    assert "wheels for Python 3.11 to 3.13" in run(tmp_path, *command, succeeds=False)
    assert not (tmp_path / ".venv").exists()
