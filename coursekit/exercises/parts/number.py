"""A part whose answer is a number, a list of them or a table."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from coursekit.errors import CoursekitError, listing, suggestion
from coursekit.exercises import mistakes as common
from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.parts.label_reading import label_within
from coursekit.exercises.parts.part import NOT_IT, Field, Part, Slot, Table, Values
from coursekit.exercises.questions.number_text import listed
from coursekit.exercises.saved.answers import (
    Array,
    Json,
    Unusable,
    are_close,
    as_array,
    has_labels,
    is_numbered,
    label_text,
    shape_text,
)

COMMA = "Python wants a decimal point, not a comma."
NAN = (
    "That holds NaN, “not a number”. Look for 0/0, the log of a negative number, or a missing "
    "value."
)
OTHER_ORDER = (
    "This part goes by order, and your labels may be in another. Give a plain list, in the order "
    "that the question has."
)
ANYWHERE = (-math.inf, math.inf)
TOLERANCES = {"places", "digits", "within"}


@dataclass(frozen=True, kw_only=True)
class NumberSlot(Slot):
    shape: list[int] | None = None
    labels: list[str] = field(default_factory=list)
    columns: list[str] = field(default_factory=list)
    by_position: bool = False  # Whether labels that fit nothing are passed over, as before 0.3.
    lists_labels: bool = False  # Whether its instruction names them.

    @property
    def instruction(self) -> str:
        names = [f"in the order {listing(each, most=len(each))}" for each in self._axes() if each]
        order = ", with columns ".join(names) if self.lists_labels else ""
        return ", ".join(filter(None, [order, self.precision]))

    @property
    def field(self) -> Field:
        return Field("boxes", self.shape, self.labels, self.columns)

    def read(self, saved: Json) -> Array:
        value = as_array(self._in_order(saved, self._axes()))
        if self.shape is not None and list(value.shape) != [n for n in self.shape if n != 1]:
            raise self._wrong_shape(value, self.shape)
        if np.isnan(value).any():
            raise Unusable(NAN, unclear=False)
        return value if self.shape is None else value.reshape(self.shape)

    def receipt(self, saved: Json) -> str:
        value = self.read(saved)
        if self.precision and self.shape is None and value.shape == (2,) and _whole(value):
            return f"{super().receipt(saved)} That is two numbers. If you meant one: {COMMA}"
        return super().receipt(saved)

    def among_variants(self, others: Sequence["NumberSlot"], said: str) -> "NumberSlot":
        """A length or a name that differs from student to student may be part of the answer."""
        if any(other.shape != self.shape for other in others):
            return replace(self, shape=None, labels=[], columns=[])
        names = (self.labels, self.columns)
        is_told = self.lists_labels or self.is_named_in(said)
        if is_told or all((each.labels, each.columns) == names for each in others):
            return self
        return replace(self, labels=[], columns=[])

    def is_named_in(self, said: str) -> bool:
        return all(name.casefold() in said.casefold() for name in (*self.labels, *self.columns))

    def _axes(self) -> list[list[str]]:
        """The labels along each side that has more than one number."""
        sides = zip(self.shape or [], (self.labels, self.columns), strict=False)
        return [names for size, names in sides if size != 1]

    def _in_order(self, saved: Json, axes: list[list[str]]) -> Json:
        """A saved answer with whatever is labelled in it put in the order that is asked for."""
        match saved:
            case {"labels": list(names), "values": list(values)} if len(names) == len(values):
                places = self._places(list(map(str, names)), axes[0] if axes else [])
                return self._in_order([values[place] for place in places], axes)
            case list(entries):
                inner = axes if len(entries) == 1 else axes[1:]
                return [self._in_order(entry, inner) for entry in entries]
        return saved

    def _places(self, names: list[str], wanted: list[str]) -> Sequence[int]:
        """Where each wanted label is among a student's."""
        fitted = [label_within(name, wanted) for name in names]
        if len(names) == len(wanted) and set(fitted) == set(wanted) and _are_distinct(wanted):
            return [fitted.index(label) for label in wanted]
        if len(names) == 1 or is_numbered(names) or self.by_position:
            return range(len(names))
        if len(names) == len(wanted):
            raise Unusable(
                f"Its labels are {listing(names)}, and this needs {listing(wanted)}. Use those, or "
                "give a plain list in that order."
            )
        if not wanted and _are_in_another_order(names, self.asks):
            raise Unusable(OTHER_ORDER)
        return range(len(names))

    def _wrong_shape(self, value: Array, shape: list[int]) -> Unusable:
        sizes = f"This needs {shape_text(shape)}; you gave {shape_text(value.shape)}."
        if value.size == 2 * math.prod(shape) and _whole(value):
            return Unusable(f"{sizes} {COMMA}")
        # With too few numbers it cannot be right. With enough, the right ones may be among them.
        return Unusable(sizes, unclear=value.size >= math.prod(shape))


