"""Gene selection and sample clustering on expression data. Matrices are samples × genes."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Loaded on first use, so that planning and `genesieve --help` import no NumPy.
_MODULE_OF = {
    "LJELSR": "methods.jelsr",
    "JELSR": "methods.jelsr",
    "SMART": "methods.smart",
    "ReDaC": "methods.redac",
    "NMF": "methods.nmf",
    "L21NMF": "methods.nmf",
    "GNMF": "methods.nmf",
    "HNMF": "methods.nmf",
    "SHNMF": "methods.nmf",
    "RGNMF": "methods.nmf",
    "RHNMF": "methods.nmf",
    "NRS": "methods.nrs",
    "FLDNRS": "methods.nrs",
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
