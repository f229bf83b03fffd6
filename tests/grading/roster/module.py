"""A lecturer who grades downloads against rosters, with the small quiz of 2 + 1 + 3 marks."""

from zipfile import ZipFile

from tests.grading.classroom import answer_cell, coursekit
from tests.grading.roster.platforms import Person, read_csv, write_csv

ANN, BOB, CAT, DAN = CLASS = [
    Person("Ann", "Lee", "al101"),
    Person("Bob", "Müller", "bm202"),
    Person("Cat", "O'Neil", "co303"),
    Person("Dan", "Wu", "dw404"),
]


def table(path):
    headings, *rows = _rows(path)
    return [dict(zip(headings, row, strict=True)) for row in rows]


def _rows(path):
    return read_csv(path, ";" if b";" in path.read_bytes().partition(b"\n")[0] else ",")


def decide(folder, ruling, file="", student=None, **more):
    """Edit decisions.csv as a spreadsheet would save it: a file's row, or else a new one."""
    path = folder / "decisions.csv"
    rows = table(path) if path.exists() else []
    found = [row for row in rows if file and row.get("file") == file and not row["question"]]
    found = [row for row in found if row["state"] != "for an earlier answer"]
    if not found:
        found = [{"student": "", "question": "", "part": "", "mark": "", "file": file}]
        rows += found
    found[-1] |= {"ruling": ruling, **more} | ({} if student is None else {"student": student})
    headings = list(dict.fromkeys(heading for row in rows for heading in row))
    lines = [[row.get(heading, "") for heading in headings] for row in rows]
    write_csv(path, [headings, *lines], ";", "utf-8-sig", "\r\n")


def doubts(folder):
    rows = table(folder / "decisions.csv")
    unsettled = [row for row in rows if row["state"] == "unsettled"]
    return {row["file"] or row["student"]: row["held_because"] for row in unsettled}


def checked_at(notebook, time):
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output["metadata"] = {"coursekit": {"time": time, "code": ""}}
    return notebook


class Module:
    def __init__(self, room):
        self.room, self.out, self.roster = room, room.out, room.folder / "class.csv"

    def only(self, student, numbers, answers=None):
        """A hand-in with just these questions answered, as from the practice page."""
        notebook, blank = self.room.solved(student, answers), self.room.blank(student)
        for number in {1, 2, 3} - set(numbers):
            answer_cell(notebook, number).update(answer_cell(blank, number))
        return notebook

    def grade(self, assignment, *options, roster=None, out=None):
        """What the command says. The roster is the platform's own, unless one is given as text."""
        if roster:
            self.roster.write_text(roster, "utf-8")
        else:
            assignment.roster(self.roster)
        download = assignment.download(self.room.folder / "download.zip")
        self.out = out or self.out
        chosen = ("--set", self.room.key, "--roster", self.roster)
        return coursekit("grade", download, "--out", self.out, *chosen, *options)

    def upload(self, assignment):
        """The marks in the gradebook afterwards, and the feedback that each person is given."""
        given = assignment.upload_feedback(self.out / "upload/feedback.zip")
        return assignment.upload_marks(self.out / "upload/grades.csv"), given

    def zipped(self):
        with ZipFile(self.out / "upload/feedback.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def column(self, heading):
        return [row[heading] for row in table(self.out / "students.csv")]

    def doubts(self):
        return doubts(self.out)
