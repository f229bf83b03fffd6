"""The questions of a set that a quiz can ask, each in several versions, as HTML."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from coursekit.display.formatting import counted
from coursekit.errors import CoursekitError
from coursekit.exercises.feedback import blocks_html
from coursekit.exercises.questions.calculator import introduction, needs, text_of
from coursekit.exercises.questions.problems import Problem, Question
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.sets import HOMEWORK, QuestionSet, shipped_sets
from coursekit.page import as_html
from coursekit.teaching.exams.selection import REFERENCE, Section
from coursekit.teaching.exams.wording import for_paper, slot_to_show
from coursekit.teaching.markdown import for_mathjax, standalone_html
from coursekit.teaching.platforms.quizzes.answers import (
    Box,
    Option,
    boxes_of,
    inline_html,
    options_of,
)

PICTURE = re.compile(r"!\[.*?\]\(|<img\b")
CELL = re.compile(r'<(t[dh])(?: style="([^"]*)")?>')


@dataclass(frozen=True)
class QuizPart:
    """It has boxes, or options, or else is answered in words."""

    asks: str
    marks: int
    precision: str = ""
    boxes: list[Box] = field(default_factory=list)
    options: list[Option] = field(default_factory=list)
    several: bool = False  # Whether more than one option may be ticked.
    guide: str = ""  # The model answer and mark scheme, if a person marks it.

    @property
    def html(self) -> str:
        how = "tick all that apply" if self.several else self.precision
        worth = ", ".join(filter(None, [how, counted(self.marks, "mark")]))
        return f"<p><strong>{self.asks}</strong> [{worth}]</p>"


@dataclass(frozen=True)
class Version:
    """One question with one draw of its numbers."""

    text: str
    parts: list[QuizPart]
    working: str

    def asking_only(self, place: int) -> str:
        """The question as far as one part, for a student who has the others with other numbers."""
        steps = "".join(f"<li>{part.asks}</li>" for part in self.parts[:place])
        if steps:
            lead = "These steps come before this part. If you need one, work it from these numbers."
            steps = f"<p>{lead}</p><ul>{steps}</ul>"
        return self.text + steps + self.parts[place].html


@dataclass(frozen=True)
class QuizQuestion:
    number: int
    title: str
    versions: list[Version]  # They all have the same parts and marks.


@dataclass(frozen=True)
class Quiz:
    name: str
    introduction: str
    questions: list[QuizQuestion]
    remarks: list[str]  # For the lecturer.
    solutions: bool  # Whether to include them where the file cannot say when they are shown.

    @property
    def marks(self) -> int:
        parts = [part for each in self.questions for part in each.versions[0].parts]
        return sum(part.marks for part in parts)


def make_quiz(source: QuestionSet, copies: int, solutions: bool = False) -> Quiz:
    """A set's questions that need no notebook, each in up to `copies` different versions."""
    if copies > VARIANTS:
        raise CoursekitError(f"A question has {VARIANTS} versions at most. Ask for fewer --copies.")
    reasons = _reasons_to_leave_out(source)
    questions, few = [], []
    for question in source.questions:
        if question.number in reasons:
            continue
        versions = _versions(source, question, copies)
        if not versions:
            reasons[question.number] = "its answer cannot be told from a slip, or is infinite"
            continue
        questions.append(QuizQuestion(question.number, question.title, versions))
        if len(versions) < copies:
            count = f"{len(versions)} version{'s' * (len(versions) > 1)}"
            few.append(f"Question {question.number} has only {count}.")
    left_out = [
        f"Left out: question {each.number}, {each.title!r}, as {reasons[each.number]}."
        for each in source.questions
        if each.number in reasons
    ]
    if not questions:
        raise CoursekitError("\n".join([f"No question of {source.name} suits a quiz.", *left_out]))
    opening = _markdown_html(_introduction(source, [each.number for each in questions]))
    return Quiz(source.name, opening, questions, left_out + few, solutions)


