"""A question, and the problem that it sets one student."""

import itertools
import json
import keyword
import traceback
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias, get_args

import numpy as np
import pandas as pd

from coursekit.errors import CoursekitError, suggestion
from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.parts.part import Part
from coursekit.exercises.questions.prompts import Prompt, as_block, digest
from coursekit.exercises.saved.answers import as_saved
from coursekit.exercises.saved.as_shown import FIGURE
from coursekit.exercises.saved.draw import VARIANTS, Draw, Redraw
from coursekit.exercises.saved.draws_file import Edition, Kept

# In rising order. "distributions" is a calculator, and areas or critical values of z and χ².
Need: TypeAlias = Literal["calculator", "distributions", "notebook"]
NEEDS: tuple[Need, ...] = get_args(Need)

MOST_DRAWS = 500
FAIR_SEARCHED, MOST_SEARCHED = 20, 100  # Draws to look through, for the one that a student had.
MARGIN = 3  # Tolerances between the right answer and a mistake, and between two mistakes.
TAKEN = {"check", "hint", "solution", "letter", "marked"}  # What `q1.` already means.


@dataclass(kw_only=True, eq=False)
class Problem:
    """What a question sets one student: its numbers, its answers and its worked solution.

    All its text is plain, so write π₂ and not LaTeX.

    Args:
        given: The values that the student can use in code, as `q1.voters`. Round any that comes
            from a fit, because its last bits differ between processors.
        shown: What the student reads: paragraphs, printouts of several lines, and DataFrames.
        parts: What they hand in. Every student must have the same parts and marks.
        hints: Shown one at a time.
        working: The worked solution, in the same form as `shown`.

    Example:
        >>> from coursekit.exercises import Number, Problem
        >>> problem = Problem(
        ...     given={"voters": 100, "yes": 39},
        ...     shown=["Of 100 voters, 39 said yes."],
        ...     parts=[Number("against", "How many said no.", 61, places=0)],
        ...     working=["100 − 39 = 61."],
        ... )
    """

    given: Mapping[str, object] = field(default_factory=dict)
    shown: Sequence[str | pd.DataFrame] = ()
    parts: Sequence[Part]
    hints: Sequence[str] = ()
    working: Sequence[str | pd.DataFrame] = ()
    title: str = field(init=False, default="")
    start: int = field(init=False, default=0)  # The step of its variant's stream that it began at.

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
        slots = [part.slot(self.answers[part.name]) for part in self.parts]
        return Prompt(self.title, [as_block(block) for block in self.shown], given, slots)

    @property
    def numbers_and_letters(self) -> list[object]:
        """What a typed answer depends on. If this changes, one that was right may not be."""
        given = {name: as_saved(value) for name, value in self.prompt.given.items()}
        figures = sorted(FIGURE.findall(str(self.prompt.shown)))
        letters = [self.answers[part.name] for part in self.parts if part.options]
        return [given or figures, letters]

    @property
    def worked_solution(self) -> Sequence[str | pd.DataFrame]:
        """The key's working, or else the right answers alone."""
        parts = [part for part in self.parts if not part.by_hand]
        answers = [f"{part.asks} {part.described(self.answers[part.name])}" for part in parts]
        return self.working or answers

    def mistaken(self) -> list[tuple[str, Mistake, object]]:
        """Each known mistake, after the name of its part and before the answer that it gives."""
        return [(part.name, *slip) for part in self.parts for slip in part.slips(self.answers)]

    def nan_part(self) -> str | None:
        """A part whose right answer is not a number, if there is one."""
        answers = ((part, self.answers[part.name]) for part in self.parts)
        return next((part.name for part, right in answers if not part.agrees(right, right)), None)

    def flaw(self, between_mistakes: bool = True) -> str | None:
        """Why these numbers would not tell the right answer and each mistake apart, if so."""
        if name := self.nan_part():
            return f"the answer to {name} is NaN"
        for part in self.parts:
            right = self.answers[part.name]
            outcomes = [("the right answer", right)]
            outcomes += [(f"“{slip.title}”", value) for slip, value in part.slips(self.answers)]
            pairs = list(itertools.combinations(outcomes, 2))
            with_right = pairs[: len(outcomes) - 1]
            for (one, value), (other, other_value) in pairs if between_mistakes else with_right:
                if part.agrees(other_value, value, MARGIN):
                    return f"in {part.name}, {other} gives the same as {one}"
        return None


