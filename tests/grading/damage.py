"""What editors and students do to a finished notebook. None of it takes any work away."""

import json
from copy import deepcopy

from nbformat import v4

from coursekit.exercises.questions.prompts import digest
from coursekit.exercises.saved.cells import ASK, OPEN, answer_number, code_of, with_student
from coursekit.exercises.saved.records import MIME
from coursekit.teaching.grading.intake.download import Upload


def as_if_run(notebook):
    """With the times and digests that a kernel's checks leave."""
    for time, cell in enumerate(notebook.cells, start=1000):
        for output in cell.get("outputs", []):
            output.metadata = {"coursekit": {"time": time, "code": digest(cell.source)}}
    return notebook


def as_upload(name, notebook):
    content = json.dumps(notebook).encode()
    return Upload(name, len(content), lambda: content)


def damaged(notebook, chance, most=4):
    """A copy with a few kinds of damage, and their names."""
    notebook = deepcopy(notebook)
    done = chance.sample(DAMAGES, chance.randint(1, most))
    for damage in done:
        damage(notebook, chance)
    return notebook, [damage.__name__ for damage in done]


def _any(cells, chance):
    """With no such cell left, the damage falls on one that is in no notebook."""
    return chance.choice(cells or [v4.new_code_cell("")])


def _answer(notebook, chance):
    return _any([c for c in notebook.cells if code_of(c) and answer_number(c)], chance)


def _opening(notebook, chance):
    return _any([cell for cell in notebook.cells if OPEN.search(code_of(cell))], chance)


def _retype(cell, kind):
    cell.cell_type = kind
    cell.pop("outputs", None)
    cell.pop("execution_count", None)


def _clear(cell):
    if cell.cell_type == "code":
        cell.update(outputs=[], execution_count=None)


def _insert(notebook, chance, cell):
    notebook.cells.insert(chance.randint(0, len(notebook.cells)), cell)


def turn_an_answer_into_text(notebook, chance):
    _retype(_answer(notebook, chance), chance.choice(["markdown", "raw"]))


def turn_any_cell_into_text(notebook, chance):
    _retype(chance.choice(notebook.cells), chance.choice(["markdown", "raw"]))


def fence_an_answer(notebook, chance):
    cell = _answer(notebook, chance)
    _retype(cell, "markdown")
    cell.source = f"```python\n{cell.source}\n```"


def comment_out_an_answer(notebook, chance):
    cell = _answer(notebook, chance)
    _clear(cell)
    cell.source = "\n".join(f"# {line}" for line in cell.source.splitlines())


def split_an_answer(notebook, chance):
    cell = _answer(notebook, chance)
    working, _, check = cell.source.rpartition("\n")
    if working and cell in notebook.cells and ".check(" in check:
        first = v4.new_code_cell(working, metadata=deepcopy(cell.metadata))
        notebook.cells.insert(notebook.cells.index(cell), first)
        cell.source = check


def shuffle(notebook, chance):
    chance.shuffle(notebook.cells)


def move_a_cell(notebook, chance):
    _insert(notebook, chance, notebook.cells.pop(chance.randrange(len(notebook.cells))))


def copy_an_answer(notebook, chance):
    _insert(notebook, chance, deepcopy(_answer(notebook, chance)))


def leave_an_earlier_wrong_try(notebook, chance):
    cell = deepcopy(_answer(notebook, chance))
    for output in cell.get("outputs", []):
        record = output.data.get(MIME)
        if record and output.metadata:
            part = next(iter(record["answers"]))
            record["answers"] = dict.fromkeys(record["answers"]) | {part: -77}
            cell.update(source=f"q{record['question']}.check({part}=-77)", execution_count=0)
            output.metadata = {"coursekit": {"time": 1, "code": digest(cell.source)}}
            _insert(notebook, chance, cell)


def clear_an_output(notebook, chance):
    _clear(_answer(notebook, chance))


def clear_all_outputs(notebook, chance):
    for cell in notebook.cells:
        _clear(cell)


def keep_only_plain_outputs(notebook, chance):
    for cell in notebook.cells:
        for output in cell.get("outputs", []):
            output.data.pop(MIME, None)


def strip_metadata(notebook, chance):
    notebook.metadata = {}
    for cell in notebook.cells:
        cell.metadata = {}
        cell.pop("id", None)
        for output in cell.get("outputs", []):
            output.metadata = {}


def import_from_colab(notebook, chance):
    cell = _opening(notebook, chance)
    cell.source = f"from google.colab import drive\n{cell.source}"


def add_a_stray_import(notebook, chance):
    _insert(notebook, chance, v4.new_code_cell("import not_installed", execution_count=1))


def retype_the_id(notebook, chance):
    cell = _opening(notebook, chance)
    if cell.get("outputs"):  # Otherwise nothing in the file would show what it had been.
        cell.source = with_student(cell.source, "another")


def delete_the_opening_or_an_ask(notebook, chance):
    given = [c for c in notebook.cells if OPEN.search(code_of(c)) or ASK.search(code_of(c))]
    cell = _any(given, chance)
    notebook.cells = [each for each in notebook.cells if each is not cell]


def add_a_note(notebook, chance):
    _insert(notebook, chance, v4.new_markdown_cell("I enjoyed this one."))


def save_with_windows_line_ends(notebook, chance):
    for cell in notebook.cells:
        cell.source = cell.source.replace("\n", "\r\n")


DAMAGES = [
    *(turn_an_answer_into_text, turn_any_cell_into_text, fence_an_answer, comment_out_an_answer),
    *(split_an_answer, shuffle, move_a_cell, copy_an_answer, leave_an_earlier_wrong_try),
    *(clear_an_output, clear_all_outputs, keep_only_plain_outputs, strip_metadata),
    *(import_from_colab, add_a_stray_import, retype_the_id, delete_the_opening_or_an_ask),
    *(add_a_note, save_with_windows_line_ends),
]


def wrongly_final(grade):
    """The parts of a hand-in that deserved full marks, which have less and are not held."""
    parts = grade.parts()
    return [(q.number, v.part) for q, v in parts if not v.waiting and v.score < v.out_of]
