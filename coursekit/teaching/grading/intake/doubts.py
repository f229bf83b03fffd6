"""The ways in which a notebook's saved answers may not be the whole of its student's work."""

from dataclasses import replace

from coursekit.exercises.marking import Marked
from coursekit.exercises.saved.cells import CHECK, blank_answer
from coursekit.teaching.grading.grades import (
    Grade,
    attempted,
    is_blank,
    loses_marks,
    named,
    score_answers,
)
from coursekit.teaching.grading.intake.hand_in import HandIn
from coursekit.teaching.grading.intake.unrecorded import (
    Notes,
    is_begun,
    scratch_work,
    squeezed,
    stray_answers,
    tries_in_text,
)
from coursekit.teaching.grading.status import Status

RUN_IT = "Run all the cells and save the notebook, or have it graded with a rerun."
LONGEST_EVIDENCE = 20_000
LONGEST_OUTPUT = 2000


def from_saved(file: str, hand_in: HandIn) -> Grade:
    """Mark the answers saved in a notebook, and hold each question whose cell says more."""
    grade = score_answers(file, hand_in.questions, hand_in.saved)
    unrun = {*hand_in.saved.unrun(hand_in.questions), *_with_unsaved_try(grade, hand_in)}
    errors = {number: hand_in.error_in(number) for number in sorted(unrun)}
    for number, error in errors.items():
        if error:
            reason = f"The cell of {named([number])} stopped before its check, with {error}."
            grade.hold(Status.NEEDS_RERUN, reason, [number])
    unsaved = [number for number, error in errors.items() if not error]
    if unsaved:
        reason = f"No answer was saved after the last edit to {named(unsaved)}. {RUN_IT}"
        grade.hold(Status.NEEDS_RERUN, reason, unsaved)
    if not unrun and not grade.answered and hand_in.unrun_code():
        reason = f"The notebook was edited, but saved without outputs. {RUN_IT}"
        numbers = [question.number for question in grade.marked]
        grade.hold(Status.NEEDS_RERUN, reason, numbers)
        grade.evidence = dict.fromkeys(numbers, "\n\n".join(hand_in.unrun_code()))
    return grade


def hold_what_is_left(grade: Grade, hand_in: HandIn) -> None:
    """Hold what no rerun could settle, and give each held question what its marker needs."""
    blanks = [question.number for question, verdict in grade.parts() if is_blank(verdict)]
    unasked = [number for number in blanks if not hand_in.has_question(number)]
    if unasked:
        reason = f"The notebook has no {named(unasked)}. The set may have changed since."
        grade.hold(Status.NOT_ASKED, reason, unasked)

    unrun = grade.questions_held(Status.NEEDS_RERUN) | grade.questions_held(Status.STOPPED)
    for place, question in enumerate(grade.marked):
        grade.marked[place] = _with_notes(question, hand_in, question.number in unrun)
    if grade.answered:
        grade.flags.pop(Status.NO_ANSWERS, None)
    _hold_stray_answers(grade, hand_in)
    _hold_tries_in_text(grade, hand_in)

    for question in grade.marked:
        in_doubt = [verdict for verdict in question.verdicts if verdict.doubt]
        # An answer whose words could not be read speaks for itself.
        if any(each.status != "unreadable" or not each.answer for each in in_doubt):
            grade.evidence.setdefault(question.number, _evidence(question, hand_in))


def tries_at(question: Marked, hand_in: HandIn) -> dict[str, bool]:
    """The different cells that check a question, each with whether its answers were saved."""
    untouched = squeezed(blank_answer(question.number, question.problem.prompt))
    tries: dict[str, bool] = {}
    for cell in hand_in.saved.answer_cells:
        if cell.question == question.number and CHECK.search(cell.code):
            code = squeezed(cell.code)
            tries[code] = cell.checked or tries.get(code, False)
    tries.pop(untouched, None)
    return tries


def _evidence(question: Marked, hand_in: HandIn) -> str:
    asked = hand_in.as_asked(question.number) if question.stale else ""
    code = hand_in.answer_code(question.number)
    texts = [asked, "" if code in question.unrecorded else code]
    return "\n\n".join(filter(None, texts))[:LONGEST_EVIDENCE]


def _with_unsaved_try(grade: Grade, hand_in: HandIn) -> list[int]:
    """The questions that lose marks, while another try at them has no saved answer."""
    unsaved = {cell.question for cell in hand_in.saved.answer_cells if not cell.checked}
    numbers = []
    for question in grade.marked:
        is_short = question.number in unsaved and any(map(loses_marks, question.verdicts))
        was_saved = question.number in hand_in.saved.records
        if is_short and was_saved and not all(tries_at(question, hand_in).values()):
            numbers.append(question.number)
    return numbers


def _with_notes(question: Marked, hand_in: HandIn, is_unrun: bool) -> Marked:
    """A question with its notes, and with its code if that holds more than the record does."""
    slots = question.problem.prompt.slots
    by_hand = any(slot.by_hand for slot in slots)
    if not (is_unrun or by_hand):
        return question
    notes, code = hand_in.notes.get(question.number, Notes()), hand_in.answer_code(question.number)
    verdicts, shows_code = [], is_unrun
    for verdict, slot in zip(question.verdicts, slots, strict=True):
        if slot.by_hand and is_blank(verdict):
            picture = notes.picture if slot.is_drawn else None
            if picture or notes.texts:
                verdict = replace(verdict, status="recorded", saved=picture, waiting=True)
            if is_begun(slot, code):
                verdict, shows_code = replace(verdict, waiting=True), True
        elif slot.by_hand and verdict.status == "unreadable":
            shows_code = True
        verdicts.append(verdict)
    texts = list(notes.texts) if by_hand else []
    if shows_code:
        texts.append(code)
    return replace(question, verdicts=tuple(verdicts), unrecorded="\n\n".join(texts))


def _hold_stray_answers(grade: Grade, hand_in: HandIn) -> None:
    blanks = {}
    for question in grade.marked:
        parts = zip(question.verdicts, question.problem.prompt.slots, strict=True)
        slots = [slot for verdict, slot in parts if is_blank(verdict) and not verdict.waiting]
        if slots:
            blanks[question.number] = slots
    if not blanks:
        return
    reason = "No answer was recorded, but there is work under the question."
    unanswered = [question.number for question in grade.marked if not attempted(question)]
    scratch = scratch_work(hand_in.cells, hand_in.questions, unanswered)
    strays = stray_answers(hand_in.cells, hand_in.questions, blanks)
    for number in blanks:
        text = strays.get(number) or scratch.get(number, "")
        # A note beside a part that a person marks is that part's, and they have it already.
        if text and text not in grade.marked[number - 1].unrecorded:
            grade.hold(Status.AWAITS_MARKING, reason, [number], only=is_blank)
            grade.evidence[number] = text[:LONGEST_EVIDENCE]
            grade.output[number] = hand_in.output_of(text)[:LONGEST_OUTPUT]


def _hold_tries_in_text(grade: Grade, hand_in: HandIn) -> None:
    """Nothing tells whether such a try came before the one that was saved, or after it."""
    tries = tries_in_text(hand_in.cells, hand_in.questions)
    reason = "The saved answer is wrong, but another try is in a cell of text."
    for question in grade.marked:
        if question.number in tries and any(map(loses_marks, question.verdicts)):
            grade.hold(Status.AWAITS_MARKING, reason, [question.number], only=loses_marks)
            grade.evidence.setdefault(question.number, tries[question.number][:LONGEST_EVIDENCE])
