"""Grading from saved answers."""

import json
import random
import re
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from nbformat import v4

from coursekit.exercises.questions.prompts import digest
from coursekit.exercises.saved.records import MIME
from coursekit.exercises.sets import load_set, shipped_sets
from coursekit.teaching.grading import grades
from tests.exercises.solved_copy import solved_copy
from tests.grading.classroom import answer_cell, coursekit, marks, read_grades, without_outputs


def record(notebook, number):
    return answer_cell(notebook, number).outputs[0].data[MIME]


def test_the_table_has_the_promised_columns(room):
    assert list(room.grade_one(room.halved("Ann")).items()) == [
        *[("file", "one.ipynb"), ("student", "ann"), ("set", "quiz")],
        *[("score", "4"), ("out_of", "6"), ("status", "ok")],
        *[("q1", "0"), ("q2", "1"), ("q3", "3")],
    ]


def test_the_courses_own_sets_need_no_option(room, sample):
    by_hand = {"interpreting-a-fit", "12c-project"}
    sets = [load_set(name) for name in sample(shipped_sets(), 3)]
    for questions in sets:
        room.hand_in(f"{questions.name} solved", solved_copy(questions, "ann"))
        handed_out = questions.key.parents[1] / "exercises" / questions.notebook.name
        room.hand_in(f"{questions.name} untouched", handed_out.read_bytes())
    coursekit("grade", room.hand_ins, "--out", room.out)
    expected = [
        (questions.name, score, status)
        for questions in sets
        for score, status in [
            ("", "awaits marking") if questions.name in by_hand else (str(questions.out_of), "ok"),
            ("0", "no answers; missing ID"),
        ]
    ]
    assert expected
    assert [(row["set"], row["score"], row["status"]) for row in read_grades(room.out)] == expected


def test_no_student_code_is_run(room):
    trace = room.folder / "ran"
    code = f"open({str(trace)!r}, 'w')"
    notebook = room.solved("ann")
    notebook.cells.append(v4.new_code_cell(code))
    room.hand_in("quiz.key.py", code.encode())
    names_a_key = json.dumps(notebook).replace('"quiz"', json.dumps(str(room.hand_ins / "quiz")))
    room.hand_in("other.ipynb", names_a_key.encode())
    assert room.grade_one(notebook)["score"] == "6"
    coursekit("grade", room.hand_ins, "--out", room.out)
    assert {row["status"] for row in read_grades(room.out)} == {"unknown set", "not a notebook"}
    assert not trace.exists()


def test_a_saved_mark_is_not_trusted(room):
    notebook = room.solved("ann")  # Its outputs still say that this is right.
    record(notebook, 1).update(answers={"twice": 1}, score=2)
    assert marks(room.grade_one(notebook)) == ["4", "0", "1", "3"]


def test_a_classmates_answers_get_no_mark(room):
    copied = json.dumps(room.solved("ann")).replace("ann", "bob").encode()
    row = room.grade_one(copied)
    assert (row["q1"], row["q2"], row["status"]) == ("", "", "other numbers")


def test_an_untouched_set_scores_0(room):
    row = room.grade_one(room.blank("ann"))
    assert (marks(row), row["status"]) == (["0"] * 4, "no answers")


def test_work_without_outputs_is_flagged_and_has_no_score(room):
    row = room.grade_one(without_outputs(room.solved("ann")))
    assert (marks(row), row["status"], row["student"]) == ([""] * 4, "needs rerun", "ann")
    assert "Twice is" not in room.page("ann")  # They may yet be asked to hand in again.


def test_work_in_a_new_cell_without_outputs_is_flagged(room):
    notebook = room.blank("ann")
    notebook.cells.append(v4.new_code_cell("twice = 2 * q1.x"))
    row = room.grade_one(notebook)
    assert (row["score"], row["status"]) == ("", "needs rerun")


def test_work_partly_without_outputs_keeps_its_other_marks(room):
    notebook = room.solved("ann")
    answer_cell(notebook, 2).outputs = []
    row = room.grade_one(notebook)
    assert (marks(row), row["status"]) == (["", "2", "", "3"], "needs rerun")


def test_an_answer_older_than_its_cell_is_flagged(room):
    notebook = room.halved("ann")
    cell = answer_cell(notebook, 1)
    cell.outputs[0].metadata["coursekit"] = {"time": 1.0, "code": digest(cell.source)}
    assert room.grade_one(notebook)["status"] == "ok"
    cell.source = cell.source.replace("2 * q1.x", "q1.x + q1.x")
    assert room.grade_one(notebook)["status"] == "needs rerun"


def test_deleted_and_reordered_cells(room):
    notebook = room.solved("ann")
    notebook.cells.remove(answer_cell(notebook, 2))
    del notebook.cells[0]
    random.Random(1).shuffle(notebook.cells)
    row = room.grade_one(notebook)
    assert (marks(row), row["student"], row["status"]) == (["5", "2", "0", "3"], "ann", "ok")


