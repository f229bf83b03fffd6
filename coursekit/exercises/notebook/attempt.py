"""One student's attempt at a set: their questions, and how far they are known to have come."""

from collections.abc import Sequence
from dataclasses import dataclass

from coursekit.exercises.marking import Marked, mark
from coursekit.exercises.notebook.course_folder import CourseFolder
from coursekit.exercises.notebook.kernel import KERNEL, RunCheck
from coursekit.exercises.questions.problems import Problem
from coursekit.exercises.questions.prompts import Prompt
from coursekit.exercises.saved.records import Record, combined


@dataclass(repr=False)
class Attempt:
    """A set with one student's numbers. It knows only the checks run since the kernel started."""

    name: str
    student: str
    prompts: list[Prompt]
    problems: list[Problem] | None  # None for a closed set.
    data: str  # The digest of its key's data files.
    seeds: Sequence[str] = ()  # Of its questions, if it is open.
    folder: CourseFolder | None = None

    @property
    def count(self) -> int:
        """How many questions there are, less any that has been withdrawn."""
        return sum(bool(prompt.slots) for prompt in self.prompts)

    @property
    def out_of(self) -> int:
        """The marks for the whole set."""
        return sum(slot.marks for prompt in self.prompts for slot in prompt.slots)

    @property
    def superseded(self) -> bool:
        """Whether the set has since been opened under another ID."""
        return KERNEL.students[self.name] != self.student

    @property
    def records(self) -> dict[int, Record]:
        """The answers that count, by question."""
        found = {
            number: [check.record for check in self._checks(number) if check.record]
            for number in range(1, len(self.prompts) + 1)
        }
        return {number: combined(records) for number, records in found.items() if records}

    @property
    def marks(self) -> dict[int, Marked]:
        """Those answers, marked. A closed set has none."""
        if self.problems is None:
            return {}
        return {n: mark(n, self.problems[n - 1], record) for n, record in self.records.items()}

    @property
    def may_have_lost_cells(self) -> bool:
        """Whether an answer that counts here may no longer be in the notebook."""
        numbers = range(1, len(self.prompts) + 1)
        return any(check.may_be_deleted for number in numbers for check in self._checks(number))

    @property
    def unrun_parts(self) -> dict[int, list[str]]:
        """For each question, the parts whose answers, if any, were saved by an earlier kernel."""
        unrun = {}
        for number, prompt in enumerate(self.prompts, start=1):
            run = {part for check in self._checks(number) for part in check.parts}
            unrun[number] = [slot.name for slot in prompt.slots if slot.name not in run]
        return unrun

    def _checks(self, number: int) -> list[RunCheck]:
        own = (self.name, self.student, self.prompts[number - 1].numbers)
        return [
            check
            for check in KERNEL.checks
            if check.question == number
            and ((r := check.record) is None or (r.set_name, r.student, r.numbers) == own)
        ]
