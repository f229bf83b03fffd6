"""A written answer, as it is saved: whole, or not at all."""

import re
from textwrap import dedent

from coursekit.exercises.saved.answers import Json, Unusable

LONGEST_WRITING = 20_000  # characters
# What Python makes of \alpha, \beta, \frac, \times and the like, in quotes that have lost their r.
ESCAPED = re.compile(r"[\a\b\f\v]|\r(?=[a-z])|\t(?=heta|imes|ext|ilde|au\b)")
TYPED = dict(zip("\a\b\f\v\r\t", "abfvrt", strict=True))


def writing_of(value: object) -> str:
    """The text that a student typed, less the space around it. Raises Unusable."""
    if not isinstance(value, str):
        raise Unusable(
            f"That is a Python {type(value).__name__}, not writing. Put your answer between "
            '`r"""` and `"""`.'
        )
    text = ESCAPED.sub(lambda found: "\\" + TYPED[found[0]], value)
    text = dedent(re.sub(r"\r\n?", "\n", text)).strip()
    if len(text) > LONGEST_WRITING:
        raise Unusable(
            f"That has {len(text):,} characters, and the limit is {LONGEST_WRITING:,}, so it was "
            "not recorded. Shorten it, and run the cell again."
        )
    return text.encode("utf-8", "replace").decode("utf-8")  # Half an emoji cannot be saved.


def writing_in(saved: Json) -> str:
    """The text in a saved answer. Raises Unusable."""
    match saved:
        case {"unusable": str(reason)}:
            raise Unusable(reason)
        case {"text": text}:
            return writing_of(text)
    return writing_of(saved)
