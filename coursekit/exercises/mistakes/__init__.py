"""Known mistakes, by subject. Sets share them, so that a class report can count them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Mistake:
    """A known way to go wrong, which a check can name and a class report can count.

    The modules of `coursekit.exercises.mistakes` have the course's own, by subject.

    Args:
        title: What the lecturer's report calls it.
        advice: What the student reads.

    Example:
        >>> from coursekit.exercises import Mistake, Number
        >>> EVERYONE = Mistake("Everyone counted as against", "Take away those in favour.")
        >>> against = Number("against", "How many said no.", 61, places=0, mistakes={EVERYONE: 100})
    """

    title: str
    advice: str

    @property
    def name(self) -> str:
        """The title as a slug."""
        return "-".join(re.findall(r"\w+", self.title.lower()))

    def saying(self, advice: str) -> "Mistake":
        """The same mistake, with advice that fits one question."""
        return replace(self, advice=advice)


def miscounts(right: int, slips: Mapping[Mistake, int]) -> dict[Mistake, int]:
    """The mistakes in a count, whose small numbers often coincide.

    A slip that gives the `right` count is left out. Slips that give the same wrong count become
    one mistake, which says so and gives the advice for each.

    >>> miscounts(4, {WRONG_SIGN: -4, WRONG_ORDER: 4}) == {WRONG_SIGN: -4}
    True
    """
    ways: dict[int, list[Mistake]] = {}
    for mistake, count in slips.items():
        if count != right:
            ways.setdefault(count, []).append(mistake)
    return {_either(mistakes, count): count for count, mistakes in ways.items()}


def _either(mistakes: list[Mistake], count: int) -> Mistake:
    if len(mistakes) == 1:
        return mistakes[0]
    titles = "; or ".join(mistake.title for mistake in mistakes)
    advice = " Or: ".join(mistake.advice for mistake in mistakes)
    return Mistake(titles, f"More than one slip gives {count}, so see which is yours. {advice}")


# Looked for in every answer, after the question's own mistakes.
PERCENTAGE = Mistake("A percentage for a proportion", "That is a percentage. Divide it by 100.")
WRONG_ORDER = Mistake(
    "Right numbers in the wrong order",
    "The numbers are right, but not in the order that the question asks for.",
)
WRONG_SIGN = Mistake(
    "The sign reversed",
    "The size is right, but the sign is not. Check where each minus sign belongs.",
)
ROUNDED_EARLY = Mistake(
    "Close, but not close enough",
    "That is close. Give as many digits as the question asks for, and keep more on the way. If "
    "you did, check the method.",
)
OVERFLOW = Mistake(
    "A function that overflows",
    "It works on ordinary inputs, but not on extreme ones. A float cannot hold exp(710) or "
    "anything larger, and rounds exp(−746) to 0: rearrange the formula so that it needs neither.",
)
