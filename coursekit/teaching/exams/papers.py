"""One candidate's paper: its numbers, and its code.

The numbers are not among the variants that practice uses. They are drawn afresh from the exam's
seed, the candidate and the question, so nobody's paper depends on who else is sitting.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from coursekit.errors import CoursekitError
from coursekit.exercises.parts.part import LETTERS, Part
from coursekit.exercises.questions.problems import MOST_DRAWS, Problem, Question, faults_of
from coursekit.exercises.saved.draw import Draw, Redraw, normal_id
from coursekit.teaching.exams.selection import Section
from coursekit.teaching.exams.tables import Tails, for_tables, is_readable

SYMBOLS = "34679ACDEFGHJKMNPQRTUVWXY"  # None is easily misread as another.
TRIES_TO_DIFFER = 20


@dataclass(frozen=True)
class Candidate:
    """Someone on the roster, or else a numbered copy, or one of the versions that many share."""

    id: str = ""
    name: str = ""
    copy: int = 0
    version: str = ""  # Its letter.

    @property
    def key(self) -> str:
        if self.version:
            return f"version {self.version}"
        # Spreadsheets drop leading zeros.
        return f"copy {self.copy}" if self.copy else f"id {normal_id(self.id).lstrip('0')}"

    @property
    def label(self) -> str:
        """For the head of a page."""
        if self.version:
            return f"Version {self.version}"
        return f"Copy {self.copy}" if self.copy else self.name or self.id


@dataclass(frozen=True)
class Paper:
    seed: str
    candidate: Candidate
    problems: Mapping[int, Problem]  # By their numbers on the paper.
    draws: Mapping[str, int]  # Which draw each question took.
    version: "Paper | None" = None  # The one whose numbers and scheme it shares.
    seat: int = 0  # Its place among those that share them.

    @cached_property
    def code(self) -> str:
        """It follows from what is asked, so a scheme with this code is for these numbers."""
        if self.version:
            return f"{self.version.code}-{self.seat:03}"
        prompts = [problem.prompt for problem in self.problems.values()]
        asked = [[p.shown, [(s.asks, s.options, s.precision) for s in p.slots]] for p in prompts]
        number = int(hashed(self.seed, self.candidate.key, asked), 16)
        code = "".join(SYMBOLS[number // len(SYMBOLS) ** n % len(SYMBOLS)] for n in range(8))
        return f"{code[:4]}-{code[4:]}"

    @cached_property
    def digests(self) -> tuple[str, ...]:
        """A digest of each question, whatever the order of its options."""
        prompts = (problem.prompt for problem in self.problems.values())
        return tuple(
            hashed(p.shown, [(s.asks, sorted(s.options)) for s in p.slots]) for p in prompts
        )

    @property
    def marks(self) -> int:
        return sum(part.marks for problem in self.problems.values() for part in problem.parts)


def hashed(*values: object) -> str:
    return hashlib.sha256(json.dumps(values).encode()).hexdigest()


def fresh_paper(
    seed: str, sections: Sequence[Section], candidate: Candidate, taken: set[tuple[str, ...]]
) -> Paper:
    """A paper with fair numbers. A numbered copy also differs from those before it, if it can.

    A named paper does not try to, since a late addition to the roster might then change it.
    """
    for attempt in range(TRIES_TO_DIFFER if candidate.copy or candidate.version else 1):
        problems, draws = {}, {}
        for number, question, tails in _questions(sections):
            fair = _first_fair(question, f"{seed}/{candidate.key}", attempt * MOST_DRAWS, tails)
            draws[question.seed], problems[number] = fair
        paper = Paper(seed, candidate, problems, draws)
        if paper.digests not in taken:
            break
    return paper


def same_paper(
    seed: str, sections: Sequence[Section], candidate: Candidate, draws: Mapping[str, int]
) -> Paper | None:
    """A paper with the draws that it had before, though a new tolerance might call them unfair."""
    problems = {}
    for number, question, tails in _questions(sections):
        draw = draws.get(question.seed)
        stream = f"{seed}/{candidate.key}"
        if draw is None or (problem := _posed(question, stream, draw, tails)) is None:
            return None
        problems[number] = problem
    return Paper(seed, candidate, problems, draws)


def _questions(sections: Sequence[Section]) -> Iterator[tuple[int, Question, Tails | None]]:
    for section in sections:
        yield from ((n, each, section.tails.get(n)) for n, each in section.questions.items())


def _first_fair(
    question: Question, stream: str, first: int, tails: Tails | None
) -> tuple[int, Problem]:
    """If a table can never tell two mistakes apart, it is enough that neither earns the mark."""
    flaw: str | None = "`draw.require` was never satisfied"
    second_best = None
    for draw in range(first, first + MOST_DRAWS):
        if problem := _posed(question, stream, draw, tails):
            with faults_of(f"Question {question.seed}"):
                flaw = problem.flaw() if is_readable(problem) else "it lies outside the χ² table"
            if flaw is None:
                return draw, problem
            if tails and not second_best and _has_clear_answers(problem):
                second_best = draw, problem
    if second_best:
        return second_best
    raise CoursekitError(
        f"Question {question.seed} gave no fair numbers in {MOST_DRAWS} draws: {flaw}. "
        "Change its ranges or its decimal places, or leave it off the paper."
    )


def _has_clear_answers(problem: Problem) -> bool:
    return is_readable(problem) and problem.flaw(between_mistakes=False) is None


def _posed(question: Question, stream: str, draw: int, tails: Tails | None) -> Problem | None:
    seed = f"{stream}/{question.seed}/{draw}"
    with faults_of(f"Question {question.seed}"):
        try:
            problem = question.pose(Draw(seed))
        except Redraw:
            return None
        for part in problem.parts:
            _shuffle(part, f"{seed}/{part.name}")
        problem = for_tables(problem, tails) if tails else problem
        if sum(part.marks for part in problem.parts) != question.marks:
            raise CoursekitError("it must have the same marks for every student.")
        problem.prompt  # noqa: B018 (A fault in an answer is reported here, with the key's line.)
    return problem


def _shuffle(part: Part, seed: str) -> None:
    """Into an order that stays if the key is corrected as to which option is right."""
    part.shuffle(draw := Draw(seed))
    texts = sorted(part.options.values())
    part.options = dict(zip(LETTERS, draw.sample(texts, len(texts)), strict=False))
