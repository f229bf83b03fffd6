"""Ways to make and answer questions without a kernel."""

import json
import re
from io import BytesIO
from pathlib import Path

import nbformat
from nbformat import v4
from PIL import Image

from coursekit.exercises.marking import mark
from coursekit.exercises.panels import Picture
from coursekit.exercises.saved.records import read_record, recorded


def dot(colour):
    """A plot that costs nothing to draw."""
    Image.new("RGB", (40, 30), colour).save(file := BytesIO(), "png")
    return Picture(file.getvalue())


DOT = dot("black")


def verdicts(problem, **values):
    """The verdict on each part, by name, after the answers have been through a saved file."""
    record = recorded("set", "id", 1, problem.prompt, values)
    saved = json.loads(json.dumps(record.as_json(), allow_nan=False))
    return {verdict.part: verdict for verdict in mark(1, problem, read_record(saved)).verdicts}


def tagged(notebook, tag):
    return [cell for cell in notebook.cells if tag in cell.metadata.get("tags", [])]


def documented_set(folder):
    """Write the guide's example set into a folder. Returns the path of its solved notebook."""
    guide = Path(__file__).parents[2] / "docs" / "writing-questions.md"
    blocks = re.findall(r"```(python|markdown)\n(.*?)\n```", guide.read_text("utf-8"), re.DOTALL)
    (_, key), *cells = blocks
    make = {"python": v4.new_code_cell, "markdown": v4.new_markdown_cell}
    notebook = v4.new_notebook(cells=[make[kind](source) for kind, source in cells])
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "votes.key.py").write_text(key, encoding="utf-8")
    (folder / "votes.ipynb").write_text(nbformat.writes(notebook), encoding="utf-8")
    return folder / "votes.ipynb"
