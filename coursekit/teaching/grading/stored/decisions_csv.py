"""decisions.csv, which is the lecturer's: marks and comments, and rulings on files and students."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime, time
from pathlib import Path
from typing import NamedTuple

from coursekit.data import files
from coursekit.data.refusals import UnclearEncoding
from coursekit.errors import CoursekitError, listing
from coursekit.exercises.marking import total
from coursekit.folders import Folder
from coursekit.page import as_cell
from coursekit.teaching.grading.stored.codes import ANSWER_CODE, RULING_CODE
from coursekit.teaching.writers import csv_bytes

DECISIONS = "decisions.csv"
NEEDED = ("student", "question", "part", "mark")
COLUMNS = (
    *("set", "question", "part", "student", "file", "mark", "out_of", "comment", "ticked"),
    *("ruling", "extended_to", "days_late", "state", "held_because", "answer", "code", "saves"),
)
RULINGS = ("count", "ignore", "excuse")
NOT_HERE, OUTDATED = "not in this download", "for an earlier answer"  # two of a row's states
WORKBOOKS = (".xlsx", ".xls", ".xlsm", ".ods", ".numbers")

FORMULA = re.compile(r"'*[-=+@]")
QUESTION = re.compile(r"(?:q|question)? ?(\d{1,3})(?:[.,]0+)?", re.IGNORECASE)
MARK = re.compile(r"\+?(\d{1,6}\.?\d*|\.\d+)(E[-+]0\d)?")
DEADLINE = re.compile(r"\d{4}-\d\d-\d\d(?P<time>[T ]\d\d:\d\d(:00)?)?")


class Decision(NamedTuple):
    """What a person decided about an answer, a file or a student. Each field is a column."""

    mark: float | None = None
    comment: str = ""
    ticked: str = ""  # The scheme's points that were made, as letters.
    ruling: str = ""
    student: str = ""  # The one that a file counts for.
    extended_to: str = ""
    days_late: str = ""

    def __bool__(self) -> bool:
        return self != Decision()

    @property
    def gist(self) -> "Decision":
        """Without the spacing, which spreadsheets alter, or the ticks that led to the mark."""
        return self._replace(comment=" ".join(self.comment.split()), ticked="")

    def as_text(self) -> dict[str, str]:
        return self._asdict() | {"mark": "" if self.mark is None else str(self.mark)}


@dataclass(eq=False)
class Row:
    """A decision, and what it is about. A ruling on a file or a student has no question."""

    question: int = 0
    part: str = ""
    code: str = ""
    decision: Decision = field(default_factory=Decision)
    saves: set[str] = field(default_factory=set)  # The page's edits that it has taken in.
    cells: dict[str, str] = field(default_factory=dict)  # For the reader, or of their own making.
    where: str = DECISIONS

    @property
    def subject(self) -> tuple[str, int, str]:
        """The same for rows that decide one thing. One that was typed has no code at first."""
        typed = self.text("file") or self.text("student")
        return self.code or typed, self.question, self.part

    @property
    def has_spoken(self) -> bool:
        """Whether it holds a decision, or has had one withdrawn on the page."""
        return bool(self.decision or self.saves)

    def text(self, column: str) -> str:
        return self.cells.get(column, "").removeprefix("'").strip()


class DecisionsFile:
    """The rows as they were found, and the way to write them back."""

    def __init__(self, folder: Path) -> None:
        self.path, self.separator = folder / DECISIONS, ","
        for other in folder.glob("decisions.*"):
            if other.suffix.lower() in WORKBOOKS:
                raise CoursekitError(
                    f"Marks in {other} would be missed: only {DECISIONS} is read. Save it under "
                    "that name, as CSV UTF-8, and move the workbook out of the folder."
                )
        self._found = self.path.read_bytes() if self.path.exists() else b""
        self.rows = list(self._read()) if self._found else []
        self._as_found = _table(self.rows)

    def amend(self, folder: Folder, rows: Sequence[Row]) -> None:
        """A file that already says this is left just as its owner saved it."""
        table = _table(rows)
        if self._found and table == self._as_found:
            return
        columns = dict.fromkeys(COLUMNS, "")
        for cells in table:
            columns |= dict.fromkeys(cells, "")
            if self.separator == ";":  # which goes with a decimal comma
                cells["mark"] = cells.get("mark", "").replace(".", ",")
        lines = [(columns | cells).values() for cells in table]
        folder.amend(DECISIONS, self._found, csv_bytes([columns, *lines], self.separator))

    def _read(self) -> Iterator[Row]:
        header: list[str] = []
        for line, texts in self._lines().items():
            names = [_column(text, place) for place, text in enumerate(texts)]
            if set(NEEDED) <= set(names):
                header = self._checked(names)
            elif header:
                where = f"{self.path}, line {line}"
                if any(texts[len(header) :]):
                    raise CoursekitError(f"{where} has more cells than there are headings.")
                cells = {name: text for name, text in zip(header, texts, strict=False) if text}
                if cells.keys() & {"part", "student", "file", "code", "comment"}:  # not a total
                    yield _typed_row(cells, where)
        if not header:
            raise CoursekitError(
                f"{self.path} needs the columns {listing(NEEDED)}. Put their headings back, or "
                "move the file away if it is not your marking."
            )

    def _lines(self) -> dict[int, list[str]]:
        try:
            found, separator, _ = files.rows(self.path, None, None, None)
        except UnclearEncoding as error:
            if "cp1252" not in error.readings:
                raise CoursekitError(f"{self.path}: {error.cause} Save it as CSV UTF-8.") from None
            # Excel's plain CSV in the West. Only comments have accents, so no mark rests on this.
            found, separator, _ = files.rows(self.path, None, "cp1252", None)
        except CoursekitError as error:
            raise CoursekitError(f"{self.path}: {error} Save it as CSV UTF-8.") from None
        self.separator = separator if separator in (";", "\t") else ","
        return {line: list(map(str, cells)) for line, cells in found.items()}

    def _checked(self, names: list[str]) -> list[str]:
        for name in COLUMNS:
            if names.count(name) > 1:
                raise CoursekitError(f"{self.path} has two columns called {name}.")
        if "code" in names and "comment" not in names:
            raise CoursekitError(f"{self.path} has lost its comment column. Put it back.")
        return names


def read_row(cells: Mapping[str, str], where: str) -> Row:
    """A row from its cells, by their columns."""
    question, code = cells.get("question", ""), cells.get("code", "").lower()
    number = QUESTION.fullmatch(question)
    is_ruling = not (question or cells.get("part"))
    has_stray_mark = is_ruling and cells.get("mark") and not cells.get("file")
    if has_stray_mark or not (number or is_ruling):
        raise CoursekitError(f"{where}: the question should be a number, not {question!r}.")
    if code and not (RULING_CODE if is_ruling else ANSWER_CODE).fullmatch(code):
        raise CoursekitError(f"{where}: the code {code!r} has been altered. Put it back.")
    decision = read_ruling(cells, where) if is_ruling else read_mark(cells, where)
    if is_ruling:
        _require_fitting(decision, bool(cells.get("file")), where)
    read = {"question", "part", "code", "saves", "mark", "comment", "ticked"}
    read |= {"ruling", "extended_to", "days_late"} if is_ruling else set()
    return Row(
        question=int(number[1]) if number else 0,
        part=cells.get("part", ""),
        code=code,
        decision=decision,
        saves=set(cells.get("saves", "").lower().split()),
        cells={name: text for name, text in cells.items() if name not in read},
        where=where,
    )


def read_mark(cells: Mapping[str, str], where: str) -> Decision:
    mark = cells.get("mark", "")
    typed = mark.strip().removeprefix("'").replace(",", ".")
    if typed and not MARK.fullmatch(typed):
        raise CoursekitError(
            f"{where}: {mark!r} is not a mark. Type a number such as 2 or 1.5, or leave it empty."
        )
    if not typed:
        return Decision(None, cells.get("comment", "").strip())
    return Decision(
        total([float(typed)]), cells.get("comment", "").strip(), cells.get("ticked", "")
    )


def read_ruling(cells: Mapping[str, str], where: str) -> Decision:
    ruling, days = cells.get("ruling", "").casefold(), cells.get("days_late", "")
    if ruling and ruling not in RULINGS:
        raise CoursekitError(f"{where}: the ruling {ruling!r} is not one of {listing(RULINGS)}.")
    if days and not re.fullmatch(r"[0-9]{1,4}", days):
        raise CoursekitError(f"{where}: days_late should be a whole number, not {days!r}.")
    extension = cells.get("extended_to", "")
    return read_mark(cells, where)._replace(
        ruling=ruling,
        student=cells.get("student", "").strip().removeprefix("'") if ruling == "count" else "",
        extended_to=read_deadline(extension, where) if extension else "",
        days_late=days,
    )


def read_deadline(text: str, where: str) -> str:
    """As 2026-10-09T17:00, which a spreadsheet leaves alone. A day lasts until 23:59."""
    found = DEADLINE.fullmatch(text.strip())
    try:
        moment = datetime.fromisoformat(found[0] if found else "")
    except ValueError:
        raise CoursekitError(
            f"{where}: {text!r} is not a date such as 2026-10-09 or 2026-10-09T17:00."
        ) from None
    if found and not found["time"]:
        moment = datetime.combine(moment, time(23, 59))
    return moment.isoformat(timespec="minutes")


def _require_fitting(decision: Decision, is_on_file: bool, where: str) -> None:
    is_for_file = decision.ruling in ("count", "ignore")
    if is_for_file and not is_on_file:
        raise CoursekitError(f"{where}: say which file to {decision.ruling}.")
    if is_on_file and (decision.ruling == "excuse" or decision.extended_to or decision.days_late):
        raise CoursekitError(
            f"{where}: excusing, extending and days late are for a student. Give them a row that "
            "has no file."
        )
    if decision.mark is not None and decision.ruling != "count":
        raise CoursekitError(
            f"{where} has a mark but no question. For the whole file's, make its ruling 'count'."
        )


def _typed_row(cells: dict[str, str], where: str) -> Row:
    if FORMULA.match(cells.get("comment", "")):
        cells["comment"] = cells["comment"].removeprefix("'")
    return read_row(cells, where)


def _column(heading: str, place: int) -> str:
    ours = re.sub(r"\W+", "_", heading.lower()).replace("comments", "comment")
    return ours if ours in COLUMNS else heading or f"column {place + 1}"


def _table(rows: Sequence[Row]) -> list[dict[str, str]]:
    def order(cells: Mapping[str, str]) -> tuple[object, ...]:
        rest = [cells.get(name, "") for name in ("part", "student", "file", "code")]
        return "question" not in cells, cells.get("set", ""), int(cells.get("question", 0)), *rest

    return sorted(map(_cells, rows), key=order)


def _cells(row: Row) -> dict[str, str]:
    decided = row.decision.as_text()
    decided["student"] = as_cell(decided["student"])
    if FORMULA.match(decided["comment"]):
        decided["comment"] = "'" + decided["comment"]
    decided |= {
        "question": str(row.question or ""),
        "part": row.part,
        "code": row.code,
        "saves": " ".join(sorted(row.saves)),
    }
    cells = [*row.cells.items(), *decided.items()]
    return {name: text.strip() for name, text in cells if text.strip()}
