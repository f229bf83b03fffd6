"""Canvas's gradebook: a row for each student, and a column `Title (id)` for each assignment."""

import re

from coursekit.errors import CoursekitError, listing
from coursekit.teaching.grading.roster.base import Column, Roster
from coursekit.teaching.grading.roster.people import Student, words
from coursekit.teaching.grading.roster.table import number

ASSIGNMENT = re.compile(r"(?P<title>.*) \((?P<id>\d+)\)", re.DOTALL)
IDS = ("SIS User ID", "SIS Login ID", "Integration ID")


def is_gradebook(headings: list[str]) -> bool:
    starts = headings[:2] == ["Student", "ID"] or headings[:3] == ["LastName", "FirstName", "ID"]
    return starts and "Section" in headings and any(map(ASSIGNMENT.fullmatch, headings))


class Gradebook(Roster):
    platform = "Canvas"
    separators = ",;"

    def listed(self) -> list[Student]:
        key = self.headings.index("ID")
        places = [self.headings.index(heading) for heading in IDS if heading in self.headings]
        students = []
        for line, row in self.rows.items():
            name, ids = ", ".join(filter(None, row[:key])), tuple(row[n] for n in places)
            # Student View adds a Test Student, whose login is 40 hexadecimal digits.
            is_test = name == "Student, Test" and all(re.fullmatch(r"(\w{40})?", i) for i in ids)
            if row[key].isdecimal() and not is_test:
                students.append(Student(row[key], name, (*ids, row[key]), line, row[key]))
            elif row[key] and not is_test:
                raise CoursekitError(
                    f"The ID on line {line} is {row[key]!r}, which is not one of Canvas's. Export "
                    "the gradebook again, and don't save it from a spreadsheet."
                )
        return students

    def column(self, wanted: str | None, set_name: str, out_of: int) -> Column:
        scales = next(
            (row for row in self.rows.values() if words(row[0]) == ["points", "possible"]), None
        )
        if scales is None:
            raise CoursekitError("It has lost its row of Points Possible. Export it again.")
        assignments = {
            place: found
            for place, heading in enumerate(self.headings)
            if (found := ASSIGNMENT.fullmatch(heading)) and not scales[place].startswith("(")
        }
        if wanted is None:
            fits = [n for n, each in assignments.items() if _names(each["title"], set_name)]
            fits = [*assignments] if len(assignments) == 1 else fits
        else:
            fits = [
                n
                for n, each in assignments.items()
                if wanted.casefold() in map(str.casefold, (each[0], *each.groups()))
            ]
        if len(fits) != 1:
            choices = listing((self.headings[n] for n in fits or assignments), most=40)
            raise CoursekitError(
                f"Which column is for {set_name}? Give its title or its number with --column. "
                f"The choices are {choices}."
            )
        heading = self.headings[fits[0]]
        if not (points := number(scales[fits[0]])):
            raise CoursekitError(
                f"{heading!r} is worth {scales[fits[0]] or 'no'} points. Give it a number above 0 "
                "in Canvas, and export again."
            )
        return Column(fits[0], heading, points)


def _names(title: str, set_name: str) -> bool:
    """Whether a title has the set's whole name in it: `Week 2: softmax` has `02-softmax`."""
    whole, part = (" ".join(w.lstrip("0") for w in words(text)) for text in (title, set_name))
    return f" {part} " in f" {whole} "
