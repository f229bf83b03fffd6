"""Filing each decision under the code that its answer has in today's download."""

from collections import defaultdict
from collections.abc import Sequence

from coursekit.errors import CoursekitError, listing, suggestion
from coursekit.exercises.saved.draw import normal_id
from coursekit.page import as_cell
from coursekit.teaching.grading.by_hand.same_work import (
    Match,
    answer_digests,
    identities,
    matches,
)
from coursekit.teaching.grading.grades import Grade
from coursekit.teaching.grading.stored.codes import Identity, split_code, student_digest
from coursekit.teaching.grading.stored.decisions_csv import Row


class HandIns:
    """The hand-ins of one download, by their IDs."""

    def __init__(self, grades: Sequence[Grade]) -> None:
        self.identified = list(zip(grades, identities(grades), strict=True))
        self._sets = sorted({grade.set_name for grade in grades})
        self._no_id = {student_digest(name, "") for name in self._sets}
        self._by_id: dict[str, dict[Identity, Grade]] = defaultdict(dict)
        self._matches: dict[Identity, dict[Identity, Match]] = {}
        for grade, identity in self.identified:
            grade.identity = str(identity)
            self._by_id[identity.student][identity] = grade

    def matching(self, row: Row) -> dict[Identity, Match]:
        """The hand-ins that may be the one that a row was made for."""
        old, _ = split_code(row.code)
        if old not in self._matches:
            same_id = list(self._by_id[old.student])
            self._matches[old] = matches(old, same_id, has_id=old.student not in self._no_id)
        return self._matches[old]

    def refile(self, row: Row) -> None:
        """Give a row the code that its hand-in has today, if there is no doubt which that is."""
        if not row.code:
            if row.decision and self._sets:
                self._file_typed(row)
            return
        old, answer = split_code(row.code)
        self._require_own_code(row, old)
        sure = [each for each, match in self.matching(row).items() if match is Match.SURE]
        if len(sure) != 1:
            return
        grade = self._by_id[old.student][sure[0]]
        row.part = _part_meant(row, grade)
        digests = _digests(row, grade)
        if old.work == grade.work and answer in digests:
            answer = digests[0]
        row.code = f"{sure[0]}-{answer}"

    def _require_own_code(self, row: Row, filed: Identity) -> None:
        named = student_digest(row.cells.get("set", ""), row.cells.get("student", ""))
        is_another = named != filed.student and named not in self._no_id
        if row.decision and is_another and self._by_id[named]:
            raise CoursekitError(
                f"{row.where} names {row.cells['student']}, but has another student's code. If "
                "you copied the row, empty its code. If a sort moved only some columns, undo it."
            )

    def _file_typed(self, row: Row) -> None:
        """A row that was added in a spreadsheet is for the work as it stands now."""
        grade = self._named_by(row)
        if not 1 <= row.question <= len(grade.marked):
            raise CoursekitError(f"{row.where}: {grade.set_name} has no question {row.question}.")
        row.part = _part_meant(row, grade)
        digests = _digests(row, grade)
        if not digests:
            parts = [verdict.part for verdict in grade.marked[row.question - 1].verdicts]
            raise CoursekitError(
                f"{row.where}: question {row.question} has no part {row.part!r}. "
                f"{suggestion(row.part, parts)}"
            )
        row.code = f"{grade.identity}-{digests[0]}"

    def _named_by(self, row: Row) -> Grade:
        name = row.cells.get("set") or (self._sets[0] if len(self._sets) == 1 else "")
        if name not in self._sets:
            raise CoursekitError(f"{row.where}: its set should be one of {listing(self._sets)}.")
        student, file = row.cells.get("student", ""), row.cells.get("file")
        theirs = self._by_id[student_digest(name, student)].values()
        found = [grade for grade in theirs if file in (None, as_cell(grade.file))]
        if len(found) != 1:
            files = listing(grade.file for grade in theirs)
            advice = f"Put one of these in its file column: {files}." if theirs else "Check the ID."
            raise CoursekitError(
                f"{row.where}: {len(found)} hand-ins of {name} fit the ID {student!r}. {advice}"
            )
        return found[0]


def _part_meant(row: Row, grade: Grade) -> str:
    """A spreadsheet may have given it a capital. A question of one part needs none named."""
    typed = normal_id(row.part).strip(".")
    parts = [verdict.part for question, verdict in grade.parts() if question.number == row.question]
    meant = [part for part in parts if typed in ("", normal_id(part))]
    return meant[0] if len(meant) == 1 else row.part


def _digests(row: Row, grade: Grade) -> list[str]:
    for question, verdict in grade.parts():
        if (question.number, verdict.part) == (row.question, row.part):
            return answer_digests(grade, question, verdict)
    return []
