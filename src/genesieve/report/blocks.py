"""Tables, figures and gene lists as blocks of the page, and as files."""

import base64
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path
from string import ascii_lowercase
from typing import Any

from genesieve.report.formats.writers import free_stem, write_figure
from genesieve.report.model import Picture, Table
from genesieve.report.tables.cells import stacked

Item = Table | Picture | None
Block = dict[str, Any]


class Blocks:
    """Writes figures as they come, and keeps tables for the files."""

    def __init__(self, folder: Path, paper: str) -> None:
        self._tables: list[Table] = []
        self._by_dataset: dict[str, dict[str, Table]] = defaultdict(dict)
        self._figures, self._stems = folder / "figures", set[str]()
        self._paper, self._numbers = paper, Counter[str]()
        self._figures.mkdir(parents=True, exist_ok=True)

    @property
    def tables(self) -> list[Table]:
        """With each dataset's like tables as one."""
        return [*self._tables, *map(stacked, self._by_dataset.values())]

    def add(self, items: Iterable[Item], dataset: str | None = None) -> list[Block]:
        """`dataset` is the title of the one that these are of."""
        blocks = []
        for item in items:
            if isinstance(item, Picture):
                blocks.append(self._picture(item))
            elif item and (item.rows or item.notes):
                blocks.append(table_block(item) | {"title": self._numbered(item)})
                if not dataset:
                    self._tables.append(item)
                elif item.rows:
                    self._by_dataset[item.name][dataset] = item
        return blocks

    def _picture(self, picture: Picture) -> Block:
        stem = free_stem(picture.name, self._stems)
        png, pdf = (base64.b64encode(image).decode() for image in write_figure(picture, self._figures / stem))
        inches = picture.figure.get_size_inches().tolist()
        return {
            "title": self._numbered(picture),
            "caption": picture.caption,
            "stem": stem,
            "png": png,
            "pdf": pdf,
            "inches": inches,
        }

    def _numbered(self, item: Table | Picture) -> str:
        """The title, after the paper's name and number for it. Those that share a number get a letter."""
        if not (number := re.match(r"(table|figure)(\d+)", item.name)):
            return item.title
        earlier = self._numbers[number[0]]
        self._numbers[number[0]] += 1
        letter = ascii_lowercase[earlier % 26] if earlier else ""
        return f"{self._paper} {number[1].title()} {number[2]}{letter}. {item.title}"


def table_block(table: Table) -> Block:
    rows = [
        [(cell.text, None if cell.value is None else f"{cell.value:.6g}", bool(cell.bold)) for cell in row]
        for row in table.cells
    ]
    return {
        "name": table.name,
        "title": table.title,
        "header": table.header,
        "numeric": table.numeric,
        "rows": rows,
        "notes": table.notes,
    }


def lists_block(lists: dict[str, list[str]]) -> Block:
    """Gene lists to download, by their names."""
    return {"lists": lists}