@dataclass
class Question:
    """A title, and a function that makes a problem out of a draw.

    Each variant is a stream of draws. It sets the one that it was handed out with, or else the
    first that has no flaw.
    """

    title: str
    pose: Callable[[Draw], Problem]
    _: KW_ONLY
    text: str = ""
    needs: Need | None = None
    solution: str = ""
    files: Mapping[str, bytes] = field(default_factory=dict)
    answer_corrected: bool = False
    number: int = 0
    seed: str = ""  # Its set's name and its function's, so that its place in the set may change.
    kept: Kept | None = None
    _variants: dict[int, Problem] = field(init=False, default_factory=dict, repr=False)
    _other_draws: dict[int, list[Problem]] = field(init=False, default_factory=dict, repr=False)

    @property
    def name(self) -> str:
        """Its function's, by which its draws are kept."""
        return self.seed.rpartition("/")[2]

    @property
    def marks(self) -> int:
        """What the question is out of."""
        return sum(part.marks for part in self.variant(0).parts)

    def variant(self, variant: int) -> Problem:
        """The problem for one variant."""
        if variant not in self._variants:
            with faults_of(f"Question {self.seed}"):
                problem = self._as_handed_out(variant) or self._first_fair(variant)
            self._refuse_bad_names(problem, like=self.variant(0) if variant else problem)
            self._variants[variant] = problem
        return self._variants[variant]

    def other_draws(self, variant: int) -> list[Problem]:
        """The problems that a variant might have set under other tolerances and mistakes.

        Release 0.1 kept no file of draws, so this is how its students' numbers are found.
        """
        if variant not in self._other_draws:
            found, fair = [], 0
            # A fault in a draw that nobody may have had must not stop a class being marked.
            with suppress(Exception):
                for problem in itertools.islice(self._stream(variant), MOST_SEARCHED):
                    found.append(problem)
                    fair += problem.flaw() is None
                    if fair == FAIR_SEARCHED:
                        break
            self._other_draws[variant] = found
        return self._other_draws[variant]

    def draws(self) -> Kept:
        """Every variant's draw, to hand out. They must be fair, unless they are out already."""
        self.variant(0)  # Reports a fault in the key with its line.
        if self.kept and self._is_out:
            return replace(
                self.kept, options=self._shuffled, shown=self.shown, edition=self.edition
            )
        for problem in self._problems:
            if flaw := problem.flaw():
                raise CoursekitError(f"Question {self.seed}: {_unfair(flaw)}")
        starts = tuple(problem.start for problem in self._problems)
        return Kept(self._ranges(starts[0]), starts, self._shuffled, self.shown, self.edition)

    @cached_property
    def shown(self) -> str:
        """A digest of every variant's numbers and right letters."""
        return digest(json.dumps([problem.numbers_and_letters for problem in self._problems]))

    @property
    def kept_edition(self) -> Edition:
        """The edition that last went out."""
        return self.kept.edition if self.kept else Edition()

    @cached_property
    def edition(self) -> Edition:
        """The edition that would go out now."""
        before = self.kept_edition
        if before.name and not self.has_changed:
            return before
        answers = {}
        for place, part in enumerate(self.variant(0).parts):
            own = [(each.parts[place], each.answers[part.name]) for each in self._problems]
            answers[part.name] = tuple(each.fingerprint(right) for each, right in own)
        name = digest(f"{before.name} {self.seed} {self.variant(0).prompt.words}")
        return Edition(name, answers, corrected=self.has_changed)

    @cached_property
    def has_changed(self) -> bool:
        """Whether it has other numbers, letters or right answers than when it last went out."""
        if self.kept and self.kept.shown not in ("", self.shown):
            return True
        return not all(map(self.still_has_answers, range(VARIANTS), self._problems))

    def still_has_answers(self, variant: int, problem: Problem) -> bool:
        """False if a variant is known to have gone out with other right answers than these."""
        if problem is not self.variant(variant):
            return True  # It is one of the other draws, of which nothing was kept.
        kept = self.kept_edition.answers
        parts = [part for part in problem.parts if part.name in kept]
        return all(p.still_has(kept[p.name][variant], problem.answers[p.name]) for p in parts)

    def relies_on_kept(self) -> bool:
        """Whether it has been edited so that, left to itself, it would set other draws."""
        problems = enumerate(self._problems)
        redrawn = (p.flaw() or p.start != self._first_fair(v).start for v, p in problems)
        return self.has_added_options() or any(redrawn)

    def has_added_options(self) -> bool:
        """Whether a choice has more options than were shuffled when it was handed out."""
        return self._shuffled != _options_in(self._problems)

    @cached_property
    def _problems(self) -> list[Problem]:
        return list(map(self.variant, range(VARIANTS)))

    @property
    def _shuffled(self) -> dict[str, int]:
        """For each choice, how many of its options are shuffled."""
        now, before = _options_in(self._problems), self.kept.options if self.kept else {}
        return {name: min(count, before.get(name, count)) for name, count in now.items()}

    @cached_property
    def _is_out(self) -> bool:
        return self.kept is not None and self.kept.ranges == self._ranges(self.kept.starts[0])

    @cached_property
    def _is_hopeless(self) -> bool:
        return not self._is_out and self.variant(0).flaw() is not None

    def _ranges(self, start: int) -> str:
        self._posed(0, draw := Draw(f"{self.seed}/0", start))
        return digest(repr(draw.ranges))

    def _as_handed_out(self, variant: int) -> Problem | None:
        if not (self.kept and self._is_out):
            return None
        return self._posed(variant, Draw(f"{self.seed}/{variant}", self.kept.starts[variant]))

    def _first_fair(self, variant: int) -> Problem:
        """Or the first of all: a tolerance widened for a regrade may leave none that is fair."""
        usable, flaw = None, "`draw.require` was never satisfied"
        for problem in self._stream(variant):
            if (found := problem.flaw()) is None:
                return problem
            usable, flaw = usable or (None if problem.nan_part() else problem), found
            if usable and variant and self._is_hopeless:
                break
        if usable is None:
            raise CoursekitError(_unfair(flaw))
        return usable

    def _stream(self, variant: int) -> Iterator[Problem]:
        draw = Draw(f"{self.seed}/{variant}")
        return filter(None, (self._posed(variant, draw) for _ in range(MOST_DRAWS)))

    def _posed(self, variant: int, draw: Draw) -> Problem | None:
        start = draw.step
        try:
            problem = self.pose(draw)
        except Redraw:
            return None
        problem.title, problem.start = self.title, start
        for part in problem.parts:
            count = self.kept.options.get(part.name) if self.kept else None
            part.shuffle(Draw(f"{self.seed}/{variant}/{part.name}"), count)
        return problem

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


