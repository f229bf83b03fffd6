"""What `grade --roster` adds: each student's standing, and the files to upload."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

from coursekit.errors import CoursekitError, listing
from coursekit.exercises.sets import QuestionSet
from coursekit.folders import Files
from coursekit.page import as_cell
from coursekit.teaching.grading.grades import Grade
from coursekit.teaching.grading.reports.pages import feedback_page, page_names
from coursekit.teaching.grading.reports.rendering import TEMPLATES
from coursekit.teaching.grading.roster.feedback_zip import address
from coursekit.teaching.grading.roster.joining import Work
from coursekit.teaching.grading.roster.matching import Claim, identify
from coursekit.teaching.grading.roster.settling import Settlements
from coursekit.teaching.grading.roster.standing import Standing, State, Topic, set_due, standing_of
from coursekit.teaching.grading.status import Status
from coursekit.teaching.platforms.rosters.cells import number
from coursekit.teaching.platforms.rosters.people import Directory, Student
from coursekit.teaching.platforms.rosters.reader import faults_in, read_roster
from coursekit.teaching.writers import zip_bytes

STUDENTS, MARKS, FEEDBACK = "students.csv", "upload/grades.csv", "upload/feedback.zip"
COLUMNS = ("student", "name", "set", "mark", "out_of", "state", "notes", "typed", "ids", "files")
EXCUSED = ("ex", "excused", "n/a")  # N/A is for a student who was not set the work.
BLANK = ("", "-")


class Returns:
    """Reads the roster and the lecturer's decisions at once, so that a fault costs no marking."""

    def __init__(
        self, path: Path, out: Path, column: str | None, replace: bool, encoding: str | None
    ) -> None:
        self.path, self.out, self._wanted, self._replace = path, out, column, replace
        self.roster, self.settlements = read_roster(path, encoding), Settlements(out)
        self._excused = self.settlements.excused(self.roster.students)
        self.standings: list[Standing] = []
        self.claims: list[Claim] = []

    def choose_column(self, due: QuestionSet) -> None:
        with faults_in(self.path):
            self.due, self.column = due, self.roster.column(self._wanted, due.name, due.out_of)

    def match(self, grades: Sequence[Grade], chosen: Sequence[QuestionSet]) -> None:
        """Find each file's student. Any refusal comes here, before anything is written."""
        grades = [grade for grade in grades if Status.IGNORED not in grade.flags]
        self.choose_column(set_due(grades, chosen))
        students = self.roster.students
        found = [Claim(grade.file, grade.student, grade.work or grade.status) for grade in grades]
        identify(found, students, self.roster.platform)
        self.claims = self.settlements.apply(found, students)
        self.ignored = len(found) - len(self.claims)
        self._refuse_strangers()
        self.is_anonymous = any(c.student and not c.student.line for c in self.claims)
        self._grades = dict(zip(found, grades, strict=True))

    def weigh(self) -> None:
        """Work out where everyone stands, with a marker's decisions in. Renew the flags on IDs."""
        students = self.roster.students
        # Who is missing is not known while the platform hides who handed in.
        works: dict[Student, list[Work]] = {s: [] for s in students if not self.is_anonymous}
        for claim in self.claims:
            grade = self._grades[claim]
            if not claim.doubt or claim.other_id:
                grade.flags.pop(Status.DUPLICATE_ID, None)
            if claim.other_id:
                grade.flags[Status.OTHER_ID] = "The ID in the notebook is used by someone else."
            if claim.student:
                grade.person = str(claim.student) if claim.named or not claim.doubt else ""
                works.setdefault(claim.student, []).append(Work(claim, grade))
        self.standings = [standing_of(student, own, self.due) for student, own in works.items()]
        for standing in self.standings:
            self._give_mark(standing)
        self._note_unknown_ids()

    @property
    def each_students_work(self) -> list[Grade]:
        return [each.so_far for each in self.standings if each.so_far]

    @property
    def doubtful(self) -> list[Claim]:
        return [claim for claim in self.claims if claim.doubt]

    @property
    def unclaimed(self) -> list[Claim]:
        return [claim for claim in self.claims if not claim.student]

    @property
    def marks(self) -> dict[Student, float]:
        """Those to write in the roster."""
        marks = {}
        for each in self.standings:
            is_withheld = Topic.KEPT in each.notes or each.student.is_locked
            if each.mark is not None and each.student.line and not is_withheld:
                marks[each.student] = each.mark
        return marks

    @property
    def topics(self) -> dict[Topic, list[Standing]]:
        found = {topic: [s for s in self.standings if topic in s.notes] for topic in Topic}
        return {topic: standings for topic, standings in found.items() if standings}

    def files(self, grades: Sequence[Grade], results: Files) -> Files:
        """`results` has the page for each grade. Only joined files need a new one."""
        made = dict(zip(map(id, grades), map(results.get, page_names(grades)), strict=True))
        feedback = {}
        for each in self.standings:
            to = address(each, self.roster.platform)
            if each.grade and to:
                page = made.get(id(each.grade))
                page = page or feedback_page(each.grade).encode("utf-8", "replace")
                feedback[to.name] = to.file(page)
        marks = self.roster.filled(self.column, self.marks)
        return {STUDENTS: self._table(), MARKS: marks, FEEDBACK: zip_bytes(feedback)}

    def report(self) -> str:
        return TEMPLATES.get_template("roster.html").render(returns=self)

    def summary(self) -> list[str]:
        """For the terminal."""
        lines = []
        for topic, standings in self.topics.items():
            who = listing((str(each.student) for each in standings), 5)
            lines.append(f"{len(standings):>5}  {topic}: {who}")
        if self.unclaimed:
            files = listing((claim.file for claim in self.unclaimed), 5)
            lines.append(f"{len(self.unclaimed):>5}  from nobody known: {files}")
        return [*lines, *self.advice()]

    def advice(self) -> list[str]:
        roster, column, returned = self.roster, self.column, sum(map(self._is_sent, self.standings))
        lines = [
            f"{self.out / MARKS} has marks for {len(self.marks)} of {len(roster.students)} "
            f"students, in {column.heading!r}, out of {column.out_of:g}. {self.out / FEEDBACK} "
            f"has feedback for {returned}."
        ]
        if roster.platform:
            lines += roster.platform.directions(str(self.out / MARKS), str(self.out / FEEDBACK))
        if roster.platform and self.is_anonymous:
            lines.append(
                f"{roster.platform.name} imports no marks while it hides the names. Type them in "
                f"from {self.out / STUDENTS}, or download both files again once it shows the names."
            )
        if any(each.grade and Topic.KEPT in each.notes for each in self.standings):
            lines.append(
                "To replace one of the marks that the roster had already, empty its cell. To "
                "replace them all, with any penalties that they include, add --replace-marks."
            )
        if self._lacks_ids:
            lines.append(
                "Most of the typed IDs are not on the roster, so a borrowed one shows only if two "
                "people typed it."
            )
        if self.ignored:
            lines.append(f"Files that you have said to ignore: {self.ignored}.")
        if self.doubtful:
            lines.append(
                f"Write 'count' or 'ignore' beside each file in {self.settlements.path}, and grade "
                "again. Until then those students get no mark and no feedback."
            )
        return lines

    def _is_sent(self, standing: Standing) -> bool:
        return standing.grade is not None and Topic.NO_FEEDBACK not in standing.notes

    def _refuse_strangers(self) -> None:
        senders = {claim.sender.number for claim in self.claims if claim.sender}
        if len(senders) > 1 and not any(claim.student for claim in self.claims):
            raise CoursekitError(
                f"Nobody who handed in is on {self.path}. Is it for this class and this assignment?"
            )

    def _give_mark(self, standing: Standing) -> None:
        """Put the mark on the platform's scale, and set it against what the roster has already."""
        student, notes = standing.student, standing.notes
        cell = self.roster.cell(student, self.column) if student.line else ""
        if student in self._excused or cell.casefold() in EXCUSED:
            standing.state, standing.grade = State.EXCUSED, None
            standing.notes = {Topic.EXCUSED: ""}
            for work in standing.works:
                work.claim.doubt = "" if work.claim.named else work.claim.doubt
            return
        if standing.grade:
            share = standing.grade.so_far / self.due.out_of if self.due.out_of else 0
            standing.mark = round(share * self.column.out_of, 2)
            self._set_against(standing, cell)
        elif standing.state is State.MISSING and cell not in BLANK:
            notes[Topic.MISSING] = ""
            _keep(standing, cell, f"It has {cell!r}.")
        elif standing.state is State.MISSING and student.extension and not student.late:
            standing.state = State.WAITING
        elif standing.state is State.MISSING:
            notes[Topic.MISSING] = ""
        if standing.grade and not address(standing, self.roster.platform):
            notes[Topic.NO_FEEDBACK] = "The platform has no hand-in of theirs to attach it to."

    def _set_against(self, standing: Standing, cell: str) -> None:
        """Choose between the mark that the work earns and the roster's cell."""
        if number(cell) == standing.mark:
            return
        earns = f"the work earns {standing.mark:g}"
        both = f"It has {cell!r}, and {earns}."
        is_zero = number(cell) == 0
        is_chosen = any(work.claim.counted for work in standing.counted)
        if standing.student.is_locked:
            standing.notes[Topic.LOCKED] = f"Unlock it and export again: {earns}."
        if cell in BLANK:
            return
        if standing.student.is_locked or not (self._replace or is_zero):
            _keep(standing, cell, both)
        elif self._replace or is_chosen:
            standing.notes[Topic.REPLACED] = both
        else:
            doubt = (
                f"The roster has 0, which a platform may give to work that is not in on time, but "
                f"{earns}. 'count' sends that, and 'ignore' keeps the 0."
            )
            for work in standing.counted:
                work.claim.doubt = doubt
            standing.state, standing.grade, standing.mark = State.UNSETTLED, None, None
            standing.notes[Topic.UNSETTLED] = doubt

    def _note_unknown_ids(self) -> None:
        """A wrong ID is worth a remark only if the roster has the kind that the class typed."""
        directory = Directory(self.roster.students)
        counted = [(s, work.claim.typed) for s in self.standings for work in s.counted]
        unknown = [(s, typed) for s, typed in counted if not directory.answering_to(typed)]
        self._lacks_ids = 2 * sum(bool(typed) for _, typed in unknown) >= len(counted) > 0
        for standing, typed in unknown:
            if not typed or 2 * len(unknown) < len(counted):
                standing.notes[Topic.UNKNOWN_ID] = (
                    f"They typed {typed!r}, and are marked on that ID's numbers."
                    if typed
                    else "They left the ID empty, and are marked on the practice numbers."
                )

    def _table(self) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(COLUMNS)
        strays = [
            Standing(Student(""), [Work(claim, Grade(claim.file))], State.UNSETTLED)
            for claim in self.unclaimed
        ]
        for each in (*self.standings, *strays):
            student, claims = each.student, [work.claim for work in each.works]
            typed = [c.typed for c in claims if c.typed and not (c.other_id or c.doubt or c.moved)]
            cells = [
                *(student.id, student.name, self.due.name),
                *("" if each.mark is None else f"{each.mark:g}", f"{self.column.out_of:g}"),
                *(each.state, "; ".join(topic for topic in Topic if topic in each.notes)),
                *("".join(typed[:1]), " ".join(student.ids), " | ".join(c.file for c in claims)),
            ]
            writer.writerow(map(as_cell, cells))
        return text.getvalue().encode("utf-8-sig", "replace")


def _keep(standing: Standing, cell: str, note: str) -> None:
    """Let the roster's own mark stand."""
    standing.notes[Topic.KEPT] = note
    if number(cell) is not None:
        standing.state, standing.mark = State.MARKED, number(cell)
