"""Gene selection and sample clustering on expression data. Matrices are samples × genes."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Loaded on first use, so that planning and `genesieve --help` import no NumPy.
_MODULE_OF = {
    "LJELSR": "methods.spectral.jelsr",
    "JELSR": "methods.spectral.jelsr",
    "SMART": "methods.spectral.smart",
    "ReDaC": "methods.spectral.redac",
    "NMF": "methods.nmf.family",
    "L21NMF": "methods.nmf.family",
    "GNMF": "methods.nmf.family",
    "HNMF": "methods.nmf.family",
    "SHNMF": "methods.nmf.family",
    "RGNMF": "methods.nmf.family",
    "RHNMF": "methods.nmf.family",
    "NRS": "methods.rough_sets.nrs",
    "FLDNRS": "methods.rough_sets.nrs",
    "SNRRF": "methods.snrrf",
    "read_dataset": "data.read",
}
__all__ = list(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
