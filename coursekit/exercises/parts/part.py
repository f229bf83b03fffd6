"""What every kind of part provides. docs/contributing/architecture.md shows how to add one."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from importlib import import_module
from typing import Any, ClassVar, Literal
from zlib import crc32

import numpy as np

from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.panels import Quoted
from coursekit.exercises.saved.answers import Json, as_saved, in_brief
from coursekit.exercises.saved.draw import Draw
from coursekit.page import Block

LETTERS = "abcdefgh"
NOT_IT = "That is not it."

Values = Mapping[str, object]
Table = Literal["normal", "chi2"]


@dataclass(frozen=True)
class Field:
    """Where an answer goes away from the notebook: on a web page, on paper or in a quiz."""

    control: Literal["boxes", "options", "lines"]
    shape: list[int] | None = None  # Of the boxes. None if their number is for the student to find.
    labels: Sequence[str] = ()  # Of the boxes, or of their rows.
    columns: Sequence[str] = ()
    options: Sequence[str] = ()
    lettered: bool = False  # Whether an option is known by its letter.
    several: bool = False  # Whether more than one option may be ticked.


@dataclass(frozen=True)
class Slot(ABC):
    """All that a student may know about a part. A closed hand-out holds its fields as JSON."""

    name: str
    asks: str
    marks: int
    _: KW_ONLY
    options: list[str] = field(default_factory=list)  # Those that go by letter.
    precision: str = ""

    by_hand: ClassVar[bool] = False  # Whether a person marks it.
    is_drawn: ClassVar[bool] = False  # Whether the answer is a picture that a cell draws.
    most_bytes: ClassVar[int] = 0  # What it may add to a record, beyond a few thousand numbers.

    @property
    def kind(self) -> str:
        """The name of its file."""
        return type(self).__module__.rpartition(".")[2]

    @property
    def instruction(self) -> str:
        """How to type the answer in a notebook."""
        return self.precision

    @property
    def blank(self) -> str:
        """Its place in an answer cell that nobody has filled in."""
        return f"{self.name} = ..."

    @property
    def field(self) -> Field | None:
        """None if it can be answered only in a notebook."""
        return None

    @property
    def tried_on(self) -> list[list[Json]]:
        """The inputs that an answer is run on, which are among the question's numbers."""
        return []

    def record(self, value: object) -> Json:
        """A student's value as it is saved. None is a blank."""
        return as_saved(value)

    @abstractmethod
    def read(self, saved: Json) -> object:
        """A saved answer in the form that is asked for. Raises Unusable."""

    def receipt(self, saved: Json) -> str:
        """What a closed set says of an answer that can be read."""
        return f"Recorded {in_brief(saved)}."

    def work(self, saved: Json) -> Block:
        """The answer whole, for a person to look at. Raises Unusable."""
        return Quoted(in_brief(saved))

    def among_variants(self, others: Sequence[Any], said: str) -> "Slot":
        """Less what would give an answer away, beside its other variants and the words `said`."""
        return self


