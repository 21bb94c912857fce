"""Reading config files."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, MappingNode, Node, ScalarNode, YAMLError

from genesieve.config.saved import own_outdir
from genesieve.data.readers.text import decoded, signature
from genesieve.data.urls import URL, without_secrets
from genesieve.errors import InputError, unknown
from genesieve.files import bundled

BUNDLED = {"example": "config.yaml"} | {
    name: f"{name}.yaml" for name in ("papers", "leaderboard", "validation")
}
# Text copied from a web page has no-break spaces, which YAML would take for part of a name.
PASTED_SPACES = re.compile(r"(?:^|[-:,])[ \xa0]+", re.MULTILINE)
MAX_VALUES = 500_000


def parse_yaml(text: str, place: object) -> dict[str, Any]:
    """Parse as YAML 1.2, where `1e-5` is a number, `no` is text and a repeated key is an error."""
    try:
        yaml = YAML(typ="safe")
        if root := yaml.compose(text):
            _expanded_size(root, {}, place)
        content = root and yaml.constructor.construct_document(root)
    except RecursionError:
        raise InputError(f"{place}: lists or mappings are nested too deeply. Check the brackets.") from None
    except InputError:
        raise
    except ValueError, TypeError, KeyError:  # their messages quote the value, which may be a secret
        raise InputError(f"{place}: a value is not the date or type that it looks like. Quote it.") from None
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        line = text.splitlines()[mark.line : mark.line + 1] if mark else []
        hint = " Indent with spaces, not tabs." if line and "\t" in line[0] else ""
        hint += " Put a path with backslashes in single quotes." if line and "\\" in line[0] else ""
        where = f"{place}, line {mark.line + 1}" if mark else place
        # The values of a repeated key may hold secrets.
        problem = without_secrets(str(getattr(error, "problem", error)).partition(" with value ")[0])
        raise InputError(f"{where}: not valid YAML: {problem}.{hint}") from None
    if not isinstance(content, dict):
        raise InputError(f"{place}: a config is a mapping with keys such as 'studies:' and 'datasets:'.")
    return content


def _expanded_size(node: Node, sizes: dict[int, int], place: object) -> int:
    """How many values the node stands for, with its aliases spelt out. Each node is visited once."""
    where = f"{place}, line {node.start_mark.line + 1}"
    if isinstance(node, ScalarNode):
        return 1 + len(node.value) // 100
    if id(node) not in sizes:
        sizes[id(node)] = 0
        parts = (
            [part for pair in node.value for part in pair] if isinstance(node, MappingNode) else node.value
        )
        sizes[id(node)] = 1 + sum(_expanded_size(part, sizes, place) for part in parts)
    if not sizes[id(node)]:
        raise InputError(f"{where}: the anchor &{node.anchor} refers to itself. Remove the alias inside it.")
    if sizes[id(node)] > MAX_VALUES:
        raise InputError(
            f"{where}: this expands to over {MAX_VALUES:,} values. Use fewer anchors and aliases."
        )
    return sizes[id(node)]


def read_config(name: str | Path) -> dict[str, Any]:
    """The config in a file, or a bundled one by its name."""
    if name in BUNDLED:
        return dict(bundled(BUNDLED[str(name)]))
    if URL.match(str(name)):
        raise InputError("A config cannot be a URL. Download it, and give its path.")
    path = Path(name).expanduser()
    if not path.is_file():
        if path.suffix:
            raise InputError(f"{path}: no such config file.")
        raise unknown("config", name, BUNDLED)
    signature(path)  # explains a file that cannot be opened
    text = PASTED_SPACES.sub(lambda found: found[0].replace("\xa0", " "), decoded(path.read_bytes(), path))
    config = {"name": path.stem, "code_dir": str(path.resolve().parent), **parse_yaml(text, path)}
    outdir = own_outdir(path, config)
    return config | {"outdir": str(outdir)} if outdir else config


def outdir_of(config: Mapping[str, Any]) -> Path:
    """Left relative if given so: Snakemake knows files by the name that they were asked for by."""
    return Path(config.get("outdir", f"results/{config['name']}")).expanduser()
