"""report.html: the studies' sections as one page that needs no other file."""

import io
import json
import platform
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from ruamel.yaml import YAML

from genesieve import __version__
from genesieve.report.references import references
from genesieve.report.words import wrapped

SOFTWARE = ("numpy", "scipy", "scikit-learn", "numba", "pandas", "matplotlib", "snakemake")


def read_sections(paths: Sequence[str]) -> list[dict[str, Any]]:
    """What `build_study` wrote for each study, with any that recommends a panel first."""
    studies = [json.loads(Path(path).read_bytes()) for path in paths]
    return sorted(studies, key=lambda study: not study["recommends"])


def terminal_text(studies: list[dict[str, Any]]) -> str:
    """The answers come after all the tables, since the end is all that a full screen shows."""
    lines = []
    for study in studies:
        start = f"{study['name']}: " if len(studies) > 1 else ""
        lines += [] if study["cards"] else [start + warning for warning in study["warnings"]]
        for card in study["cards"]:
            lines += [
                "",
                f"{start}{card['title']}, {card['data']}",
                " ".join([card["verdict"], *card["support"]]),
            ]
    lines += [line for study in studies for words in study["last_words"] for line in ("", words)]
    return "".join([*(study["terminal"] for study in studies), wrapped(lines)])


def render_page(studies: list[dict[str, Any]], settings: dict[str, Any]) -> str:
    cited = [references()[key] for key in {key for study in studies for key in study["cite"]}]
    templates = Environment(
        loader=PackageLoader("genesieve.report", "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        settings=settings,
        studies=studies,
        config=_yaml(settings),
        versions={"genesieve": __version__, "Python": platform.python_version()}
        | {name: version(name) for name in SOFTWARE},
        checksums={name: checksum for study in studies for name, checksum in study["checksums"].items()},
        references=sorted(cited, key=lambda reference: reference.line.casefold()),
    )


def _yaml(settings: dict[str, Any]) -> str:
    writer, stream = YAML(typ="safe", pure=True), io.StringIO()
    writer.representer.sort_base_mapping_type_on_output = False
    writer.dump(
        json.loads(json.dumps(settings, default=str)), stream
    )  # through JSON, which spells out aliases
    return stream.getvalue()
