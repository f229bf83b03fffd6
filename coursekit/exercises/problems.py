"""A question, and the problem that it sets one student."""

import itertools
import keyword
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from coursekit.errors import CoursekitError
from coursekit.exercises.choices import Choice
from coursekit.exercises.draw import Draw, Redraw
from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.parts import Part
from coursekit.exercises.prompts import Prompt, as_block

MOST_DRAWS = 500
MARGIN = 3  # Tolerances between the right answer and a mistake, and between two mistakes.
TAKEN = {"check", "hint", "solution", "letter", "marked"}  # What `q1.` already means.


@dataclass(kw_only=True)
class Problem:
    """One variant of a question: its numbers, its answers and its worked solution."""

    given: Mapping[str, object] = field(default_factory=dict)
    shown: Sequence[str | pd.DataFrame] = ()
    parts: Sequence[Part]
    hints: Sequence[str]
    working: Sequence[str | pd.DataFrame]
    title: str = field(init=False, default="")

    @cached_property
    def answers(self) -> dict[str, object]:
        """The right answer to each part."""
        answers: dict[str, object] = {}
        for part in self.parts:
            answers[part.name] = part.worked(part.answer, answers)
        return answers

    @cached_property
    def prompt(self) -> Prompt:
        """The problem without its answers."""
        given = {name: np.asarray(value).tolist() for name, value in self.given.items()}
        slots = [part.slot() for part in self.parts]
        return Prompt(self.title, [as_block(block) for block in self.shown], given, slots)

    def mistaken(self) -> list[tuple[str, Mistake, object]]:
        """Each known mistake, after the name of its part and before the answer that it gives."""
        return [(part.name, *slip) for part in self.parts for slip in part.slips(self.answers)]

    def flaw(self) -> str | None:
        """Why these numbers would not tell the right answer and each mistake apart, if so."""
        for part in self.parts:
            right = self.answers[part.name]
            if not part.agrees(right, right):
                return f"the answer to {part.name} is NaN"
            outcomes = [("the right answer", right)]
            outcomes += [(f"“{slip.title}”", value) for slip, value in part.slips(self.answers)]
            for (one, value), (other, rival) in itertools.combinations(outcomes, 2):
                if part.agrees(rival, value, MARGIN):
                    return f"in {part.name}, {other} gives the same as {one}"
        return None


@dataclass
class Question:
    """A title, and a function that makes a problem out of a draw."""

    title: str
    pose: Callable[[Draw], Problem]
    number: int = 0
    seed: str = ""  # Its set's name and its function's, so that its place in the set may change.
    _variants: dict[int, Problem] = field(default_factory=dict, repr=False)

    @property
    def marks(self) -> int:
        """What the question is out of."""
        return sum(part.marks for part in self.variant(0).parts)

    def variant(self, variant: int) -> Problem:
        """The problem for one variant: the first draw that has no flaw."""
        if variant not in self._variants:
            with faults_of(f"Question {self.seed}"):
                problem = self._drawn(variant)
            problem.title = self.title
            self._refuse_bad_names(problem, like=self.variant(0) if variant else problem)
            self._variants[variant] = problem
        return self._variants[variant]

    def _drawn(self, variant: int) -> Problem:
        draw = Draw(f"{self.seed}/{variant}")
        flaw: str | None = "`draw.require` was never satisfied"
        for _ in range(MOST_DRAWS):
            try:
                problem = self.pose(draw)
            except Redraw:
                continue
            for part in problem.parts:
                if isinstance(part, Choice):
                    part.shuffle(Draw(f"{self.seed}/{variant}/{part.name}"))
            if (flaw := problem.flaw()) is None:
                return problem
        raise CoursekitError(
            f"No fair numbers were found in {MOST_DRAWS} draws: {flaw}. "
            "Widen its ranges, or ask for more decimal places."
        )

    def _refuse_bad_names(self, problem: Problem, like: Problem) -> None:
        names = [part.name for part in problem.parts]
        if not names or len(set(names)) < len(names) or not all(map(_variable, names)):
            fault = "needs parts with different names, each fit for a Python variable"
        elif [(p.name, p.marks) for p in problem.parts] != [(p.name, p.marks) for p in like.parts]:
            fault = "must have the same parts and marks for every student"
        elif taken := TAKEN.intersection(problem.given):
            fault = f"cannot call a given value {min(taken)!r}"
        else:
            return
        raise CoursekitError(f"Question {self.seed} {fault}.")


@contextmanager
def faults_of(what: str) -> Iterator[None]:
    """Report an error in a key as a refusal, with the key's line."""
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f", line {at.lineno}" for at in frames if at.filename.endswith(".key.py")]
        kind = "" if isinstance(error, CoursekitError) else f"{type(error).__name__}: "
        raise CoursekitError(f"{what}{''.join(lines[-1:])}: {kind}{error}") from error


def _variable(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


def question(title: str) -> Callable[[Callable[[Draw], Problem]], Question]:
    """Mark a function in a key as a question. Questions are numbered in the order written."""
    return lambda pose: Question(title, pose)
