"""What a class found hard."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import mean

from coursekit.exercises.marking import Marked
from coursekit.teaching.grading.grades import Grade, attempted

OUTCOMES = ("Full marks", "Some marks", "No marks", "Not answered")


@dataclass(frozen=True)
class Difficulty:
    """How the class did on one question."""

    number: int
    title: str
    earned: float
    """The share of its marks that were earned."""
    outcomes: dict[str, int]


@dataclass(frozen=True)
class MistakeCount:
    """One mistake, counted once for each hand-in that shows it."""

    title: str
    count: int
    questions: list[int]


def one_each(grades: Sequence[Grade]) -> list[Grade]:
    """One hand-in for each ID: the one with most answers, or the last of those by name."""
    fullest_last = sorted(enumerate(grades), key=lambda each: each[1].answered)
    return list({grade.student.lstrip("0") or row: grade for row, grade in fullest_last}.values())


def hardest_questions(grades: Sequence[Grade]) -> list[Difficulty]:
    """One set's questions, hardest first. Work that awaits a rerun is left out.

    So is a whole question until a person has finished marking it: the blanks are settled first.
    """
    difficulties = []
    for answers in zip(*(grade.marked for grade in grades), strict=True):
        known = [q for q, g in zip(answers, grades, strict=True) if q.number not in g.unknown]
        if known and not any(question.waiting for question in answers):
            counts = Counter(map(_outcome, known))
            earned = mean(q.score / q.out_of if q.out_of else 1 for q in known)
            outcomes = {outcome: counts[outcome] for outcome in OUTCOMES}
            difficulties.append(Difficulty(known[0].number, known[0].title, earned, outcomes))
    return sorted(difficulties, key=lambda difficulty: difficulty.earned)


def commonest_mistakes(grades: Sequence[Grade]) -> list[MistakeCount]:
    """The mistakes that were recognised, commonest first."""
    made = [
        (verdict.mistake.title, who, question.number)
        for who, grade in enumerate(grades)
        for question in grade.marked
        for verdict in question.verdicts
        if verdict.mistake
    ]
    counts = Counter(title for title, _ in sorted({(title, who) for title, who, _ in made}))
    return [
        MistakeCount(title, count, sorted({number for other, _, number in made if other == title}))
        for title, count in counts.most_common()
    ]


def _outcome(question: Marked) -> str:
    full, some, none, blank = OUTCOMES
    if not attempted(question) and not question.score:
        return blank
    return full if question.score == question.out_of else some if question.score else none
