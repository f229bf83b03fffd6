"""The files that grading writes: the table, a page for each student, and the class report."""

import csv
import io
import re
from collections.abc import Sequence
from hashlib import sha256
from itertools import count

from coursekit.page import as_cell
from coursekit.teaching.grading.by_hand.marking_page import marking_files
from coursekit.teaching.grading.grades import Grade
from coursekit.teaching.grading.reports.class_summary import (
    commonest_mistakes,
    hardest_questions,
    one_each,
)
from coursekit.teaching.grading.reports.rendering import TEMPLATES
from coursekit.teaching.grading.status import Status

COLUMNS = ("file", "student", "set", "score", "out_of", "status")
USUAL = {Status.IGNORED, Status.AWAITS_MARKING}  # Neither makes a file one to look at.


def result_files(
    grades: Sequence[Grade], rerun: bool, roster: str = "", by_student: Sequence[Grade] = ()
) -> dict[str, bytes]:
    """Every file's content, by its name in the results folder.

    A roster gives the report some HTML, and each student's work in place of each ID's.
    """
    names = page_names(grades)
    pages = {name: feedback_page(grade) for name, grade in zip(names, grades, strict=True) if name}
    pages["report.html"] = _report(grades, names, rerun, roster, by_student)
    files = {name: page.encode("utf-8", "replace") for name, page in pages.items()}
    files |= marking_files(grades, names)
    return files | {"grades.csv": grades_csv(grades).encode("utf-8-sig", "replace")}


def feedback_page(grade: Grade) -> str:
    """The page for a hand-in of a known set. It stands alone, and holds nothing of another's."""
    return TEMPLATES.get_template("feedback.html").render(grade=grade)


def grades_csv(grades: Sequence[Grade]) -> str:
    """One row for each file, with the marks by question at the end."""
    most = max((len(grade.marked) for grade in grades), default=0)
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*COLUMNS, *(f"q{number}" for number in range(1, most + 1))])
    for grade in grades:
        name, out_of = (
            (grade.questions.name, grade.questions.out_of) if grade.questions else ("", "")
        )
        marks = [grade.mark_for(question) for question in grade.marked]
        texts = map(as_cell, (grade.file, grade.student, name))
        writer.writerow(
            [*texts, grade.score, out_of, grade.status, *marks, *[""] * (most - len(marks))]
        )
    return text.getvalue()


def _report(
    grades: Sequence[Grade],
    pages: Sequence[str],
    rerun: bool,
    roster: str,
    by_student: Sequence[Grade],
) -> str:
    sets = []
    by_name = {grade.questions.name: grade.questions for grade in grades if grade.questions}
    for name, questions in sorted(by_name.items()):
        own = [grade for grade in grades if grade.questions and grade.questions.name == name]
        known = [grade for grade in by_student if grade.questions is questions]
        answered = [grade for grade in known or one_each(own) if grade.answered]
        sets.append(
            {
                "questions": questions,
                "scores": [grade.so_far for grade in answered],
                "waiting": sum(grade.waiting for grade in own),
                "hardest": hardest_questions(answered),
                "mistakes": commonest_mistakes(answered),
            }
        )
    rows = list(zip(grades, pages, strict=True))
    flagged = [(grade, page) for grade, page in rows if set(grade.flags) - USUAL]
    report = TEMPLATES.get_template("report.html")
    return report.render(sets=sets, rows=rows, flagged=flagged, rerun=rerun, roster=roster)


def page_names(grades: Sequence[Grade]) -> list[str]:
    """A name that is safe on every system for each hand-in's page; "" for any other file.

    It depends on that hand-in alone, so a late arrival never takes over another's page.
    """
    names: list[str] = []
    taken: set[str] = set()
    for grade in grades:
        if grade.questions is None:
            names.append("")
            continue
        stem = re.sub(r"[^a-z0-9]+", "-", f"{grade.questions.name} {grade.student}".lower())[:80]
        tag = sha256(grade.file.encode("utf-8", "replace")).hexdigest()[:6]
        # A zip can hold two files of one name.
        choices = (f"feedback/{stem.strip('-')}-{tag}{n or ''}.html" for n in count())
        names.append(next(name for name in choices if name not in taken))
        taken.add(names[-1])
    return names
