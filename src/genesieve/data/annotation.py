"""Human gene symbols for the ids that datasets use."""

import gzip
import re
from collections.abc import Callable, Sequence
from functools import cache

from genesieve.files import PACKAGE

ANNOTATION = PACKAGE / "data" / "annotation_data"

ENSEMBL = re.compile(r"(ENSG\d{11})(\.\d+)?(_\w+)?")
# A HU6800 probe, such as M12759_at or U50822_rna1_s_at, starts with its accession.
ACCESSION = re.compile(r"([A-Z]\d{5}|[A-Z]{2}\d{6}|N[MR]_\d+)(\.\d+|\w*_at)?")
# Between the two halves of TP53|7157 and TP53 (7157).
JOINT = re.compile(r"\s*[|()]\s*")
RODENT_STYLE = re.compile(r"[A-Z][a-z]")
SERIAL_STYLE = re.compile(r"[A-Za-z]\d+")


@cache
def shipped_table(name: str) -> dict[str, str]:
    """One of the shipped two-column tables. Each is read when first needed."""
    text = gzip.decompress((ANNOTATION / f"{name}.tsv.gz").read_bytes()).decode()
    cells = iter(text.replace("\n", "\t").split("\t"))
    return dict(zip(cells, cells, strict=False))


def full_name(symbol: str) -> str:
    """The official name of a gene, or "" if it is unknown."""
    return shipped_table("names").get(current_symbol(symbol), "")


def current_symbol(name: str) -> str:
    """Today's symbol for a symbol or an alias, or "" if it is unknown or names several genes.

    Letter case counts, since it is what tells mouse Actb from human ACTB.
    """
    # R turns HLA-B into HLA.B, and some sources write C9orf72 in capitals.
    for spelling in (name, name.replace(".", "-"), name.replace("ORF", "orf")):
        if spelling in shipped_table("names"):
            return spelling
        if symbol := shipped_table("aliases").get(spelling):
            return symbol
    # A gene with no name yet goes by LOC and its Entrez id.
    return shipped_table("entrez").get(name[3:], "") if name.startswith("LOC") else ""


def resolve(ids: Sequence[str]) -> list[str]:
    """The current symbol for each of one source's ids, or "".

    The ids are judged together: alone, 12 may be a row number or an Entrez id, and C3 a human gene or not.
    """
    parts = [JOINT.split(text.strip()) for text in ids]
    distinct = {part for pieces in parts for part in pieces if part}
    numbers = {part for part in distinct if part.isascii() and part.isdecimal()}
    coded = {part: from_code(part) for part in distinct - numbers}
    words = {part for part, symbol in coded.items() if symbol is None}
    by_id = {part: symbol for part, symbol in coded.items() if symbol} | _from_entrez(numbers)
    by_name = _from_names(words)
    return [_first(by_id.get, pieces) or _first(by_name.get, pieces) for pieces in parts]


def _first(look_up: Callable[[str], str | None], keys: list[str]) -> str:
    return next(filter(None, map(look_up, keys)), "")


def from_code(text: str) -> str | None:
    """The symbol for an Ensembl id or an accession, "" if it has none, and None for any other text."""
    if match := ENSEMBL.fullmatch(text):
        return shipped_table("ensembl").get(match[1], "")
    if match := ACCESSION.fullmatch(text):
        return shipped_table("accessions").get(match[1], "")
    return None


def _from_entrez(numbers: set[str]) -> dict[str, str]:
    # Row numbers fill most of their range. A sparser choice of them misses too often to pass as Entrez ids.
    if not numbers or len(numbers) > 0.5 * max(map(float, numbers)):
        return {}
    entrez = shipped_table("entrez")
    known = {number: entrez[number] for number in numbers if number in entrez}
    return known if len(known) >= 0.85 * len(numbers) else {}


def _from_names(words: set[str]) -> dict[str, str]:
    if sum(bool(RODENT_STYLE.match(word)) for word in words) > 0.5 * len(words):
        return {}
    known = {word: symbol for word in words if (symbol := current_symbol(word))}
    distinctive = [word for word in known if not SERIAL_STYLE.fullmatch(word)]
    if len(distinctive) >= 0.25 * len(words):
        return known
    # Among names that are mostly something else, an alias or a name like F2 matches by chance.
    return {word: word for word in distinctive if word == known[word]}
