"""How students go wrong in the course's sets, worked out from what each question shows them.

Nothing here reads a key's list of mistakes. Each function takes a variant's given values, `g`,
and its right answers, `a`, and gives each part's slips. A slip's name is a pattern that the title
of its diagnosis must match, and a colon may follow it with a note. `HONEST` is not a slip, but
right work that is rounded on the way. It may be a function of the number of places kept.
"""

from tests.exercises.slips import (  # noqa: F401
    checking,
    classifiers,
    functions,
    nominal,
    ordinal,
    shrinkage,
)
from tests.exercises.slips.usual import HONEST, SLIPS

__all__ = ["HONEST", "SLIPS"]
