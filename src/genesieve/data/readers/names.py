"""Column and row names that say what they hold. All but SUMMARY are matched against `plain(name)`."""

import re

PUNCTUATION = re.compile(r"[\W_]")
SYMBOL = re.compile(r"(gene|hgnc|hugo|mgi)?symbols?|(external)?genenames?|featurename")
GENE_ID = re.compile(
    rf"{SYMBOL.pattern}|genes?|names?|idref|probes?|probeset|features?|ensembl|ensg|accession"
    r"|(gene|probe|probeset|feature|transcript|target|tracking|ensembl|ensemblgene)?ids?"
)
ENTREZ_ID = re.compile(r"(entrez|ncbi)(gene)?(id)?")
ROW_NUMBER = re.compile(r"unnamed\d+|index|indexlevel0|idx|level0|row(number|num|no|id|index|names)?")
GENE_ANNOTATION = re.compile(
    rf"{GENE_ID.pattern}|{ENTREZ_ID.pattern}|(gene)?description|gc(content)?|gweight|gorder"
    r"|(gene|transcript|exon|effective|eff)?(length|len)(bp|kb)?|width"
    r"|chr|chrom|chromosome(name)?|seqnames?|strand|(gene|tx)?(start|end|stop)(position|pos|bp)?"
    rf"|{ROW_NUMBER.pattern}|basemean|aveexpr|logfc|log2foldchange|pvalue|padj|fdr"
)
SAMPLE_ID = frozenset({"sample", "samples", "sampleid", "samplename", "id", "geoaccession", "barcode"})
LABEL = frozenset({"label", "labels", "class", "classes", "target", "type", "subtype", "phenotype"})
SUBJECT = re.compile(r"(patient|donor|subject|individual|participant|case|animal|mouse)(id|no|number)?")
# Short names that are also genes, such as the fly's y, os and run, are left off.
SAMPLE_FACT = re.compile(
    rf"{ROW_NUMBER.pattern}|{SUBJECT.pattern}|sample(no|number|index|order)"
    r"|(patient|donor|sample|tumou?r|disease|clinical|pathologic(al)?|vital|smoking|class|cell|true)?"
    r"(age(at[a-z]{2,}|(in)?(years|yrs|months|days)|group)?|sex|gender|bmi|weight|height|smoker|ethnicity"
    r"|stage|grade|purity|diagnosis|disease|status|outcome|response|responder|relapse|recurrence|event"
    r"|group|condition|treatment|genotype|tissue|cohort|cluster|label|class|type|subtype|phenotype|target"
    r"|batch|plate|lane|replicate|timepoint|time|dose)(id|code|coded|encoded|num|numeric|binary)?"
    r"|(os|pfs|dfs|rfs|dss|survival|overallsurvival|followup)(time|status|event|days|months|years)|survival"
    r"|daysto[a-z]+|lib(rary)?size|sizefactor|total(counts|reads)|n(counts?|genes|features?)(rna)?"
)
# The columns that Salmon, kallisto, RSEM, StringTie, Cufflinks and the GDC write for one sample.
MEASURE = re.compile(
    r"(pme)?(tpm|[fr]pkm|cpm)(uq)?(unstranded|conflo|confhi)?|numreads|(est|expected|raw|read)?counts?"
    r"|coverage|isopct|scaledestimate|unstranded|stranded(first|second)"
)
SUMMARY = re.compile(r"(?i:(grand |sub)?totals?:?)|[Ss]um|SUM|[Mm]ean|[Aa]verage")


def plain(name: str) -> str:
    """A name without its case, spaces and punctuation."""
    return PUNCTUATION.sub("", name.casefold())


def words(name: str) -> str:
    """`PatientID:ch1` as `patient id`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"\(column \d+\)|[\W_]ch\d", "", name))
    return " ".join(re.findall(r"[^\W\d_]+", spaced.casefold()))


def describes_samples(name: str) -> bool:
    """Whether a supposed gene id names a fact about the samples, such as "class" or "age"."""
    name = plain(name)
    return name in LABEL or name in SAMPLE_ID or bool(SAMPLE_FACT.fullmatch(name))


def names_samples(name: str) -> bool:
    """Whether a header cell announces sample ids, and could not announce gene ids."""
    return plain(name) in SAMPLE_ID - {"id"} or bool(SUBJECT.fullmatch(plain(name)))


def names_genes(name: str) -> bool:
    return names_ids(name) and plain(name) not in SAMPLE_ID


def names_ids(name: str) -> bool:
    """Whether a header cell announces a column of gene or sample ids."""
    name = plain(name)
    return name in SAMPLE_ID or bool(GENE_ID.fullmatch(name) or ENTREZ_ID.fullmatch(name))
