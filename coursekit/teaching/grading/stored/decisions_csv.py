"""decisions.csv, which is the lecturer's, and the files that the marking page saves beside it."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from coursekit.data import files
from coursekit.errors import CoursekitError, listing
from coursekit.exercises.marking import total
from coursekit.folders import Files, Folder
from coursekit.folders.record import digest
from coursekit.page import as_cell

DECISIONS, SAVES = "decisions.csv", "marking*.json"
TAKEN_IN = ".coursekit-marks"  # a digest of the marks that the results were made with
NEEDED = ("student", "question", "part", "mark")
COLUMNS = (
    *("set", "question", "part", "student", "file", "mark", "out_of", "comment"),
    *("state", "answer", "code", "saves"),
)
CODE = re.compile(r"[ast](?:-\w+){5}")
FORMULA = re.compile(r"'*[-=+@]")


class Decision(NamedTuple):
    """What a person gave one answer."""

    mark: float | None = None
    comment: str = ""

    def __bool__(self) -> bool:
        return self.mark is not None or bool(self.comment)

    @property
    def gist(self) -> tuple[float | None, list[str]]:
        """Without the spacing, which spreadsheets alter."""
        return self.mark, self.comment.split()


@dataclass(eq=False)
class Row:
    """A decision, and the answer that it is for."""

    question: int
    part: str
    code: str
    decision: Decision = field(default_factory=Decision)
    saves: set[str] = field(default_factory=set)  # The page's edits that it has taken in.
    cells: dict[str, str] = field(default_factory=dict)  # For the reader, or of their own making.
    where: str = DECISIONS


class Edit(NamedTuple):
    """A decision from the marking page, and those that its marker saw and meant to replace."""

    name: str  # These sort by time.
    row: Row
    replaces: list[Decision]


class DecisionsFile:
    """The rows as they were found, and the way to write them back."""

    def __init__(self, folder: Path) -> None:
        self.path, self.separator = folder / DECISIONS, ","
        self.rows: list[Row] = []
        for other in folder.glob("decisions.*"):
            if other.suffix.lower() in (".xlsx", ".xls", ".xlsm", ".ods", ".numbers"):
                raise CoursekitError(
                    f"Marks in {other} would be missed: only {DECISIONS} is read. Save it under "
                    "that name, as CSV UTF-8, and move the workbook out of the folder."
                )
        self._found = self.path.read_bytes() if self.path.exists() else None
        if self._found:
            self.rows = list(self._read())
        self._as_found = _table(self.rows)

    def amend(self, folder: Folder, rows: Sequence[Row]) -> None:
        """A file that already says this is left just as its owner saved it."""
        table = _table(rows)
        if self._found and table == self._as_found:
            return
        if self.separator == ";":  # which goes with a decimal comma
            table = [row | {"mark": row["mark"].replace(".", ",")} for row in table]
        text = io.StringIO()
        columns = dict.fromkeys([*COLUMNS, *(name for row in table for name in row)])
        writer = csv.DictWriter(text, columns, delimiter=self.separator)
        writer.writeheader()
        writer.writerows(table)
        folder.amend(DECISIONS, self._found or b"", text.getvalue().encode("utf-8-sig", "replace"))

    def _read(self) -> Iterator[Row]:
        try:
            found, separator, _ = files.rows(self.path, None, None, None)
        except CoursekitError as error:
            # The reader's advice on encodings is for its own options.
            cause = str(error).partition(" Pass ")[0]
            raise CoursekitError(f"{self.path}: {cause} Save it as CSV UTF-8.") from None
        self.separator = separator if separator in (";", "\t") else ","
        header: list[str] = []
        for line, cells in found.items():
            texts = list(map(str, cells))
            names = [_column(text, place) for place, text in enumerate(texts)]
            if set(NEEDED) <= set(names):
                if twice := [name for name in COLUMNS if names.count(name) > 1]:
                    raise CoursekitError(f"{self.path} has two columns called {twice[0]}.")
                if "code" in names and "comment" not in names:
                    raise CoursekitError(f"{self.path} has lost its comment column. Put it back.")
                header = names
            elif header and texts:
                where = f"{self.path}, line {line}"
                if any(texts[len(header) :]):
                    raise CoursekitError(f"{where} has more cells than there are headings.")
                named = {name: text for name, text in zip(header, texts, strict=False) if text}
                if named.keys() & {"part", "student", "file", "code", "comment"}:  # not a total
                    yield _row(named, where)
        if not header:
            raise CoursekitError(
                f"{self.path} needs the columns {listing(NEEDED)}. Put their headings back, or "
                "move the file away if it is not your marking."
            )


def read_edits(folder: Path) -> list[Edit]:
    """All that the marking page has saved here, oldest first."""
    edits = []
    for path in sorted(folder.glob(SAVES)):
        try:
            for each in json.loads(path.read_bytes())["edits"]:
                cells = {name: as_cell(each[name]) for name in ("set", "student", "file")}
                cells |= {name: str(each[name]) for name in ("question", "part", "code")}
                row = _row(cells | {"out_of": str(each["out_of"])}, str(path))
                row.decision = _decision(each["mark"], each["comment"], str(path))
                row.saves = {each["name"], *filter(None, (e["name"] for e in each["replaces"]))}
                seen = [_decision(e["mark"], e["comment"], str(path)) for e in each["replaces"]]
                edits.append(Edit(each["name"], row, seen))
        except (ValueError, LookupError, TypeError, AttributeError) as error:
            raise CoursekitError(
                f"{path} is damaged, or was not saved by the marking page. Move it away, and save "
                "from the page again."
            ) from error
    return sorted(edits, key=lambda edit: edit.name)


def taken_in(rows: Sequence[Row]) -> Files:
    marks = sorted(
        (row.code, row.question, row.part, float(mark))
        for row in rows
        if (mark := row.decision.mark) is not None
    )
    return {TAKEN_IN: digest(json.dumps(marks).encode()).encode()} if marks else {}


def require_graded(folder: Path) -> None:
    """Refuse a folder whose results are older than a person's marks."""
    rows = DecisionsFile(folder).rows
    merged = {name for row in rows for name in row.saves}
    graded = {path.name: path.read_bytes() for path in folder.glob(TAKEN_IN)}
    if graded != taken_in(rows) or any(edit.name not in merged for edit in read_edits(folder)):
        raise CoursekitError(
            f"Marks in {folder} have been changed since it was graded. Grade it again first."
        )


