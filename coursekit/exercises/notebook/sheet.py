"""A set as a student meets it in the notebook."""

import os
from pathlib import Path

from coursekit.course.working_folder import working_folder_around
from coursekit.errors import CoursekitError, listing, suggestion
from coursekit.exercises import feedback
from coursekit.exercises.feedback import Message
from coursekit.exercises.notebook.asked import CLOSED, NO_ID, Asked
from coursekit.exercises.notebook.attempt import Attempt
from coursekit.exercises.notebook.course_folder import folder_around_set
from coursekit.exercises.notebook.kernel import KERNEL, RUN_ALL
from coursekit.exercises.saved.closed_set import QUESTIONS, closed_prompts
from coursekit.exercises.saved.draw import normal_id
from coursekit.exercises.saved.records import Record
from coursekit.exercises.sets import KEY, load_set, shipped_sets
from coursekit.page import Page, Table

COMING_BACK = (
    "You can stop at any point: your answers are saved with the notebook. Python itself forgets, "
    f"so when you come back, or after a restart, first {RUN_ALL}."
)


def open_set(name: str, student: object = "") -> "Sheet":
    """Open a set of exercises with your own numbers.

    Args:
        name: The set's name. It is looked for in this folder, then in your course's `exercises`
            (which becomes Python's working directory), and then among coursekit's own sets.
        student: Your ID. With none, you get practice numbers.

    Returns:
        The sheet, whose `ask` shows a question and whose `progress` shows how far you have come.

    Example:
        >>> sheet = ck.exercises.open_set("01-odds-and-logits", "ab1234")  # doctest: +ELLIPSIS
        These are the numbers for ID `ab1234`...
    """
    student = normal_id(student)
    has_moved = _go_to_files_of(name)
    closed, key = Path(name + QUESTIONS), Path(name + KEY)
    if closed.is_file():
        prompts, data = closed_prompts(closed, student)
        problems, seeds = None, []
    elif not key.is_file() and name not in shipped_sets():
        raise CoursekitError(
            f"There is no set called {name!r} here. If it is your lecturer's, download the files "
            "that are listed with it on the course's site, and put them in this notebook's folder."
            f"\nOr is it one of coursekit's own? {suggestion(name, shipped_sets())}"
        )
    else:
        try:
            questions = load_set(key if key.is_file() else name)
        except CoursekitError as error:
            advice = "If a file came with this notebook, put it in the same folder."
            raise CoursekitError(f"{error} {advice}") from None
        problems = [questions.problem(q.number, student) for q in questions.questions]
        prompts, data = [problem.prompt for problem in problems], questions.data_digest
        seeds = [question.seed for question in questions.questions]
    sheet = Sheet(name, student, prompts, problems, data, seeds, folder_around_set())
    before = KERNEL.students.get(name, student)
    KERNEL.students[name] = student
    # After a restart, an answer cell that found no `q2` would fail, and lose its saved answer.
    numbers = range(1, len(sheet.prompts) + 1)
    KERNEL.attach({f"q{number}": Asked(sheet, number, shown=False) for number in numbers})

    lines = [f"These are the numbers for ID `{student}`." if student else NO_ID]
    if has_moved:
        lines.append("This set's files are in `exercises`, so Python now works in that folder.")
    if before != student:
        lines.append("The ID has changed, and the numbers with it. Run every cell below again.")
    count = f"are {sheet.count} questions" if sheet.count > 1 else "is 1 question"
    lines.append(f"There {count}, worth {sheet.out_of} mark{'s' * (sheet.out_of != 1)}.")
    page = feedback.note(*lines, *([] if sheet.problems else [CLOSED]), COMING_BACK)
    Message(page, Record(name, student)).show()
    return sheet


