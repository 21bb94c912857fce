"""Rebuild the shipped gene annotation from Bioconductor's SQLite files. R is not needed.

apt-get download r-bioc-org.hs.eg.db r-bioc-go.db
for package in r-bioc-*.deb; do dpkg -x "$package" unpacked; done
python tools/build_annotation.py unpacked

After a change of release, update the versions in annotation_data/NOTICE and docs/annotation.md.
"""

import gzip
import sqlite3
import sys
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from genesieve.data.annotation import ANNOTATION
from genesieve.files import atomic

# Where an id names several genes, an ordinary protein-coding one is meant.
ORDINARY = (
    "gene_type = 'protein-coding' AND gene_name NOT LIKE '%readthrough%' AND symbol NOT GLOB 'LOC[0-9]*'"
)
# GenBank accessions of the HU6800 era, and RefSeq transcripts.
ACCESSIONS = ["[A-Z]" + "[0-9]" * 5, "A[BDFJ]" + "[0-9]" * 6, "N[MR]_*"]


def write_table(name: str, rows: Iterable[Iterable[str]]) -> None:
    text = "".join("\t".join(row) + "\n" for row in rows)
    with atomic(ANNOTATION / f"{name}.tsv.gz") as scratch:
        scratch.write_bytes(gzip.compress(text.encode(), mtime=0))


def settled(candidates: Iterable[tuple[str, str, int]]) -> list[tuple[str, str]]:
    """From (id, symbol, rank): each id's symbol of highest rank, leaving out the ids with a tie."""
    ranked = defaultdict(lambda: defaultdict(set))
    for key, symbol, rank in candidates:
        ranked[key][rank].add(symbol)
    best = {key: by_rank[max(by_rank)] for key, by_rank in ranked.items()}
    return sorted((key, *symbols) for key, symbols in best.items() if len(symbols) == 1)


def build_genes(query) -> None:
    query(f"""CREATE TEMP TABLE gene AS
        SELECT _id, gene_id, symbol, gene_name, {ORDINARY} AS ordinary
        FROM genes JOIN gene_info USING (_id) JOIN genetype USING (_id)
        WHERE gene_type != 'biological-region'""")
    query("CREATE INDEX gene_by_id ON gene (_id)")
    names = dict(query("SELECT symbol, gene_name FROM gene ORDER BY symbol, ordinary"))
    write_table("names", names.items())
    write_table("coding", query("SELECT symbol, gene_id FROM gene WHERE ordinary ORDER BY symbol"))
    write_table("entrez", query("SELECT gene_id, symbol FROM gene ORDER BY _id"))

    # NCBI calls mitochondrial genes ND1, with the alias MTND1. Most data call them MT-ND1.
    # An alias of several genes goes to the one that was renamed from it, as QARS1 and SEPTIN2 were.
    aliases = query("""SELECT alias_symbol, symbol,
            ordinary * (1 + (symbol IN (alias_symbol || '1', replace(alias_symbol, 'SEPT', 'SEPTIN'))))
        FROM alias JOIN gene USING (_id)
        UNION SELECT 'MT-' || substr(alias_symbol, 3), symbol, 2
        FROM alias JOIN gene USING (_id) JOIN chromosomes USING (_id)
        WHERE chromosome = 'MT' AND alias_symbol GLOB 'MT[A-Z]*'""")
    write_table("aliases", settled(row for row in aliases if row[0] not in names))

    # NCBI's own link to Ensembl is one to one, so it comes first.
    ensembl = query("""SELECT ensembl_id, symbol, ordinary FROM ensembl JOIN gene USING (_id)
        UNION SELECT ensembl_id, symbol, 2 + ordinary FROM ncbi2ensembl JOIN gene USING (_id)""")
    write_table("ensembl", settled(ensembl))

    wanted = " OR ".join(f"accession GLOB '{pattern}'" for pattern in ACCESSIONS)
    accessions = query(
        f"SELECT accession, symbol, ordinary FROM accessions JOIN gene USING (_id) WHERE {wanted}"
    )
    write_table("accessions", settled(accessions))


def build_go(query) -> None:
    write_table("go_names", query("SELECT go_id, term FROM go.go_term WHERE go_id != 'all' ORDER BY go_id"))
    write_table("go_obsolete", query("SELECT go_id, term FROM go.go_obsolete ORDER BY go_id"))
    merged = (
        "SELECT secondary, go_id FROM go.go_synonym JOIN go.go_term USING (_id) WHERE like_go_id ORDER BY 1"
    )
    write_table("go_merged", query(merged))

    # The _all tables count a gene under every ancestor of its terms.
    members = defaultdict(set)
    for branch in ("BP", "CC", "MF"):
        for term, symbol in query(f"SELECT go_id, symbol FROM go_{branch}_all JOIN gene USING (_id)"):
            members[term, branch].add(symbol)
    terms = sorted(members)
    genes = sorted(set().union(*members.values()))
    column = {symbol: number for number, symbol in enumerate(genes)}
    columns = np.concatenate([sorted(column[symbol] for symbol in members[term]) for term in terms])
    with atomic(ANNOTATION / "go_sets.npz") as scratch, scratch.open("wb") as stream:
        np.savez_compressed(
            stream,
            terms=np.array(terms, dtype=bytes),
            genes=np.array(genes, dtype=bytes),
            sizes=np.array([len(members[term]) for term in terms], dtype=np.int32),
            # Steps between columns are small, and pack into far less than the columns would.
            steps=np.diff(columns, prepend=0).astype(np.int16, casting="same_value"),
        )


def main(unpacked: str) -> None:
    genes, go = (next(Path(unpacked).rglob(name)) for name in ("org.Hs.eg.sqlite", "GO.sqlite"))
    database = sqlite3.connect(genes)
    database.execute("ATTACH ? AS go", [str(go)])
    build_genes(database.execute)
    build_go(database.execute)


if __name__ == "__main__":
    main(*sys.argv[1:])
