"""Grade a hand-in by running it again. Only its answers leave the sandbox; the key never enters."""

from dataclasses import dataclass, replace

from coursekit.exercises.parts.part import Slot
from coursekit.exercises.saved.answers import Json
from coursekit.exercises.saved.cells import CHECK, answer_number
from coursekit.exercises.saved.notebook import Saved, edition_in
from coursekit.exercises.sets import QuestionSet
from coursekit.teaching.grading.grades import (
    Grade,
    Place,
    attempted,
    loses_marks,
    named,
    score_answers,
)
from coursekit.teaching.grading.intake.doubts import from_saved, tries_at
from coursekit.teaching.grading.intake.hand_in import HandIn, saved_in
from coursekit.teaching.grading.rerun.runner import Runner, as_notebook, runnable
from coursekit.teaching.grading.status import Status
from coursekit.teaching.grading.stored.codes import fingerprint
from coursekit.teaching.grading.stored.reruns import CellRun, Reruns, Run


@dataclass(frozen=True)
class WithReruns:
    """Grades from saved answers and earlier reruns. With a `runner`, it makes any that it lacks."""

    reruns: Reruns
    runner: Runner | None = None
    checks_all: bool = False

    def __call__(self, file: str, hand_in: HandIn) -> Grade:
        as_saved = from_saved(file, hand_in)
        if not (self.runner or self.reruns.names):
            return as_saved
        code = runnable(hand_in)
        name = fingerprint([hand_in.questions.name, code], 24)
        run = self.reruns.find(name)
        checks_all = self.checks_all or bool(run and run.checks_all)
        if not (checks_all or Status.NEEDS_RERUN in as_saved.held):
            return as_saved
        if self.runner:
            run = self.runner.run(hand_in, code, earlier=run)
        if run is None:
            return as_saved
        run = run._replace(checks_all=checks_all)
        self.reruns.keep(name, run)
        return _from_run(as_saved, hand_in, code, run)


def _from_run(as_saved: Grade, hand_in: HandIn, code: list[str], run: Run) -> Grade:
    unsaved = as_saved.questions_held(Status.NEEDS_RERUN)
    fresh = _fresh_answers(hand_in, code, run.cells)
    wanted = {question.number for question in as_saved.marked}
    if fresh.student == hand_in.saved.student:
        # Running the code can't mend work that was done by hand on other numbers.
        wanted -= {question.number for question in as_saved.marked if question.stale}
        if not run.checks_all:
            wanted &= unsaved
        records = {n: record for n, record in hand_in.saved.records.items() if n not in wanted}
        records |= {n: record for n, record in fresh.records.items() if n in wanted}
        fresh = replace(fresh, records=records)
    restored, lost = _with_saved_writing(fresh, hand_in)

    grade = score_answers(as_saved.file, hand_in.questions, restored)
    grade.redrawn = _redrawn(restored, hand_in)
    errors = {source: cell.error for source, cell in zip(code, run.cells, strict=False)}
    errors = {source: error for source, error in errors.items() if error}
    grade.errors = [f"{_cell_name(source)}: {error}" for source, error in errors.items()]
    if lost:
        grade.flags[Status.NOT_REPRODUCED] = (
            f"The rerun did not give the writing or the plot for {named(lost)}, so the saved one "
            "is marked."
        )
    if len(run.cells) < len(code):
        left = CHECK.findall("\n".join(code[len(run.cells) :]))
        reason = f"The rerun passed its limits after {len(run.cells)} of {len(code)} code cells."
        grade.hold(Status.STOPPED, reason, wanted & set(map(int, left)))
    _hold_lower_marks(grade, as_saved)
    _hold_failures(grade, hand_in, unsaved, errors)
    return grade


def _fresh_answers(hand_in: HandIn, code: list[str], cells: list[CellRun]) -> Saved:
    """What the run recorded, with what only the file can tell: its IDs, and whose copy it is."""
    fresh = saved_in(as_notebook(code, cells))
    records = {}
    if fresh.set_name == hand_in.questions.name:
        for number, record in fresh.records.items():
            edition = edition_in(hand_in.saved.answer_cells, number)
            records[number] = replace(record, edition=edition)
    return replace(fresh, records=records, other_ids=fresh.other_ids or hand_in.saved.other_ids)


def _hold_lower_marks(grade: Grade, as_saved: Grade) -> None:
    reason = "The saved answer is right, but the code gives another when run from top to bottom."
    for (question, verdict), (_, saved) in zip(grade.parts(), as_saved.parts(), strict=True):
        if saved.is_right and loses_marks(verdict):
            grade.hold_part(Status.LOWER_ON_RERUN, reason, question, verdict)


def _hold_failures(
    grade: Grade, hand_in: HandIn, unsaved: set[int], errors: dict[str, str]
) -> None:
    """Where only the rerun tells what was answered, a mark is lost only in a run that was sound."""
    with_work = hand_in.saved.unrun(hand_in.questions)
    for number in sorted(unsaved):
        question = grade.marked[number - 1]
        causes = [source for source in errors if _checked_in(source) in (None, number)]
        if causes:
            reason = f"{_cell_name(causes[0])} failed when it was run again: {errors[causes[0]]}"
        elif number in with_work and not attempted(question):
            reason = "The cell has work in it, but running it recorded no answer."
        elif len(tries_at(question, hand_in)) > 1:
            reason = "Several cells answer the question, and nothing shows which came last."
        elif not grade.student and attempted(question):
            reason = "The notebook has no ID, so it is not known which numbers it was written for."
        else:
            continue
        grade.hold(Status.FAILED_ON_RERUN, reason, [number], only=loses_marks)


def _checked_in(source: str) -> int | None:
    return answer_number({"cell_type": "code", "source": source})


def _cell_name(source: str) -> str:
    number = _checked_in(source)
    if number:
        return f"Question {number}"
    return f"The cell that starts “{source.strip().splitlines()[0][:40]}”"


def _by_hand(questions: QuestionSet) -> list[tuple[int, Slot]]:
    """Each part that a person marks, after its question's number."""
    found = []
    for question in questions.questions:
        slots = question.variant(0).prompt.slots
        found += [(question.number, slot) for slot in slots if slot.by_hand]
    return found


def _answer(saved: Saved, number: int, part: str) -> Json:
    return saved.records[number].answers.get(part) if number in saved.records else None


def _with_saved_writing(fresh: Saved, hand_in: HandIn) -> tuple[Saved, set[int]]:
    """An error in its cell must not turn a paragraph or a plot into a blank, and so into a 0."""
    saved, records, restored = hand_in.saved, dict(fresh.records), set[int]()
    if fresh.student != saved.student:
        return fresh, restored
    for number, slot in _by_hand(hand_in.questions):
        answer = _answer(saved, number, slot.name)
        if answer and not _answer(fresh, number, slot.name):
            record = records.get(number) or replace(saved.records[number], answers={})
            records[number] = replace(record, answers={**record.answers, slot.name: answer})
            restored.add(number)
    return replace(fresh, records=records), restored


def _redrawn(fresh: Saved, hand_in: HandIn) -> dict[Place, Json]:
    """A plot is known by its saved picture if that is up to date, and otherwise by the code."""
    saved, known = hand_in.saved, dict[Place, Json]()
    for number, slot in _by_hand(hand_in.questions):
        if slot.is_drawn and _answer(fresh, number, slot.name):
            picture = None if number in saved.edited_since else _answer(saved, number, slot.name)
            known[number, slot.name] = picture or hand_in.code
    return known