def _options_in(problems: Sequence[Problem]) -> dict[str, int]:
    """For each choice, the most options that any variant has."""
    choices = [part for problem in problems for part in problem.parts if part.options]
    return {part.name: len(part.options) for part in sorted(choices, key=lambda p: len(p.options))}


def _unfair(flaw: str) -> str:
    return (
        f"No fair numbers were found in {MOST_DRAWS} draws: {flaw}. "
        "Widen its ranges, or ask for more decimal places."
    )


def _variable(name: str) -> bool:
    return name.isidentifier() and not keyword.iskeyword(name)


def question(
    title: str,
    *,
    text: str = "",
    needs: Need | None = None,
    solution: str = "",
    files: Mapping[str, bytes] | None = None,
    answer_corrected: bool = False,
) -> Callable[[Callable[[Draw], Problem]], Question]:
    """Mark a function in a key as a question.

    The function takes a `Draw` and returns a `Problem`. Questions are numbered in the order
    written, and keep their numbers once they have been handed out. Do not rename the function after
    that, since the students' numbers follow from its name.

    Args:
        title: The question's heading.
        text: For a set with no solved notebook: Markdown that is the same for every student.
        needs: "calculator", "distributions" (a calculator and tables of z and χ²) or "notebook".
        solution: For a set with no solved notebook: code that sets a variable for each part. In it,
            `q` is the question, as in `q.voters`.
        files: Files that students get with this question, by name.
        answer_corrected: True if the key's answer was wrong, and has been put right since the
            question went out. Students who saw the same words are then marked against it, and are
            not held.

    Returns:
        The decorator.

    Example:
        >>> from coursekit.exercises import Number, Problem, question
        >>> @question("Odds")
        ... def odds(draw):
        ...     p = draw.number(0.1, 0.9)
        ...     part = Number("odds", "The odds.", p / (1 - p))
        ...     return Problem(shown=[f"p = {p}"], parts=[part])
        >>> odds.marks
        1
    """
    if needs not in (None, *NEEDS):
        raise CoursekitError(f"A question cannot need {needs!r}. {suggestion(needs, NEEDS)}")

    def declared(pose: Callable[[Draw], Problem]) -> Question:
        return Question(
            title,
            pose,
            text=text,
            needs=needs,
            solution=solution,
            files=files or {},
            answer_corrected=answer_corrected,
        )

    return declared