def _go_to_files_of(name: str) -> bool:
    """Go to the course's exercises/ if the set is only there, and return whether we went.

    An uploaded hand-in lands in whichever folder is on show, and its cells read data by name.
    """
    files = (name + QUESTIONS, name + KEY)
    course = working_folder_around(Path.cwd())
    if course is None or any(Path(file).is_file() for file in files):
        return False
    is_there = any((course / "exercises" / file).is_file() for file in files)
    if is_there:
        os.chdir(course / "exercises")
    return is_there


class Sheet(Attempt):
    """What `open_set` returns: it asks the questions, and shows the progress made."""

    def ask(self, number: int) -> Asked:
        """Show a question, with your numbers.

        Args:
            number: Its number, from 1.

        Returns:
            The question. It holds its numbers by name, and has `check`, `hint` and `solution`.

        Example:
            >>> sheet = ck.exercises.open_set("01-odds-and-logits", "ab1234")  # doctest: +ELLIPSIS
            These are the numbers for ID `ab1234`...
            >>> q1 = sheet.ask(1)  # doctest: +ELLIPSIS
            Your department admitted 28 of its 103 applicants...
            >>> q1.admitted
            28
        """
        if number not in range(1, len(self.prompts) + 1):
            raise CoursekitError(f"The questions are numbered from 1 to {len(self.prompts)}.")
        Message(feedback.prompt_page(number, self.prompts[number - 1])).show()
        need = self.folder.need_of(self.seeds[number - 1]) if self.folder and self.seeds else None
        if need:
            Message(Page(need)).show()
        return Asked(self, number)

    def progress(self) -> None:
        """Show which questions you have answered, and your marks so far.

        Example:
            >>> sheet = ck.exercises.open_set("01-odds-and-logits", "ab1234")  # doctest: +ELLIPSIS
            These are the numbers for ID `ab1234`...
            >>> sheet.progress()  # doctest: +ELLIPSIS
            Question  Parts answered  Marks
            1. Probability, odds and logit ...
        """
        # No check gives a total, as the next would outdate it.
        records, marks, rows = self.records, self.marks, []
        for number, prompt in enumerate(self.prompts, start=1):
            title = f"{number}. {prompt.title}"
            if not prompt.slots:  # It has been withdrawn.
                continue
            if self.unrun_parts[number]:
                rows.append([title, "not run", "", ""])
                continue
            answers = records[number].answers.values() if number in records else ()
            answered = f"{sum(answer is not None for answer in answers)} of {len(prompt.slots)}"
            out_of = sum(slot.marks for slot in prompt.slots)
            score, waiting = (each.score, each.waiting) if (each := marks.get(number)) else (0, 0)
            earned = (
                feedback.marks_so_far(score, out_of, waiting) if self.problems else f"– of {out_of}"
            )
            remark = "✓" * (score == out_of)
            if not self.problems and number in records:
                remark = feedback.unreadable_parts(records[number].answers, prompt)
            rows.append([title, answered, earned, remark])
        Message(Page(Table(["Question", "Parts answered", "Marks", ""], rows))).show()
        Message(feedback.note(self._summary(), "Save before you hand in.")).show()

    def _summary(self) -> str:
        """Progress in a line. It has a total only when no saved answer could add to it."""
        unrun = [number for number, parts in self.unrun_parts.items() if parts]
        if unrun:
            return (
                f"Still to run since the kernel started: question{'s' * (len(unrun) > 1)} "
                f"{listing(unrun)}. Answers saved there still count. For the total, {RUN_ALL}."
            )
        if self.may_have_lost_cells:
            return (
                "Only the answers whose cells are still in the notebook count, and this editor "
                "does not say when one is deleted. For the total, restart the kernel and run all "
                "the cells."
            )
        if self.problems:
            marks = self.marks.values()
            score, waiting = sum(each.score for each in marks), sum(each.waiting for each in marks)
            if waiting:
                so_far = feedback.marks_so_far(score, self.out_of, waiting)
                return f"Marks so far: {so_far} by a person."
            return f"The set so far: {score} of {self.out_of} marks."
        begun = sum(not record.blank for record in self.records.values())
        return f"The set so far: answers recorded for {begun} of {self.count} questions."
