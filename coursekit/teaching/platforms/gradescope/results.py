"""What runs on Gradescope: one submission in, results.json out."""

import json
import sys
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from coursekit.errors import CoursekitError, listing
from coursekit.exercises.feedback import scheme
from coursekit.exercises.marking import Marked, Verdict
from coursekit.exercises.parts.by_hand import ByHand
from coursekit.exercises.saved.draw import normal_id
from coursekit.exercises.sets import QuestionSet, load_set
from coursekit.teaching.grading.batch import grade_all
from coursekit.teaching.grading.grades import Grade
from coursekit.teaching.grading.intake.download import collect
from coursekit.teaching.grading.status import Status

PLAIN_TEXT = dict.fromkeys(("output_format", "test_output_format", "test_name_format"), "text")

User = Mapping[str, object]  # As in submission_metadata.json. A group's work has several.


def results(
    submission: Path, questions: QuestionSet, closed: bool, users: Sequence[User] = ()
) -> dict[str, object]:
    """The content of results.json. A closed set shows its marks only once they are published."""
    try:
        uploads = collect(submission)
    except CoursekitError:
        return {"score": 0, "output": "Hand in your saved notebook, and little else.", **PLAIN_TEXT}
    grades = grade_all(uploads, [questions])
    # By answers, not by marks: otherwise one upload could try every option.
    grade = max(grades, key=lambda grade: (grade.answered, bool(grade.marked)))
    grade.flags.pop(Status.DUPLICATE_ID, None)
    if not grade.marked:
        lines = [f"{each.file}: {reason}" for each in grades for reason in each.flags.values()]
        return {"score": 0, "output": "\n".join(["Nothing was marked.", *lines]), **PLAIN_TEXT}

    extra: dict[str, object] = {"student": grade.student}
    if grade.student and _is_another_id(grade.student, users):
        reason = (
            "The ID in the notebook is not the submitter's student ID or email on Gradescope. "
            "Type yours in the opening cell, work with its numbers, and hand in again."
        )
        extra["score_if_theirs"] = grade.so_far
        grade.hold(Status.OTHER_ID, reason, [question.number for question in grade.marked])

    # Whether it can be marked is always shown, so that a student can hand in again in time.
    receipt: dict[str, object] = {
        "name": "Your hand-in",
        "status": "failed" if grade.flags or any(map(_held, grade.marked)) else "passed",
        "output": _receipt(grade, users),
        "visibility": "visible",
    }
    # Gradescope hides the total for as long as it hides any test, so none is hidden for good.
    visibility = "after_published" if closed else "visible"
    tests = [receipt]
    for question in grade.marked:
        evidence = grade.evidence.get(question.number, question.unrecorded)
        tests += [{"visibility": visibility} | test for test in _tests(question, evidence)]
    extra |= {"submitters": list(map(_described, users)), "status": grade.status}
    # Gradescope demands a total, even of held work. It adds the marks that a person gives.
    found: dict[str, object] = {
        "score": grade.so_far,
        "tests": tests,
        "extra_data": extra,
        **PLAIN_TEXT,
    }
    held = [question.number for question in grade.marked if _held(question)]
    if held:
        which = f"question{'s' * (len(held) > 1)} {listing(held)}"
        found["output"] = f"The total is not final: some of {which} is held for a person to mark."
        extra["held"] = held
    return found


def _held(question: Marked) -> list[Verdict]:
    """The parts that should have marked themselves, but are in doubt."""
    parts = zip(question.problem.parts, question.verdicts, strict=True)
    return [verdict for part, verdict in parts if verdict.waiting and not part.by_hand]


def _is_another_id(student: str, users: Sequence[User]) -> bool:
    """Only a student ID on the roster can show a mismatch: an email need not hold the ID."""
    emails = [str(user.get("email") or "") for user in users]
    known = [*(user.get("sid") for user in users), *emails, *(e.partition("@")[0] for e in emails)]
    matches = student.lstrip("0") in (normal_id(each).lstrip("0") for each in known)
    return not matches and bool(users) and all(user.get("sid") for user in users)


def _described(user: User) -> str:
    sid = f"student ID {user['sid']}" if user.get("sid") else "no student ID on the roster"
    return f"{user.get('name')} ({user.get('email')}, {sid})"


def _receipt(grade: Grade, users: Sequence[User]) -> str:
    by = f"It was handed in by {' and '.join(map(_described, users))}. " if users else ""
    asked = sum(bool(question.verdicts) for question in grade.marked)
    read = (
        f"{grade.file} was read, with ID {grade.student or '(none)'}. {by}"
        f"It has answers to {grade.answered} of {asked} questions."
    )
    return "\n".join([read, *(f"{status}: {reason}" for status, reason in grade.flags.items())])


def _tests(question: Marked, evidence: str) -> Iterator[dict[str, object]]:
    """The marked parts together. The others get no score here, since 0 would be one."""
    parts = list(zip(question.problem.parts, question.verdicts, strict=True))
    about = {"name": question.title, "number": str(question.number)}
    marked = [verdict for part, verdict in parts if not (part.by_hand or verdict.waiting)]
    if marked:
        yield {
            **about,
            "score": question.score,
            "max_score": sum(verdict.out_of for verdict in marked),
            "output": "\n".join(f"{verdict.part}: {verdict.message}" for verdict in marked),
        }
    for verdict in _held(question):
        name = (
            f"{question.title}: {verdict.part}, held for a person to mark out of {verdict.out_of}"
        )
        answer = f"The answer given: {verdict.answer}" if verdict.saved is not None else ""
        output = "\n\n".join(filter(None, [verdict.doubt, answer, evidence]))
        yield {**about, "name": name, "status": "failed", "output": output}
    for part, verdict in parts:
        if isinstance(part, ByHand):
            name = f"{question.title}: {part.name}, marked by a person out of {part.marks}"
            output = "\n\n".join(filter(None, [_handed_in(part, verdict), question.unrecorded]))
            yield {**about, "name": name, "output": output, "visibility": "visible"}
            guide = "\n\n".join([scheme(part).text(), "A model answer", *part.paragraphs])
            name = f"{question.title}: {part.name}, its mark scheme"
            yield {**about, "name": name, "output": guide}


def _handed_in(part: ByHand, verdict: Verdict) -> str:
    if verdict.saved is None:
        return "No answer was recorded."
    if verdict.status == "unreadable":
        return verdict.message
    slot = part.slot(None)
    return "The plot is in the notebook." if slot.is_drawn else slot.work(verdict.saved).text()


def main(root: Path) -> None:
    """Grade what Gradescope has put under `root`, which is /autograder there."""
    settings = json.loads((root / "source/settings.json").read_text(encoding="utf-8"))
    questions = load_set(root / "source/set" / settings["key"])
    metadata = root / "submission_metadata.json"
    users = json.loads(metadata.read_bytes()).get("users") if metadata.exists() else None
    found = results(root / "submission", questions, settings["closed"], users or [])
    (root / "results").mkdir(exist_ok=True)
    (root / "results/results.json").write_text(json.dumps(found, indent=2), encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
