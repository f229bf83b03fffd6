"""A plain list of students: a column of IDs, of names, or both, with or without headings."""

import re

from coursekit.errors import CoursekitError, listing
from coursekit.page import as_cell
from coursekit.teaching.grading.roster.base import Column, Roster
from coursekit.teaching.grading.roster.people import Student, words
from coursekit.teaching.grading.roster.table import Changes, Table, number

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


def heading_line(table: Table) -> int:
    """The first line that names a column of IDs or names, or 0 if the list starts at once."""
    top = list(table.rows.items())[:20]
    widest = max(sum(map(bool, row)) for _, row in top)
    for line, row in top:
        known = any(p.fullmatch(_squeezed(cell)) for p in (*IDS, NAME, PERSON) for cell in row)
        if known and 2 * sum(map(bool, row)) > widest:
            return line
    # In any language, a heading is the one cell with no digit above a column of IDs.
    (line, first), *rest = table.rows.items()
    places = [n for n in range(len(first)) if _are_ids([row[n] for _, row in rest])]
    return line if places and not any(_are_ids([first[n]]) for n in places) else 0


class PlainList(Roster):
    platform = ""

    def listed(self) -> list[Student]:
        columns = dict(enumerate(map(list, zip(*self.rows.values(), strict=True))))
        headings = dict(enumerate(map(_squeezed, self.headings)))
        ids = [n for pattern in IDS for n, text in headings.items() if pattern.fullmatch(text)]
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
                "It is not Canvas's gradebook or Moodle's worksheet, and no column clearly holds "
                "the students. Put headings such as ID and Name on its first line."
            )
        students = []
        for line, row in self.rows.items():
            name, own = " ".join(row[n] for n in names).strip(), tuple(row[n] for n in ids)
            students.append(Student("" if ids else name, name, own, line))
        return students

    def column(self, wanted: str | None, set_name: str, out_of: int) -> Column:
        """One with the set's name, or an unused one for marks, or else a new one."""
        heading = wanted or set_name
        fits = [n for n, text in enumerate(self.headings) if words(text) == words(heading)]
        if not fits and not wanted:
            fits = [
                n
                for n, text in enumerate(self.headings)
                if MARK.fullmatch(_squeezed(text))
                and all(number(row[n]) is None for row in self.rows.values())
            ]
        if fits[1:]:
            choices = listing(self.headings[n] for n in fits)
            raise CoursekitError(f"Which of {choices} is for {set_name}? Give it with --column.")
        if fits:
            return Column(fits[0], self.headings[fits[0]], out_of)
        return Column(len(self.rows[self.students[0].line]), heading, out_of)

    @property
    def is_importable(self) -> bool:
        return self.table.is_bytewise

    def extras(self, column: Column) -> dict[tuple[int, int], str]:
        """A new column has a heading, and a cell in every row. No text becomes a formula."""
        changes = {
            (line, place): as_cell(cell)
            for line, row in self.table.rows.items()
            for place, cell in enumerate(row)
            if re.match(r"[=+@-].", cell) and number(cell) is None
        }
        if column.place >= len(self.headings):
            changes |= {(line, column.place): "" for line in self.rows}
            if self.header:
                changes[self.header, column.place] = as_cell(column.heading)
        return changes

    def saved(self, changes: Changes) -> bytes:
        table = self.table
        # A list of one column has no separator yet, and new accents can only be written in UTF-8.
        is_divided = len(self.rows[self.students[0].line]) > 1
        if self.is_importable and is_divided and (table.is_utf8 or str(changes).isascii()):
            return table.edited(changes)
        return table.rewritten(changes, self.header or min(table.rows))


def _squeezed(heading: str) -> str:
    return "".join(words(heading))


def _are_ids(cells: list[str]) -> bool:
    """Mostly different, and each with a digit or an @. Marks and row numbers are too short."""
    shaped = all(re.fullmatch(r"(?=.*[\d@])(?![\d.,]{1,3}$|\d+[.,]\d+$)\S+", c) for c in cells)
    return bool(cells) and shaped and 2 * len(set(cells)) > len(cells)


def _are_names(cells: list[str]) -> bool:
    return 2 * len(set(cells)) > len(cells) and not re.search(r"[\d@]", "".join(cells))
