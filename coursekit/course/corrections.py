"""Carry a student's work into the corrected version of a notebook, cell by cell.

Each cell is stamped with a digest of its text as it is handed out. So a student's notebook tells
which of its cells they have changed, and which the lecturer has, however many versions ago.
"""

import copy
import json
import re
from difflib import SequenceMatcher

from nbformat import NotebookNode, v4

from coursekit.folders.record import digest

STAMP = "handed_out"
MADE_FROM = "made_from"  # in a corrected copy, the digest of the text that it took its work from
NOTICE = "notice"  # the stamp of a cell that we add, and that is no part of the next version


def stamped(notebook: NotebookNode) -> NotebookNode:
    for cell in notebook.cells:
        cell.metadata[STAMP] = _digest(cell)
    notebook.metadata[STAMP] = _edition(notebook)
    return notebook


def is_stamped(notebook: NotebookNode) -> bool:
    return STAMP in notebook.metadata


def is_taken_into(worked: NotebookNode, other: NotebookNode) -> bool:
    """Whether the other is a corrected copy of this one, with all the work that it has now."""
    return bool(other.metadata.get(MADE_FROM) == _edition(worked))


def with_work(new: NotebookNode, worked: NotebookNode, name: str) -> NotebookNode | None:
    """The new version, with the work in the notebook of this name. None if no text is new."""
    if worked.metadata[STAMP] == new.metadata[STAMP]:
        return None
    theirs = [cell for cell in worked.cells if cell.metadata.get(STAMP) != NOTICE or _is_work(cell)]
    old, now = ([str(cell.metadata.get(STAMP)) for cell in cells] for cells in (theirs, new.cells))
    cells, changed = [], []
    for kind, a, b, c, d in SequenceMatcher(None, old, now, autojunk=False).get_opcodes():
        if kind == "equal":
            # A cell that was never touched takes the new one's metadata, which dates its question.
            for own, fresh in zip(theirs[a:b], new.cells[c:d], strict=True):
                cells.append(own if _is_work(own) or own.get("outputs") else fresh)
            continue
        work = list(filter(_is_work, theirs[a:b]))
        changed += [_heading(new.cells[: at + 1]) for at in range(c, d)]
        cells += new.cells[c:d]
        if any(STAMP in cell.metadata for cell in work) and c < d:
            cells.append(
                _notice("**The part above has been corrected.** Your own version follows.")
            )
        cells += work
    where = "; ".join(filter(None, dict.fromkeys(changed)))
    opening = _notice(
        f"> **This is the corrected notebook, with your work from `{name}`. Carry on here.**"
        + (f" Look again at: {where}." if where else "")
    )
    both = copy.deepcopy(new)
    both.cells, both.nbformat_minor = [opening, *copy.deepcopy(cells)], 5
    both.metadata[MADE_FROM] = _edition(worked)
    for position, cell in enumerate(both.cells):
        cell.id = f"cell-{position}"
    return both


def _is_work(cell: NotebookNode) -> bool:
    if cell.metadata.get(STAMP) == NOTICE:
        return bool(cell.metadata.get("said") != _digest(cell))
    return bool(cell.metadata.get(STAMP) != _digest(cell))


def _notice(text: str) -> NotebookNode:
    cell: NotebookNode = v4.new_markdown_cell(text)
    cell.metadata.update({STAMP: NOTICE, "said": _digest(cell)})
    return cell


def _heading(cells: list[NotebookNode]) -> str:
    """The last heading in these cells."""
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    headings = re.findall(r"(?m)^#{1,3} +(.+?)(?: \(\d+ min\))?$", prose)
    return f"*{headings[-1].strip()}*" if headings else ""


def _digest(cell: NotebookNode) -> str:
    pictures = sorted(cell.get("attachments", {}).items())
    return digest(json.dumps([cell.source, pictures]).encode())[:12]


def _edition(notebook: NotebookNode) -> str:
    return digest(" ".join(map(_digest, notebook.cells)).encode())[:12]
