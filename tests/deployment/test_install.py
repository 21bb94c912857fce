"""The package as users get it: from a wheel, from a git URL, and with its jobs in conda."""

import shutil
import sys

import pytest

from tests.deployment.runs import COMPILED, FIRST_GENES, GENESIEVE, ROOT, run, tables, write_study

pytestmark = pytest.mark.install

PIP = [sys.executable, "-m", "pip"]
PINS = ["--constraint", ROOT / "requirements.txt"]
EXAMPLE = ROOT / "src/genesieve/data/example"


@pytest.fixture(autouse=True)
def no_checkout(monkeypatch):
    for variable in ("PYTHONPATH", "NUMBA_CACHE_DIR", "PYTHONDONTWRITEBYTECODE"):
        monkeypatch.delenv(variable, raising=False)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    run(folder, *PIP, "wheel", "--no-deps", ROOT)
    return next(folder.glob("*.whl"))


def install(folder, *requirements):
    """A new environment, which holds only the requirements and what they declare."""
    run(folder.parent, sys.executable, "-m", "venv", "--without-pip", folder)
    run(folder.parent, *PIP, "--python", folder / "bin/python", "install", *PINS, *requirements)
    return folder


def contents(folder):
    return {path: path.lstat().st_mtime_ns for path in folder.rglob("*")}


@pytest.fixture(scope="module")
def installation(wheel, tmp_path_factory):
    return install(tmp_path_factory.mktemp("installed") / "my tools", wheel)


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_run_and_compare_in_an_empty_folder(source, installation, wheel, tmp_path):
    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("needs a git checkout")
    # Both go into one environment, so that the dependencies are installed once.
    requirement = wheel if source == "wheel" else f"git+{ROOT.as_uri()}"
    install(installation, "--force-reinstall", "--no-deps", requirement)
    genesieve, before = installation / "bin/genesieve", contents(installation)

    folder = tmp_path / "my study"
    folder.mkdir()
    assert "tables_rhnmf" in run(folder, genesieve, "run", "--dry-run")
    outdir = write_study(folder, FIRST_GENES | COMPILED)
    run(folder, genesieve, "run", "tiny.json")
    assert "NMF" in tables(outdir)["scores.tsv"] and (outdir / "report.html").exists()
    for profile in ("slurm", "generic"):
        output = run(folder, genesieve, "run", "tiny.json", "--dry-run", "--profile", profile)
        assert f"workflow/profiles/{profile} " in output and "Nothing to be done" in output

    shutil.copy(EXAMPLE / "expression.tsv", folder / "my counts.tsv")
    shutil.copy(EXAMPLE / "labels.tsv", folder)
    run(folder, genesieve, "compare", "my counts.tsv", "--labels", "labels.tsv", "--methods", "PCA")
    assert "PCA" in (folder / "results/my counts/clustering/scores.tsv").read_text()

    assert contents(installation).items() ^ before.items() == set()


@pytest.mark.skipif(not shutil.which("conda"), reason="needs conda on PATH")
def test_jobs_in_conda(installation, tmp_path):
    conda = ["--software-deployment-method", "conda", "--conda-prefix", tmp_path / "environments"]
    for name in ("pip", "checkout", "wheel"):
        write_study(tmp_path / name, FIRST_GENES | COMPILED)
        with (tmp_path / name / "own.py").open("a") as own:
            own.write("import numpy, genesieve\nprint(numpy.__file__, genesieve.__file__)\n")
    run(tmp_path / "pip", *GENESIEVE, "run", "tiny.json")

    # Jobs can also import from Snakemake's environment, so this one has nothing to lend them.
    bare = install(tmp_path / "bare", "snakemake", "ruamel.yaml")
    plain = [bare / "bin/snakemake", "--snakefile", ROOT / "Snakefile", "--cores", "all"]
    run(tmp_path / "checkout", *plain, "--configfile", "tiny.json", *conda)
    run(tmp_path / "wheel", installation / "bin/genesieve", "run", "tiny.json", *conda)

    for name, library in (("checkout", ROOT / "src"), ("wheel", installation)):
        outdir = tmp_path / name / "results/tiny"
        assert tables(outdir)["samples.tsv"] == tables(tmp_path / "pip/results/tiny")["samples.tsv"]
        log = next(outdir.glob("logs/check/*.log")).read_text()
        assert f"\n{tmp_path / 'environments'}/" in log and f" {library}/" in log
