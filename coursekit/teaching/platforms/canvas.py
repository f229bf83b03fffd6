"""Canvas: the names in its downloads, its gradebook, its feedback and its quizzes."""

import json
import re

from coursekit.errors import CoursekitError, listing
from coursekit.folders import Files
from coursekit.teaching.platforms.platform import Platform, Sender
from coursekit.teaching.platforms.quizzes.qti import qti_zip
from coursekit.teaching.platforms.quizzes.quiz import Quiz
from coursekit.teaching.platforms.rosters.cells import Cells, number
from coursekit.teaching.platforms.rosters.people import Student, words
from coursekit.teaching.platforms.rosters.roster import Column, PlatformRoster
from coursekit.teaching.writers import zip_bytes

FILE = r"(?:(?P<file>[0-9]+)_|(?:text|link)\.html$)"  # Typed text or a link has no number.
ANONYMOUS_FILE = re.compile(rf"(?P<prefix>(?P<late>LATE_)?(?P<code>anon_[0-9A-Za-z]{{5}})_){FILE}")
AFTER_THE_NAME = re.compile(rf"(?=(?P<prefix>(?P<late>_LATE)?_(?P<user>[0-9]+)_){FILE})")
PUNCTUATION = re.compile(r"[ -/:-@]")

ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)", re.DOTALL)
FIRST_HEADINGS = (["Student", "ID"], ["LastName", "FirstName", "ID"])
IDS = ("SIS User ID", "SIS Login ID", "Integration ID")
TEST_LOGIN = re.compile(r"[0-9a-f]{40}")

# JupyterLab drops a style sheet, but keeps simple styles.
STYLES = {
    "mark": "float: right",
    "part": "margin: 1em 0; padding-left: 1em; border-left: 3px solid gray",
    "verdict": "font-weight: bold",
    "typed": "white-space: pre-wrap",
}


class Canvas(Platform):
    name = "Canvas"
    roster_sign = "Points Possible"
    takes = "quiz"

    def senders(self, name: str) -> list[Sender]:
        hidden = ANONYMOUS_FILE.match(name)
        if hidden:
            sender = Sender(
                self,
                hidden["code"],
                hidden["prefix"],
                late=bool(hidden["late"]),
                upload=int(hidden["file"] or 0),
                is_anonymous=True,
                original=name,
            )
            return [sender]
        readings = []
        for found in AFTER_THE_NAME.finditer(name):
            student = name[: found.start()]
            if student != student.lower() or PUNCTUATION.search(student):
                break  # Canvas leaves no capitals, spaces or punctuation in a student's name.
            numbers = filter(None, (found["user"], found["file"]))
            sender = Sender(
                self,
                found["user"],
                student + found["prefix"],
                name=student,
                late=bool(found["late"]),
                upload=int(found["file"] or 0),
                is_distinctive=min(map(len, numbers)) >= 3,  # A shorter one may be a date or week.
                original=name,
            )
            readings.append(sender)
        return readings

    def roster(self, cells: Cells, header: int) -> "Gradebook | None":
        headings = cells.rows[header]
        starts_right = any(headings[: len(first)] == first for first in FIRST_HEADINGS)
        if starts_right and "Section" in headings and any(map(ASSIGNMENT.fullmatch, headings)):
            return Gradebook(cells, header, self)
        return None

    def feedback_name(self, sender: Sender) -> str:
        # Canvas takes the first two numbers in a name, and `anon` for a sign of anonymous marking.
        letters = re.sub(r"[\W\d_]", "", sender.name)
        pieces = []
        if not sender.is_anonymous:
            pieces.append("student" if letters in ("", "anon") else letters)
        if sender.late:
            pieces.append("LATE")
        kind = sender.original.lower().rpartition(".")[2]
        file = f"feedback.{kind}" if kind in ("ipynb", "zip") else "feedback.html"
        return "_".join([*pieces, sender.number, str(sender.upload), file])

    def feedback_file(self, name: str, page: bytes) -> bytes:
        """Canvas shows feedback under the name of the file that was handed in, whatever it is
        called here. So it has to be the same kind of file, or it would not open.
        """
        if name.endswith(".ipynb"):
            return _as_notebook(page)
        if name.endswith(".zip"):
            return zip_bytes({"feedback.html": page})
        return page

    def directions(self, marks: str, feedback: str) -> list[str]:
        return [
            f"In Canvas, give {marks} to Grades > Import, and {feedback} to Re-Upload Submissions. "
            "The assignment must not show its grade as Complete/Incomplete, which turns any mark "
            "above 0 into full marks."
        ]

    def quiz_files(self, quiz: Quiz) -> Files:
        return {f"{quiz.name}.zip": qti_zip(quiz)}

    def import_directions(self) -> list[str]:
        return [
            "In Canvas, choose Settings > Import Course Content > QTI .zip file. Once the deadline "
            "has passed, tick 'Let Students See Their Quiz Responses' to show the solutions."
        ]