def slot_class(kind: str) -> type[Slot]:
    """The slot that a file in this folder defines."""
    module = import_module(f"coursekit.exercises.parts.{kind}")
    classes = [each for each in vars(module).values() if inspect.isclass(each)]
    own = [each for each in classes if each.__module__ == module.__name__]
    return [each for each in own if issubclass(each, Slot)][-1]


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
    options: dict[str, str] = field(init=False, default_factory=dict)  # By letter, if it has any.
    table: Table | None = field(init=False, default=None)  # Where a candidate looks it up.

    by_hand: ClassVar[bool] = False

    # Its form.

    @abstractmethod
    def slot(self, right: object) -> Slot:
        """What the student may know about this part."""

    def shuffle(self, draw: Draw, count: int | None = None) -> None:  # noqa: B027 (Most have none.)
        """Give its options their letters. If only `count` were handed out, the rest come last."""

    @property
    def inputs(self) -> list[str]:
        """The names of the earlier parts that it is worked from."""
        return arguments_of(self.answer)

    # Its record.

    def read(self, saved: Json, right: object) -> object:
        """The student's value, in the form of the right one. Raises Unusable."""
        return self.slot(right).read(saved)

    def as_asked(self, precision: str | None) -> "Part":
        """The part as it was when it asked for this precision. Before 0.3, no record says."""
        return self

    def relettered(self, saved: Json, shown: Sequence[str]) -> Json:
        """An answer to the options that a student was shown, by the letters that they have here."""
        return saved

    def fingerprint(self, right: object) -> float:
        """A number by which to know this right answer again, after the key has been edited."""
        return fingerprint_of(str(right))

    def still_has(self, fingerprint: float, right: object) -> bool:
        """Whether its right answer is the one that had this fingerprint."""
        return abs(self.fingerprint(right) - fingerprint) < 1e-4

    # Its marking.

    def worked(self, formula: object, earlier: Values) -> object:
        """The answer or a mistake, worked out from these answers to the earlier parts."""
        if not callable(formula):
            return formula
        with np.errstate(all="ignore"):
            return formula(*(earlier[name] for name in arguments_of(formula)))

    def slips(self, earlier: Values) -> Iterator[tuple[Mistake, object]]:
        """Each known mistake, with the answer that it leads to."""
        for mistake, formula in self.mistakes.items():
            yield mistake, self.worked(formula, earlier)

    def agrees(self, value: object, target: object, slack: float = 1) -> bool:
        """Whether a value counts as the target, with `slack` times the usual tolerance."""
        return value == target

    def matches_slip(self, value: object, slip: object) -> bool:
        """Whether a wrong value is where a mistake leads, closely enough to say so."""
        return self.agrees(value, slip)

    def lucky_guesses(self, right: object, given: Mapping[str, Json]) -> Iterator[str]:
        """Each trivial guess or usual slip that is not the answer but would pass, by name."""
        return iter(())

    def impossibility(self, value: object) -> str:
        """Why no right method could give this value, if none could, as in `cannot be below 0`."""
        return ""

    def is_zero(self, value: object) -> bool:
        return False

    def fault(self, value: object, right: object) -> Mistake | str:
        """What to say about a wrong answer that none of the known mistakes explains."""
        return NOT_IT

    # Its look: in feedback, in a mark scheme and in a quiz.

    def text(self, value: object) -> str:
        """A value as a student is asked to write it."""
        return str(value)

    def described(self, value: object) -> str:
        """The same, for a reader who does not have the question before them."""
        return self.text(value)

    def tolerance(self, right: float) -> float:
        """How far one of its numbers may be from the right one."""
        return 0

    def ranges(self, right: object, drift: Sequence[float] = ()) -> str:
        """The values that earn the marks, if they are many. Each may `drift` further."""
        return ""

    def accepted(self, right: object, drift: Sequence[float]) -> list[str]:
        """What a mark scheme says beneath the right answer."""
        return []

    def rounded(self, value: object) -> object:
        """A value as it is carried forward from the paper."""
        return value

    def roundings(self, value: object) -> Iterator[object]:
        """The value, with each of its numbers in turn moved as far as rounding could move it."""
        return iter(())

    def is_finite(self, value: object) -> bool:
        return True

    def is_count(self) -> bool:
        return False

    def could_be_area(self, right: object) -> bool:
        """Whether it could be read from a statistical table."""
        return False

    # For a part with a `field`: the practice page marks flat lists of numbers.

    def entries(self, value: object) -> list[Any]:
        """A value as the numbers in its boxes, or as the positions of its options."""
        raise NotImplementedError

    def from_entries(self, entry: Callable[[int], Any], right: object) -> object:
        """The value with these entries, as a later part's function gets it."""
        raise NotImplementedError

    def page_rules(self) -> dict[str, Json]:
        """What else the page's script needs to mark it."""
        return {}


def arguments_of(formula: object) -> list[str]:
    return list(inspect.signature(formula).parameters) if callable(formula) else []


def fingerprint_of(text: str) -> float:
    return crc32(" ".join(text.split()).encode("utf-8", "replace")) % 1_000_000
