"""Ways to answer a question without a notebook."""

import json

from coursekit.exercises.marking import mark
from coursekit.exercises.records import read_record, recorded


def verdicts(problem, **values):
    """The verdict on each part, by name, after the answers have been through a saved file."""
    record = recorded("set", "id", 1, problem.prompt, values)
    saved = json.loads(json.dumps(record.as_json(), allow_nan=False))
    return {verdict.part: verdict for verdict in mark(1, problem, read_record(saved)).verdicts}


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]