class Gradebook(PlatformRoster):
    """A row for each student, and a column `Title (id)` for each assignment."""

    encoding = "utf-8"  # The importer compares the first heading with any byte order mark in it.

    def listed(self) -> list[Student]:
        id_place = self.headings.index("ID")
        places = [self.headings.index(heading) for heading in IDS if heading in self.headings]
        students = []
        for line, row in self.rows.items():
            user = row[id_place]
            if not user:
                continue
            if not user.isdecimal():
                raise CoursekitError(
                    f"The ID on line {line} is {user!r}, which is not one of Canvas's. Export "
                    "the gradebook again, and don't save it from a spreadsheet."
                )
            name = ", ".join(filter(None, row[:id_place]))
            ids = [row[place] for place in places if row[place]]
            students.append(Student(user, name, (*ids, user), line, user))
        return _without_test_student(students)

    def column(self, wanted: str | None, set_name: str, out_of: int) -> Column:
        scales = self.rows[self._points_line()]
        assignments = {}
        for place, heading in enumerate(self.headings):
            found = ASSIGNMENT.fullmatch(heading)
            is_read_only = scales[place].startswith("(")
            if found and not is_read_only:
                assignments[place] = found
        if wanted is not None:
            fits = [place for place, found in assignments.items() if _is_called(found, wanted)]
        elif len(assignments) == 1:
            fits = list(assignments)
        else:
            fits = [place for place, found in assignments.items() if _has(found["title"], set_name)]
        if len(fits) != 1:
            choices = listing((self.headings[place] for place in fits or assignments), most=40)
            raise CoursekitError(
                f"Which column is for {set_name}? Give its title or its number with --column. "
                f"The choices are {choices}."
            )
        (place,) = fits
        points = number(scales[place])
        if not points:
            raise CoursekitError(
                f"{self.headings[place]!r} is worth {scales[place] or 'no'} points. Give it a "
                "number above 0 in Canvas, and export again."
            )
        return Column(place, self.headings[place], points)

    def heading_lines(self) -> list[int]:
        return [self.header, self._points_line()]

    def places_to_send(self, column: Column) -> list[int]:
        return [*range(self.headings.index("Section") + 1), column.place]

    def _points_line(self) -> int:
        for line, row in self.rows.items():
            if words(row[0]) == ["points", "possible"]:
                return line
        raise CoursekitError("It has lost its row of Points Possible. Export it again.")


def _without_test_student(students: list[Student]) -> list[Student]:
    """Student View adds one, named in the site's language, whose only ID is a hash for a login."""
    hashed = [each for each in students if len(each.ids) == 2 and TEST_LOGIN.fullmatch(each.ids[0])]
    real = []
    for student in students:
        has_no_real_id = student in hashed or student.ids == (student.number,)
        # Where several logins are hashes, they are the university's own.
        if hashed != [student] and not (student.name == "Student, Test" and has_no_real_id):
            real.append(student)
    return real


def _is_called(assignment: re.Match[str], wanted: str) -> bool:
    names = (assignment[0], assignment["title"], assignment["id"])
    return wanted.casefold() in map(str.casefold, names)


def _has(title: str, set_name: str) -> bool:
    """Whether a title has the set's whole name in it: `Week 2: softmax` has `02-softmax`."""

    def spaced(text: str) -> str:
        return " " + " ".join(word.lstrip("0") for word in words(text)) + " "

    return spaced(set_name) in spaced(title)


def _as_notebook(page: bytes) -> bytes:
    """The page as the output of a notebook's one cell."""
    body = page.decode().partition("<main>")[2].rpartition("</main>")[0]
    for kind, style in STYLES.items():
        body = re.sub(rf'(<\w+) (?=class="(?:[\w-]+ )*{kind}[ "])', rf'\1 style="{style}" ', body)
    body = body.replace('<ol type="a">', '<ol style="list-style-type: lower-alpha">')
    # The page has no TeX, so any dollar in it is somebody's own. MathJax 2 and 3 differ in a name.
    body = f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
    cell = {
        "cell_type": "code",
        "execution_count": None,
        "source": "# Your feedback is below. Don't run this cell, or it will be cleared.",
        "outputs": [{"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}],
        "metadata": {"editable": False},
    }
    notebook = {
        "cells": [cell],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    return json.dumps(notebook, ensure_ascii=False).encode()
