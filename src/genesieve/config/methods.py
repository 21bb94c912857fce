"""The method catalogue, config/methods.yaml. Exports, colours and the contract tests follow from it."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from genesieve.files import bundled


def method_catalogue() -> dict[str, dict[str, Any]]:
    return bundled("methods.yaml")


@cache
def own_classes() -> dict[str, str]:
    """The dotted name of each of the package's estimators, by its last part."""
    names = (entry["class"] for entry in method_catalogue().values())
    return {name.rpartition(".")[2]: name for name in names if name.startswith("genesieve.")}


def with_current_paths(value: Any) -> Any:
    """A config may name one of the package's estimators by its export, or by an earlier release's module."""
    if isinstance(value, list):
        return [with_current_paths(item) for item in value]
    if not isinstance(value, dict):
        return value
    entry = {key: with_current_paths(item) for key, item in value.items()}
    if isinstance(name := entry.get("class"), str) and name.startswith("genesieve."):
        entry["class"] = own_classes().get(name.rpartition(".")[2], name)
    return entry


def class_names(value: Any) -> Iterator[str]:
    if isinstance(value, dict):
        if isinstance(value.get("class"), str):
            yield value["class"]
        value = list(value.values())
    if isinstance(value, list | tuple):
        for item in value:
            yield from class_names(item)
