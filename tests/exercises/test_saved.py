"""Reading a hand-in, without running it."""

import copy
import json
from pathlib import Path

import pytest

from coursekit import CoursekitError
from coursekit.course.execute import execute
from coursekit.exercises.marking import mark_set
from coursekit.exercises.saved.notebook import read_saved
from coursekit.exercises.saved.records import MIME
from coursekit.exercises.sets import load_set
from coursekit.teaching.homework.student_copy import blank_notebook
from tests.exercises.helpers import tagged
from tests.exercises.solved_copy import solved_copy

SOFTMAX = load_set("02-softmax")
FULL = [question.marks for question in SOFTMAX.questions]


def scores(notebook):
    saved = read_saved(json.loads(json.dumps(notebook)))
    return [marked.score for marked in mark_set(SOFTMAX, saved.student, saved.records)]


def stamped(cell, time):
    cell.outputs[0].metadata = {"coursekit": {"time": time, "code": ""}}
    return cell


def test_a_hand_in_of_format_1_keeps_its_marks():
    # Saved by JupyterLab. Never regenerate it: it stands for the work of students past.
    frozen = Path(__file__).with_name("format-1.json").read_text(encoding="utf-8")
    saved = read_saved(json.loads(frozen))
    marks = mark_set(SOFTMAX, saved.student, saved.records)
    assert (saved.set_name, saved.student, saved.unrun(SOFTMAX)) == ("02-softmax", "ab1234", [])
    assert not any(marked.stale for marked in marks)
    assert [[verdict.status for verdict in marked.verdicts] for marked in marks] == [
        ["wrong", "followed", "followed"],
        ["right", "wrong"],
        ["right", "right", "right"],
        ["right", "wrong", "unreadable"],
        ["right"],
        ["blank", "blank", "blank"],
        ["right", "right"],
        ["right", "right"],
    ]


def test_an_untouched_set_scores_nothing_and_needs_no_rerun():
    blank = blank_notebook(SOFTMAX)
    assert sum(scores(blank)) == 0
    assert (read_saved(blank).set_name, read_saved(blank).unrun(SOFTMAX)) == ("02-softmax", [])


def test_cells_may_be_reordered_or_deleted():
    notebook = solved_copy(SOFTMAX, "ab1234")
    notebook.cells = tagged(notebook, "answer")[:0:-1]
    assert scores(notebook) == [0, *FULL[1:]]


def test_the_newest_check_counts_wherever_it_is():
    notebook = solved_copy(SOFTMAX, "ab1234")
    slip = {1: {"probabilities": [0.9, 0.05, 0.05]}}
    worse = tagged(solved_copy(SOFTMAX, "ab1234", slip), "answer")[0]
    stamped(tagged(notebook, "answer")[0], 100)
    notebook.cells.insert(0, stamped(worse, 200))
    assert scores(notebook)[0] == 2
    stamped(worse, 50)
    assert scores(notebook)[0] == 3


def test_a_later_blank_check_wipes_out_nothing():
    notebook = solved_copy(SOFTMAX, "ab1234")
    blank = tagged(solved_copy(SOFTMAX, "ab1234", {5: {"softmax": None}}), "answer")[4]
    notebook.cells.append(stamped(blank, 100))
    assert scores(notebook) == FULL


def test_answers_to_different_numbers_are_not_combined():
    notebook = solved_copy(SOFTMAX, "ab1234")
    tagged(notebook, "answer")[0].outputs[0].data[MIME]["numbers"] = "00000000"
    partial = tagged(solved_copy(SOFTMAX, "ab1234", {1: {"probabilities": None}}), "answer")[0]
    notebook.cells.append(stamped(partial, 100))
    assert scores(notebook)[0] == 2


def test_answers_under_another_id_are_reported_and_not_marked():
    notebook = solved_copy(SOFTMAX, "friend")
    notebook.cells.append(stamped(tagged(solved_copy(SOFTMAX, "me"), "answer")[1], 100))
    saved = read_saved(notebook)
    assert (saved.student, saved.other_ids, list(saved.records)) == ("me", ["friend"], [2])


def test_an_id_that_was_typed_but_not_run_is_reported():
    notebook = solved_copy(SOFTMAX, "")
    (opening,) = tagged(notebook, "open")
    opening.source = opening.source.replace('student=""', "student=123")
    assert (read_saved(notebook).student, read_saved(notebook).other_ids) == ("", ["123"])


def test_work_without_outputs_needs_a_rerun():
    notebook = solved_copy(SOFTMAX, "ab1234")
    for cell in notebook.cells:
        cell.get("outputs", []).clear()
    saved = read_saved(notebook)
    assert (saved.student, saved.unrun(SOFTMAX)) == ("ab1234", [1, 2, 3, 4, 5, 6, 7, 8])


def test_a_kernel_saves_the_same_records_and_a_later_edit_is_noticed(tmp_path):
    made = solved_copy(SOFTMAX, "ab1234")
    run = execute(made, tmp_path / "mine.ipynb")
    assert scores(run) == FULL and read_saved(run).unrun(SOFTMAX) == []
    assert read_saved(run).records[1] == read_saved(made).records[1]
    tagged(run, "answer")[2].source += "\ntype_2 = 0"
    assert read_saved(run).unrun(SOFTMAX) == [3]


def test_other_numbers_than_the_keys_are_flagged():
    notebook = solved_copy(SOFTMAX, "ab1234")
    tagged(notebook, "answer")[0].outputs[0].data[MIME]["numbers"] = "00000000"
    marks = mark_set(SOFTMAX, "ab1234", read_saved(notebook).records)
    assert [marked.number for marked in marks if marked.stale] == [1]


def test_a_newer_format_is_refused():
    notebook = solved_copy(SOFTMAX, "ab1234")
    tagged(notebook, "answer")[0].outputs[0].data[MIME]["format"] = 2
    with pytest.raises(CoursekitError, match="Upgrade"):
        read_saved(notebook)


@pytest.mark.parametrize(
    "junk",
    [
        10**400,
        "junk",
        [[], [[None]]],
        {"labels": [[], 2], "values": [1, 2]},
        {"labels": [1, 2, 7], "values": [9, 9, 9]},
        {"labels": "ab", "values": 3},
        {"results": 3},
        {"results": [{"results": []}] * 6},
        {"unusable": {"a": 1}},
    ],
    ids=lambda junk: str(junk)[:30],
)
def test_damaged_answers_earn_nothing(junk):
    notebook = solved_copy(SOFTMAX, "ab1234")
    for cell in tagged(notebook, "answer"):
        record = cell.outputs[0].data[MIME]
        record["answers"] = {name: copy.deepcopy(junk) for name in record["answers"]}
    assert sum(scores(notebook)) == 0


@pytest.mark.parametrize(
    "cells", [None, 3, [3], [{"outputs": 3}], [{"outputs": [{"data": {MIME: [1]}}], "source": 1}]]
)
def test_a_foreign_file_names_no_set(cells):
    assert read_saved({"cells": cells, "metadata": []}).set_name is None
