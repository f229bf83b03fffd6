"""Stand-ins for Canvas and Moodle: what each exports, and the rules by which it imports.

The rules were read from each platform's source, and share no code with coursekit.
"""

import csv
import io
import json
import re
from dataclasses import dataclass
from itertools import count
from zipfile import ZipFile


@dataclass(frozen=True)
class Person:
    first: str
    last: str
    id: str  # What the lecturer tells them to type.

    @property
    def email(self):
        return f"{self.id}@example.org"


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def write_csv(path, rows, separator=",", encoding="utf-8", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    path.write_bytes(text.getvalue().encode(encoding))
    return path


def read_csv(path, separator=","):
    text = path.read_bytes().decode("utf-8-sig")
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True))


class Assignment:
    """One assignment on a platform. `marks` holds what the gradebook has for each person."""

    def __init__(self, people, points=10, anonymous=False, first_number=101):
        self.people, self.points, self.anonymous = people, points, anonymous
        self.numbers = dict(zip(people, count(first_number)))
        self.files, self.late, self.marks = {}, set(), {}

    def hand_in(self, person, content, name="quiz.ipynb", late=False):
        if late:
            self.late.add(person)
        path = self.path(person, name)
        self.files[path] = as_bytes(content)
        return path

    def download(self, path):
        with ZipFile(path, "w") as archive:
            for name, content in self.files.items():
                archive.writestr(name, content)
        return path

    def upload_feedback(self, path):
        """What each person is given. Every file must reach somebody, and nobody may get two."""
        given = {}
        with ZipFile(path) as archive:
            for name in archive.namelist():
                person = self.recipient(name)
                assert person not in given
                given[person] = archive.read(name)
        return given

    def numbered(self, number):
        (person,) = (each for each in self.people if self.numbers[each] == int(number))
        return person


class Canvas(Assignment):
    column = "Quiz (9001)"

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.attachments = {}

    def code(self, person):
        return f"{self.numbers[person] * 7919:05X}"[-5:]

    def path(self, person, name):
        attachment = str(50001 + len(self.attachments))
        self.attachments[attachment] = person
        sortable = re.sub(r"_(\d+)_", r"\1", f"{person.last}, {person.first}").lower()
        who = f"anon_{self.code(person)}" if self.anonymous else str(self.numbers[person])
        parts = [sortable] * (not self.anonymous) + ["LATE"] * (person in self.late) + [who]
        return re.sub(r"\W", "", "_".join(parts)) + f"_{attachment}_{name}"

    def rows(self, point="."):
        def shown(mark):
            return mark if isinstance(mark, str) else f"{mark:.2f}".replace(".", point)

        about = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"]
        return [
            [*about, "Essay (9000)", self.column, "Current Score"],
            [*[""] * 5, "Manual Posting", "", ""],
            ["    Points Possible", *[""] * 4, shown(20), shown(self.points), "(read only)"],
            *(
                [
                    *(f"{person.last}, {person.first}", str(number), person.id, person.email, "A"),
                    shown(12.5),
                    "N/A" if self.anonymous else shown(self.marks.get(person, "")),
                    shown(62.5),
                ]
                for person, number in self.numbers.items()
            ),
            ["Student, Test", "99", "", "a1" * 20, "A", "", "", ""],
        ]

    def roster(self, path, separator=",", point=".", **saving):
        return write_csv(path, self.rows(point), separator, **saving)

    def upload_marks(self, path):
        """As gradebook_importer.rb. It must change nothing but this assignment's marks."""
        top = path.read_bytes().decode("utf-8").splitlines()[:3]
        widths = {mark: {len(row) for row in csv.reader(top, delimiter=mark)} for mark in ",;"}
        rows = read_csv(path, max(",;", key=lambda m: max(widths[m]) * (len(widths[m]) == 1)))
        header, place = rows[0], rows[0].index(self.column)
        assert "Student" in header[0] and "ID" in header[1] and header[4] == "Section"

        def read(cell):
            if not re.fullmatch(r"-?[0-9.,]+", cell):
                return cell.strip()
            *whole, last = re.split("[.,]", cell)
            return float(f"{''.join(whole)}.{last}" if whole else last)

        assert header[5:] == [self.column]  # Any other column would be imported too.
        for row in rows[1:]:
            mark = read(row[place])
            if "Points Possible" in row[0]:
                assert mark == self.points
            elif not self.anonymous:
                assert mark in ("", "EX", "N/A") or isinstance(mark, float)
                self.marks[self.numbered(row[1])] = mark  # An empty cell erases a mark.
        self.marks = {person: mark for person, mark in self.marks.items() if mark != ""}
        return self.marks

    def recipient(self, path):
        """As infer_comment_context_from_filename, in the assignment's model."""
        parts = [part for part in path.rpartition("/")[2].split("_") if part != "LATE"]
        assert not parts[-1].startswith("link") and parts[0] != "."
        if parts[0] == "anon":
            (person,) = (each for each in self.people if self.code(each) == parts[1])
            attachment = parts[2]
        else:
            user, attachment, *_ = filter(str.isdigit, parts)
            person = self.numbered(user)
        assert self.attachments[attachment] == person
        return person


