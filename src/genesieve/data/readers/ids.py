"""Matching the sample ids of two files, one of which R or a spreadsheet may have rewritten."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from os.path import commonprefix
from pathlib import Path

from genesieve.errors import InputError, first_few

NOT_IN_R_NAMES = re.compile(r"\W")
FILE_ENDINGS = (
    ".bam",
    ".sam",
    ".cram",
    ".cel",
    ".sf",
    ".fastq",
    ".txt",
    ".tsv",
    ".counts",
    ".results",
    ".gz",
)
R_PREFIX = re.compile(r"^x(?=[\d._])")


def _as_r_name(name: str) -> str:
    return R_PREFIX.sub("", NOT_IN_R_NAMES.sub(".", name.casefold()))


@lru_cache(maxsize=2**17)
def loose(name: str) -> str:
    """What all spellings of an id have in common."""
    name = _as_r_name(name)
    return (name.lstrip("0") or "0") if name.isdecimal() else name


def loose_set(names: Iterable[str]) -> set[str]:
    return {loose(name) for name in names if name}


SPELLINGS: list[Callable[[str], str]] = [str, str.casefold, _as_r_name, loose]


def match_ids(samples: Sequence[str], ids: Sequence[str], path: Path) -> dict[int, int]:
    """For each sample that has one, the position of its id. The closest spellings are paired first."""
    pairs: dict[int, int] = {}
    for key in SPELLINGS:
        # Where both files have ids that differ in nothing else, as 1a and 1A do, the difference counts.
        if len(pairs) in (len(samples), len(ids)) or (_merges(samples, key) and _merges(ids, key)):
            break
        left = _by_key(samples, key, set(pairs))
        right = _by_key(ids, key, set(pairs.values()))
        for shared in (shared for shared in left if shared in right):
            found = [(a, b) for a in left[shared] for b in right[shared] if _signs_agree(samples[a], ids[b])]
            if found and len(left[shared]) * len(right[shared]) > 1:
                raise InputError(
                    f"{path}: cannot tell how its ids {first_few([ids[row] for row in right[shared]])} pair "
                    f"with the samples {first_few([samples[row] for row in left[shared]])}. Spell them alike."
                )
            pairs.update(found)
    return pairs


def _merges(names: Sequence[str], key: Callable[[str], str]) -> bool:
    return len(set(map(key, names))) < len(set(names))


def _signs_agree(one: str, other: str) -> bool:
    """R turns any sign into a dot, but nothing turns P1+ into P1-."""
    signs = zip(NOT_IN_R_NAMES.findall(one), NOT_IN_R_NAMES.findall(other), strict=False)
    return all(a == b or "." in (a, b) for a, b in signs)


def file_stems(names: Sequence[str]) -> list[list[str]]:
    """The ways to cut the shared folders and endings off those ids that are file names, gentlest first."""
    files = [name for name in names if name.lower().endswith(FILE_ENDINGS)]
    if len(files) < 2:
        return []
    cuts = []
    for parts in (files, [re.split(r"[/\\]", file)[-1] for file in files]):
        start, end = commonprefix(parts), commonprefix([part[::-1] for part in parts])[::-1]  # noqa: RUF071
        for head in [0, *(sign.end() for sign in re.finditer(r"[\W_]", start))]:
            for tail in [0, *(len(end) - sign.start() for sign in re.finditer(r"[\W_]|Aligned", end))]:
                cuts.append(
                    {file: part[head : len(part) - tail] for file, part in zip(files, parts, strict=True)}
                )
    distinct = [cut for cut in cuts if len(set(cut.values())) == len(cut)]
    distinct.sort(key=lambda cut: -len(cut[files[0]]))
    return [[cut.get(name, name) for name in names] for cut in distinct]


def _by_key(names: Sequence[str], key: Callable[[str], str], taken: set[int]) -> dict[str, list[int]]:
    positions: dict[str, list[int]] = {}
    for position, name in enumerate(names):
        if name and position not in taken:
            positions.setdefault(key(name), []).append(position)
    return positions


def original(sample: str, label_id: str) -> str:
    """Of two spellings of an id, the one that was not rewritten; the labels' one if only the case differs."""

    def intact(name: str) -> tuple[int, bool, int]:
        return len(re.findall(r"[^\w.]", name)), _as_r_name(name)[:1] == name.casefold()[:1], len(name)

    return max(label_id, sample, key=intact)


def refuse_repeats(samples: Sequence[str], path: Path) -> None:
    if repeated := [name for name, count in Counter(samples).items() if name and count > 1]:
        raise InputError(
            f"{path}: repeats the sample id {first_few(repeated)}. Give each sample one id of its own."
        )
