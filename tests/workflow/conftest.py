import os
import shutil
import subprocess
import sys

import pytest

from genesieve.files import WORKFLOW


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of the workflow to edit, which the command then runs."""
    copy = tmp_path / "checkout"
    for part in ("src", "config", "rules", "scripts", "envs", "profiles"):
        shutil.copytree(WORKFLOW / part, copy / part)
    shutil.copy(WORKFLOW / "Snakefile", copy)
    monkeypatch.setenv("PYTHONPATH", str(copy / "src"))
    return copy


@pytest.fixture
def genesieve(tmp_path):
    """Run the command as a user does, in the test's own folder."""

    def run(*arguments, status=0):
        done = subprocess.run(
            [sys.executable, "-m", "genesieve", *map(str, arguments)],
            cwd=tmp_path,
            env=os.environ | {"no_proxy": "127.0.0.1"},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        assert done.returncode == status, done.stdout
        return done.stdout

    return run
