"""`coursekit grade week1`: what a marks folder remembers, and the rulings that it keeps."""

import shutil
from pathlib import Path

import pytest

from coursekit.errors import CoursekitError
from coursekit.exercises.saved.cells import with_student
from tests.grading.classroom import coursekit, read_grades
from tests.grading.roster.module import ANN, BOB, CAT, CLASS, decide, table
from tests.grading.roster.platforms import Canvas, write_csv


@pytest.fixture
def canvas(module, room, monkeypatch):
    monkeypatch.chdir(room.folder)
    canvas = Canvas(CLASS, points=12)
    canvas.hand_in(ANN, room.halved(ANN.id))
    return canvas


def totals(*folders):
    coursekit("total", *folders)
    return [row["total"] for row in table(Path("totals.csv"))]


def test_a_folder_is_graded_again_as_before_wherever_the_course_has_moved(canvas, module, room):
    module.grade(canvas, "--column", "Essay")
    canvas.hand_in(BOB, room.solved(BOB.id))
    canvas.download(Path("newer.zip"))
    moved = shutil.copytree(room.folder, room.folder.with_name("moved"))
    room.key.unlink()
    assert "in 'Essay (9000)'" in coursekit("grade", moved / "marks")
    coursekit("grade", moved / "marks", "--download", "newer.zip", "--column", "Quiz")
    coursekit("grade", moved / "marks")
    assert [row["mark"] for row in table(moved / "marks/students.csv")] == ["8", "12", "", ""]
    with pytest.raises(CoursekitError, match="Say where it is with --set"):
        coursekit("grade", "marks")


def test_a_newer_download_adds_to_the_earlier_ones(canvas, module, room):
    def marks_after(*options):
        coursekit("grade", "marks", *options)
        return [row["mark"] for row in table(Path("marks/students.csv"))][:2]

    canvas.hand_in(BOB, room.solved(BOB.id, {1: {"twice": None}}))
    module.grade(canvas)
    canvas.files.clear()
    canvas.hand_in(BOB, room.solved(BOB.id, {2: {"more": None}}), "quiz-1.ipynb", late=True)
    canvas.download(Path("late.zip"))
    assert marks_after("--download", "late.zip") == marks_after() == ["8", "12"]
    Path("download.zip").unlink()
    with pytest.raises(CoursekitError, match=r"needs the earlier download download\.zip"):
        marks_after()
    assert marks_after("--download", "late.zip") == ["", "10"]


def test_a_whole_command_starts_afresh_and_says_what_it_leaves_out(canvas, module, room):
    module.grade(canvas)
    said = coursekit("grade", "download.zip", "--set", room.key, "--out", "marks")
    assert "last graded with '--roster'" in said and not Path("marks/upload").exists()


def test_a_folder_that_a_student_made_runs_no_key_of_theirs(canvas, module, room):
    module.grade(canvas)
    settings = Path("marks/.coursekit-settings")
    settings.write_text(settings.read_text("utf-8").replace("../quiz.key", "quiz.key"), "utf-8")
    Path("marks/quiz.key.py").write_text("open('ran', 'w')", "utf-8")
    with pytest.raises(CoursekitError, match="give it with --set"):
        coursekit("grade", "marks")
    assert not Path("ran").exists()
    settings.unlink()
    with pytest.raises(CoursekitError, match="does not say how it was graded"):
        coursekit("grade", "marks")


def test_a_person_can_mark_a_file_that_is_no_notebook(canvas, module):
    file = canvas.hand_in(BOB, b"<html>My answers", "quiz.html")
    module.grade(canvas)
    decide(module.out, "count", file)
    coursekit("grade", "marks")
    assert (
        "give it a mark" in module.doubts()[file] and len(table(Path("marks/decisions.csv"))) == 1
    )
    decide(module.out, "count", file, mark="7")
    with pytest.raises(CoursekitError, match="out of 6"):
        coursekit("grade", "marks")
    decide(module.out, "count", file, mark="4,5", comment="Send the notebook next time.")
    assert "Nothing is left" in coursekit("grade", "marks")
    marks, given = module.upload(canvas)
    assert (
        marks == {ANN: 8, BOB: 9} and b"next time" in given[BOB] and b"4.5 out of 6" in given[BOB]
    )
    assert totals("marks")[:2] == ["66.67", "75"]

    canvas.files[file] = b"<html>Other answers"
    module.grade(canvas)
    assert list(module.doubts()) == [file]


def test_with_no_roster_such_a_mark_reaches_the_totals(room, monkeypatch):
    monkeypatch.chdir(room.folder)
    room.hand_in("ann.ipynb", room.solved("ann"))
    room.hand_in("scan.pdf", b"%PDF")
    room.grade()
    decide(room.out, "count", "scan.pdf", "bob", mark="3")
    coursekit("grade", "marks")
    assert [row["score"] for row in read_grades(room.out)] == ["6", "3"]
    assert totals("marks") == ["100", "50"]


def test_an_edited_upload_stops_the_totals(canvas, module):
    module.grade(canvas)
    upload = Path("marks/upload/grades.csv")
    upload.write_bytes(upload.read_bytes().replace(b",8", b",7"))
    with pytest.raises(CoursekitError, match=r"grades\.csv has been edited"):
        totals("marks")
    upload.unlink()
    coursekit("grade", "marks")
    assert totals("marks")[0] == "66.67"


def test_rulings_in_settle_csv_count_until_they_are_overruled(canvas, module, room):
    mixed = room.halved(BOB.id)
    mixed.cells[0].source = with_student(mixed.cells[0].source, "bm2020")
    files = [canvas.hand_in(BOB, mixed), canvas.hand_in(CAT, b"{")]
    module.grade(canvas)
    assert module.column("state") == ["marked", "waiting", "unsettled", "missing"]
    rows = [["Count", BOB.id, files[0]], ["ignore", "", files[1]], ["excuse", "Wu, Dan", ""]]
    write_csv(Path("marks/settle.csv"), [["decision", "student", "file"], *rows])
    module.grade(canvas)
    assert module.column("state") == ["marked", "marked", "missing", "excused"]
    assert module.column("mark")[1] == "8"
    decide(module.out, "count", files[1], CAT.id, mark="1")
    module.grade(canvas)
    assert module.column("mark")[2] == "2"


def test_exam_marks_reach_the_totals(canvas, module):
    module.grade(canvas)
    Path("exam/examiner").mkdir(parents=True)

    def sheet(*marks):
        rows = [[f"C{n}", who, "", mark, 50] for n, (who, mark) in enumerate(marks)]
        headings = ["code", "student", "name", "mark", "out_of"]
        return write_csv(Path("exam/examiner/marks.csv"), [headings, *rows], ";")

    sheet(
        (ANN.id, ""), (BOB.id, "absent"), (CAT.id, ""), ("dw404", "EX"), (ANN.id, "40,5"), ("", "")
    )
    assert totals("marks", "exam", "--weight", "exam=3") == ["77.42", "0", "", "0"]
    assert totals("marks", sheet((ANN.id, 25), ("bm2002", 50)))[:2] == ["58.33", ""]
    for marks, cause in [
        ([(ANN.id, 51)], "Line 2 has '51' out of '50'"),
        ([("", 5)], "no student"),
        ([(ANN.id, 5), (ANN.email, 6)], "two marks for"),
    ]:
        with pytest.raises(CoursekitError, match=cause):
            totals("marks", sheet(*marks))