def _reasons_to_leave_out(source: QuestionSet) -> dict[int, str]:
    reasons = {}
    needed = needs(source)
    for question in source.questions:
        slots = question.variant(0).prompt.slots
        if any(slot.field is None for slot in slots):
            reasons[question.number] = "its answer is code or a plot"
        elif needed[question.number] == "notebook":
            reasons[question.number] = "it needs the notebook"
        elif PICTURE.search(text_of(source, question.number)):
            reasons[question.number] = "it shows a picture"
    for question in source.questions:
        for reference in REFERENCE.finditer(_text(source, question)):
            for number in map(int, re.findall(r"\d+", reference[2])):
                if number in reasons:
                    reasons.setdefault(question.number, f"it refers to question {number}")
    return reasons


def _introduction(source: QuestionSet, numbers: list[int]) -> str:
    """A lecturer's is kept whole. The course's speak of its lessons, so are cut as on paper."""
    if source.name in shipped_sets():
        asked = {number: source.questions[number - 1] for number in numbers}
        return Section(source, asked, {}).introduction
    if source.key.suffix == HOMEWORK:
        return ""  # It is not the lecturer's, and it promises follow-through, which a quiz lacks.
    return re.sub(r"\A# .*", "", for_paper(introduction(source)))


def _text(source: QuestionSet, question: Question) -> str:
    """Its Markdown, less its heading."""
    return for_paper(text_of(source, question.number).lstrip().partition("\n")[2])


def _versions(source: QuestionSet, question: Question, copies: int) -> list[Version]:
    heading = f"<h4>{question.number}. {as_html(question.title)}</h4>"
    text = heading + _markdown_html(_text(source, question))
    versions: dict[str, Version] = {}
    for variant in range(VARIANTS):
        problem = question.variant(variant)
        asked = [(slot.asks, sorted(slot.options)) for slot in problem.prompt.slots]
        content = repr((problem.prompt.shown, asked))
        is_finite = all(part.is_finite(problem.answers[part.name]) for part in problem.parts)
        if content in versions or not is_finite:
            continue
        parts = [_quiz_part(question, problem, at, text) for at in range(len(problem.parts))]
        if not any(map(_lets_a_slip_pass, parts)):
            shown = _with_room(blocks_html(problem.prompt.shown))
            working = _with_room(blocks_html(problem.worked_solution))
            versions[content] = Version(text + shown, parts, working)
        if len(versions) == copies:
            break
    return list(versions.values())


def _quiz_part(question: Question, problem: Problem, place: int, text: str) -> QuizPart:
    part = problem.parts[place]
    right = problem.answers[part.name]
    said = f"{text} {problem.prompt.shown} {part.asks}"
    slot = slot_to_show(question, problem, part, said)
    plain = QuizPart(inline_html(for_paper(part.asks)), part.marks, slot.precision)
    field = slot.field
    assert field is not None  # Such a question has been left out.
    if field.control == "boxes":
        return replace(plain, boxes=boxes_of(problem, part, field))
    if field.control == "options":
        return replace(plain, options=options_of(problem, part, field), several=field.several)
    return replace(plain, guide=_guide(part.text(right).split("\n\n"), part.accepted(right, ())))


def _guide(model: Sequence[str], scheme: Sequence[str]) -> str:
    paragraphs = "".join(f"<p>{inline_html(paragraph)}</p>" for paragraph in model)
    points = "".join(f"<li>{inline_html(point)}</li>" for point in scheme)
    return (
        f"<p><strong>A model answer</strong></p>{paragraphs}"
        f"<p><strong>Mark scheme</strong></p><ul>{points}</ul>"
    )


def _lets_a_slip_pass(part: QuizPart) -> bool:
    """Whether some named mistake would leave every box right."""
    return bool(part.boxes and frozenset.intersection(*(box.missed for box in part.boxes)))


def _markdown_html(markdown: str) -> str:
    return _with_room(standalone_html(markdown, for_mathjax))


def _with_room(html: str) -> str:
    """A platform's own styles leave no space between a table's cells."""

    def padded(cell: re.Match[str]) -> str:
        return f'<{cell[1]} style="padding:0.2em 0.8em;{cell[2] or "text-align:right"}">'

    return CELL.sub(padded, html)