@dataclass(kw_only=True)
class Number(Part):
    """A part whose answer is a number, a list of them or a table.

    Args:
        name: The variable that the student hands in.
        asks: What is asked, in plain text.
        answer: The right value. A Series or a DataFrame brings its own labels. A function whose
            arguments are named after earlier parts is also worked out from the student's own
            answers to those, so that a slip costs its marks only once.
        marks: What it is worth. It earns all of them or none.
        mistakes: The value, or such a function, that each `Mistake` leads to. A reversed sign, a
            wrong order, a percentage and early rounding are recognised without being listed.
        also: A second right answer, such as the one from coefficients that were not rounded.
        places: The decimals to ask for. An answer may be out by 2 in the last. With 0 it is a
            count, which must be exact.
        digits: Significant figures to ask for instead, as for a small p-value.
        within: Any other tolerance.
        labels, columns: The names of the entries, or of a table's rows and columns. A student's
            Series or DataFrame is then matched in any order.
        between: The least and greatest possible values. One outside earns no follow-through.
        formerly: What it asked for before you tightened it, such as `{"places": 2}`, so that
            earlier answers are marked by that.
        table: For an exam paper, where the candidate looks it up: "normal" or "chi2". The χ² table
            gives no areas, so such a p-value is asked for as a range.
        by_position, lists_labels: The grader sets these. Leave them out.

    Example:
        >>> from coursekit.exercises import Number, Problem
        >>> odds = Number("odds", "The odds.", 3, places=2)
        >>> chance = Number("p", "The probability.", lambda odds: odds / (1 + odds), between=(0, 1))
        >>> print(Problem(parts=[odds, chance]).answers["p"])
        0.75
    """

    places: int = 3
    digits: int | None = None
    within: float | None = None
    labels: Sequence[object] = ()
    columns: Sequence[object] = ()
    between: tuple[float, float] = ANYWHERE
    formerly: Mapping[str, Any] = field(default_factory=dict)
    table: Table | None = None
    by_position: bool = field(default=False, repr=False)
    lists_labels: bool = field(default=False, repr=False)  # Its author may not have, in `asks`.

    def __post_init__(self) -> None:
        if not TOLERANCES.issuperset(self.formerly):
            raise CoursekitError(f"`formerly` takes only {listing(sorted(TOLERANCES))}.")
        if self.table not in (None, *get_args(Table)):
            advice = suggestion(self.table, get_args(Table))
            raise CoursekitError(f"There is no table {self.table!r}. {advice}")

    @property
    def precision(self) -> str:
        if self.digits:
            return f"{self.digits} significant figures"
        return f"{self.places} decimal{'s' * (self.places > 1)}" if self.places else ""

    def slot(self, right: object) -> NumberSlot:
        return NumberSlot(
            self.name,
            self.asks,
            self.marks,
            precision=self.precision,
            shape=list(_array(right).shape),
            labels=list(map(str, self.labels)),
            columns=list(map(str, self.columns)),
            by_position=self.by_position,
            lists_labels=self.lists_labels,
        )

    def read(self, saved: Json, right: object) -> object:
        value = self.slot(right).read(saved)[()]
        has_own_labels = has_labels(saved) and not (self.labels or self.columns or self.by_position)
        if has_own_labels and self._is_reordered(value, right):
            raise Unusable(OTHER_ORDER)
        return value

    def as_asked(self, precision: str | None) -> "Number":
        if precision is None:  # Its student was shown a mark by the rules of that release.
            return replace(self, **self.formerly, between=ANYWHERE, by_position=True)
        if precision == self.precision:
            return self
        former = replace(self, **self.formerly)
        return former if precision == former.precision else self

    def fingerprint(self, right: object) -> float:
        summed = 0.0
        for place, value in enumerate(self.entries(right), start=2):
            finite = 0 if math.isnan(value) else max(-1e30, min(value, 1e30))
            summed += math.sqrt(place) * math.asinh(finite)  # The weight makes their order count.
        return round(summed, 5) + 0.0

    def worked(self, formula: object, earlier: Values) -> object:
        value = super().worked(formula, earlier)
        if formula is self.answer and isinstance(value, pd.Series | pd.DataFrame):
            self._take_labels(value)
        return _array(value)[()]

    def agrees(self, value: object, target: object, slack: float = 1) -> bool:
        alike = np.size(_array(value)) == np.size(_array(target))
        return alike and bool(self._close(value, target, slack).all())

    def matches_slip(self, value: object, slip: object) -> bool:
        if not (self.agrees(value, slip) and self.digits):
            return self.agrees(value, slip)
        # The tolerance is for a first digit of 1. It would take 0.95 for a wrong tail of 0.9999.
        target = _array(slip).ravel()
        with np.errstate(all="ignore"):
            last_digit = 10 ** (np.ceil(np.log10(abs(target)) - 1e-9) - self.digits)
        return bool((abs(_array(value).ravel() - target) <= last_digit).all())

    def lucky_guesses(self, right: object, given: Mapping[str, Json]) -> Iterator[str]:
        wanted = _array(right)
        with np.errstate(all="ignore"):
            guesses = [("the wrong sign", -wanted), ("its reciprocal", 1 / wanted)]
        guesses.append(("1 minus the answer", 1 - wanted))
        guesses += [(f"{guess:g}", np.full(wanted.shape, guess)) for guess in (0, 0.5, 1)]
        for name, value in given.items():
            if isinstance(value, int | float) and not wanted.ndim:
                guesses.append((f"the given `{name}`", _array(value)))
        for name, guess in guesses:
            if self.agrees(guess, wanted) and not np.allclose(guess, wanted, 1e-9, 0):
                yield name

    def impossibility(self, value: object) -> str:
        low, high = self.between
        # Rounding on the way may leave a right answer just outside.
        slack = 0 if self.digits else self.tolerance(0)
        if (_array(value) < low - slack).any():
            return f"cannot be below {low:g}"
        if (_array(value) > high + slack).any():
            return f"cannot be above {high:g}"
        return ""

    def is_zero(self, value: object) -> bool:
        return not _array(value).any()

    def fault(self, value: object, right: object) -> Mistake | str:
        given, wanted = _array(value), _array(right)
        if self.agrees(-given, wanted):
            return common.WRONG_SIGN
        if self._is_reordered(given, wanted):
            return common.WRONG_ORDER
        are_shares = self.places and _are_shares(wanted)
        if are_shares and (given > 1).any() and self.agrees(given / 100, wanted):
            return common.PERCENTAGE
        if self.digits and not given.any():
            return f"It is not 0. Give {self.digits} significant figures, as in `3.1e-05`."
        is_coarse = any(_rounds_to(wanted, given, places) for places in range(1, self.places))
        if is_coarse or (self.places and self.agrees(given, wanted, slack=3)):
            return common.ROUNDED_EARLY
        close = self._close(given, wanted, 1)
        if given.ndim == 1 and close.any():
            off = [int(position) for position in np.flatnonzero(~close)]
            if self.labels:
                return f"Partly right. Look again at {listing(self.labels[i] for i in off)}."
            return f"Partly right. Look again at entry {listing(i + 1 for i in off)}."
        if impossibility := self.impossibility(value):
            return f"{NOT_IT} It {impossibility}."
        return NOT_IT

    def text(self, value: object) -> str:
        rows = np.atleast_2d(_array(value))
        return "; ".join(", ".join(map(self.figure, row.ravel())) for row in rows)

    def described(self, value: object) -> str:
        values = _array(value)
        if not values.ndim or len(self.labels) != len(values) or len(values) == 1:
            return self.text(value)
        rows = zip(self.labels, values, strict=True)
        return "; ".join(f"{label}: {self.text(row)}" for label, row in rows)

    def figure(self, value: float) -> str:
        """One of its numbers, to the precision that is asked for."""
        return listed(value, self._places(value))

    def tolerance(self, right: float) -> float:
        if self.digits:
            return 6 * 10.0**-self.digits * abs(right)
        return self.within or (2 * 10.0**-self.places if self.places else 0)

    def ranges(self, right: object, drift: Sequence[float] = ()) -> str:
        if not (self.places or self.digits or self.within):
            return ""
        values = self.entries(right)
        ranges = []
        for value, by in zip(values, drift or [0] * len(values), strict=True):
            is_finite = math.isfinite(value)
            ranges.append(" to ".join(self.ends(value, by)) if is_finite else self.figure(value))
        return "; ".join(ranges)

    def ends(self, right: float, drift: float = 0) -> tuple[str, str]:
        """The least and the greatest answer that earn the marks, to the precision asked for."""
        places, slack = self._places(right), self.tolerance(right)
        if slack:
            places = max(places, math.ceil(-math.log10(slack) - 1e-9))
        if drift:
            slack = max(slack, drift + 0.5 * 10.0**-places)
        low = math.ceil(round((right - slack) * 10**places, 6)) / 10**places
        high = math.floor(round((right + slack) * 10**places, 6)) / 10**places
        return listed(low, places), listed(high, places)

    def accepted(self, right: object, drift: Sequence[float]) -> list[str]:
        ranges, wider = self.ranges(right), self.ranges(right, drift)
        lines = [f"Accept {ranges}"] if ranges else []
        if wider != ranges:
            lines.append(f"If worked from rounded answers, {wider}")
        return lines

    def rounded(self, value: object) -> object:
        round_each = np.vectorize(lambda x: round(x, self._places(x)), otypes=[float])
        return round_each(value)[()]

    def roundings(self, value: object) -> Iterator[object]:
        exact = _array(value)
        for index, entry in np.ndenumerate(exact) if self.places else ():
            nudged = exact.copy()
            nudged[index] += 0.5 * 10.0 ** -self._places(entry)
            yield nudged[()]

    def is_finite(self, value: object) -> bool:
        return bool(np.isfinite(_array(value)).all())

    def is_count(self) -> bool:
        return not self.places

    def could_be_area(self, right: object) -> bool:
        return bool(self.places) and _are_shares(_array(right))

    def entries(self, value: object) -> list[Any]:
        values = np.ravel(np.asarray(value))
        # While a formula is being traced for the page, they are symbols.
        return list(values) if values.dtype == object else values.astype(float).tolist()

    def from_entries(self, entry: Callable[[int], Any], right: object) -> object:
        shape = _array(right).shape
        return np.array([entry(at) for at in range(math.prod(shape))]).reshape(shape)[()]

    def page_rules(self) -> dict[str, Json]:
        tolerances = {"places": self.places, "digits": self.digits, "within": self.within}
        return {**tolerances, "between": [float(end) for end in self.between]}

    def _is_reordered(self, value: object, right: object) -> bool:
        given, wanted = _array(value), _array(right)
        if given.ndim != 1 or self.agrees(given, wanted):
            return False
        return self.agrees(np.sort(given), np.sort(wanted))

    def _take_labels(self, value: "pd.Series[Any] | pd.DataFrame") -> None:
        rows, columns = [*(list(axis) for axis in value.axes), []][:2]
        if not self.labels and not is_numbered(rows):
            self.labels, self.lists_labels = rows, True
        if not self.columns and not is_numbered(columns):
            self.columns, self.lists_labels = columns, True

    def _places(self, value: float) -> int:
        if self.digits and value and math.isfinite(value):
            return max(0, self.digits - 1 - math.floor(math.log10(abs(value))))
        # A slip can make a fraction of a count.
        return self.places or (0 if float(value).is_integer() else 2)

    def _close(self, value: object, target: object, slack: float) -> NDArray[np.bool_]:
        if self.digits:
            absolute, relative = 0.0, self.tolerance(1)
        else:
            absolute, relative = self.tolerance(0) or 1e-6, 1e-7  # A record keeps eight figures.
        wanted = _array(target)
        given = _array(value).reshape(wanted.shape)
        return are_close(given, wanted, slack * relative, slack * absolute)


def _are_in_another_order(names: list[str], asks: str) -> bool:
    """Whether a part that has no labels of its own speaks of all of these, in another order."""
    places = [f" {asks.casefold()}".find(f" {name}") for name in names]
    return min(places) >= 0 and places != sorted(places)


def _are_distinct(labels: list[str]) -> bool:
    return len(set(map(label_text, labels))) == len(labels)


def _are_shares(values: Array) -> bool:
    return bool(((values >= 0) & (values <= 1)).all())


def _rounds_to(value: Array, rounded: Array, places: int) -> bool:
    """A half may go either way. Whatever is small rounds to 0, so 0 shows nothing."""
    near = np.allclose(value, rounded, rtol=0, atol=0.500001 * 10.0**-places)
    return bool(near and rounded.any() and np.array_equal(rounded, rounded.round(places)))


def _whole(value: Array) -> bool:
    return bool((value == value.round()).all())


def _array(value: object) -> Array:
    return np.asarray(value, dtype=float)
