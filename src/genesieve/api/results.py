"""An output folder as frames."""

import os
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from genesieve.errors import InputError, first_few
from genesieve.origin import Origin
from genesieve.planning.ownership import study_folders
from genesieve.prediction.apply import predict
from genesieve.report.formats.text import from_spreadsheet_text

# A sample may be called 007, a gene NA, and a class 1.
TEXT_COLUMNS = [
    *("dataset", "cohort", "method", "rival", "sample", "gene", "symbol", "name"),
    *("class", "label", "prediction", "subtype", "column", "time", "event"),
]
SHOWN_TABLES = ("answer", "panel")


class Results:
    """Each TSV file is an attribute, such as `answer`, `scores`, `panel` or `subtypes`. `dir` lists them.

    A frame holds the rows of all studies, and its first column names the study.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.report = folder / "report.html"

    def predict(self, expression: Any, **options: Any) -> pd.DataFrame:
        """The recommended model's calls on new samples. It takes what `genesieve.predict` takes."""
        return predict(self.folder, expression, **options)

    @cached_property
    def tables(self) -> dict[str, pd.DataFrame]:
        """All frames, by name."""
        parts: dict[str, list[pd.DataFrame]] = {}
        for study in study_folders(self.folder):
            for path in sorted(study.glob("*.tsv")):
                parts.setdefault(path.stem, []).append(_read_table(path))
        return {name: _stacked(frames) for name, frames in parts.items()}

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_") or name == "folder":  # copy and pickle ask before there is a folder
            raise AttributeError(name)
        if name not in self.tables:
            raise AttributeError(f"These results have no table '{name}'. They have {', '.join(self.tables)}.")
        return self.tables[name]

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.tables]

    def __repr__(self) -> str:
        tables = [f"{name}\n{frame.to_string(index=False)}" for name, frame in self._shown().items()]
        return "\n\n".join([*tables, f"Report: {self.report}"])

    def _repr_html_(self) -> str:
        tables = [f"<h4>{name}</h4>{frame.to_html(index=False)}" for name, frame in self._shown().items()]
        return "".join(tables) + f"<p>Report: <code>{escape(str(self.report))}</code></p>"

    def _shown(self) -> dict[str, pd.DataFrame]:
        frames = {name: self.tables[name] for name in SHOWN_TABLES if len(self.tables.get(name, ()))}
        return {name: frame.dropna(axis=1, how="all").round(3) for name, frame in frames.items()}


def load_results(folder: str | os.PathLike[str]) -> Results:
    """The results in the output folder of `compare`, `discover` or `run`."""
    results = Results(Path(folder).expanduser().resolve())
    if not results.tables:
        raise InputError(f"{folder}: holds no results. Give the folder that report.html lies in.")
    for study in study_folders(results.folder):
        if any(study.glob("*.tsv")) and (changed := Origin.load(study).changed_files()):
            raise InputError(
                f"{study}: is out of date, since {first_few([path.name for path in changed])} changed after "
                "it was run. Run the study again."
            )
    return results


def _read_table(path: Path) -> pd.DataFrame:
    frame = pd.read_table(path, dtype=dict.fromkeys(TEXT_COLUMNS, "str"), keep_default_na=False, na_values="")
    for column in frame.select_dtypes("str"):
        frame[column] = frame[column].map(from_spreadsheet_text, na_action="ignore").astype("str")
    frame.insert(0, "study", path.parent.name)
    return frame


def _stacked(frames: list[pd.DataFrame]) -> pd.DataFrame:
    """An empty table has no number types, and would turn the others' numbers into objects."""
    filled = [frame for frame in frames if len(frame)]
    return pd.concat(filled or frames[:1], ignore_index=True)
