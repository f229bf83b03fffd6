"""The one error that coursekit raises for input that it cannot use."""

import linecache
import re
import shlex
from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import PurePath
from traceback import walk_tb


class CoursekitError(ValueError):
    """A refusal of your input, and a `ValueError`. The message gives the cause and the way out.

    Example:
        >>> try:
        ...     ck.roc(["case", "control"], [0.9, 0.2])
        ... except ck.CoursekitError as error:
        ...     print(error)
        Say which of 'case' and 'control' is the positive class, with positive=.
    """

    def _render_traceback_(self) -> list[str]:
        """What IPython shows: the advice, and then the user's own lines that led to it."""
        lines = [f"{type(self).__name__}: {self}"]
        for frame, number in walk_tb(self.__traceback__):
            package = str(frame.f_globals.get("__name__")).partition(".")[0]
            if package not in ("coursekit", "IPython", "pandas", "contextlib", "functools"):
                code = linecache.getline(frame.f_code.co_filename, number).strip()
                where = "" if package == "__main__" else f" of {frame.f_code.co_filename}"
                lines.append(f"  at line {number}{where}: {code}")
        return lines


def listing(values: Iterable[object], most: int = 12) -> str:
    """Values for a message, such as `'a', 'b' and 'c'`, cut short if there are many."""
    shown = [repr(str(value)) if isinstance(value, str) else str(value) for value in values]
    if len(shown) > most:
        shown = [*shown[:most], f"{len(shown) - most} more"]
    return joined(shown)


def joined(phrases: list[str]) -> str:
    """Phrases as a sentence lists them: `a, b and c`."""
    if len(phrases) < 2:
        return "".join(phrases)
    return f"{', '.join(phrases[:-1])} and {phrases[-1]}"


def as_typed(path: PurePath) -> str:
    """A path for a command that a message offers, to be pasted into any shell."""
    text = path.as_posix()
    if re.fullmatch(r"[\w./:-]+", text):
        return text
    # Windows' cmd knows only double quotes, within which other shells still act on these.
    return shlex.quote(text) if re.search(r'[$`"!\\]', text) else f'"{text}"'


def suggestion(name: object, known: Iterable[object]) -> str:
    """A sentence that offers the nearest known name, or else all of them."""
    names = {str(candidate).lower(): candidate for candidate in known}
    nearest = get_close_matches(str(name).lower(), names, n=1, cutoff=0.5)
    if nearest:
        return f"Did you mean {listing([names[nearest[0]]])}?"
    return f"The choices are {listing(names.values())}."
