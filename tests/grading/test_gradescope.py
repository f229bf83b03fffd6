"""The Gradescope bundle, run in the folders that Gradescope documents."""

import json
import os
import shutil
import subprocess
import sys
from zipfile import ZipFile

import jsonschema
import pytest
from nbformat import v4

from coursekit.teaching.platforms.gradescope.results import main, results
from tests.grading.classroom import answer_cell, coursekit, without_outputs
from tests.grading.seminar import AWKWARD, SECRETS

TEXT, NUMBER = {"type": "string"}, {"type": "number"}
FORMAT = {"enum": ["text", "html", "simple_format", "md", "ansi"]}
VISIBILITY = {"enum": ["hidden", "after_due_date", "after_published", "visible"]}
TEST = {
    "properties": {
        **dict.fromkeys(["score", "max_score"], NUMBER),
        **dict.fromkeys(["name", "number", "output"], TEXT),
        "status": {"enum": ["passed", "failed"]},
        "visibility": VISIBILITY,
    },
    "additionalProperties": False,
}
# The fields that we use, from Gradescope's "Autograder Specifications".
RESULTS = {
    "properties": {
        **dict.fromkeys(["output_format", "test_output_format", "test_name_format"], FORMAT),
        "score": NUMBER,
        "output": TEXT,
        "extra_data": {"type": "object"},
        "tests": {"type": "array", "items": TEST},
    },
    "required": ["score"],
    "additionalProperties": False,
}


def bundle(room, *options):
    coursekit("export", room.key, "--to", "gradescope", "--out", room.out, *options)
    return ZipFile(room.out / "quiz-autograder.zip")


def checked(room, closed=False, users=()):
    found = results(room.hand_ins, room.quiz, closed, users)
    jsonschema.validate(found, RESULTS)
    return found


@pytest.mark.skipif(sys.platform == "win32", reason="Gradescope's scripts are for bash.")
def test_the_entry_script_writes_the_documented_results(room, tmp_path):
    root = tmp_path / "autograder"
    bundle(room, "--closed").extractall(root / "source")
    room.hand_in("any name.ipynb", room.halved("ann"))
    room.hand_ins.rename(root / "submission")
    metadata = {"users": [{"email": "ann@example.org", "id": 1, "name": "Ann", "sid": "2041"}]}
    (root / "submission_metadata.json").write_text(json.dumps(metadata), encoding="utf-8")
    shutil.rmtree(room.folder)
    (root / "venv").symlink_to(sys.prefix)  # in place of setup.sh, which installs packages
    script = shutil.copy(root / "source/run_autograder", root)
    environment = os.environ | {"AUTOGRADER": str(root), "PYTHONDONTWRITEBYTECODE": ""}
    subprocess.run(["bash", script], cwd=root, env=environment, check=True, timeout=300)

    found = json.loads((root / "results/results.json").read_text(encoding="utf-8"))
    jsonschema.validate(found, RESULTS)
    receipt, *tests = found["tests"]
    assert found["score"] == 4
    assert [(test["score"], test["max_score"]) for test in tests] == [(0, 2), (1, 1), (3, 3)]
    assert "You divided by 2." in tests[0]["output"]
    assert {test["visibility"] for test in tests} == {"after_published"}
    assert (receipt["visibility"], receipt["status"]) == ("visible", "passed")
    assert "ID ann. It was handed in by Ann (ann@example.org, student ID 2041)" in receipt["output"]
    assert (root / "source/coursekit/__pycache__").exists()  # The bundle's own copy did the work.


def test_the_bundle_carries_coursekit_and_never_installs_it_by_name(room):
    archive = bundle(room)
    for script in ("setup.sh", "run_autograder"):
        assert archive.getinfo(script).external_attr >> 16 & 0o111
        assert archive.read(script).startswith(b"#!/usr/bin/env bash\n")
    setup = archive.read("setup.sh").decode().splitlines()
    assert not any("coursekit" in line for line in setup if not line.startswith("#"))
    required = archive.read("requirements.txt").decode()
    assert "pandas==" in required
    assert "coursekit" not in required
    assert [name for name in archive.namelist() if name.endswith(".key.py")] == ["set/quiz.key.py"]


def test_students_of_a_closed_set_get_no_key(room):
    bundle(room, "--closed")
    given = {path.name for path in (room.out / "for-students").iterdir()}
    assert given == {"quiz.ipynb", "quiz.questions.json"}


def test_a_student_is_told_at_once_why_nothing_was_marked(room):
    assert "Hand in your saved notebook" in checked(room)["output"]
    room.hand_in("essay.pdf", b"%PDF")
    assert "essay.pdf: Only Jupyter notebooks" in checked(room)["output"]
    room.hand_in("quiz.ipynb", without_outputs(room.solved("ann")))
    receipt = checked(room, closed=True)["tests"][0]
    assert (receipt["status"], receipt["visibility"]) == ("failed", "visible")
    assert "Run all the cells" in receipt["output"]
    assert checked(room)["extra_data"]["held"] == [1, 2, 3]


