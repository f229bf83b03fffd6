"""What `grade --roster` adds: each student's outcome, and the files to upload."""

from collections.abc import Sequence
from pathlib import Path

from coursekit.errors import CoursekitError, listing
from coursekit.exercises.sets import QuestionSet
from coursekit.folders import Files
from coursekit.teaching.grading.by_hand.rulings import Case, Rulings, file_case, is_for_ruling
from coursekit.teaching.grading.grades import Grade
from coursekit.teaching.grading.reports.pages import feedback_page, page_names
from coursekit.teaching.grading.roster.feedback_zip import address
from coursekit.teaching.grading.roster.joining import Work
from coursekit.teaching.grading.roster.lateness import read_policy
from coursekit.teaching.grading.roster.matching import Claim, follow_rulings, identify
from coursekit.teaching.grading.roster.outcome import Outcome, Topic, outcome_of
from coursekit.teaching.grading.status import State, Status
from coursekit.teaching.grading.stored.codes import person_code
from coursekit.teaching.grading.stored.marks_folder import (
    STUDENTS,
    UPLOADED_FEEDBACK,
    UPLOADED_MARKS,
)
from coursekit.teaching.grading.stored.sent_marks import Sent, sent_file
from coursekit.teaching.grading.stored.settings import Settings
from coursekit.teaching.grading.stored.tables import students_csv
from coursekit.teaching.platforms.rosters.cells import number
from coursekit.teaching.platforms.rosters.people import Directory, Student
from coursekit.teaching.platforms.rosters.reader import faults_in, read_roster
from coursekit.teaching.writers import zip_bytes

EXCUSED = ("ex", "excused", "n/a")  # N/A is for a student who was not set the work.
BLANK = ("", "-")


