"""Errors that the user can mend. They are shown without a traceback."""

from collections.abc import Iterable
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
