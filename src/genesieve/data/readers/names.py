"""Column and row names that say what they hold. All but SUMMARY are matched against `plain(name)`."""

import re

SYMBOL = re.compile(r"(gene|hgnc|hugo|mgi)?symbols?|(external)?genenames?")
GENE_ID = re.compile(
    rf"{SYMBOL.pattern}|genes?|names?|idref|probes?|probeset|features?|ensembl|ensg|accession"
    r"|(gene|probe|probeset|feature|transcript|target|tracking|ensembl|ensemblgene)?ids?"
)
ENTREZ_ID = re.compile(r"(entrez|ncbi)(gene)?(id)?")
GENE_ANNOTATION = re.compile(
    rf"{GENE_ID.pattern}|{ENTREZ_ID.pattern}|(gene)?description|gc(content)?|gweight|gorder"
    r"|(gene|transcript|exon|effective|eff)?(length|len)(bp|kb)?|width"
    r"|chr|chrom|chromosome(name)?|seqnames?|strand|(gene|tx)?(start|end|stop)(position|pos|bp)?"
    r"|unnamed0|index|row(number)?|basemean|aveexpr|logfc|log2foldchange|pvalue|padj|fdr"
)
SAMPLE_ID = frozenset({"sample", "samples", "sampleid", "samplename", "id", "geoaccession", "barcode"})
LABEL = frozenset({"label", "labels", "class", "classes", "target", "type", "subtype", "phenotype"})
SUMMARY = re.compile(r"(?i:(grand |sub)?totals?:?)|[Ss]um|SUM|[Mm]ean|[Aa]verage")


def plain(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", name.casefold())


def names_ids(name: str) -> bool:
    """Whether a header cell announces a column of gene or sample ids."""
    name = plain(name)
    return name in SAMPLE_ID or bool(GENE_ID.fullmatch(name) or ENTREZ_ID.fullmatch(name))
