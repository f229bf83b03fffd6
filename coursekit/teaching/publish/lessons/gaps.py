"""The numbers that a class works out, so that its handout can print a gap in place of each."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

# Not a part of a name, an index, a length or a format, as in x12, \beta_{21}, 0.4em and .1%.
NUMBER = re.compile(
    r"""(?: (?<![\w)}]) [-−] )? (?<![\w.]) (?<!_\{) (?>
        (?P<digits> \d{1,3} (?: (?:,|\{,\}) \d{3} )+ (?![\d.]\d|\d)
                  | \d+ (?:\.\d+)? | \.\d{2,} (?![\df%]) )
        (?: e (?P<power> [-+]?\d{1,3} )
          | \s* (?:\\times|×) \s* 10\^\{ (?P<tex_power> -?\d{1,3} ) \} )?
    ) (?! e[mx]\b | p[tx]\b | mu\b ) (?= (?P<percent> \s? \\?% )? )""",
    re.VERBOSE | re.ASCII,
)
# The end of a sum such as `\log(33/28) = 0.1643`. `\hat\beta = 4.046` only quotes a number.
WORKED_OUT = re.compile(
    r"""(?<!_\{) \d\.?\d [^=&$,]*? (?:\\\\\s*)? &? (?:=|\\approx|≈) \s* [-−]? (\d*\.?\d+)
        (?= \s* (?: [$;&] | ,\D | \\\\ | \\end | \.?$ | \.\s ) )""",
    re.VERBOSE,
)


def numbers_in(text: str) -> list[Decimal]:
    """Each to the places shown, and without its sign. One digit alone is too common to count."""
    return list(filter(None, map(_value, NUMBER.finditer(text))))


def _value(found: re.Match[str]) -> Decimal | None:
    power = int(found["power"] or found["tex_power"] or 0) - 2 * bool(found["percent"])
    digits = re.sub("[{,}]", "", found["digits"])
    return Decimal(digits).scaleb(power) if len(digits) > 1 or power else None


def _figures(number: Decimal) -> int:
    return len(number.as_tuple().digits)


def is_too_exact_for_chance(number: Decimal) -> bool:
    """0.363 is, but 0.5 and 100 turn up anywhere."""
    return _figures(number) >= 3 and number != number.to_integral_value()


@dataclass(frozen=True)
class Answer:
    """A number that was worked out. Near its blank, a rougher likeness gives it away."""

    number: Decimal
    is_near: bool = False

    def is_like(self, other: Decimal) -> bool:
        """Whether they are the same, or the shorter is the longer rounded to enough figures."""
        shorter = min(self.number, other, key=_figures)
        gap, places = abs(self.number - other), -int(shorter.as_tuple().exponent)
        if _figures(shorter) >= (2 if self.is_near else 3):
            return gap <= Decimal("0.5").scaleb(-places)
        return gap == 0 and (self.is_near or _figures(self.number) == _figures(other))

    def is_among(self, numbers: Iterable[Decimal]) -> bool:
        return any(map(self.is_like, numbers))


def answers_in(working: str, question: str, earlier: str) -> tuple[list[Answer], list[Answer]]:
    """The answers to hide before a blank, and those to hide after it.

    After it, that is what its sums come to, and every number that had not been given. Before it,
    the question may need a number, so only a result that is too exact for chance is hidden.
    """
    asked, given = numbers_in(question), numbers_in(f"{earlier} {question}")
    sums = numbers_in(" ".join(WORKED_OUT.findall(working)))
    results = [n for n in sums if not Answer(n).is_among(asked)]
    exact = [n for n in results if is_too_exact_for_chance(n)]
    short = [n for n in results if _figures(n) < 3]  # which may have been printed earlier by chance
    new = [n for n in numbers_in(working) if not Answer(n).is_among(given)]
    after = []
    for number in exact + short + new:
        is_near = not Answer(number, is_near=True).is_among(asked)
        after.append(Answer(number, is_near))
    return [Answer(n) for n in exact], after


def gaps_in(text: str, answers: list[Answer]) -> list[str]:
    """The numbers that `with_gaps` would hide, as they are written, each once."""
    hidden = (found[0] for found in NUMBER.finditer(text) if _is_answer(found, answers))
    return list(dict.fromkeys(hidden))


def _is_answer(found: re.Match[str], answers: list[Answer]) -> bool:
    value = _value(found)
    return bool(value and any(answer.is_like(value) for answer in answers))


def with_gaps(text: str, answers: list[Answer], gap: str | None = None) -> str:
    """The text with a gap for each answer. Unless one is given, it is as wide as the number."""

    def hidden(found: re.Match[str]) -> str:
        return (gap or "_" * len(found[0])) if _is_answer(found, answers) else found[0]

    return NUMBER.sub(hidden, text)
