"""What a sample sheet's words mean: which columns name individuals and batches, and which class is sought."""

import re
from collections.abc import Collection, Sequence

from genesieve.data.readers.names import words

FEWEST_GROUPS, SMALL_GROUP = 5, 4
_ID = r"(ids?|identifier|uuid|no|nr|num|number|name|code|barcode|index)"
_INDIVIDUAL = (
    r"(patient|donor|subject|subj|usubj|individual|indiv|participant|volunteer|person|proband"
    r"|mouse|rat|animal|embryo|litter|cell ?line)s?"
)
INDIVIDUAL = re.compile(
    rf"(?!.*\b(of|per|is|age|sex|gender|type|status)\b)(.* )?{_INDIVIDUAL}"
    rf"|(.* )?({_INDIVIDUAL}|cases?|pt|pat|ind|family|pair) ?((submitter|study) ?)?{_ID}"
)
# These may as well hold the classes: "case" or "control", "tumour" or "normal".
PERHAPS_INDIVIDUAL = re.compile(rf"case|pt|pid|ind|family|(twin )?pair|((bio ?)?sample|specimen) ?{_ID}?")
BATCH = re.compile(
    r"(?!.*\b(tumou?r|primary|anatomic(al)?|body|biopsy|disease|metasta\w+|germinal|per)\b)(.* )?"
    r"((seq)?(batch|run)|plate|lane|flow ?cell|site|cent(er|re)|hospital|clinic|institut(e|ion)"
    r"|lab|laboratory|chip|slide|sentrix|kit|lot|cage|operator|technician|instrument"
    r"|sequencer|platform|tss|orig ident)"
    rf" ?({_ID}|date|day)?"
    r"|(study|dataset)( ?id)?|(.* )?(scan|processing|seq|sequencing|hyb\w*|extraction|prep) ?(date|day)"
)

REFERENCE_CLASS = re.compile(
    r"0|-1|false|f|no|n|wt|wild ?type|mock|baseline|good|alive|remission|.*[-−]"
    r"|(non|not?[\W_]|un(?=treated|affected|mutated|methylated|infected)).*"
    r"|(.*[\W_])?(normals?|controls?|ctrl|healthy|benign|neg(ative)?|adjacent|non)([\W_].*)?"
)
SOUGHT_CLASS = re.compile(
    r"\+?1|true|yes|cases?|poor|.*\+|(.*[\W_])?(tumou?rs?|cancer|pos(itive)?)([\W_].*)?"
)


def positive_class(names: Sequence[str], sizes: Sequence[int]) -> int:
    """Of two: the one that is not called normal, negative or the like; else the smaller; else the later."""

    def merit(at: int) -> tuple[bool, bool, int, int]:
        name = names[at].casefold()
        return not REFERENCE_CLASS.fullmatch(name), bool(SOUGHT_CLASS.fullmatch(name)), -sizes[at], at

    return max((0, 1), key=merit)


def names_individuals(name: str, cells: list[str]) -> bool:
    if PERHAPS_INDIVIDUAL.fullmatch(words(name)):
        return 3 < len(set(cells)) < len(cells)
    return bool(INDIVIDUAL.fullmatch(words(name)))


def names_batches(name: str, cells: list[str]) -> bool:
    """Not if nearly every sample has its own, as with SRA's `Run`."""
    return bool(BATCH.fullmatch(words(name))) and len(set(cells)) <= 0.75 * len(cells)


def is_batch(name: str, cells: list[str]) -> bool:
    """Many levels of a few samples each are likelier to be patients, as under `study_id`."""
    n_levels = len(set(cells))
    return (
        n_levels > 1
        and names_batches(name, cells)
        and not (n_levels >= FEWEST_GROUPS and len(cells) <= SMALL_GROUP * n_levels)
    )


def names_design(name: str, cells: list[str]) -> bool:
    return names_individuals(name, cells) or names_batches(name, cells)


def may_name_design(gene: str) -> bool:
    """Whether a supposed gene id reads as such a column. RAT1 and KIT are genes."""
    if gene.casefold() == "kit" or re.search(r"\d", gene):
        return False
    return bool(INDIVIDUAL.fullmatch(spaced := words(gene)) or BATCH.fullmatch(spaced))


def says_none(option: str | None, columns: Collection[str] = ()) -> bool:
    return str(option).casefold() == "none" and option is not None and option not in columns
