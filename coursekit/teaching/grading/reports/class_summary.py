"""What a class found hard."""

from collections import Counter, defaultdict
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
    """One set's questions, hardest first. An answer that is held is left out.

    So is a whole question until a person has marked its writing: the blanks are settled first.
    """
    difficulties = []
    for answers in zip(*(grade.marked for grade in grades), strict=True):
        known = [question for question in answers if question.verdicts and not _is_held(question)]
        if known and not any(question.waiting for question in known):
            counts = Counter(map(_outcome, known))
            earned = mean(q.score / q.out_of if q.out_of else 1 for q in known)
            outcomes = {outcome: counts[outcome] for outcome in OUTCOMES}
            difficulties.append(Difficulty(known[0].number, known[0].title, earned, outcomes))
    return sorted(difficulties, key=lambda difficulty: difficulty.earned)


def commonest_mistakes(grades: Sequence[Grade]) -> list[MistakeCount]:
    """The mistakes that were recognised, commonest first."""
    files, numbers = defaultdict(set), defaultdict(set)
    for place, grade in enumerate(grades):
        for question, verdict in grade.parts():
            if verdict.mistake and not verdict.doubt:
                files[verdict.mistake.title].add(place)
                numbers[verdict.mistake.title].add(question.number)
    counts = [MistakeCount(title, len(files[title]), sorted(numbers[title])) for title in files]
    return sorted(counts, key=lambda mistake: (-mistake.count, mistake.title))


def _is_held(question: Marked) -> bool:
    return any(verdict.waiting and verdict.doubt for verdict in question.verdicts)


def _outcome(question: Marked) -> str:
    full, some, none, blank = OUTCOMES
    if not attempted(question) and not question.score:
        return blank
    if question.score == question.out_of:
        return full
    return some if question.score else none
