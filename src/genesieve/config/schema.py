"""Checking a config against config/schema.yaml."""

import re
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from genesieve.data.urls import sealed
from genesieve.errors import InputError, unknown
from genesieve.files import bundled

ERRORS_SHOWN = 20
SWITCHES = {"true": True, "yes": True, "on": True, "1": True}
SWITCHES |= {"false": False, "no": False, "off": False, "0": False}
EXPONENT_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)[eE][-+]?\d+")
WORDS = {"object": "a mapping", "array": "a list", "string": "text", "integer": "a whole number"}
WORDS |= {"number": "a number", "boolean": "true or false"}


def checked(config: dict[str, Any]) -> dict[str, Any]:
    """A copy of the config in the schema's types, with defaults, an absolute `base_dir` and no secrets."""
    schema = bundled("schema.yaml")
    typed = _coerce(sealed(config), schema)
    errors = list(Draft202012Validator(schema).iter_errors(typed))
    # A misspelt key also makes the right one missing, and the misspelling is the better message.
    misspelt = [error for error in errors if error.validator == "additionalProperties"]
    if messages := list(dict.fromkeys(str(_explain(error)) for error in misspelt or errors)):
        raise InputError("\n".join(messages[:ERRORS_SHOWN]))
    defaults = {key: rule["default"] for key, rule in schema["properties"].items() if "default" in rule}
    config = defaults | typed
    return config | {"base_dir": str(Path(config["base_dir"]).expanduser().resolve())}


def _resolve(rule: Any) -> dict[str, Any]:
    if not isinstance(rule, dict):
        return {}
    return _resolve(bundled("schema.yaml")["$defs"][rule["$ref"].split("/")[-1]]) if "$ref" in rule else rule


def _coerce(value: Any, rule: Any) -> Any:
    """Undo what YAML and `--config` do to types, where the schema leaves no doubt."""
    rule = _resolve(rule)
    kind = rule.get("type")
    kinds = [kind] if isinstance(kind, str) else kind or []
    if kind == "array" and not isinstance(value, list):
        value = [] if value is None else [value]
    if value is None and kind == "object":
        return {}
    if isinstance(value, dict):
        properties, others = rule.get("properties", {}), rule.get("additionalProperties")
        return {
            str(key): _coerce(item, properties.get(key, others))
            for key, item in value.items()
            if item is not None or key not in properties  # a key with no value is as good as absent
        }
    if isinstance(value, list):
        return [_coerce(item, rule.get("items")) for item in value]
    if kind == "boolean":
        return SWITCHES.get(str(value).lower(), value)
    if kind == "string":
        return value if value is None else str(value)
    if "integer" in kinds and re.fullmatch(r"\d+(\.0)?", str(value)):
        return int(float(value)) if "." in str(value) else int(value)
    if isinstance(value, str) and EXPONENT_NUMBER.fullmatch(value):
        return float(value)
    return value


def _explain(error: ValidationError) -> InputError:
    place = " > ".join(["config", *map(str, error.absolute_path)])
    rule: Any = error.schema
    if error.validator == "additionalProperties":
        extra = next(key for key in error.instance if key not in rule["properties"])
        return unknown("key", extra, rule["properties"], place)
    if error.validator == "enum":
        return unknown("value", error.instance, rule["enum"], place)
    if "problem" in rule:
        return InputError(f"{place}: {error.instance!r} {rule['problem']}")
    if error.validator == "type" and isinstance(rule["type"], str):
        return InputError(f"{place}: expected {WORDS[rule['type']]}, but found {error.instance!r}.")
    return InputError(f"{place}: {error.message}.")
