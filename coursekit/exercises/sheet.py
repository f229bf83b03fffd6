"""A set as a student meets it in the notebook."""

from dataclasses import dataclass, field
from pathlib import Path

from coursekit.errors import CoursekitError
from coursekit.exercises import feedback
from coursekit.exercises.asked import CLOSED, NO_ID, Asked
from coursekit.exercises.closed import QUESTIONS, closed_prompts
from coursekit.exercises.draw import normal_id
from coursekit.exercises.marking import Marked
from coursekit.exercises.panels import Message
from coursekit.exercises.problems import Problem
from coursekit.exercises.prompts import Prompt
from coursekit.exercises.records import Record
from coursekit.exercises.sets import KEY, load_set

# The sheet last opened for each set. A question asked under another ID must not be checked.
_opened: dict[str, "Sheet"] = {}


def open_set(name: str, student: object = "") -> "Sheet":
    """Open a set with one student's numbers: from this folder, or else from the course."""
    student = normal_id(student)
    closed, key = Path(name + QUESTIONS), Path(name + KEY)
    if closed.is_file():
        sheet = Sheet(name, student, closed_prompts(closed, student), problems=None)
    else:
        try:
            questions = load_set(key if key.is_file() else name)
        except CoursekitError as error:
            advice = "If a file came with this notebook, put it in the same folder."
            raise CoursekitError(f"{error} {advice}") from None
        problems = [questions.problem(q.number, student) for q in questions.questions]
        sheet = Sheet(name, student, [problem.prompt for problem in problems], problems)
    before = _opened.get(name)
    if before and (before.student, before.prompts) == (student, sheet.prompts):
        sheet.records, sheet.marks = before.records, before.marks
    _opened[name] = sheet

    lines = [f"These are the numbers for ID `{student}`." if student else NO_ID]
    if before and before.student != student:
        lines.append("The ID has changed, and the numbers with it. Run every cell below again.")
    lines.append(f"There are {len(sheet.prompts)} questions, worth {sheet.out_of} marks.")
    page = feedback.note(*lines, *([] if sheet.problems else [CLOSED]))
    Message(page, Record(name, student)).show()
    return sheet


@dataclass(repr=False)
class Sheet:
    """One student's questions, and what they have checked since the kernel started."""

    name: str
    student: str
    prompts: list[Prompt]
    problems: list[Problem] | None  # None for a closed set.
    records: dict[int, Record] = field(default_factory=dict)
    marks: dict[int, Marked] = field(default_factory=dict)

    @property
    def out_of(self) -> int:
        """The marks for the whole set."""
        return sum(slot.marks for prompt in self.prompts for slot in prompt.slots)

    @property
    def superseded(self) -> bool:
        """Whether the set has since been opened under another ID."""
        return _opened[self.name].student != self.student

    def ask(self, number: int) -> Asked:
        """Show a question."""
        if number not in range(1, len(self.prompts) + 1):
            raise CoursekitError(f"The questions are numbered from 1 to {len(self.prompts)}.")
        Message(feedback.prompt_page(number, self.prompts[number - 1])).show()
        return Asked(self, number)

    def progress(self) -> None:
        """Show how far you have come."""
        table = feedback.progress_page(self.prompts, self.records, self.marks)
        Message(table).show()
        advice = "This counts the checks run since the kernel started. Save before you hand in."
        Message(feedback.note(self.standing(), advice)).show()

    def standing(self) -> str:
        """Progress in a line."""
        if self.problems:
            score = sum(marked.score for marked in self.marks.values())
            return f"The set so far: {score} of {self.out_of} marks."
        begun = sum(not record.blank for record in self.records.values())
        return f"The set so far: answers recorded for {begun} of {len(self.prompts)} questions."
