"""The results folder never costs the lecturer a file."""

import pytest

from coursekit.errors import CoursekitError
from coursekit.teaching.grading.stored.marks_folder import RECORD


def test_grading_again_replaces_its_own_files_and_leaves_the_rest(room):
    ann = room.hand_in("ann.ipynb", room.solved("ann"))
    room.grade()
    mine = room.out / "feedback" / "notes.html"
    mine.write_text("mine", encoding="utf-8")
    ann.unlink()
    room.hand_in("bob.ipynb", room.solved("bob"))
    assert list(room.grade()) == ["bob.ipynb"]
    assert sorted(path.name[:8] for path in mine.parent.iterdir()) == ["notes.ht", "quiz-bob"]
    assert mine.read_text(encoding="utf-8") == "mine"


@pytest.mark.parametrize("name", ["grades.csv", "report.html", "feedback"])
def test_somebody_elses_file_is_not_replaced(room, name):
    room.out.mkdir()
    (room.out / name).write_text("mine", encoding="utf-8")
    with pytest.raises(CoursekitError, match="another --out"):
        room.grade_one(room.solved("ann"))
    assert [path.read_text(encoding="utf-8") for path in room.out.iterdir()] == ["mine"]


@pytest.mark.parametrize("pattern", ["grades.csv", "feedback/*"])
def test_an_edited_result_is_not_replaced(room, pattern):
    room.grade_one(room.solved("ann"))
    (edited,) = room.out.glob(pattern)
    edited.write_text("amended", encoding="utf-8")
    with pytest.raises(CoursekitError, match="edited it since"):
        room.grade()
    assert edited.read_text(encoding="utf-8") == "amended"


def test_results_among_the_hand_ins_are_not_graded(room):
    room.hand_in("ann.ipynb", room.solved("ann"))
    for inside in ("marks", "marks", "marks again", ".", "."):
        room.out = room.hand_ins / inside
        assert list(room.grade()) == ["ann.ipynb"]


def test_a_record_cannot_hide_a_notebook(room):
    room.hand_in(RECORD, f"{'0' * 64} ann.ipynb\n".encode())
    room.hand_in("ann.ipynb", room.solved("ann"))
    assert list(room.grade()) == [RECORD, "ann.ipynb"]