class ClassMarks:
    """Reads the roster at once, so that a fault in it costs no marking."""

    def __init__(self, path: Path, settings: Settings, replaces: bool) -> None:
        self.path, self._wanted, self.replaces = path, settings.column, replaces
        self.roster = read_roster(path, settings.encoding)
        self.policy = read_policy(settings.due, settings.late_penalty)
        self.outcomes: list[Outcome] = []
        self.claims: dict[Claim, Grade] = {}
        self.kept: list[Claim] = []  # All but those that the lecturer has said to ignore.
        platform = self.roster.platform
        if platform and self.policy.percent and not settings.no_platform_penalty:
            raise CoursekitError(
                f"{platform.name} may take a late penalty of its own, and its file does not say. "
                "If it does, leave out --late-penalty, and after uploading, grade again with a new "
                "export, so that its marks reach the totals. If not, add --no-platform-penalty."
            )

    def choose_column(self, due: Sequence[QuestionSet]) -> None:
        if not due:
            raise CoursekitError("No file is a hand-in of a known set. If it is yours, give --set.")
        if len(due) > 1:
            raise CoursekitError(
                f"The hand-ins are of {listing(each.name for each in due)}, but a roster takes one "
                "mark for each student. Grade each set by itself, with --set and an --out of its "
                "own."
            )
        self.due = due[0]
        with faults_in(self.path):
            self.column = self.roster.column(self._wanted, self.due.name, self.due.out_of)

    def work_out(self, grades: Sequence[Grade], rulings: Rulings, sent: dict[str, Sent]) -> None:
        """Find each file's student, and each student's outcome."""
        self._sent = sent
        students = self.roster.students
        for grade in filter(is_for_ruling, grades):
            self.claims[Claim(grade.file, grade.student, grade.rulings)] = grade
        identify(list(self.claims), students, self.roster.platform)
        self.kept = follow_rulings(list(self.claims), students)
        self._refuse_strangers()

        # Who is missing is not known while the platform hides who handed in.
        works: dict[Student, list[Work]] = {} if self.is_anonymous else {s: [] for s in students}
        for claim in self.kept:
            _label(self.claims[claim], claim)
            if claim.student:
                works.setdefault(claim.student, []).append(Work(claim, self.claims[claim]))
        on_students = rulings.on_students(list({*students, *works}))
        for student, own in works.items():
            outcome = outcome_of(student, own, on_students.get(student, []), self.due, self.policy)
            self._give_mark(outcome)
            self.outcomes.append(outcome)
        self._note_unknown_ids()

    @property
    def is_anonymous(self) -> bool:
        return any(claim.student and not claim.student.line for claim in self.kept)

    @property
    def each_students_work(self) -> list[Grade]:
        return [each.so_far for each in self.outcomes if each.so_far and each.so_far.marked]

    @property
    def doubtful(self) -> list[Claim]:
        return [claim for claim in self.kept if claim.doubt]

    @property
    def unclaimed(self) -> list[Claim]:
        return [claim for claim in self.kept if not claim.student]

    @property
    def marks(self) -> dict[Student, float]:
        """Those to write in the roster."""
        marks = {}
        for each in self.outcomes:
            is_withheld = Topic.KEPT in each.notes or each.student.is_locked
            if each.mark is not None and each.student.line and not is_withheld:
                marks[each.student] = each.mark
        return marks

    @property
    def topics(self) -> dict[Topic, list[Outcome]]:
        topics = {}
        for topic in Topic:
            outcomes = [outcome for outcome in self.outcomes if topic in outcome.notes]
            if outcomes:
                topics[topic] = outcomes
        return topics

    def cases(self) -> list[Case]:
        """Every file, and then every student."""
        cases, doubtful = [], set(self.doubtful)
        for claim, grade in self.claims.items():
            doubt = claim.doubt if claim in doubtful else ""
            is_marked = grade.questions is self.due and bool(grade.marked)
            cases.append(file_case(grade, str(claim.student or ""), doubt, is_marked))
        for each in self.outcomes:
            code = person_code(self.due.name, each.student.id)
            about = "; ".join(each.notes) or each.state
            cases.append(Case(code, str(each.student), each.rulings, each.doubt, about))
        return cases

    def files(self, grades: Sequence[Grade], results: Files) -> Files:
        """`results` has the page for each grade. Only joined files need a new one."""
        names = dict(zip(map(id, grades), page_names(grades), strict=True))
        feedback = {}
        for each in self.outcomes:
            to = address(each, self.roster.platform)
            if each.grade and to:
                name = names.get(id(each.grade))
                feedback[to.name] = to.file(results[name] if name else feedback_page(each.grade))
        rows = [self._row(each) for each in self.outcomes]
        for claim in self.unclaimed:
            stray = Outcome(Student(""), [Work(claim, self.claims[claim])], state=State.UNSETTLED)
            rows.append(self._row(stray))
        return {
            STUDENTS: students_csv(rows),
            UPLOADED_MARKS: self.roster.filled(self.column, self.marks),
            UPLOADED_FEEDBACK: zip_bytes(feedback),
            **sent_file(self.column.heading, self._sent),
        }

    def _refuse_strangers(self) -> None:
        senders = {claim.sender.number for claim in self.kept if claim.sender}
        if len(senders) > 1 and not any(claim.student for claim in self.kept):
            raise CoursekitError(
                f"Nobody who handed in is on {self.path}. Is it for this class and this assignment?"
            )

    def _scaled(self, marks: float) -> float:
        return round(marks / (self.due.out_of or 1) * self.column.out_of, 2)

    def _give_mark(self, outcome: Outcome) -> None:
        """Put the mark on the platform's scale, and set it against what the roster has already."""
        student, notes = outcome.student, outcome.notes
        cell = self.roster.cell(student, self.column) if student.line else ""
        if outcome.ruling.ruling == "excuse" or cell.casefold() in EXCUSED:
            outcome.state, outcome.grade, outcome.doubt = State.EXCUSED, None, ""
            outcome.notes = {Topic.EXCUSED: ""}
            for claim, _ in outcome.works:
                claim.doubt = "" if claim.named else claim.doubt
        elif outcome.grade:
            outcome.mark = self._scaled(outcome.grade.after_penalty)
            self._set_against(outcome, outcome.mark, cell)
        elif outcome.state is State.MISSING:
            if outcome.may_yet_hand_in and (cell in BLANK or number(cell) == 0):
                outcome.state = State.WAITING
                return
            notes[Topic.MISSING] = ""
            if cell not in BLANK:
                _keep(outcome, cell, f"It has {cell!r}.")
        if outcome.grade and not address(outcome, self.roster.platform):
            notes[Topic.NO_FEEDBACK] = "The platform has no hand-in of theirs to attach it to."

    def _set_against(self, outcome: Outcome, earned: float, cell: str) -> None:
        """Choose between the mark that the work earns and the roster's cell.

        Whichever has changed since the last run stands. If both have, the lecturer is asked.
        """
        student, listed = outcome.student, number(cell)
        before = self._sent.get(student.id)
        replaceable = before.replaceable if before else []
        has_changed = before.earned not in (None, earned) if before else outcome.is_hand_marked
        is_in_doubt = has_changed or listed == 0
        is_chosen = any(work.claim.counted for work in outcome.counted)
        both = f"It has {cell!r}, and the work earns {earned:g}."

        if listed == earned:
            self._sent[student.id] = Sent(earned, [earned])
        elif student.is_locked:
            outcome.notes[Topic.LOCKED] = f"Unlock it and export again: the work earns {earned:g}."
            if cell not in BLANK:
                _keep(outcome, cell, both)
        elif cell in BLANK or listed in replaceable:
            self._sent[student.id] = Sent(earned, sorted({*replaceable, earned}))
        elif self.replaces or (is_in_doubt and is_chosen):
            outcome.notes[Topic.REPLACED] = both
            replaced = [] if listed is None else [listed]
            self._sent[student.id] = Sent(earned, sorted({*replaceable, *replaced, earned}))
        elif is_in_doubt:
            _ask_which(outcome, earned, cell)
        else:
            _keep(outcome, cell, both)
            self._sent[student.id] = Sent(earned, replaceable)

    def _note_unknown_ids(self) -> None:
        """A wrong ID is worth a remark only if the roster has the kind that the class typed."""
        directory = Directory(self.roster.students)
        counted = []
        for outcome in self.outcomes:
            counted += [(outcome, claim.typed) for claim, grade in outcome.counted if grade.marked]
        unknown = [(each, typed) for each, typed in counted if not directory.answering_to(typed)]
        self.lacks_ids = 2 * sum(bool(typed) for _, typed in unknown) >= len(counted) > 0
        for outcome, typed in unknown:
            if not typed:
                note = "They left the ID empty, and are marked on the practice numbers."
                outcome.notes[Topic.UNKNOWN_ID] = note
            elif 2 * len(unknown) < len(counted):
                note = f"They typed {typed!r}, and are marked on that ID's numbers."
                outcome.notes[Topic.UNKNOWN_ID] = note

    def _row(self, outcome: Outcome) -> dict[str, str]:
        student, claims = outcome.student, [work.claim for work in outcome.works]
        sure = [claim for claim in claims if not (claim.other_id or claim.doubt or claim.moved)]
        is_ours = outcome.grade and Topic.KEPT not in outcome.notes
        penalty = self._scaled(outcome.grade.penalty) if outcome.grade and is_ours else 0
        return {
            "student": student.id,
            "name": student.name,
            "set": self.due.name,
            "mark": "" if outcome.mark is None else f"{outcome.mark:g}",
            "out_of": f"{self.column.out_of:g}",
            "state": outcome.state,
            "notes": "; ".join(topic for topic in Topic if topic in outcome.notes),
            "typed": next((claim.typed for claim in sure if claim.typed), ""),
            "ids": " ".join(student.ids),
            "files": " | ".join(claim.file for claim in claims),
            "penalty": f"{penalty:g}" if penalty else "",
        }


def _label(grade: Grade, claim: Claim) -> None:
    """Say on a grade what the roster has shown about its ID."""
    if not claim.doubt or claim.other_id:
        grade.flags.pop(Status.DUPLICATE_ID, None)
    if claim.other_id:
        grade.flags[Status.OTHER_ID] = "The ID in the notebook is used by someone else."
    if claim.student and (claim.named or not claim.doubt):
        grade.person = str(claim.student)


def _ask_which(outcome: Outcome, earned: float, cell: str) -> None:
    source = "which was given on the platform"
    if number(cell) == 0:
        source = "which a platform may give to work that is not in on time"
    for claim, _ in outcome.counted:
        claim.doubt = (
            f"The roster has {cell}, {source}, but the work earns {earned:g}. Count the file to "
            f"send that, or ignore it to keep the {cell}."
        )
    outcome.hold_if_in_doubt()


def _keep(outcome: Outcome, cell: str, note: str) -> None:
    """Let the roster's own mark stand. It may include a penalty, so none is taken from it."""
    outcome.notes[Topic.KEPT] = note
    if number(cell) is not None:
        outcome.state, outcome.mark = State.MARKED, number(cell)
