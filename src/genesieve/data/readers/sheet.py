"""The sample sheet: labels or annotations, and the one way in which they are joined to the samples."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from genesieve.data.barcodes import donors, pair_barcodes
from genesieve.data.design import INDIVIDUAL
from genesieve.data.readers.cells import NO_LABEL, Columns
from genesieve.data.readers.ids import file_stems, loose, loose_set, match_ids, original, refuse_repeats
from genesieve.data.readers.names import ROW_NUMBER, SAMPLE_ID, SUBJECT, plain, words
from genesieve.errors import InputError, counted, first_few


class Joined(NamedTuple):
    columns: Columns
    """Each but the ids, with a cell for every sample. It is empty for a sample that has no row."""
    ids: list[str]
    """Each sample's id in its least rewritten spelling, or "" if it has no row."""
    spare_ids: list[str]
    """Those of the rows that have no sample."""
    notes: list[str]


@dataclass(frozen=True)
class Table:
    """One way to read a sheet."""

    rows: list[list[str]]
    """With the header, if there is one."""
    notes: list[str] = field(default_factory=list)

    @cached_property
    def columns(self) -> list[list[str]]:
        return [list(column) for column in zip(*self.rows, strict=True)]

    @cached_property
    def keys(self) -> list[set[str]]:
        return [loose_set(set(column)) for column in self.columns]

    def known(self, names: Sequence[str]) -> set[str]:
        """Those of `names` that the best-matching column holds."""
        by_barcode = ({names[row] for row in pairs} for pairs in self.barcode_pairs(names))
        return max([self.spelt_alike(names), *by_barcode], key=len)

    def spelt_alike(self, names: Sequence[str]) -> set[str]:
        keys = {name: loose(short) for name, short in zip(names, self.shortened(names), strict=True) if name}
        distinct = set(keys.values())
        best = max(self.keys, key=lambda column: len(column & distinct))
        return {name for name, key in keys.items() if key in best}

    def barcode_pairs(self, names: Sequence[str]) -> list[dict[int, int]]:
        """For each column; none if `names` are no barcodes."""
        if not any(donors(names)):
            return []
        return [pair_barcodes(names, column) if any(donors(column)) else {} for column in self.columns]

    def shortened(self, names: Sequence[str]) -> list[str]:
        """`names`, with file names such as aligned/S1.bam cut down to the ids that the table has."""
        options = file_stems(names)
        fits = [max(len(column & keys) for column in self.keys) for keys in map(loose_set, options)]
        return next((cut for cut, fit in zip(options, fits, strict=True) if 2 * fit > max(fits)), list(names))

    def filled_down(self, named: Sequence[str]) -> Table:
        """With patients, and the named columns, repeated where each is written once above a run of blanks.

        Merged cells look like that once they are saved as text or read into a frame.
        """
        columns, notes = [], list(self.notes)
        for name, *cells in self.columns:
            filled = list(filter(None, cells))
            is_wanted = SUBJECT.fullmatch(plain(name)) or plain(name) in map(plain, named)
            if is_wanted and any(cells[:1]) and 1 < len(set(filled)) == len(filled) <= len(cells) * 2 / 3:
                for row in range(1, len(cells)):
                    cells[row] = cells[row] or cells[row - 1]
                notes.append(f"Filled the blanks in '{name}' from above, as for merged cells.")
            columns.append([name, *cells])
        return Table(Table(columns).columns, notes)


