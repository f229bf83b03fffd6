"""The students' copy of a set, made from its solved notebook."""

import json
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from urllib.parse import quote

import nbformat
from nbformat import NotebookNode, v4

from coursekit.course.files import read_notebook
from coursekit.course.kernel import KERNELSPEC
from coursekit.course.public import is_public_set
from coursekit.errors import CoursekitError
from coursekit.exercises.parts.by_hand import ByHand
from coursekit.exercises.questions.data_files import names_read
from coursekit.exercises.questions.places import Withdrawn
from coursekit.exercises.questions.prompts import digest
from coursekit.exercises.questions.solved_notebook import opening_words, sort_cells
from coursekit.exercises.saved import cells
from coursekit.exercises.saved.closed_set import QUESTIONS, closed_questions
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.saved.draws_file import draws_file, draws_path
from coursekit.exercises.sets import KEY, QuestionSet, load_set, shipped_sets
from coursekit.teaching.homework.checking import (
    in_a_folder_of,
    refuse_other_titles,
    refuse_wrong_solution,
    weaknesses,
)
from coursekit.teaching.homework.keeping import (
    draws_of,
    keep_draws,
    refuse_renumbered_notebook,
    remarks_on_edits,
    remarks_on_places,
)


def blank_notebook(questions: QuestionSet) -> NotebookNode:
    """The notebook that students fill in. It has no outputs."""
    kept = list(_kept(questions, solved_notebook(questions).cells))
    may_be_reworded = not is_shipped(questions)
    for position, cell in enumerate(kept):
        cell.id = f"cell-{position}"
        if may_be_reworded and cell.cell_type == "markdown":
            cell.metadata["coursekit"] = {"words": digest(cell.source)}
    metadata = {"kernelspec": KERNELSPEC, "language_info": {"name": "python"}}
    notebook: NotebookNode = v4.new_notebook(cells=kept, metadata=metadata)
    notebook.metadata["coursekit"] = {"set": questions.name, "blank": _fingerprint(notebook)}
    return notebook


def solved_notebook(questions: QuestionSet) -> NotebookNode:
    """Its author's, or else the one that follows from its key."""
    if questions.has_notebook:
        return read_notebook(questions.notebook)
    made = []
    for place, cell in enumerate(questions.solved_cells):
        whole = {**cell, "id": f"cell-{place}"}
        if cells.code_of(cell):
            whole |= {"outputs": [], "execution_count": None}
        made.append(nbformat.from_dict(whole))
    notebook: NotebookNode = v4.new_notebook(cells=made, metadata={"kernelspec": KERNELSPEC})
    return notebook


def student_files(
    questions: QuestionSet, closed: bool, data: Mapping[str, bytes] | None = None
) -> dict[str, bytes]:
    """The files that students need, by name, with any `data` that the set does not name."""
    refuse_renumbered_notebook(questions)
    notebook = (nbformat.writes(blank_notebook(questions)) + "\n").encode("utf-8")
    needed = {name: path.read_bytes() for name, path in questions.students_data.items()}
    for question in questions.questions:
        needed |= question.files
    files = {questions.notebook.name: notebook, **needed, **(data or {})}
    needs_checking = not _is_the_courses_own(questions)
    if needs_checking:
        _check_key(questions)
    if closed:
        files[questions.name + QUESTIONS] = closed_questions(questions).encode("utf-8")
    elif not is_shipped(questions):
        key = key_files(questions, data or {})
        _refuse_unread(questions, key, listed=data or {})
        files |= key
    if needs_checking:
        refuse_wrong_solution(questions, files)
    return files


def _check_key(questions: QuestionSet) -> None:
    """Draw every variant, so that no student meets a fault."""
    refuse_other_titles(questions)
    draws_of(questions.questions)  # Refuses a question that has no fair numbers.
    for question in questions.questions:
        for part in question.variant(0).parts:
            if isinstance(part, ByHand):
                _ = part.picture  # A fault in a model plot should not wait for the day of grading.


def key_files(questions: QuestionSet, data: Mapping[str, bytes]) -> dict[str, bytes]:
    """The key and its data, once they have been seen to work in a folder of their own."""
    files = {name: path.read_bytes() for name, path in questions.key_data.items()}
    files |= {**data, questions.name + KEY: questions.code}
    if questions.is_rearranged or any(each.relies_on_kept() for each in questions.questions):
        files[draws_path(questions.key).name] = draws_file(draws_of(questions.questions))
    try:
        _try_key(questions.name + KEY, files)
    except CoursekitError as error:
        raise CoursekitError(
            f"The key would not work away from its folder ({error}). Keep each file that it "
            "reads beside it, and name that in one string or give it with --data."
        ) from error
    return files


def _try_key(key: str, files: Mapping[str, bytes]) -> None:
    with in_a_folder_of(files):
        closed_questions(load_set(Path(key)))


def _refuse_unread(
    questions: QuestionSet, files: Mapping[str, bytes], listed: Collection[str]
) -> None:
    """A key that works without a file only mentions it, perhaps as the one to hand in."""
    read = names_read([questions.code.decode("utf-8", "replace")])
    for name in sorted(questions.key_data.keys() - {*read, *listed, *questions.students_data}):
        try:
            _try_key(questions.name + KEY, {it: files[it] for it in files if it != name})
        except CoursekitError:
            continue
        raise CoursekitError(
            f"{questions.key.name} names {name}, which lies beside it, but does not read it. "
            "If students should have that file, link to it. If not, move or rename it."
        )


