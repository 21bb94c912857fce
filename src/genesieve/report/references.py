"""The workflow's bibliography, as citations and as a reference list."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

from genesieve.files import WORKFLOW

ENTRY = re.compile(r"^@\w+\{([^,]+),.*?^\}", re.MULTILINE | re.DOTALL)
FIELD = re.compile(r"^  (\w+) = \{(.*)\},$", re.MULTILINE)


@dataclass(frozen=True)
class Reference:
    bibtex: str
    fields: dict[str, str]

    @property
    def authors(self) -> list[str]:
        return self.fields["author"].split(" and ")

    @property
    def citation(self) -> str:
        names = [name.partition(",")[0] for name in self.authors]
        who = f"{names[0]} et al." if len(names) > 2 or "others" in names else " and ".join(names)
        return (
            f"{who} {self.fields['year']}"
            if "year" in self.fields
            else f"{who}, {self.fields['title'].partition(':')[0]}"
        )

    @property
    def line(self) -> str:
        fields = self.fields
        who = "; ".join(self.authors).replace("; others", " et al.")
        venue = (
            fields.get("journal")
            or fields.get("booktitle")
            or fields.get("publisher")
            or fields.get("howpublished", "")
        )
        place = ": ".join(filter(None, [fields.get("volume"), fields.get("pages", "").replace("--", "–")]))
        link = f"doi:{fields['doi']}" if "doi" in fields else fields.get("url", "")
        parts = [
            f"{who} ({fields['year']})" if "year" in fields else who,
            fields["title"],
            f"{venue} {place}".strip(),
            link,
        ]
        return ". ".join(part.rstrip(".") for part in parts if part)


@cache
def references() -> dict[str, Reference]:
    """The file is ours, with one field to a line."""
    text = (WORKFLOW / "config" / "references.bib").read_text(encoding="utf-8")
    return {
        entry[1]: Reference(
            entry[0], {name: re.sub(r"[{}\\]", "", value) for name, value in FIELD.findall(entry[0])}
        )
        for entry in ENTRY.finditer(text)
    }


class Citations:
    """Keeps the keys that a text cites, so that its reference list has those and no others."""

    def __init__(self) -> None:
        self.keys: dict[str, None] = {}

    def __call__(self, keys: str | Iterable[str]) -> str:
        names = keys.split() if isinstance(keys, str) else list(keys)
        self.keys |= dict.fromkeys(names)
        return "; ".join(references()[key].citation for key in names)
