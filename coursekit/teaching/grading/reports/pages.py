"""A page of feedback for each hand-in, and the report on the class."""

import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from itertools import count

from coursekit.folders import Files
from coursekit.teaching.grading.grades import Grade
from coursekit.teaching.grading.reports.class_summary import (
    commonest_mistakes,
    hardest_questions,
    one_each,
)
from coursekit.teaching.grading.reports.rendering import TEMPLATES
from coursekit.teaching.grading.status import Status

# None of these makes a file one to look at.
USUAL = {Status.IGNORED, Status.AWAITS_MARKING, Status.MARKED_WHOLE}


def feedback_pages(grades: Sequence[Grade]) -> Files:
    named = zip(page_names(grades), grades, strict=True)
    return {name: feedback_page(grade) for name, grade in named if name}


def feedback_page(grade: Grade) -> bytes:
    """The page for a hand-in of a known set. It stands alone, and holds nothing of another's."""
    return TEMPLATES.get_template("feedback.html").render(grade=grade).encode("utf-8", "replace")


def report_page(
    grades: Sequence[Grade], by_student: Sequence[Grade], roster: Mapping[str, object]
) -> bytes:
    """A roster gives it a section of its own, and each student's work in place of each ID's."""
    sets = []
    by_name = {grade.set_name: grade.questions for grade in grades if grade.marked}
    for name in sorted(by_name):
        own = [grade for grade in grades if grade.marked and grade.set_name == name]
        counted = [grade for grade in by_student if grade.set_name == name] or one_each(own)
        answered = [grade for grade in counted if grade.answered]
        sets.append(
            {
                "questions": by_name[name],
                "scores": [grade.so_far for grade in answered if not grade.waiting],
                "waiting": sum(grade.waiting for grade in counted),
                "hardest": hardest_questions(answered),
                "mistakes": commonest_mistakes(answered),
            }
        )
    rows = list(zip(grades, page_names(grades), strict=True))
    flagged = [(grade, page) for grade, page in rows if set(grade.flags) - USUAL]
    report = TEMPLATES.get_template("report.html")
    page = report.render(sets=sets, rows=rows, flagged=flagged, roster=roster)
    return page.encode("utf-8", "replace")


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
        stem = re.sub(r"[^a-z0-9]+", "-", f"{grade.set_name} {grade.student}".lower())[:80]
        tag = sha256(grade.file.encode("utf-8", "replace")).hexdigest()[:6]
        # A zip can hold two files of one name.
        choices = (f"feedback/{stem.strip('-')}-{tag}{n or ''}.html" for n in count())
        names.append(next(name for name in choices if name not in taken))
        taken.add(names[-1])
    return names
