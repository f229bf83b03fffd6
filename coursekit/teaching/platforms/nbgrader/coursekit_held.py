"""Puts the answers that coursekit has held on nbgrader's list of those to grade by hand.

`coursekit export` copies this file into the course, whose nbgrader_config.json names it. It needs
only nbgrader, which may be installed apart from the students' kernel.
"""

import json
from typing import Any

from nbconvert import NotebookExporter
from nbgrader.api import Gradebook  # type: ignore[import-untyped]


class Exporter(NotebookExporter):
    """nbgrader never flags a test cell by itself, so this does once it has saved the scores."""

    def from_notebook_node(self, nb: Any, resources: Any = None, **kw: Any) -> Any:
        text, resources = super().from_notebook_node(nb, resources, **kw)  # type: ignore[no-untyped-call]
        about = resources["nbgrader"]
        hand_in = about["notebook"], about["assignment"], about["student"]
        for cell in json.loads(text)["cells"]:
            role = cell["metadata"].get("nbgrader", {})
            errors = [output.get("ename") for output in cell.get("outputs", [])]
            if role.get("grade") and "HeldForMarking" in errors:
                with Gradebook(about["db_url"]) as book:
                    book.find_grade(role["grade_id"], *hand_in).needs_manual_grade = True
                    book.db.commit()
        return text, resources