def test_of_several_notebooks_the_first_with_most_answers_is_marked(room):
    for name, notebook in zip("abc", [room.blank, room.halved, room.solved], strict=True):
        room.hand_in(name, notebook("ann"))
    found = checked(room)
    assert (found["score"], found["extra_data"]["status"]) == (4, "ok")
    assert {test["visibility"] for test in found["tests"]} == {"visible"}


@pytest.mark.parametrize(
    ("sids", "status"),
    [
        (["002041"], "ok"),
        ([2041], "ok"),
        (["3000"], "other ID"),
        (["3000", "2041"], "ok"),
        ([None], "ok"),
        (["3000", None], "ok"),
    ],
)
def test_a_classmates_file_is_flagged_where_the_roster_can_tell(room, sids, status):
    room.hand_in("quiz.ipynb", room.solved("2041"))
    users = [{"name": "Bo Li", "email": "b.li@example.org", "sid": sid} for sid in sids]
    found = checked(room, users=users)
    receipt = found["tests"][0]
    assert (found["extra_data"]["status"], receipt["status"] == "passed") == (
        status,
        status == "ok",
    )
    scores = (found["score"], found["extra_data"].get("score_if_theirs"))
    assert scores == ((6, None) if status == "ok" else (0, 6))
    assert "ID 2041" in receipt["output"] and "Bo Li" in receipt["output"]


def test_writing_and_plots_are_left_to_gradescopes_manual_grading(seminar):
    seminar.hand_in("essay.ipynb", seminar.solved("ann", {1: {"why": AWKWARD}}))
    found = checked(seminar, closed=True)
    receipt, *tests = found["tests"]
    assert (found["score"], receipt["status"]) == (1, "passed")
    assert [(t["score"], t["max_score"]) for t in tests if "score" in t] == [(1, 1)]
    assert AWKWARD in [test["output"] for test in tests]
    secret = [t["visibility"] for t in tests if any(word in t["output"] for word in SECRETS)]
    assert secret == ["after_published"] * 2
    # One hidden test would hide the total.
    assert {test["visibility"] for test in checked(seminar)["tests"]} == {"visible"}
    coursekit("export", seminar.key, "--to", "gradescope", "--out", seminar.out)
    outline = (seminar.out / "essay-manual-grading.txt").read_text(encoding="utf-8")
    assert "1  Autograder\n   3  1. Double, and say why: why\n   2  2. Draw a line" in outline


def change_question_2(room):
    for path in (room.key, room.folder / "quiz.ipynb"):
        path.write_text(path.read_text("utf-8").replace("x + 1)", "x + 2)"), "utf-8")


def autograded(folder, hand_ins, name):
    """The results from the exported bundle's own key."""
    root = folder / "autograder"
    ZipFile(folder / f"{name}-autograder.zip").extractall(root / "source")
    shutil.copytree(hand_ins, root / "submission")
    main(root)
    found = json.loads((root / "results/results.json").read_text(encoding="utf-8"))
    jsonschema.validate(found, RESULTS)
    return found


def test_an_answer_that_cannot_be_read_is_held_and_has_no_score(room):
    room.hand_in("quiz.ipynb", room.solved("ann", {1: {"twice": "about double"}}))
    found = checked(room)
    receipt, held, *others = found["tests"]
    assert (found["score"], found["extra_data"]["held"]) == (4, [1])
    assert "not final" in found["output"] and receipt["status"] == held["status"] == "failed"
    assert "score" not in held and "about double" in held["output"]
    assert [test["score"] for test in others] == [1, 3]


def test_an_answer_typed_outside_its_cell_is_held_and_shown(room):
    notebook = room.solved("ann", {2: {"more": None}})
    place = notebook.cells.index(answer_cell(notebook, 2))
    notebook.cells.insert(place + 1, v4.new_markdown_cell("more = 4321"))
    room.hand_in("quiz.ipynb", notebook)
    (held,) = (test for test in checked(room)["tests"] if test.get("number") == "2")
    assert "score" not in held and "more = 4321" in held["output"]


def test_the_bundle_knows_a_question_that_changed_after_it_went_out(room):
    bundle(room, "--closed")
    room.hand_in("quiz.ipynb", room.solved("ann"))
    change_question_2(room)
    assert "set/quiz.draws.json" in bundle(room, "--closed").namelist()
    found = autograded(room.out, room.hand_ins, "quiz")
    assert (found["score"], found["extra_data"]["held"]) == (5, [2])


def test_a_set_needs_no_solved_notebook(room):
    room.hand_in("quiz.ipynb", room.halved("ann"))
    (room.folder / "quiz.ipynb").unlink()
    bundle(room)
    assert autograded(room.out, room.hand_ins, "quiz")["score"] == 4
