"""A kind of question: how it is declared, tried on a study, and made into a question."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from coursekit.derivations.arrays import Array
from coursekit.errors import CoursekitError
from coursekit.exercises import Draw, Problem, question
from coursekit.exercises.kinds.common import wording
from coursekit.exercises.kinds.common.study import Study
from coursekit.exercises.parts.by_hand import ByHand
from coursekit.exercises.parts.part import Part
from coursekit.exercises.questions.problems import Need, Question
from coursekit.exercises.saved.draw import Redraw

Pose = Callable[[Study, Draw], Problem]

# A variant gets 500 draws. If 6 in 100 are fair, no variant will run out.
TRIALS, ENOUGH_FAIR = 100, 6
MODELS = ("binary", "multinomial", "ordinal")
GUESSES = (0, 0.5, 1)
MOST_MARKS = 100


class Unsuitable(CoursekitError):
    """The study cannot support this kind of question. The message is the reason."""


@dataclass(frozen=True)
class Kind:
    """A ready-made question. Call it with a study, in a key, to get a question of your own."""

    title: str
    pose: Pose
    needs: Need
    models: Sequence[str] = MODELS  # Those that it is about.
    is_read_off: bool = False  # Whether an answer may be one of the printed figures.
    files: Callable[[Study], Mapping[str, bytes]] | None = None
    solution: Callable[[Study], str] | None = None

    def __call__(
        self, study: Study, *, marks: int | None = None, title: str = "", say: str = ""
    ) -> Question:
        """This kind of question, on a study.

        Args:
            study: The result of `kinds.study(fit)`.
            marks: For the whole question, to be shared among its parts in the usual proportions.
            title: A heading in place of the usual one.
            say: A sentence of your own, in plain text, to open the question.

        Returns:
            The question, to be named in a key.

        Example:
            >>> from coursekit.exercises import kinds
            >>> votes = kinds.study(ck.multinomial("party ~ age + degree", ck.data.voters()))
            >>> kinds.odds_ratio(votes, marks=6, say="The survey was made in 1996.").marks
            6
        """
        declare = question(
            wording.tidy(title) or self.title,
            needs=self.needs,
            solution=self.solution(study) if self.solution else "",
            files=self.files(study) if self.files else None,
        )
        return declare(partial(self._problem, study, marks, say))

    def example(self, study: Study, marks: int | None = None) -> Problem:
        """One version, once it is clear that every student can have one. Raises Unsuitable."""
        draw = Draw("trial")
        fair = 0
        for _ in range(TRIALS):
            with suppress(Redraw):
                problem = self._problem(study, marks, "", draw)
                for part in problem.parts:
                    part.shuffle(draw)
                fair += problem.flaw() is None
                if fair == ENOUGH_FAIR:
                    return problem
        raise Unsuitable(
            "with this model's figures, a guess or a usual slip would too often come out right"
        )

    def _problem(self, study: Study, marks: int | None, say: str, draw: Draw) -> Problem:
        if study.model not in self.models:
            raise Unsuitable(
                f"it is about {' or '.join(self.models)} models, and not {study.model} ones"
            )
        problem = self.pose(study, draw)
        figures = _figures(problem.given)
        answers: dict[str, object] = {}
        for part in problem.parts:
            if part.is_count() or part.tolerance(1):  # Only numbers can be near a guess.
                answers[part.name] = part.worked(part.answer, answers)
                right = np.asarray(answers[part.name], dtype=float)
                printed = [x for x in figures if not (self.is_read_off and abs(x) == abs(right))]
                draw.require(not _is_guessable(part, right, printed))
        opening = [wording.tidy(say)] if say.strip() else []
        parts = problem.parts if marks is None else _out_of(marks, problem.parts)
        return replace(problem, shown=[*opening, *problem.shown], parts=parts)


def kind(
    title: str,
    needs: Need = "calculator",
    models: Sequence[str] = MODELS,
    is_read_off: bool = False,
) -> Callable[[Pose], Kind]:
    """Declare a kind: a function from a study and a draw to a problem, or to `Unsuitable`."""
    return lambda pose: Kind(title, pose, needs, models, is_read_off)


def _figures(given: Mapping[str, object]) -> list[float]:
    arrays = [np.ravel(np.asarray(value)) for value in given.values()]
    return [float(x) for array in arrays if array.dtype.kind in "if" for x in array]


def _is_guessable(part: Part, right: Array, printed: Sequence[float]) -> bool:
    """Whether a round number, a printed one, or the answer turned about would pass for it."""
    if part.is_count():
        return False  # A count is what the model makes it.
    figures = [*GUESSES, 1 / right.size] if right.ndim else [*GUESSES, *printed]
    with np.errstate(divide="ignore"):
        guesses = [-right, 1 / right, 1 - right, *(np.full(right.shape, x) for x in figures)]
    distances = np.abs(np.array(guesses) - right).reshape(len(guesses), -1).max(axis=1)
    return part.agrees(guesses[distances.argmin()], right, 1.5)


def _out_of(marks: int, parts: Sequence[Part]) -> list[Part]:
    """The parts, with these marks shared among them in proportion to their own."""
    if not len(parts) <= marks <= MOST_MARKS:
        raise CoursekitError(
            f"Its marks must be from {len(parts)}, one for each part, to {MOST_MARKS}."
        )
    shares = [1] * len(parts)
    for _ in range(marks - len(parts)):
        neediest = max(range(len(parts)), key=lambda i: parts[i].marks / (shares[i] + 0.5))
        shares[neediest] += 1
    scaled: list[Part] = []
    for part, share in zip(parts, shares, strict=True):
        if isinstance(part, ByHand):
            scheme = {point: worth * share / part.marks for point, worth in part.scheme.items()}
            scaled.append(replace(part, marks=share, scheme=scheme))
        else:
            scaled.append(replace(part, marks=share))
    return scaled