@dataclass(frozen=True)
class SampleSheet:
    path: Path
    tables: list[Table]
    """Each sheet of the file, upright and turned. The one that names most of the samples is meant."""

    @classmethod
    def of(cls, path: Path, tables: list[Table]) -> SampleSheet:
        return cls(path, tables + [replace(table, rows=table.columns) for table in tables])

    def has(self, column: str) -> bool:
        return any(plain(column) in map(plain, table.rows[0]) for table in self.tables)

    def known(self, names: Sequence[str]) -> set[str]:
        return max((table.known(names) for table in self.tables), key=len)

    def join(self, samples: Sequence[str], source: Path, named: Sequence[str] = ()) -> Joined:
        """`source` holds the samples, and `named` has the columns that options name."""
        table = max(self.tables, key=lambda table: len(table.known(samples))).filled_down(named)
        names, notes = table.shortened(samples), list(table.notes)
        if cut := [f"{file} = {name}" for file, name in zip(samples, names, strict=True) if file != name]:
            notes.append(f"Cut the file names to sample ids: {cut[0]}.")
        position = self._id_position(table, names, source)
        header, *rows = table.rows
        if loose(header[position]) in loose_set(names) or pair_barcodes(names, [header[position]]):
            header, rows = [""] * len(header), table.rows
            notes.append(
                f"{self.path.name} has no header, so its columns are called column 1, column 2 and so on."
            )
        rows = [row for row in rows if row != header]
        ids = [row[position] for row in rows]
        if INDIVIDUAL.fullmatch(words(header[position])) or donors(ids) == ids:
            rows, merges = _one_row_each(header, rows, position)
            ids, notes = [row[position] for row in rows], notes + merges
        by_barcode = pair_barcodes(names, ids)
        used = loose_set([*names, *(ids[row] for row in by_barcode.values())])
        refuse_repeats([name for name in ids if loose(name) in used], self.path)

        by_id = match_ids(names, ids, self.path)
        pairs = by_barcode | by_id
        if respelt := [
            f"{names[at]} = {ids[row]}" for at, row in sorted(pairs.items()) if names[at] != ids[row]
        ]:
            notes.append(
                f"Matched {counted(len(respelt), 'sample id')} despite the spelling: {first_few(respelt, 2)}."
            )
        columns: Columns = {}
        for at, name in enumerate(header):
            if at != position:
                name = f"{name} (column {at + 1})" if name in columns else name or f"column {at + 1}"
                columns[name] = [
                    rows[pairs[sample]][at] if sample in pairs else "" for sample in range(len(names))
                ]
        spellings = {at: names[at] for at in pairs} | {
            at: original(names[at], ids[row]) for at, row in by_id.items()
        }
        paired = set(pairs.values())
        spare = [name or "(no id)" for row, name in enumerate(ids) if row not in paired]
        return Joined(columns, [spellings.get(at, "") for at in range(len(names))], spare, notes)

    def _id_position(self, table: Table, samples: list[str], source: Path) -> int:
        if len(table.rows) == 1:
            raise InputError(
                f"{self.path}: has one line. Give a row for each sample, with its id and its class."
            )
        by_barcode = list(map(len, table.barcode_pairs(samples)))
        if max(by_barcode, default=0) > len(table.spelt_alike(samples)):
            # Of the columns that cover most samples, a sample's own barcode is preferred to its patient's.
            covering = (at for at, count in enumerate(by_barcode) if count >= 0.9 * max(by_barcode))
            return max(
                covering, key=lambda at: (len(table.keys[at]), by_barcode[at], len(table.rows[-1][at]))
            )

        best = _id_columns(table, loose_set(samples))
        if not table.spelt_alike(samples):
            raise InputError(
                f"{self.path} and {source} have no sample id in common. The first has "
                f"{first_few(table.columns[best[0]][1:], 4)}; the second has {first_few(samples, 4)}. "
                "Give the samples the same ids in both."
            )
        if len({tuple(map(loose, table.columns[position][1:])) for position in best}) > 1:
            rivals = first_few([repr(table.rows[0][position]) for position in best])
            raise InputError(
                f"{self.path}: {rivals} could each hold the sample ids. Name the right one 'sample'."
            )
        return best[0]


def _id_columns(table: Table, samples: set[str]) -> list[int]:
    """Those that hold most of the samples and, among them, are most plainly named as ids."""
    header = table.rows[0]
    fits = [len(column & samples) for column in table.keys]
    best = [position for position, fit in enumerate(fits) if fit == max(fits)]
    if all(map(str.isdecimal, table.keys[best[0]] & samples)):
        # Row numbers match numbered samples by chance, and often better than the ids do.
        best = [
            position
            for position, (fit, column) in enumerate(zip(fits, table.keys, strict=True))
            if position in best
            or (fit and plain(header[position]).startswith("sample"))
            or (2 * fit > max(fits) and len(column) >= 0.9 * (len(table.rows) - 1))
        ]
    rank = max(_id_rank(header[position]) for position in best)
    return [position for position in best if _id_rank(header[position]) == rank]


def _id_rank(name: str) -> int:
    name = plain(name)
    if name in SAMPLE_ID - {"id"} or name in ("sampleno", "samplenumber"):
        return 3
    if ROW_NUMBER.fullmatch(name):
        return 0
    return 2 if name == "id" else int(name.endswith(("id", "name")) or bool(SUBJECT.fullmatch(name)))


def _one_row_each(
    header: list[str], rows: list[list[str]], position: int
) -> tuple[list[list[str]], list[str]]:
    """The GDC gives a patient a row for each treatment. What their rows disagree on is left blank."""
    by_patient = defaultdict(list)
    for row in rows:
        by_patient[row[position]].append(row)
    if len(by_patient) == len(rows):
        return rows, []
    merged, disputed = [], set()
    for patient_rows in by_patient.values():
        values = [
            {cell for cell in cells if cell.casefold() not in NO_LABEL}
            for cells in zip(*patient_rows, strict=True)
        ]
        disputed |= {name for name, cells in zip(header, values, strict=True) if len(cells) > 1}
        merged.append([cells.pop() if len(cells) == 1 else "" for cells in values])
    note = f"Merged {len(rows):,} rows into one for each of {counted(len(merged), 'patient')}."
    if disputed:
        note += f" Where a patient's rows differ, the cell is left blank: {first_few(sorted(disputed))}."
    return merged, [note]
