"""A plain list of students: a column of IDs, of names, or both, with or without headings."""

import re
from collections.abc import Mapping

from coursekit.errors import CoursekitError, listing
from coursekit.page import as_cell
from coursekit.teaching.platforms.rosters.cells import Cells, Changes, number
from coursekit.teaching.platforms.rosters.people import Student, words
from coursekit.teaching.platforms.rosters.roster import Column, Roster

# Headings, without their spaces. The IDs are in order of preference.
WHO = "(student|candidate|user|university|sis|sisuser|exam|registration)"
IDS = [
    re.compile(rf"{WHO}?(id|idnumber|identifier)|{WHO}(number|no|nr|code)|sid|matri(c|k)\w*"),
    re.compile(rf"{WHO}?(username|login|loginid|netid)"),
    re.compile(rf"{WHO}?(e?mail\w*)"),
]
NAME = re.compile(
    rf"{WHO}?(full|first|last|given|family|sur|fore|vor|nach)?names?|(pre)?nom|nombre|apellidos?"
)
PERSON = re.compile("(student|candidate)s?")
MARK = re.compile("(mark|grade|score)s?")


def heading_line(cells: Cells) -> int:
    """The first line that names a column of IDs or names, or 0 if the list starts at once."""
    top = list(cells.rows.items())[:20]
    widest = max(sum(map(bool, row)) for _, row in top)
    for line, row in top:
        if any(map(_is_known_heading, row)) and 2 * sum(map(bool, row)) > widest:
            return line
    # In any language, a heading is the one cell with no digit above a column of IDs.
    (line, first), *rest = cells.rows.items()
    above_ids = []
    for place, cell in enumerate(first):
        if _are_ids([row[place] for _, row in rest]):
            above_ids.append(cell)
    return line if above_ids and not any(_are_ids([cell]) for cell in above_ids) else 0


class PlainList(Roster):
    def listed(self) -> list[Student]:
        id_places, name_places = self._places()
        students = []
        for line, row in self.rows.items():
            name = " ".join(row[place] for place in name_places).strip()
            ids = tuple(row[place] for place in id_places)
            students.append(Student("" if ids else name, name, ids, line))
        return students

    def _places(self) -> tuple[list[int], list[int]]:
        """The columns of IDs, best first, and those of names."""
        columns = dict(enumerate(map(list, zip(*self.rows.values(), strict=True))))
        headings = dict(enumerate(map(_squeezed, self.headings)))
        ids = []
        for pattern in IDS:
            ids += [n for n, text in headings.items() if pattern.fullmatch(text)]
        names = [n for n, text in headings.items() if NAME.fullmatch(text)]
        for n, cells in columns.items():
            # A column headed Student holds IDs if the names are elsewhere, or if it has digits.
            if PERSON.fullmatch(headings.get(n, "")):
                if names or all(re.search(r"[\d@]", cell) for cell in cells):
                    ids.insert(0, n)
                else:
                    names.append(n)
            elif n not in ids and _are_ids(cells):
                ids.append(n)
        names = [n for n in names if n not in ids]
        if not names and (ids or len(columns) == 1):
            names = [n for n, cells in columns.items() if n not in ids and _are_names(cells)][:2]
        if columns and not ids and not names:
            raise CoursekitError(
                "It is not a platform's gradebook or worksheet, and no column clearly holds the "
                "students. Put headings such as ID and Name on its first line."
            )
        return ids, names

    def column(self, wanted: str | None, set_name: str, out_of: int) -> Column:
        """One with the set's name, or an unused one for marks, or else a new one."""
        heading = wanted or set_name
        fits = [n for n, text in enumerate(self.headings) if words(text) == words(heading)]
        if not fits and not wanted:
            fits = [n for n in range(len(self.headings)) if self._awaits_marks(n)]
        if fits[1:]:
            choices = listing(self.headings[n] for n in fits)
            raise CoursekitError(f"Which of {choices} is for {set_name}? Give it with --column.")
        if fits:
            return Column(fits[0], self.headings[fits[0]], out_of)
        return Column(len(self.rows[self.students[0].line]), heading, out_of)

    def filled(self, column: Column, marks: Mapping[Student, float]) -> bytes:
        """The whole list, and if it is text, with every other byte as it was."""
        cells = self.cells
        point = "," if cells.separator == ";" and cells.is_bytewise else "."
        changes = {
            **self._defused(),
            **self._new_column(column),
            **self._written(column, marks, point),
        }
        width = len(self.rows[self.students[0].line])
        # A list of one column has no separator yet, and new accents can only be written in UTF-8.
        can_be_written = cells.is_utf8 or "".join(changes.values()).isascii()
        if cells.is_bytewise and width > 1 and can_be_written:
            return cells.edited(changes)
        lines = [line for line in cells.rows if line >= self.header]
        places = range(max(width, column.place + 1))
        return cells.excerpt(lines, places, changes).encode("utf-8-sig")

    def _awaits_marks(self, place: int) -> bool:
        is_unused = all(number(row[place]) is None for row in self.rows.values())
        return is_unused and bool(MARK.fullmatch(_squeezed(self.headings[place])))

    def _defused(self) -> Changes:
        """Any cells that a spreadsheet would take for formulas, as text."""
        changes = {}
        for line, row in self.cells.rows.items():
            for place, cell in enumerate(row):
                if re.match(r"[=+@-].", cell) and number(cell) is None:
                    changes[line, place] = as_cell(cell)
        return changes

    def _new_column(self, column: Column) -> Changes:
        """If the column is new, its heading and a cell in every row."""
        if column.place < len(self.headings):
            return {}
        changes = {(line, column.place): "" for line in self.rows}
        if self.header:
            changes[self.header, column.place] = as_cell(column.heading)
        return changes


def _is_known_heading(cell: str) -> bool:
    return any(pattern.fullmatch(_squeezed(cell)) for pattern in (*IDS, NAME, PERSON))


def _squeezed(heading: str) -> str:
    return "".join(words(heading))


def _are_ids(cells: list[str]) -> bool:
    """Mostly different, and each with a digit or an @. Marks and row numbers are too short."""
    shaped = all(re.fullmatch(r"(?=.*[\d@])(?![\d.,]{1,3}$|\d+[.,]\d+$)\S+", c) for c in cells)
    return bool(cells) and shaped and 2 * len(set(cells)) > len(cells)


def _are_names(cells: list[str]) -> bool:
    return 2 * len(set(cells)) > len(cells) and not re.search(r"[\d@]", "".join(cells))
