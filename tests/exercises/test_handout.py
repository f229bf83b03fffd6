"""A lecturer writes the guide's example set, hands it out, and marks it."""

import json

import nbformat
import pytest
from nbformat import v4

from coursekit import CoursekitError
from coursekit.course.execute import execute
from coursekit.course.files import read_notebook
from coursekit.exercises import open_set
from coursekit.exercises.marking import mark_set
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.saved.notebook import read_saved
from coursekit.exercises.sets import load_set
from coursekit.teaching.homework.command import exercises
from tests.exercises.helpers import documented_set
from tests.exercises.solved_copy import solved_copy


@pytest.fixture
def solved(tmp_path):
    return documented_set(tmp_path / "my quiz é")


def edit(path, change):
    notebook = read_notebook(path)
    change(notebook.cells)
    path.write_text(nbformat.writes(notebook), encoding="utf-8")


def contents(folder):
    return {path.name: path.read_text(encoding="utf-8") for path in folder.glob("[!.]*")}


def test_an_open_hand_out_gives_feedback(solved, tmp_path, monkeypatch, capsys):
    exercises(solved.parent, tmp_path / "out")
    assert sorted(contents(tmp_path / "out")) == ["votes.ipynb", "votes.key.py"]
    monkeypatch.chdir(tmp_path / "out")
    question = open_set("votes", "ab1234").ask(1)
    question.check(against=question.voters)
    assert "total less those in favour" in capsys.readouterr().out


def test_a_closed_hand_out_says_nothing_but_can_be_marked(solved, tmp_path):
    exercises(solved, tmp_path / "out", closed=True)
    questions = load_set(solved)
    work = solved_copy(questions, "ab1234")
    work.cells.append(v4.new_code_cell("q1.hint()\nq1.solution()\nsheet.progress()"))
    run = execute(work, tmp_path / "out" / "votes.ipynb")
    shown = json.dumps([cell.get("outputs") for cell in run.cells], ensure_ascii=False)
    assert "Recorded" in shown
    assert not any(word in shown for word in ("✓", "✗", "Right", "Hint", "said no, so"))
    saved = read_saved(run)
    (marked,) = mark_set(questions, saved.student, saved.records)
    assert (marked.score, marked.stale) == (4, False)


def test_a_closed_hand_out_holds_no_answer(solved, tmp_path):
    exercises(solved, tmp_path / "out", closed=True)
    files = contents(tmp_path / "out")
    assert sorted(files) == ["votes.ipynb", "votes.questions.json"]
    text = "".join(files.values())
    for problem in map(load_set(solved).questions[0].variant, range(VARIANTS)):
        secrets = [*problem.hints, *problem.working, *problem.parts[-1].wrong.values()]
        secrets += [f"{problem.answers[name]:.3f}" for name in ("odds", "logit")]
        secrets += [mistake.advice for _, mistake, _ in problem.mistaken()]
        assert not [secret for secret in secrets if secret in text]


def test_no_stray_cell_or_metadata_reaches_students(solved, tmp_path):
    def scatter(cells):
        cells[0].outputs = [v4.new_output("stream", text="SECRET")]
        cells[1].metadata["notes"] = "SECRET"
        cells.insert(3, v4.new_code_cell("scratch = 'SECRET'"))
        cells.append(v4.new_markdown_cell("## SECRET"))

    edit(solved, scatter)
    exercises(solved, tmp_path / "out")
    handed_out = contents(tmp_path / "out")["votes.ipynb"]
    assert "SECRET" not in handed_out and "example" not in handed_out


@pytest.mark.parametrize(
    ("change", "need"),
    [
        (lambda cells: cells.pop(2), "sheet.ask"),
        (lambda cells: cells.pop(1), "heading"),
        (lambda cells: cells.pop(0), "open_set"),
        (lambda cells: cells[2].update(source=f"{cells[2].source}\n{cells[3].source}"), "its own"),
    ],
)
def test_a_notebook_that_does_not_match_its_key_is_refused(solved, tmp_path, change, need):
    edit(solved, change)
    with pytest.raises(CoursekitError, match=need):
        exercises(solved, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_only_blank_copies_are_overwritten(solved, tmp_path):
    out = tmp_path / "out"
    exercises(solved, out)
    edit(solved, lambda cells: cells[1].update(source="## 1. The odds of a yes\n\nReworded."))
    exercises(solved, out)
    assert "Reworded" in contents(out)["votes.ipynb"]
    edit(out / "votes.ipynb", lambda cells: cells[-1].update(source="against = 5"))
    for folder in (out, solved.parent):
        before = contents(folder)
        with pytest.raises(CoursekitError, match="has work in it"):
            exercises(solved, folder)
        assert contents(folder) == before


def test_a_closed_copy_is_not_put_beside_a_key(solved, tmp_path):
    exercises(solved, tmp_path / "out")
    with pytest.raises(CoursekitError, match="from an open copy"):
        exercises(solved, tmp_path / "out", closed=True)


def test_a_closed_copy_needs_a_folder_of_its_own(solved, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(CoursekitError, match="--out"):
        exercises(solved, closed=True)


def test_a_fault_in_a_key_is_given_with_its_line(solved):
    solved.with_name("votes.key.py").write_text("\nnonsense", encoding="utf-8")
    with pytest.raises(CoursekitError, match=r"votes\.key\.py, line 2: NameError"):
        load_set(solved)


def test_a_name_is_never_taken_for_a_file(solved, monkeypatch):
    # The grader passes on names that it has read in hand-ins.
    monkeypatch.chdir(solved.parent)
    for name in ("votes", str(solved), "../solutions/02-softmax"):
        with pytest.raises(CoursekitError, match="no set called"):
            load_set(name)
