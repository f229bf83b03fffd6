"""A table of tests that carries its own explanation."""

import pandas as pd

from coursekit.page import Paragraph


class NotedTable(pd.DataFrame):
    """Wherever it shows its p-values, it shows `attrs["notes"]` under them.

    If `attrs["unsafe"]` is set, the column `p_value` can be read but is not printed.
    """

    @property
    def _constructor(self) -> type["NotedTable"]:
        return NotedTable

    def __repr__(self) -> str:
        return "\n\n".join([repr(self._printed()), *(note.text() for note in self._notes())])

    def _repr_html_(self) -> str | None:
        table = self._printed()._repr_html_()  # type: ignore[operator]
        return table and str(table) + "".join(note.html() for note in self._notes())

    def _printed(self) -> pd.DataFrame:
        table = pd.DataFrame(self)
        if self.attrs.get("unsafe") and "p_value" in table:
            return table.assign(p_value="none")
        return table

    def _notes(self) -> list[Paragraph]:
        shown = "p_value" in self.columns
        return [Paragraph(note) for note in self.attrs.get("notes", []) if shown]


def with_notes(table: pd.DataFrame, *notes: str, **facts: bool) -> pd.DataFrame:
    noted = NotedTable(table)
    noted.attrs.update({"notes": list(notes), **facts})
    return noted