def test_a_messy_download_gives_a_row_for_every_file_and_is_not_changed(room):
    newer, mixed = room.solved("new"), room.solved("eve")
    record(newer, 1)["format"] = 2
    record(mixed, 1)["student"] = "dan"
    download = {
        "Zoë (late)/a b/quiz (1).ipynb.txt": (room.solved("zoe"), "6", "ok"),
        "bom.ipynb": (json.dumps(room.solved("bom")).encode("utf-8-sig"), "6", "ok"),
        ".ipynb_checkpoints/zoe.ipynb": (room.solved("zoe"), "", "ignored"),
        "first.ipynb": (room.solved("007"), "6", "duplicate ID"),
        "second.ipynb": (room.halved(" 7"), "4", "duplicate ID"),
        "nobody.ipynb": (room.solved(""), "6", "missing ID"),
        "nobody else.ipynb": (room.halved(""), "4", "missing ID"),
        "mixed.ipynb": (mixed, "", "needs rerun; mixed IDs"),
        "newer.ipynb": (newer, "", "newer format"),
        "cut.ipynb": (json.dumps(room.solved("cut")).encode()[:900], "", "unreadable"),
        "empty.ipynb": (b"", "", "unreadable"),
        "deep.ipynb": (b"[" * 10**6, "", "unreadable"),
        "long.ipynb": ({"cells": [{}] * 2001}, "", "too large"),
        "long ID.ipynb": (room.solved("x" * 201), "", "too large"),
        "lesson.ipynb": (v4.new_notebook(), "", "unknown set"),
        "essay.pdf": (b"%PDF\xff\x00\x9c", "", "not a notebook"),
    }
    paths = [room.hand_in(name, content) for name, (content, *_) in download.items()]
    before = [(path.read_bytes(), path.stat().st_mtime_ns) for path in paths]
    rows = room.grade()
    assert {name: (row["score"], row["status"]) for name, row in rows.items()} == {
        name: tuple(expected) for name, (_, *expected) in download.items()
    }
    assert [(path.read_bytes(), path.stat().st_mtime_ns) for path in paths] == before
    assert len(list(room.out.glob("feedback/*"))) == 7

    room.hand_ins = shutil.make_archive(room.folder / "class", "zip", room.hand_ins)
    assert room.grade() == rows


def test_a_fault_in_marking_one_file_does_not_stop_the_batch(room, monkeypatch):
    mark_set = grades.mark_set
    monkeypatch.setattr(
        grades, "mark_set", lambda q, who, records: mark_set(q, who, who != "ann" and records)
    )
    room.hand_in("ann", room.solved("ann"))
    room.hand_in("bob", room.solved("bob"))
    assert [row["status"] for row in room.grade().values()] == ["unreadable", "ok"]


ANY_JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.text() | st.just("\ud800"),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["results", "labels", "values", "unusable"]), inner)
    ),
    max_leaves=8,
)


@settings(max_examples=40, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(answer=ANY_JSON)
def test_any_saved_answer_costs_only_its_own_marks(room, answer):
    notebook = json.loads(json.dumps(room.solved("ann")))
    notebook["cells"][3]["outputs"][0]["data"][MIME]["answers"]["twice"] = answer
    notebook["cells"][9]["outputs"][0]["data"][MIME]["answers"]["square"] = answer
    row = room.grade_one(notebook)
    assert row["q2"] == "1" and row["score"] == ("1" if row["status"] == "ok" else "")


@pytest.mark.parametrize(
    ("student", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@sum(a1)", "'@sum(a1)"),
        ("a;=1+1", "a;'=1+1"),
        ('o\'neil, "zoë"', 'o\'neil, "zoë"'),
    ],
)
def test_an_id_stays_text_in_a_spreadsheet(room, student, cell):
    assert room.grade_one(room.solved(student))["student"] == cell


def test_a_file_name_stays_text_in_a_spreadsheet(room):
    room.hand_in(" =A1.ipynb", room.solved("ann"))
    assert list(room.grade()) == ["' =A1.ipynb"]


def test_the_report_gives_the_reason_for_each_status(room):
    room.hand_in("blank.ipynb", room.blank())
    room.hand_in("cut.ipynb", b"{")
    room.hand_in("unrun.ipynb", without_outputs(room.solved("ann")))
    statuses = "; ".join(row["status"] for row in room.grade().values()).split("; ")
    report = (room.out / "report.html").read_text(encoding="utf-8")
    assert statuses == ["no answers", "missing ID", "unreadable", "needs rerun"]
    for status in statuses:
        assert re.search(rf"<strong>{status}:</strong> \w", report)


@pytest.mark.parametrize(
    ("notebook", "other"),
    [
        ("Quiz_{}_attempt_2026-10-01-09-30-00_q.ipynb", "Quiz_{}_attempt_2026-10-01-09-30-00.txt"),
        ("{}_17_assignsubmission_file/q.ipynb", "{}_17_assignsubmission_onlinetext/text.html"),
        ("{}_4821_90001_quiz.ipynb", "{}_4821_90002_quiz.questions.json"),
    ],
    ids=["Blackboard", "Moodle", "Canvas"],
)
def test_another_file_raises_an_alarm_only_if_no_notebook_came_with_it(room, notebook, other):
    room.hand_in(notebook.format("ann"), room.solved("ann"))
    for student in ("ann", "bob"):
        room.hand_in(other.format(student), b"words")
    assert {name: row["status"] for name, row in room.grade().items()} == {
        notebook.format("ann"): "ok",
        other.format("ann"): "ignored",
        other.format("bob"): "not a notebook",
    }


@pytest.mark.parametrize("student", ["uni\\ab123", 'ann "a" lee'])
def test_an_id_that_needs_escaping_is_one_id(room, student):
    row = room.grade_one(room.solved(student))
    assert (row["student"], row["status"]) == (student, "ok")
