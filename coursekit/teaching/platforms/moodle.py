"""Moodle: the names in its downloads, its grading worksheet, its feedback and its quizzes."""

import re
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from itertools import product

from coursekit.errors import CoursekitError, listing
from coursekit.folders import Files
from coursekit.teaching.platforms.platform import Platform, Sender
from coursekit.teaching.platforms.quizzes.moodle_xml import moodle_xml
from coursekit.teaching.platforms.quizzes.quiz import Quiz
from coursekit.teaching.platforms.rosters.cells import Cells, number
from coursekit.teaching.platforms.rosters.people import Student, words
from coursekit.teaching.platforms.rosters.roster import Column, PlatformRoster

FILE = re.compile(r"(?P<prefix>(?P<name>[^_]*)_(?P<number>[0-9]+)_assignsubmission_)[a-z]+")

PARTICIPANT = re.compile(r"(?P<word>\D+)(?P<number>\d+)")
# As in `Last modified (grade)` and `Draft (not submitted)`, whose brackets survive translation.
ENDS_IN_BRACKETS = re.compile(r".+[(（]\D+[)）]")
DATE_OR_DASH = re.compile(r"'?-|.*\d:\d\d.*")
TIME_OF_DAY = re.compile(r"\d[:.]\d\d")
STATUS = re.compile(r"(?i)stat(us|ut|o)|e?stado|état")
NO = re.compile(r"(?i)no|non|não|nein?|nee|nej|nie|ne|nem|nu|ei|hayır|tidak|нет|ні|لا|否|いいえ")


class Moodle(Platform):
    name = "Moodle"
    roster_sign = "Last modified (grade)"
    takes = "quiz"

    def senders(self, name: str) -> list[Sender]:
        found = FILE.match(name)
        if not found:
            return []
        return [Sender(self, found["number"], found["prefix"], found["name"], original=name)]

    def roster(self, cells: Cells, header: int) -> "Worksheet | None":
        rows = list(cells.below(header).values())
        participants = filter(None, (PARTICIPANT.fullmatch(row[0]) for row in rows))
        titles = {found["word"] for found in participants}
        if len(titles) == 1 and _date_places(cells.rows[header], rows):
            return Worksheet(cells, header, self)
        return None

    def feedback_name(self, sender: Sender) -> str:
        # Before 4.1, Moodle ends a folder's name with an underscore, and needs it back.
        ending = "" if sender.original.endswith("_assignsubmission_file") else "_"
        name = "".join(filter(str.isprintable, sender.name)).lstrip(".~")
        return f"{name}_{sender.number}_assignsubmission_file{ending}/feedback.html"

    def feedback_name_without_file(self, student: Student) -> str:
        name = " ".join(words(student.name))
        return self.feedback_name(Sender(self, student.number, prefix="", name=name))

    def directions(self, marks: str, feedback: str) -> list[str]:
        # Feedback counts as a change of grade, and the importer reads only English dates.
        return [
            f"In Moodle, first give {marks} to Upload grading worksheet, and tick 'Allow updating "
            "records that have been modified more recently', or Moodle may skip some. Then give "
            f"{feedback} to Upload multiple feedback files in a zip."
        ]

    def quiz_files(self, quiz: Quiz) -> Files:
        return {f"{quiz.name}.xml": moodle_xml(quiz)}

    def import_directions(self) -> list[str]:
        return [
            "In Moodle, choose Question bank > Import > Moodle XML format. Then give a quiz the "
            "Introduction, if there is one, and one random question from each new category, with "
            "the marks that are in its name. Under Review options, show nothing until the quiz "
            "has closed, or each student will see their right answers as soon as they finish."
        ]