def _column(heading: str, place: int) -> str:
    ours = re.sub(r"\W+", "_", heading.lower()).replace("comments", "comment")
    return ours if ours in COLUMNS else heading or f"column {place + 1}"


def _row(cells: dict[str, str], where: str) -> Row:
    question, code = cells.pop("question", ""), cells.pop("code", "").lower()
    number = re.fullmatch(r"(?:q|question)? ?(\d{1,3})(?:[.,]0+)?", question, re.IGNORECASE)
    if not number:
        raise CoursekitError(f"{where}: the question should be a number, not {question!r}.")
    if code and not CODE.fullmatch(code):
        raise CoursekitError(f"{where}: the code {code!r} has been altered. Put it back.")
    comment = cells.pop("comment", "")
    comment = comment.removeprefix("'") if FORMULA.match(comment) else comment
    decision = _decision(cells.pop("mark", ""), comment, where)
    saves = set(cells.pop("saves", "").lower().split())
    return Row(int(number[1]), cells.pop("part", ""), code, decision, saves, cells, where)


def _decision(mark: str, comment: str, where: str) -> Decision:
    typed = mark.strip().removeprefix("'").replace(",", ".")
    if typed and not re.fullmatch(r"\+?(\d{1,6}\.?\d*|\.\d+)(E[-+]0\d)?", typed):
        raise CoursekitError(
            f"{where}: {mark!r} is not a mark. Type a number such as 2 or 1.5, or leave it empty."
        )
    return Decision(total([float(typed)]) if typed else None, comment.strip())


def _table(rows: Sequence[Row]) -> list[dict[str, str]]:
    def order(row: Mapping[str, str]) -> tuple[object, ...]:
        rest = (row.get(name, "") for name in ("part", "student", "file", "code"))
        return row.get("set", ""), int(row["question"]), *rest

    return sorted(map(_cells, rows), key=order)


def _cells(row: Row) -> dict[str, str]:
    mark, comment = row.decision
    return {name: text.strip() for name, text in row.cells.items() if text.strip()} | {
        "question": str(row.question),
        "part": row.part,
        "mark": "" if mark is None else str(mark),
        "comment": "'" * bool(FORMULA.match(comment)) + comment,
        "code": row.code,
        "saves": " ".join(sorted(row.saves)),
    }
