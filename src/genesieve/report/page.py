"""report.html: the studies' sections as one page that needs no other file."""

import io
import json
import platform
import re
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from ruamel.yaml import YAML

from genesieve import __version__
from genesieve.files import WORKFLOW
from genesieve.report.terminal import wrapped

SOFTWARE = ("numpy", "scipy", "scikit-learn", "numba", "pandas", "matplotlib", "snakemake")
BIBTEX_ENTRY = re.compile(r"^@\w+\{([^,]+),.*?^\}", re.MULTILINE | re.DOTALL)


def read_sections(paths: Sequence[str]) -> list[dict[str, Any]]:
    """What `build_study` wrote for each study."""
    return [json.loads(Path(path).read_bytes()) for path in paths]


def terminal_text(studies: list[dict[str, Any]]) -> str:
    """The warnings stand before the tables, and again after them, which is all that a full screen shows."""
    warnings = wrapped([f"{study['name']}: {line}" for study in studies for line in study["warnings"]])
    parts = [study["terminal"] for study in studies]
    return "".join([f"\n{warnings}", *parts, f"\n{warnings}"] if warnings else parts)


def render_page(studies: list[dict[str, Any]], settings: dict[str, Any]) -> str:
    cited = {key for study in studies for key in study["cite"]}
    references = (WORKFLOW / "config" / "references.bib").read_text(encoding="utf-8")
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
        bibtex="\n\n".join(entry[0] for entry in BIBTEX_ENTRY.finditer(references) if entry[1] in cited),
    )


def _yaml(settings: dict[str, Any]) -> str:
    writer, stream = YAML(typ="safe", pure=True), io.StringIO()
    writer.representer.sort_base_mapping_type_on_output = False
    writer.dump(
        json.loads(json.dumps(settings, default=str)), stream
    )  # through JSON, which spells out aliases
    return stream.getvalue()
