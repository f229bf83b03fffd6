"""Which questions go on the paper, and what is said with them there."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from coursekit.errors import CoursekitError, listing
from coursekit.exercises.questions.calculator import introduction, needs, text_of
from coursekit.exercises.questions.problems import Question
from coursekit.exercises.saved.cells import ASK, code_of
from coursekit.exercises.sets import QuestionSet, shipped_sets
from coursekit.teaching.exams.tables import Tails, is_served
from coursekit.teaching.exams.wording import (
    ABOUT_THE_COURSE,
    TIME_TO_ALLOW,
    for_paper,
    only_sentences,
)
from coursekit.teaching.grading.command import named_set

ON_PAPER = "on-paper"
PICKS = re.compile(r"(?P<name>.{2,}):(?P<numbers>[^/\\]*)")  # C: is a drive, not a set.
SPAN = re.compile(r" *(\d{1,3}) *(?:[-–] *(\d{1,3}) *)?")
# "Question 4 of the survey" is not one of the set's.
REFERENCE = re.compile(r"\b([Qq]uestion)s? (\d+(?:(?:, | and | to )\d+)*)\b(?! of\b)")


@dataclass(frozen=True, eq=False)
class Section:
    """Questions from one set, by their numbers on the paper."""

    source: QuestionSet
    questions: Mapping[int, Question]
    tails: Mapping[int, Tails]  # For those that need an area or a critical value of z or χ².

    @property
    def introduction(self) -> str:
        """What the set says above its first question, as far as a candidate needs it."""
        text = only_sentences(self._introduction(), self._concerns_candidates)
        return REFERENCE.sub(self._renumbered, text).strip()

    def text(self, number: int) -> str:
        """The Markdown of a question on the paper, less its heading."""
        _, _, text = text_of(self.source, self.questions[number].number).lstrip().partition("\n")
        for reference in REFERENCE.finditer(text):
            if not self._on_paper(reference):
                raise CoursekitError(
                    f"Question {self.questions[number].number} of {self.source.name} refers to "
                    f"{reference[0].lower()}, which is not on the paper. Pick both, or neither."
                )
        return REFERENCE.sub(self._renumbered, for_paper(text))

    @property
    def has_unprinted_introduction(self) -> bool:
        return self._introduction().strip() != self._introduction(whole=True).strip()

    def _introduction(self, whole: bool = False) -> str:
        """A lecturer's may be about the homework, such as when it is due, so it must be tagged."""
        tag = "" if whole or self.source.name in shipped_sets() else ON_PAPER
        return re.sub(r"\A# .*", "", for_paper(introduction(self.source, tag)))

    def _concerns_candidates(self, sentence: str) -> bool:
        is_aside = self.source.name in shipped_sets() and ABOUT_THE_COURSE.search(sentence)
        if is_aside or TIME_TO_ALLOW.match(sentence):
            return False
        return all(map(self._on_paper, REFERENCE.finditer(sentence)))

    def _on_paper(self, reference: re.Match[str]) -> list[int]:
        spans = re.findall(r"(\d+)(?: to (\d+))?", reference[2])
        return [
            number
            for number, question in self.questions.items()
            if any(int(first) <= question.number <= int(last or first) for first, last in spans)
        ]

    def _renumbered(self, reference: re.Match[str]) -> str:
        if not (numbers := self._on_paper(reference)):
            return reference[0]
        if len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1:
            return f"{reference[1]}s {numbers[0]} to {numbers[-1]}"
        return f"{reference[1]}{'s' * (len(numbers) > 1)} {listing(numbers, len(numbers))}"


def select(names: Sequence[str]) -> tuple[list[Section], list[str]]:
    """The sections for arguments such as `02-softmax:4,1`, and remarks on what was left out."""
    sections: list[Section] = []
    remarks, seeds = [], list[str]()
    for name in names:
        picks = PICKS.fullmatch(name)
        source = named_set(picks["name"] if picks else name).as_written()
        needed = needs(source)
        numbers = list(_picked(picks["numbers"], source)) if picks else list(needed)
        wanted = [source.questions[number - 1] for number in numbers]
        tails = {n: _tails(source, n) for n, need in needed.items() if need == "distributions"}
        chosen = [
            each
            for each in wanted
            if needed[each.number] == "calculator"
            or (each.number in tails and is_served(each.variant(0), tails[each.number]))
        ]
        if unfit := [question.number for question in wanted if question not in chosen]:
            which = f"question{'s' * (len(unfit) > 1)} {listing(unfit)} of {source.name}"
            if picks or not chosen:
                raise CoursekitError(
                    f"A paper cannot set {which}: it takes only questions that need no computer. "
                    'If that is so, give the question `needs="calculator"` in its key.'
                )
            remarks.append(f"Only calculator questions are set, so this leaves out {which}.")
        questions = dict(enumerate(chosen, start=len(seeds) + 1))
        for question in chosen:
            if question.seed in seeds:
                raise CoursekitError(f"Question {question.number} of {source.name} comes twice.")
            seeds.append(question.seed)
        own = {n: tails[each.number] for n, each in questions.items() if each.number in tails}
        sections.append(Section(source, questions, own))
        if sections[-1].has_unprinted_introduction:
            how = f"tag its cell `{ON_PAPER}`" if source.has_notebook else "give it with --rubric"
            remarks.append(
                f"The paper leaves out the introduction of {source.name}. If candidates need any "
                f"of it, {how}."
            )
    return sections, remarks


def _tails(source: QuestionSet, number: int) -> Tails:
    """Which distributions a question's solution uses. Either, if it does not say."""
    _, *pieces = ASK.split("\n".join(map(code_of, source.solved_cells)))
    code = dict(zip(pieces[::2], pieces[1::2], strict=True)).get(str(number), "")
    normal, chi_squared = (bool(re.search(f, code)) for f in (r"norm\.|ndtr", r"chi2\.|chdtr"))
    return "either" if normal == chi_squared else "normal" if normal else "χ²"


def _picked(numbers: str, source: QuestionSet) -> Iterator[int]:
    for piece in numbers.split(","):
        span = SPAN.fullmatch(piece)
        first, last = (int(span[1]), int(span[2] or span[1])) if span else (0, 0)
        if not 1 <= first <= last <= len(source.questions):
            raise CoursekitError(
                f"{source.name} has questions 1 to {len(source.questions)}, so {piece!r} picks "
                "none. Write them after a colon, as in SET:1,3-5."
            )
        yield from range(first, last + 1)