ENGLISH = {
    "headings": "Identifier|Full name|Email address|Status|Grade|Maximum Grade|"
    "Grade can be changed|Last modified (submission)|Last modified (grade)|Feedback comments",
    "participant": "Participant ",
    "statuses": ["No submission - Assignment is overdue by: 3 days", "Submitted for grading"],
    "late": " - 1 day 2 hours late",
    "date": "Monday, 5 October 2026, 9:30 AM",
    "point": ".",
}
GERMAN = {
    "headings": "ID|Vollständiger Name|E-Mail-Adresse|Status|Bewertung|Bestwertung|Bewertung kann "
    "geändert werden|Zuletzt geändert (Abgabe)|Zuletzt geändert (Bewertung)|Feedback als Kommentar",
    "participant": "Teilnehmer/in",
    "statuses": ["Keine Abgabe -  - ", "Zur Bewertung abgegeben"],
    "late": " - 1 Tag 2 Stunden zu spät -  - ",
    "date": "Montag, 5. Oktober 2026, 09:30",
    "point": ",",
}


class Moodle(Assignment):
    """`joint` ends the platform's part of a path: `/`, `_/` before 4.1, or `_` for no folders."""

    def __init__(self, *arguments, language=ENGLISH, joint="/", **options):
        super().__init__(*arguments, **options)
        self.language, self.joint, self.submitted = language, joint, set()

    def path(self, person, name):
        self.submitted.add(person)
        called = self.language["participant"] if self.anonymous else f"{person.first} {person.last}"
        called = re.sub(r"""[&<>"`|':\\/]""", "", called.replace("_", " ")).strip()
        return f"{called}_{self.numbers[person]}_assignsubmission_file{self.joint}{name}"

    def rows(self):
        said = self.language

        def shown(mark):
            return "" if mark is None else f"{mark:.2f}".replace(".", said["point"])

        rows = [said["headings"].split("|")]
        for person, number in self.numbers.items():
            done = person in self.submitted
            rows.append(
                [
                    *(f"{said['participant']}{number}", f"{person.first} {person.last}"),
                    *(person.email, said["statuses"][done] + said["late"] * (person in self.late)),
                    *(shown(self.marks.get(person)), shown(self.points), "Yes"),
                    *(said["date"] if done else "-", "-", '- "Good",\nbut brief'),
                ]
            )
        return [[row[0], *row[3:]] for row in rows] if self.anonymous else rows

    def roster(self, path, separator=",", encoding="utf-8-sig", **saving):
        return write_csv(path, self.rows(), separator, encoding, **saving)

    def upload_marks(self, path):
        """As importgradeslib.php and the offline plugin. It must change nothing but the grades."""
        rows, names = read_csv(path), self.language["headings"].split("|")
        identifier, grade, _ = (rows[0].index(names[n]) for n in (0, 4, 8))
        assert names[9] not in rows[0]  # The comments would be imported too, even empty ones.
        for row in rows[1:]:
            assert len(row) == len(rows[0])
            person = self.numbered(row[identifier][len(self.language["participant"]) :])
            if row[grade]:
                self.marks[person] = float(row[grade].replace(self.language["point"], "."))
                assert 0 <= self.marks[person] <= self.points
        return self.marks

    def recipient(self, path):
        """As is_valid_filename_for_import, in importziplib.php."""
        assert path.rpartition("/")[2][0] not in ".~"
        for part in path.split("/"):
            pieces = part.split("_", 4)
            if pieces[2:4] == ["assignsubmission", "file"]:
                assert len(pieces) == 5 or self.joint != "_/"  # Before 4.1, it needs all five.
                return self.numbered(pieces[1])
        raise AssertionError(f"Moodle would pass over {path}.")
