import os
import subprocess
import sys

import pytest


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