def withheld_files(questions: QuestionSet, given: Collection[str]) -> list[str]:
    """A remark on each file that students are told of, and that is not among those `given`."""
    problems = [question.variant(v) for question in questions.questions for v in range(VARIANTS)]
    shown = "\n".join({repr([each.prompt.shown, each.prompt.given]) for each in problems})
    asked = "\n".join(slot.asks for each in problems for slot in each.prompt.slots)
    return [
        not_handed_out(questions.name, name)
        for name in questions.mentioned_files(f"{shown}\n{asked}")
        if name not in given and name not in questions.students_data
    ]


def not_handed_out(set_name: str, file: str) -> str:
    return (
        f"{set_name} mentions {file}, which is not handed out. "
        f"If students need it, link to it: [{file}]({quote(file)})."
    )


def after_handing_out(questions: QuestionSet, given: Collection[str] = ()) -> list[str]:
    """Keep a set's numbers as they have just gone out. Returns remarks for its author."""
    key, asked = questions.key, questions.questions
    kept = keep_draws(key, asked)
    if _is_the_courses_own(questions):
        return left_out(questions)
    withheld = withheld_files(questions, given)
    edits = [*remarks_on_places(questions), *remarks_on_edits(key, asked)]
    return [*left_out(questions), *withheld, *weaknesses(questions), kept, *edits]


def left_out(questions: QuestionSet) -> list[str]:
    """A remark on each Markdown cell that students don't get, and that might be meant for them."""
    return [
        f"Left out of {questions.notebook.name}, as part of a worked answer: {opening_words(cell)}"
        for cell in sort_cells(questions.solved_cells).left_out
    ]


def _is_the_courses_own(questions: QuestionSet) -> bool:
    """Those are tested already. In a clone, a lecturer's new or edited key lies among them."""
    return is_shipped(questions) and is_public_set(questions.name)


def is_shipped(questions: QuestionSet) -> bool:
    """Whether every installation has this very key."""
    return questions.name in shipped_sets() and questions.code == load_set(questions.name).code


def _kept(questions: QuestionSet, solved: list[NotebookNode]) -> Iterator[NotebookNode]:
    _refuse_mismatch(questions, [cells.code_of(cell) for cell in solved])
    found = sort_cells(solved)
    if found.doubts:
        raise CoursekitError(
            f"In {questions.notebook.name}: {' '.join(found.doubts)} Move what is out of place, or "
            "tag its cell `question` to hand it out as it is, or `solution` to leave it out."
        )
    for role, cell, number in found.kept:
        code = cells.code_of(cell)
        if role == "answer":
            question = questions.questions[number - 1]
            if isinstance(question, Withdrawn):
                continue
            answer = _code(cells.blank_answer(number, question.variant(0).prompt), role)
            answer.metadata.tags.append("raises-exception")  # Run All carries on past its error.
            answer.metadata["coursekit"] = {"question": number, "edition": question.edition.name}
            yield answer
        elif role == "progress":
            yield from (v4.new_markdown_cell("## Your progress"), _code(code, role))
        elif role == "ask":
            yield _code(code, role)
        elif cells.OPEN.search(code):
            yield _code(cells.with_student(code, ""), "open")
        else:
            yield _bare(nbformat.from_dict(cell))


def _refuse_mismatch(questions: QuestionSet, codes: list[str]) -> None:
    asks = [i for i, code in enumerate(codes) if cells.ASK.search(code)]
    asked = [int(number) for i in asks for number in cells.ASK.findall(codes[i])]
    before = "\n".join(codes[: asks[0]]) if asks else ""
    opened = cells.OPEN.search(before)
    if asked != [question.number for question in questions.questions] or len(asks) < len(asked):
        count = len(questions.questions)
        need = f"a cell like `q1 = sheet.ask(1)` for each of the key's {count} questions, in order"
    elif not (opened and opened["name"] == questions.name and cells.STUDENT.search(before)):
        need = f'`sheet = open_set("{questions.name}", student="…")` before its first question'
    elif any(cells.CHECK.search(codes[i]) for i in asks):
        need = "each solution in a cell of its own, after the cell that asks the question"
    else:
        return
    raise CoursekitError(f"{questions.notebook.name} needs {need}.")


def _bare(cell: NotebookNode) -> NotebookNode:
    """A cell without its outputs and metadata."""
    if cell.cell_type == "code":
        return _code(cell.source, "setup")
    bare: NotebookNode = v4.new_markdown_cell(cell.source)
    if cell.get("attachments"):
        bare.attachments = cell.attachments
    return bare


def _code(source: str, tag: str) -> NotebookNode:
    cell: NotebookNode = v4.new_code_cell(source, metadata={"tags": [tag]})
    return cell


def holds_work(path: Path) -> bool:
    """Whether a notebook is anything but a blank copy that an earlier run wrote."""
    notebook = read_notebook(path)
    as_written: object = notebook.metadata.get("coursekit", {}).get("blank")
    return as_written != _fingerprint(notebook)


def _fingerprint(notebook: NotebookNode) -> str:
    return digest(json.dumps([[cell.source, cell.get("outputs")] for cell in notebook.cells]))
