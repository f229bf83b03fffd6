"""A part whose answer is one of a few names, such as a category or a test's decision."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

from coursekit.errors import listing
from coursekit.exercises.parts.label_reading import concluded, named
from coursekit.exercises.parts.part import Field, Part, Slot, fingerprint_of
from coursekit.exercises.saved.answers import Json, Unusable, as_saved, label_text, one_word

TRUTH = {"1": "true", "0": "false"}  # A record keeps True and False as numbers.


@dataclass(frozen=True, kw_only=True)
class LabelSlot(Slot):
    among: list[str]  # Empty in a closed set of release 0.1, which did not say.
    null: list[str] = field(default_factory=list)

    @property
    def field(self) -> Field:
        return Field("options", options=self.among)

    def record(self, value: object) -> Json:
        """Words are saved as the label that they name, so that rewording a key cannot alter it."""
        saved = as_saved(value)
        if saved is None or not self.among or (isinstance(saved, dict) and "unusable" in saved):
            return saved
        try:
            label = self._label(saved, sentences=False)
        except Unusable as problem:
            return {"unusable": str(problem), "typed": saved}
        return saved if label_text(label) == label_text(saved) else label

    def read(self, saved: Json) -> str:
        if not self.among:
            return one_word(saved)
        # Words that were sent back must not pass later, as a sentence.
        if isinstance(saved, dict) and "typed" in saved:
            return self._label(saved["typed"], sentences=False)
        return self._label(saved, sentences=True)

    def _label(self, saved: Json, sentences: bool) -> str:
        text = one_word(saved)
        found = named(text, self.among, f"{self.name} {self.asks}", self.null)
        found = found or named(TRUTH.get(text, ""), self.among)
        if found is None and sentences:
            found = concluded(text, self.among)
        if found is None:
            labels = [int(each) if each.isdecimal() else each for each in self.among]
            raise Unusable(f"Give just one of {listing(labels, most=20)}, with no other words.")
        return found


@dataclass(kw_only=True)
class Label(Part):
    """A part whose answer is one of a few names, such as a category or a test's decision.

    With `among=["reject", "keep"]`, usual wordings such as "fail to reject H0" are understood. A
    hedge, such as "probably reject", is asked for again, and is held for you if it is handed in.

    Args:
        name: The variable that the student hands in.
        asks: What is asked, in plain text.
        answer: The right name, or a function of earlier parts that gives it, as for a `Number`.
        marks: What it is worth. It earns all of them or none.
        mistakes: The name, or such a function, that each `Mistake` leads to.
        also: A second name that is right too.
        among: All the names that could be given.
        null: For a test's decision, what the question calls its null hypothesis.

    Example:
        >>> from coursekit.exercises import Label, Number, Problem
        >>> p = Number("p", "The p-value.", 0.012)
        >>> decide = lambda p: "reject" if p < 0.05 else "keep"
        >>> decision = Label("decision", "Reject it, or keep it?", decide, among=["reject", "keep"])
        >>> Problem(parts=[p, decision]).answers["decision"]
        'reject'
    """

    among: Sequence[object]
    null: Sequence[str] = ()

    @property
    def _sorted(self) -> list[object]:
        """In case the key lists the right one first."""
        return sorted(self.among, key=str)

    def slot(self, right: object) -> LabelSlot:
        among = list(map(str, self._sorted))
        null = [self.null] if isinstance(self.null, str) else list(self.null)
        return LabelSlot(self.name, self.asks, self.marks, among=among, null=null)

    def read(self, saved: Json, right: object) -> object:
        found = self.slot(right).read(saved)
        return next(label for label in self.among if str(label) == found)

    def fingerprint(self, right: object) -> float:
        return fingerprint_of(label_text(right))

    def agrees(self, value: object, target: object, slack: float = 1) -> bool:
        return label_text(value) == label_text(target)

    def entries(self, value: object) -> list[Any]:
        names = list(map(label_text, self._sorted))
        return [names.index(label_text(value)) if label_text(value) in names else -1]

    def from_entries(self, entry: Callable[[int], Any], right: object) -> object:
        *others, last = self._sorted
        return next((label for at, label in enumerate(others) if entry(0) == at), last)
