"""The one error that coursekit raises for input that it cannot use."""

from collections.abc import Iterable
from difflib import get_close_matches


class CoursekitError(ValueError):
    """A refusal of the user's input. The message gives the cause and the way out."""


def listing(values: Iterable[object], most: int = 12) -> str:
    """Values for a message, such as `'a', 'b' and 'c'`, cut short if there are many."""
    shown = [repr(str(value)) if isinstance(value, str) else str(value) for value in values]
    if len(shown) > most:
        shown = [*shown[:most], f"{len(shown) - most} more"]
    return " and ".join([", ".join(shown[:-1]), shown[-1]]) if len(shown) > 1 else "".join(shown)


def suggestion(name: object, known: Iterable[object]) -> str:
    """A sentence that offers the nearest known name, or else all of them."""
    names = {str(candidate).lower(): candidate for candidate in known}
    nearest = get_close_matches(str(name).lower(), names, n=1, cutoff=0.5)
    if nearest:
        return f"Did you mean {listing([names[nearest[0]]])}?"
    return f"The choices are {listing(names.values())}."
