"""Matching the sample ids of two files, one of which R or a spreadsheet may have rewritten."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from genesieve.errors import InputError, first_few

NOT_IN_R_NAMES = re.compile(r"\W")
R_PREFIX = re.compile(r"^x(?=[\d._])")


def _as_r_name(name: str) -> str:
    return R_PREFIX.sub("", NOT_IN_R_NAMES.sub(".", name.casefold()))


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
        left = _by_key(samples, key, set(pairs))
        right = _by_key(ids, key, set(pairs.values()))
        for shared in (shared for shared in left if shared in right):
            if len(left[shared]) > 1 or len(right[shared]) > 1:
                raise InputError(
                    f"{path}: cannot tell how its ids {first_few([ids[row] for row in right[shared]])} pair "
                    f"with the samples {first_few([samples[row] for row in left[shared]])}. Spell them alike."
                )
            pairs[left[shared][0]] = right[shared][0]
    return pairs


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
