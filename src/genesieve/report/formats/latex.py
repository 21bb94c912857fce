"""A table as a LaTeX file that compiles alone, and that a manuscript can also \\input."""

from genesieve.report.formats.text import latex_text
from genesieve.report.model import Cell, Table

# Sizes at \footnotesize, in characters and lines.
LINE_LENGTH, COLUMN_GAP, SHORTEST_WRAPPED, LONGEST_UNWRAPPED, LINES_ON_A_PAGE = 112, 2, 20, 28, 45

# LaTeX empties \@nodocument when a document begins.
OPENING = r"""% Compiles alone. To \input it, load the packages array, booktabs and longtable.
\expandafter\ifx\csname @nodocument\endcsname\relax\def\finishtable{}\else
\documentclass{article}\usepackage[margin=2cm]{geometry}\usepackage{array,booktabs,longtable}
\def\finishtable{\end{document}}\begin{document}\fi"""


def latex_table(table: Table) -> str:
    """Long text wraps, and columns that do not fit go into a further part, which repeats the row names."""
    rows = table.cells
    lengths = [
        max([*map(_length, name.split()), *(_length(row[column].text) for row in rows), 1])
        for column, name in enumerate(table.header)
    ]
    # Two columns name the rows where the first one repeats itself.
    n_names = min(1 + (len({row[0].text for row in rows}) < len(rows)), len(lengths))
    narrowest = [SHORTEST_WRAPPED if length > LONGEST_UNWRAPPED else length for length in lengths]
    parts = [list(range(n_names))]
    for column in range(n_names, len(lengths)):
        needed = sum(narrowest[c] + COLUMN_GAP for c in (*parts[-1], column))
        if needed > LINE_LENGTH and len(parts[-1]) > n_names:
            parts.append(list(range(n_names)))
        parts[-1].append(column)
    body = [
        _part(table, _widths({c: lengths[c] for c in columns}), number == 0, number == len(parts) - 1)
        for number, columns in enumerate(parts)
    ]
    return "\n".join([OPENING, *body, r"\finishtable", ""])


def _length(text: str) -> int:
    """In small letters, of which a capital takes about one and a half."""
    return len(text) + (sum(map(str.isupper, text)) + 1) // 2


def _widths(lengths: dict[int, int]) -> dict[int, float]:
    """Short columns get what they need, and long ones share the rest of the line."""
    long = {column: length**0.5 for column, length in lengths.items() if length > LONGEST_UNWRAPPED}
    spare = LINE_LENGTH - sum(COLUMN_GAP + (SHORTEST_WRAPPED if c in long else n) for c, n in lengths.items())
    shares = {column: max(spare, 0) * weight / sum(long.values()) for column, weight in long.items()}
    return lengths | {c: min(lengths[c], SHORTEST_WRAPPED + share) for c, share in shares.items()}


def _part(table: Table, widths: dict[int, float], first: bool, last: bool) -> str:
    def line(cells: list[Cell]) -> str:
        texts = ((latex_text(cells[column].text), cells[column].bold) for column in widths)
        return " & ".join(rf"\textbf{{{text}}}" if bold else text for text, bold in texts) + r" \\"

    rows, numeric, header = table.cells, table.numeric, [Cell(name) for name in table.header]
    layout = "".join(
        ("r" if numeric[column] else "l")
        if max(_length(row[column].text) for row in (header, *rows)) <= min(width, LONGEST_UNWRAPPED)
        else rf">{{\ragged{'left' if numeric[column] else 'right'}\arraybackslash}}p{{{0.5 * width:.1f}em}}"
        for column, width in widths.items()
    )
    caption = rf"\caption{{{latex_text(table.title)}{'' if first else ' (continued)'}}}"
    start = (r"" if first else r"\addtocounter{table}{-1}") + r"\footnotesize\setlength{\tabcolsep}{4pt}"
    head, body = [r"\toprule", line(header), r"\midrule"], [*map(line, rows), r"\bottomrule"]
    notes = [rf"\par\smallskip\raggedright {latex_text(note)}" for note in table.notes if last]
    n_lines = sum(
        max(len(row[column].text) // (width + 1) + 1 for column, width in widths.items()) for row in rows
    )
    if n_lines > LINES_ON_A_PAGE:
        opening = [r"\begingroup" + start, rf"\begin{{longtable}}{{{layout}}}", caption + r" \\"]
        heads = [*head, r"\endfirsthead", *head, r"\endhead"]
        return "\n".join([*opening, *heads, *body, r"\end{longtable}", *notes, r"\par\endgroup"])
    opening = [r"\begin{table}[htbp]\centering" + start, caption, rf"\smallskip\begin{{tabular}}{{{layout}}}"]
    return "\n".join([*opening, *head, *body, r"\end{tabular}", *notes, r"\end{table}"])
