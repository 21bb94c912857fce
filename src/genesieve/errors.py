"""Errors that the user can mend, which are shown without a traceback, and the wording of messages."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches


class InputError(ValueError):
    """A fault in the user's files, config or command. The message names the place and the remedy."""


def unknown(kind: str, name: object, known: Iterable[str], place: str = "") -> InputError:
    """The error for a name that is not among `known`, with the nearest one suggested."""
    by_folded = {choice.casefold(): choice for choice in known}
    nearest = get_close_matches(str(name).casefold(), by_folded, n=1)
    hint = f" Did you mean '{by_folded[nearest[0]]}'?" if nearest else ""
    choices = ", ".join(sorted(by_folded.values(), key=str.casefold)) or "none"
    return InputError(f"{place + ': ' if place else ''}unknown {kind} '{name}'.{hint} Choices: {choices}.")


def counted(count: int, noun: str) -> str:
    """`1 gene`, `2 genes`, `3 classes`."""
    if count == 1:
        return f"1 {noun}"
    return f"{count:,} {noun}es" if noun.endswith("s") else f"{count:,} {noun}s"


def first_few(names: Sequence[str], most: int = 8) -> str:
    """`a, b, c and 5 more`, with long names cut short."""
    shown = ", ".join(name if len(name) <= 60 else f"{name[:59]}…" for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most:,} more"
