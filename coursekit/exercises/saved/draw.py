"""From a student's ID to their numbers.

No number here may change: a hand-in is graded by drawing its numbers again, perhaps years later.
That is also why the stream is SHA-256 and whole numbers, not numpy's or Python's generator.
"""

import hashlib
import unicodedata
from collections.abc import Iterable
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")

# Few enough that every variant of every question can be tested, and handed out without its key.
VARIANTS = 200


def normal_id(student: object) -> str:
    """One spelling for an ID, whatever its case and spacing; "" if there is none."""
    if student is None or student is ...:
        return ""
    if isinstance(student, float) and student.is_integer():
        student = int(student)
    text = unicodedata.normalize("NFKC", str(student))
    return " ".join(text.casefold().split())


def variant_of(student: object, question: str) -> int:
    """Which variant of a question a student gets. Sharing one says nothing about the next."""
    # Spreadsheets drop leading zeros, and Python's integers cannot have them.
    return _hashed(f"{question}/{normal_id(student).lstrip('0')}") % VARIANTS


class Redraw(Exception):
    """These numbers make a poor question."""


class Draw:
    """The source of one variant's numbers."""

    def __init__(self, seed: str, start: int = 0) -> None:
        self._seed = seed
        self.step = start  # How far along its stream it is.
        self.ranges: list[tuple[int, int]] = []  # Of everything drawn so far.

    def integer(self, low: int, high: int) -> int:
        """A whole number from `low` to `high`, both included."""
        drawn = low + _hashed(f"{self._seed}/{self.step}") % (high - low + 1)
        self.step += 1
        self.ranges.append((int(low), int(high)))
        return drawn

    def number(self, low: float, high: float, places: int = 2) -> float:
        """A number from `low` to `high`, with so many decimal places."""
        scale: int = 10**places
        return self.integer(round(low * scale), round(high * scale)) / scale

    def numbers(self, count: int, low: float, high: float, places: int = 2) -> NDArray[np.float64]:
        """An array of such numbers."""
        return np.array([self.number(low, high, places) for _ in range(count)])

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """So many of the items, without replacement, in the order drawn."""
        left = list(items)
        return [left.pop(self.integer(0, len(left) - 1)) for _ in range(count)]

    def choice(self, items: Iterable[T]) -> T:
        """One of the items."""
        return self.sample(items, 1)[0]

    def require(self, condition: object) -> None:
        """Start the question again, with fresh numbers, unless the condition holds."""
        if not condition:
            raise Redraw


def _hashed(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode("utf-8", "replace")).digest(), "big")
