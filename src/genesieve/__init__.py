"""Gene selection and sample clustering on expression data. Matrices are samples × genes."""

from importlib import import_module
from typing import Any

__version__ = "0.3.0.dev0"


def _exports() -> dict[str, str]:
    from genesieve.config.methods import own_classes

    return own_classes() | {
        "read_dataset": "genesieve.data.read.read_dataset",
        "compare": "genesieve.api.analyses.compare",
        "discover": "genesieve.api.analyses.discover",
        "load_results": "genesieve.api.results.load_results",
        "predict": "genesieve.prediction.apply.predict",
    }


def __getattr__(name: str) -> Any:
    """Loads on first use, so that planning and `genesieve --help` import no NumPy."""
    if name == "__all__":
        return __dir__()
    if name.startswith("_") or name not in _exports():
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_exports()[name].rpartition(".")[0]), name)


def __dir__() -> list[str]:
    return list(_exports())