class Worksheet(PlatformRoster):
    """Its headings are in the site's language, so columns are known by their order and contents:

    identifier, [name, email…,] status, [group, marker,] grade, maximum, …, can be changed,
    last modified (submission), …, last modified (grade), [feedback comments]
    """

    encoding = "utf-8-sig"

    def listed(self) -> list[Student]:
        status_place = min(range(1, self._grade or self._first_date), key=self._unlike_status)
        has_names = status_place > 1  # Under anonymous marking, the status comes first.
        id_places = [place for place in range(2, status_place) if self._holds_ids(place)]
        id_places.sort(key=self._holds_emails)
        students = []
        for line, row in self.rows.items():
            participant = PARTICIPANT.fullmatch(row[0])
            if not participant:
                raise CoursekitError(f"Line {line} is not a participant's. Delete it.")
            # As in `Submitted - 2 days late - Extension granted until: 5 May 2027, 9:00 AM`.
            state, *remarks = row[status_place].split(" - ")
            dates = [remark for remark in remarks if TIME_OF_DAY.search(remark)]
            delays = [each for each in remarks if each not in dates and re.search(r"\d", each)]
            student = Student(
                id=row[0],
                name=row[1] if has_names else "",
                ids=tuple(row[place] for place in id_places),
                line=line,
                number=participant["number"],
                late=bool(delays),
                title="".join(words(participant["word"])),
                submitted_at=_english_date(row[self._first_date]),
                has_draft=bool(ENDS_IN_BRACKETS.fullmatch(state)),
                extension=" ".join(dates),
                is_locked=bool(NO.fullmatch(row[self._first_date - 1])),
            )
            students.append(student)
        return students

    def column(self, wanted: str | None, set_name: str, out_of: int) -> Column:
        if wanted is not None and wanted not in self.headings[:-1]:
            raise CoursekitError(f"It has no column {wanted!r}, only {listing(self.headings, 40)}.")
        place = self._grade if wanted is None else self.headings.index(wanted)
        maximum = None if place is None else self._maximum(place + 1)
        if place is None or not maximum:
            raise CoursekitError(
                "No column of grades is followed by a maximum grade. In Moodle, give the "
                "assignment a grade in points, not a scale, and download the worksheet again."
            )
        return Column(place, self.headings[place], maximum)

    def places_to_send(self, column: Column) -> list[int]:
        """Not the comments, which follow the two dates: an empty one would erase a newer one."""
        places = list(range(len(self.headings)))
        dates = [n for n in places[self._first_date :] if ENDS_IN_BRACKETS.match(self.headings[n])]
        return places[: dates[-1] + 1] if len(dates) > 1 else places

    @cached_property
    def _first_date(self) -> int:
        return _date_places(self.headings, list(self.rows.values()))[0]

    @cached_property
    def _grade(self) -> int | None:
        """The column before the maximum grade, which is the same number in every row."""
        maxima = [place for place in range(3, self._first_date) if self._maximum(place)]
        return maxima[-1] - 1 if maxima else None

    def _maximum(self, place: int) -> float | None:
        found = {number(row[place]) for row in self.rows.values()}
        return found.pop() if len(found) == 1 else None

    def _holds_ids(self, place: int) -> bool:
        cells = [row[place] for row in self.rows.values() if row[place]]
        return len(set(cells)) == len(cells) and not any(" " in cell for cell in cells)

    def _holds_emails(self, place: int) -> bool:
        return any("@" in row[place] for row in self.rows.values())

    def _unlike_status(self, place: int) -> tuple[bool, bool, int]:
        """The status is known by its heading, or by being in parts. Only groups come after it."""
        is_headed = STATUS.fullmatch(self.headings[place])
        is_in_parts = any(" - " in row[place] for row in self.rows.values())
        return not is_headed, not is_in_parts, -place


def _english_date(text: str) -> datetime | None:
    """As in `Monday, 5 October 2026, 9:30 AM`, in the British order or the American."""
    for day, time in product(("%d %B %Y", "%B %d, %Y"), ("%I:%M %p", "%H:%M")):
        with suppress(ValueError):
            return datetime.strptime(text, f"%A, {day}, {time}")
    return None


def _date_places(headings: list[str], rows: list[list[str]]) -> list[int]:
    """The columns that say when something was last modified, or `-` if it never was."""
    places = []
    for place, heading in enumerate(headings):
        could_be = place >= 4 and ENDS_IN_BRACKETS.fullmatch(heading)
        has_dates = could_be and any(DATE_OR_DASH.fullmatch(row[place]) for row in rows)
        if has_dates or heading == Moodle.roster_sign:
            places.append(place)
    return places
