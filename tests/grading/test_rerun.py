"""`--rerun`, from the command to the table."""

import pytest
from nbformat import v4

from coursekit.errors import CoursekitError
from coursekit.teaching.grading.rerun.limits import Limits
from tests.grading.classroom import SOLUTIONS, answer_cell, marks, without_outputs
from tests.grading.sandboxed import needs_sandbox
from tests.grading.seminar import AWKWARD


@needs_sandbox
def test_a_class_is_marked_by_what_its_code_does(room):
    names = ("unsaved", "pretends", "crashes", "shuffled", "computed")
    work = {name: room.solved(name) for name in names} | {"blank": room.blank("blank")}
    answer_cell(work["pretends"], 1).source = "q1.check(twice=0)"
    answer_cell(work["crashes"], 1).source = "import os; os._exit(0)\nq1.check(twice=2 * q1.x)"
    work["crashes"].cells.insert(0, v4.new_code_cell("input('<b>')"))
    work["shuffled"].cells = [c for c in work["shuffled"].cells[::-1] if "ask(2)" not in c.source]
    opening = work["computed"].cells[0]
    opening.source = opening.source.replace('"computed"', 'str("computed")')
    for name, notebook in work.items():
        room.hand_in(name, notebook if name == "pretends" else without_outputs(notebook))
    room.hand_in("essay", b"words")

    rows = room.grade("--rerun-all", "--timeout", 120)
    assert {name: (marks(row), row["status"]) for name, row in rows.items()} == {
        "unsaved": (["6", "2", "1", "3"], "ok"),
        "shuffled": (["6", "2", "1", "3"], "ok"),
        "computed": (["6", "2", "1", "3"], "ok"),
        "pretends": (["", "", "1", "3"], "lower on rerun"),
        "crashes": (["", "", "1", "3"], "failed on rerun"),
        "blank": (["0", "0", "0", "0"], "no answers"),
        "essay": (["", "", "", ""], "not a notebook"),
    }
    assert "Question 1: It stopped Python" in room.page("crashes")
    assert "<b>" not in room.page("crashes")


@needs_sandbox
def test_a_hand_in_sees_its_data_but_no_key_and_no_classmate(room):
    data = room.folder / "two.txt"
    data.write_text("2", encoding="utf-8")
    private = [str(room.key), "quiz.key.py", str(room.hand_in("bob.txt", b"private"))]
    (room.folder / "data").mkdir()
    (room.folder / "data/named.txt").write_text("1", encoding="utf-8")
    (room.folder / "model.txt").write_text("mentioned, but never handed out", encoding="utf-8")
    private.append("model.txt")
    solved = room.quiz.notebook.read_text(encoding="utf-8")
    told = solved.replace(
        "## Question 3", "## Question 3\\n\\nUse [this](data/named.txt), not model.txt."
    )
    room.quiz.notebook.write_text(told, encoding="utf-8")
    notebook = room.solved("ann")
    answer_cell(notebook, 3).source = f"open('data/named.txt')\n{SOLUTIONS[3]}"
    del notebook.cells[0]  # The opening cell is put back.
    answer_cell(notebook, 1).source = "q1.check(int(open('two.txt').read()) * q1.x)"
    answer_cell(
        notebook, 2
    ).source = f"import os\nassert not any(map(os.path.exists, {private}))\nq2.check(q2.x + 1)"
    row = room.grade_one(notebook, "--rerun-all", "--data", data, "--timeout", 120)
    assert (row["student"], marks(row)) == ("ann", ["6", "2", "1", "3"])


@needs_sandbox
def test_a_rerun_that_is_cut_short_is_no_silent_0(room, monkeypatch):
    monkeypatch.setattr(Limits, "notebook_seconds", 0)
    row = room.grade_one(without_outputs(room.solved("ann")), "--rerun")
    assert (marks(row), row["student"], row["status"]) == ([""] * 4, "ann", "stopped")


def test_without_a_sandbox_nothing_is_run_or_written(room, monkeypatch):
    monkeypatch.setenv("PATH", str(room.folder))
    with pytest.raises(CoursekitError, match="needs a sandbox"):
        room.grade_one(room.solved("ann"), "--rerun")
    assert not room.out.exists()


@needs_sandbox
def test_writing_and_plots_survive_a_rerun_and_keep_their_marks(seminar):
    longest = AWKWARD + "🙂" * (20_000 - len(AWKWARD))
    unsaved = seminar.typed("unsaved", longest)
    # Different on every run, and past what a check of numbers may record.
    noise = "import numpy as np\nplt.imshow(np.random.rand(300, 300, 3))\nq2.check("
    answer_cell(unsaved, 2).source = answer_cell(unsaved, 2).source.replace("q2.check(", noise)
    unsaved.cells.insert(0, v4.new_code_cell("# Set-up\n%pip install nothing"))
    broken = seminar.solved("broken")
    answer_cell(broken, 1).source = "1 / 0\n" + answer_cell(broken, 1).source
    seminar.download({"broken": broken})
    seminar.decide("broken", "why", "3")
    seminar.decide("broken", "line", "1")
    seminar.hand_in("unsaved", unsaved)

    assert seminar.scores("--rerun-all") == {
        "broken": ("", "lower on rerun; not reproduced"),
        "unsaved": ("", "awaits marking"),
    }
    written, drawn = (
        q["answers"][-1] for q in seminar.view()["sets"][0]["handIns"][1]["questions"]
    )
    assert written["text"] == longest
    assert (seminar.out / drawn["plot"]).stat().st_size > 200_000
    seminar.decide("unsaved", "why", "3")
    seminar.decide("unsaved", "line", "2")
    (seminar.hand_ins / "broken").unlink()
    assert seminar.scores("--rerun") == {"unsaved": ("6", "ok")}
