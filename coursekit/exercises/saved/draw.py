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
    """The source of a question's random numbers, which are the same on every machine.

    A question is given one. It has 200 variants, and the student's ID picks among them.

    Args:
        seed: Any text. The same text gives the same numbers.
        start: How many numbers of its stream to pass over.

    Example:
        >>> ck.exercises.Draw("example").integer(80, 120)
        92
    """

    def __init__(self, seed: str, start: int = 0) -> None:
        self._seed = seed
        self.step = start  # How far along its stream it is.
        self.ranges: list[tuple[int, int]] = []  # Of everything drawn so far.

    def integer(self, low: int, high: int) -> int:
        """Draw a whole number.

        Args:
            low, high: The least and the greatest, both included.

        Returns:
            The number.

        Example:
            >>> draw = ck.exercises.Draw("example")
            >>> draw.integer(1, 6)
            4
        """
        drawn = low + _hashed(f"{self._seed}/{self.step}") % (high - low + 1)
        self.step += 1
        self.ranges.append((int(low), int(high)))
        return drawn

    def number(self, low: float, high: float, places: int = 2) -> float:
        """Draw a number that can be printed exactly.

        Args:
            low, high: The least and the greatest, both included.
            places: Its decimals.

        Returns:
            The number.

        Example:
            >>> draw = ck.exercises.Draw("example")
            >>> draw.number(0.1, 0.9)
            0.64
        """
        scale: int = 10**places
        return self.integer(round(low * scale), round(high * scale)) / scale

    def numbers(self, count: int, low: float, high: float, places: int = 2) -> NDArray[np.float64]:
        """Draw several numbers, each as `number` does.

        Args:
            count: How many.
            low, high: The least and the greatest, both included.
            places: Their decimals.

        Returns:
            An array.

        Example:
            >>> draw = ck.exercises.Draw("example")
            >>> draw.numbers(3, -2, 2, places=1)
            array([-0.8,  0.8, -0.4])
        """
        return np.array([self.number(low, high, places) for _ in range(count)])

    def sample(self, items: Iterable[T], count: int) -> list[T]:
        """Draw some items, without replacement.

        Args:
            items: Those to draw from, in a fixed order, so not a set.
            count: How many.

        Returns:
            A list, in the order drawn.

        Example:
            >>> draw = ck.exercises.Draw("example")
            >>> draw.sample(["age", "sex", "income"], 2)
            ['age', 'sex']
        """
        left = list(items)
        return [left.pop(self.integer(0, len(left) - 1)) for _ in range(count)]

    def choice(self, items: Iterable[T]) -> T:
        """Draw one item.

        Args:
            items: Those to draw from, in a fixed order, so not a set.

        Returns:
            The item.

        Example:
            >>> draw = ck.exercises.Draw("example")
            >>> draw.choice(["bus", "car", "train"])
            'bus'
        """
        return self.sample(items, 1)[0]

    def require(self, condition: object) -> None:
        """Start the question again, with fresh numbers, unless a condition holds.

        Args:
            condition: True if the numbers so far make a good question.

        Example:
            >>> draw = ck.exercises.Draw("example")
            >>> draw.require(draw.integer(20, 70) != 50)
        """
        if not condition:
            raise Redraw


def _hashed(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode("utf-8", "replace")).digest(), "big")
