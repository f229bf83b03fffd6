"""The parts of a question that have a value for an answer: numbers, and labels."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from coursekit.errors import listing
from coursekit.exercises import mistakes as common
from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.parts.forms import label_in, numbers_in
from coursekit.exercises.questions.prompts import Form, Slot
from coursekit.exercises.saved.answers import Array, Json, label_text

Values = Mapping[str, object]


@dataclass
class Part(ABC):
    """One thing to hand in.

    The answer, and what each mistake would give, may be a function whose arguments are named
    after earlier parts. It is then also worked out from the student's own earlier answers.
    """

    name: str
    asks: str
    answer: object
    _: KW_ONLY
    marks: int = 1
    mistakes: Mapping[Mistake, object] = field(default_factory=dict)
    also: object = None  # A second right answer, such as the one from unrounded coefficients.

    by_hand: ClassVar[bool] = False  # Whether a person marks it.

    @abstractmethod
    def read(self, saved: Json, right: object) -> object:
        """The student's value, in the form of the right one. Raises Unusable."""

    @abstractmethod
    def agrees(self, value: object, target: object, slack: float = 1) -> bool:
        """Whether a value counts as the target, with `slack` times the usual tolerance."""

    @abstractmethod
    def slot(self, right: object) -> Slot:
        """What the student may know about this part."""

    def betrays(self, value: object, slip: object) -> bool:
        """Whether a wrong value is where a mistake leads, closely enough to say so."""
        return self.agrees(value, slip)

    def worked(self, formula: object, earlier: Values) -> object:
        """The answer or a mistake, worked out from these answers to the earlier parts."""
        if not callable(formula):
            return formula
        with np.errstate(all="ignore"):
            return formula(*(earlier[name] for name in inspect.signature(formula).parameters))

    def slips(self, earlier: Values) -> Iterator[tuple[Mistake, object]]:
        """Each known mistake, with the answer that it leads to."""
        for mistake, formula in self.mistakes.items():
            yield mistake, self.worked(formula, earlier)

    def fault(self, value: object, right: object) -> Mistake | str:
        """What to say about a wrong answer that none of the known mistakes explains."""
        return "That is not it."


@dataclass(kw_only=True)
class Number(Part):
    """A number, a list of them or a table."""

    places: int = 3  # Decimal places asked for; 0 for a count, which must be exact.
    digits: int | None = None  # Significant figures instead, for a p-value.
    within: float | None = None  # A tolerance other than 2 in the last place.
    labels: Sequence[object] = ()  # Of the entries, or of a table's rows.
    columns: Sequence[object] = ()

    def slot(self, right: object) -> Slot:
        decimals = f"{self.places} decimal{'s' * (self.places > 1)}" if self.places else ""
        precision = f"{self.digits} significant figures" if self.digits else decimals
        form = Form(numeric=True, shape=list(_array(right).shape))
        return Slot(self.name, self.asks, self.marks, precision=precision, form=form)

    def worked(self, formula: object, earlier: Values) -> object:
        return np.asarray(super().worked(formula, earlier), dtype=float)[()]

    def read(self, saved: Json, right: object) -> object:
        return numbers_in(saved, _array(right).shape, self.labels, self.columns)[()]

    def agrees(self, value: object, target: object, slack: float = 1) -> bool:
        alike = np.size(_array(value)) == np.size(_array(target))
        return alike and bool(self._close(value, target, slack).all())

    def betrays(self, value: object, slip: object) -> bool:
        if not (self.agrees(value, slip) and self.digits):
            return self.agrees(value, slip)
        # The tolerance is for a first digit of 1. It would take 0.95 for a wrong tail of 0.9999.
        target = _array(slip).ravel()
        with np.errstate(all="ignore"):
            last_digit = 10 ** (np.ceil(np.log10(abs(target)) - 1e-9) - self.digits)
        return bool((abs(_array(value).ravel() - target) <= last_digit).all())

    def fault(self, value: object, right: object) -> Mistake | str:
        given, wanted = _array(value), _array(right)
        if self.agrees(-given, wanted):
            return common.WRONG_SIGN
        if given.ndim == 1 and self.agrees(np.sort(given), np.sort(wanted)):
            return common.WRONG_ORDER
        shares = self.places and ((wanted >= 0) & (wanted <= 1)).all()
        if shares and (given > 1).any() and self.agrees(given / 100, wanted):
            return common.PERCENTAGE
        if self.digits and not given.any():
            return f"It is not 0. Give {self.digits} significant figures, as in `3.1e-05`."
        coarse = any(_rounds_to(wanted, given, places) for places in range(1, self.places))
        if coarse or (self.places and self.agrees(given, wanted, slack=3)):
            return common.ROUNDED_EARLY
        close = self._close(given, wanted, 1)
        if given.ndim == 1 and close.any():
            off = [int(position) for position in np.flatnonzero(~close)]
            if self.labels:
                return f"Partly right. Look again at {listing(self.labels[i] for i in off)}."
            return f"Partly right. Look again at entry {listing(i + 1 for i in off)}."
        return super().fault(value, right)

    def _close(self, value: object, target: object, slack: float) -> NDArray[np.bool_]:
        absolute = self.within or (2 * 10.0**-self.places if self.places else 1e-6)
        relative = 1e-7  # A record keeps eight figures.
        if self.digits:
            absolute, relative = 0, 6 * 10.0**-self.digits
        wanted = _array(target)
        given = _array(value).reshape(wanted.shape)
        return np.isclose(given, wanted, rtol=slack * relative, atol=slack * absolute)


@dataclass(kw_only=True)
class Label(Part):
    """One of a few names, such as a category or a predictor."""

    among: Sequence[object]

    def slot(self, right: object) -> Slot:
        # Sorted, in case the key lists the right one first.
        among = sorted(map(str, self.among))
        return Slot(self.name, self.asks, self.marks, form=Form(among=among))

    def read(self, saved: Json, right: object) -> object:
        found = label_in(saved, self.slot(right))
        return next(label for label in self.among if str(label) == found)

    def agrees(self, value: object, target: object, slack: float = 1) -> bool:
        return label_text(value) == label_text(target)


def _rounds_to(value: Array, rounded: Array, places: int) -> bool:
    """A half may go either way. Whatever is small rounds to 0, so 0 shows nothing."""
    near = np.allclose(value, rounded, rtol=0, atol=0.500001 * 10.0**-places)
    return bool(near and rounded.any() and np.array_equal(rounded, rounded.round(places)))


def _array(value: object) -> Array:
    return np.asarray(value, dtype=float)
