"""envs/genesieve.yaml against the pip pins and against what jobs import."""

import ast
import re
import sys
from importlib.metadata import packages_distributions, requires, version

from packaging.requirements import Requirement
from ruamel.yaml import YAML

from genesieve.config.tasks import ALL_TASKS
from genesieve.planning.parts import BUILD_PAPER, BY_TASK
from tests.deployment.runs import ROOT, run


def canonical(name):
    return re.sub(r"[-_.]", "-", name).lower()


def conda_pins():
    python, _, packages = YAML(typ="safe").load(ROOT / "envs" / "genesieve.yaml")["dependencies"]
    assert python == f"python={(ROOT / '.python-version').read_text().strip()}"
    pins = (package.split("==") for package in packages["pip"])
    return {canonical(name): version for name, version in pins}


def imported_by_jobs():
    """The third-party modules that the scripts, the tasks' parts and the methods import, at any depth."""
    pending = [*ROOT.glob("scripts/*.py"), *ROOT.glob("src/genesieve/methods/**/*.py")]
    parts = [part for task in ALL_TASKS.values() for part in (*BY_TASK[task.name], task.predictor) if part]
    parts.append(BUILD_PAPER)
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


def test_the_slurm_plugins_floor_allows_our_pandas():
    """Its releases before 2.8 need a pandas below 3."""
    needs = {need.name: need.specifier for need in map(Requirement, requires("genesieve"))}
    assert "2.7.1" not in needs["snakemake-executor-plugin-slurm"]
    assert all(version(name) in needs[name] for name in ("snakemake-executor-plugin-slurm", "pandas"))


def test_make_refuses_another_python_before_it_creates_anything(tmp_path):
    command = ["make", "-f", ROOT / "Makefile", "PYTHON=echo Python 3.13.1", ".venv/bin/python3.14"]
    assert "need Python 3.14" in run(tmp_path, *command, succeeds=False)
    assert not (tmp_path / ".venv").exists()
