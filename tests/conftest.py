from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=20, database=None)
settings.load_profile("quick")

SHARED = Path(__file__).resolve().parents[2] / "shared"


def pytest_collection_modifyitems(items):
    """The example takes longest. Started last, it would leave the other cores idle."""
    items.sort(key=lambda item: item.path.name != "test_example.py")


def shared_folder(name):
    if not (SHARED / name).is_dir():
        pytest.skip(f"needs third-party files in ../shared/{name}")
    return SHARED / name


@pytest.fixture(scope="session")
def mirror():
    """A mirror of the catalogue's source files, where one lies beside the checkout."""
    return shared_folder("data")


@pytest.fixture(scope="session")
def real_inputs():
    return shared_folder("inputs")
