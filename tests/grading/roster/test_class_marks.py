"""`grade --roster`: the right mark and feedback for each student, or none until it is settled."""

import json
from functools import partial
from io import BytesIO
from zipfile import ZipFile

import nbformat
import pytest

from coursekit.errors import CoursekitError
from coursekit.exercises.sets import load_set
from tests.exercises.solved_copy import solved_copy
from tests.grading.classroom import answer_cell, coursekit, read_grades, without_outputs
from tests.grading.roster.module import ANN, BOB, CAT, CLASS, DAN, checked_at, decide, table
from tests.grading.roster.platforms import (
    GERMAN,
    Assignment,
    Canvas,
    Moodle,
    Person,
    read_csv,
    write_csv,
)
from tests.grading.test_collect import zipped

LAYOUTS = {
    "canvas": Canvas,
    "moodle": Moodle,
    "moodle 4.0, German": partial(Moodle, language=GERMAN, joint="_/"),
    "moodle, no folders": partial(Moodle, joint="_"),
}
everywhere = pytest.mark.parametrize("layout", LAYOUTS.values(), ids=list(LAYOUTS))
on_both = pytest.mark.parametrize("layout", [Canvas, Moodle])
LIST = "ID,Name\n" + "".join(f"{each.id},{each.first} {each.last}\n" for each in CLASS)


def loose(files):
    """Files that came by no platform."""
    assignment = Assignment([])
    assignment.files = {name: json.dumps(content) for name, content in files.items()}
    return assignment


def assert_own(given, people):
    for person, page in given.items():
        assert [each for each in people if each.id.encode() in page] == [person]


@everywhere
def test_marks_and_feedback_reach_their_students(module, room, layout):
    platform = layout(CLASS, points=10)
    platform.hand_in(ANN, room.solved(" AL101"))
    platform.hand_in(ANN, b"%PDF", "working.pdf")
    platform.hand_in(BOB, room.halved(BOB.id), late=True)
    platform.hand_in(CAT, room.blank(CAT.id))
    said = module.grade(platform)
    marks, given = module.upload(platform)
    assert marks == {ANN: 10, BOB: 6.67, CAT: 0}
    assert set(given) == {ANN, BOB, CAT} and b"4 out of 6" in given[BOB]
    assert_own(given, CLASS)
    assert module.column("notes") == ["", "late", "", "missing"]
    assert "1  late: " in said and "Müller" in said and "1  missing: " in said and "Wu" in said
    report = (module.out / "report.html").read_text("utf-8")
    assert "Late: 1" in report and "Missing: 1" in report and "Wu" in report


@everywhere
def test_another_students_id_waits_for_the_lecturer_and_costs_them_nothing(module, room, layout):
    platform = layout(CLASS, points=6)
    platform.hand_in(ANN, room.solved(ANN.id))
    copied = platform.hand_in(BOB, room.halved(ANN.id))
    swapped = platform.hand_in(CAT, room.solved(DAN.id))
    platform.hand_in(DAN, room.solved(CAT.id))
    assert "3  typed someone else's ID" in module.grade(platform)
    marks, given = module.upload(platform)
    assert marks == {ANN: 6} and list(given) == [ANN] and b"same ID" not in given[ANN]
    assert [row["status"] for row in read_grades(module.out)].count("other ID") == 3

    decide(module.out, "Count", copied)
    decide(module.out, "ignore", swapped)
    for _ in range(2):
        module.grade(platform)
        assert module.column("state") == ["marked", "marked", "missing", "unsettled"]
    marks, given = module.upload(platform)
    assert marks == {ANN: 6, BOB: 4} and b"4 out of 6" in given[BOB]


@on_both
def test_work_given_to_another_student_never_goes_back_to_its_sender(module, room, layout):
    platform = layout(CLASS, points=6)
    file = platform.hand_in(BOB, room.solved(ANN.id))
    module.grade(platform)
    decide(module.out, "count", file, "ann lee")
    assert "1  to send feedback by hand" in module.grade(platform)
    assert module.upload(platform) == ({ANN: 6}, {})


@everywhere
def test_names_that_could_be_taken_for_others(module, room, layout):
    people = [
        *(ANN, Person("Ann", "Lee", "al999"), Person("", "102", "x0001")),
        *(Person("Eve_101", "Li", "x0002"), Person("", "Anon", "x0003")),
        Person("<b>=1+1", "../李", "x0004"),
        Person("Mal", "Lory", "x0005"),
    ]
    platform = layout(people, points=6)
    first = platform.hand_in(ANN, room.solved(ANN.id))
    for person in people[1:-1]:
        platform.hand_in(person, room.halved(person.id), "2026_10_05.ipynb")
    platform.hand_in(people[-1], room.blank("x0005"), first.replace("/", "_"))
    platform.hand_in(people[-1], zipped({first: json.dumps(room.halved("x0005"))}), "work.zip")
    module.grade(platform)
    marks, given = module.upload(platform)
    assert marks == dict.fromkeys(people, 4) | {ANN: 6} and set(given) == set(people)
    if layout is Canvas:
        given[people[-1]] = ZipFile(BytesIO(given[people[-1]])).read("feedback.html")
    assert_own(given, people)
    assert not any("../" in name for name in module.zipped())


def test_a_name_that_fits_two_students_is_a_question(module, room):
    forger = Person("Ann_101", "Lee", "x1")
    canvas = Canvas([ANN, forger])
    file = canvas.hand_in(forger, room.solved(ANN.id))
    module.grade(canvas)
    assert module.upload(canvas) == ({}, {}) and "fits" in module.doubts()[file]


def test_canvas_gets_the_kind_of_file_that_it_will_call_it(module, room):
    canvas = Canvas(CLASS)
    canvas.hand_in(ANN, room.solved(ANN.id))
    module.grade(canvas)
    notebook = nbformat.reads(module.upload(canvas)[1][ANN].decode(), as_version=4)
    nbformat.validate(notebook)
    assert "6 out of 6" in notebook.cells[0].outputs[0].data["text/html"]


@on_both
def test_anonymous_marking(module, room, layout):
    platform = layout(CLASS, points=6, anonymous=True)
    platform.hand_in(ANN, room.halved(ANN.id), late=True)
    platform.hand_in(BOB, room.solved(BOB.id))
    platform.hand_in(CAT, room.solved(BOB.id))
    said = module.grade(platform)
    marks, given = module.upload(platform)
    assert marks == ({ANN: 4} if layout is Moodle else {}) and list(given) == [ANN]
    assert_own(given, CLASS)
    assert len(module.doubts()) == 2 and "1  late" in said and "Lee" not in said
    assert ("missing" in said, "hides the names" in said) == (layout is Moodle, layout is Canvas)


@on_both
def test_the_newer_of_two_counts_whatever_it_earns(module, room, layout):
    platform = layout(CLASS, points=6)
    newer = platform.hand_in(ANN, checked_at(room.halved(ANN.id), 200), "a.ipynb")
    older = platform.hand_in(ANN, checked_at(room.solved(ANN.id), 100), "b.ipynb")
    assert "1  handed in twice" in module.grade(platform)
    assert module.column("mark")[0] == "4" and newer in (module.out / "report.html").read_text(
        "utf-8"
    )
    decide(module.out, "count", older, ANN.id)
    module.grade(platform)
    assert module.upload(platform)[0] == {ANN: 6}


def test_with_no_times_canvas_knows_the_order_and_moodle_must_ask(module, room):
    for platform, marks in [(Canvas(CLASS, 6), {ANN: 4, BOB: 6}), (Moodle(CLASS, 6), {BOB: 6})]:
        platform.hand_in(ANN, room.solved(ANN.id), "b.ipynb")
        platform.hand_in(ANN, room.halved(ANN.id), "a.ipynb")
        for name in ("same.ipynb", "same (1).ipynb"):
            platform.hand_in(BOB, room.solved(BOB.id), name)
        module.grade(platform)
        assert module.upload(platform)[0] == marks
    assert len(module.doubts()) == 2


@on_both
def test_the_practice_page_and_the_notebook_make_one_mark_and_one_page(module, room, layout):
    platform = layout(CLASS, points=6)
    platform.hand_in(ANN, module.only(ANN.id, [1, 2]), "page.ipynb")
    platform.hand_in(ANN, module.only(ANN.id, [3]))
    platform.hand_in(BOB, checked_at(module.only(BOB.id, [1, 2]), 100), "page.ipynb")
    platform.hand_in(BOB, checked_at(module.only(BOB.id, [2, 3], {2: {"more": 1}}), 200))
    module.grade(platform)
    marks, given = module.upload(platform)
    assert marks == {ANN: 6, BOB: 5} and b"6 out of 6" in given[ANN]
    assert b"Not answered" not in given[ANN] + given[BOB]
    assert module.column("notes")[:2] == ["handed in two parts", "handed in twice"]


@on_both
def test_work_that_is_not_fully_marked_is_never_sent(module, room, layout):
    people = [*CLASS, Person("Eve", "Ng", "en505"), Person("Flo", "Ba", "fb606")]
    platform = layout(people, points=6)
    platform.hand_in(ANN, without_outputs(room.solved(ANN.id)))
    partly = room.solved(BOB.id)
    answer_cell(partly, 3).outputs = []
    platform.hand_in(BOB, partly)
    platform.hand_in(CAT, b"%PDF", "quiz.pdf")
    platform.hand_in(DAN, module.only(DAN.id, [1]))
    cut = platform.hand_in(DAN, b'{"cells": [', "rest.ipynb")
    platform.hand_in(people[4], solved_copy(load_set("02-softmax"), "en505"))
    edited = room.solved("fb606")
    answer_cell(edited, 1).outputs[0].metadata = {"coursekit": {"time": 1, "code": "another"}}
    platform.hand_in(people[5], edited)
    module.grade(platform)
    assert module.upload(platform) == ({}, {})
    assert module.column("state") == ["waiting"] * 2 + ["unsettled"] * 3 + ["waiting"]

    overrides = [["student", "question", "part", "mark"], ["fb606", 1, "twice", 1.5]]
    write_csv(module.out / "decisions.csv", [*overrides, [BOB.id, 3, "square", 1]])
    decide(module.out, "ignore", cut)
    module.grade(platform)
    assert module.upload(platform)[0] == {BOB: 4, DAN: 2, people[5]: 5.5}


def test_marks_that_the_gradebook_has_are_kept_unless_told(module, room):
    canvas = Canvas(CLASS, points=6)
    for person in (ANN, BOB, CAT):
        canvas.hand_in(person, room.solved(person.id))
    canvas.marks = before = {ANN: "EX", BOB: 3, CAT: 6, DAN: 2.5}
    assert "2  kept the roster's mark" in module.grade(canvas)
    assert module.upload(canvas)[0] == {ANN: "EX", BOB: 3, CAT: 6, DAN: 2.5}
    assert module.column("mark") == ["", "3", "6", "2.5"]
    assert "1  replaced the roster's mark" in module.grade(canvas, "--replace-marks")
    assert module.upload(canvas)[0] == before | {BOB: 6}


def test_a_decision_lapses_when_the_file_is_handed_in_again(module, room):
    moodle = Moodle(CLASS, points=6)
    file = moodle.hand_in(ANN, module.only(BOB.id, [1]))
    moodle.hand_in(CAT, b"{")
    module.grade(moodle)
    for each in module.doubts():
        decide(module.out, "count" if each == file else "ignore", each)
    assert "said to ignore: 1" in module.grade(moodle)
    moodle.hand_in(ANN, room.solved(BOB.id))
    moodle.hand_in(CAT, room.solved(CAT.id))
    module.grade(moodle)
    assert module.upload(moodle)[0] == {CAT: 6} and list(module.doubts()) == [file]


@on_both
def test_a_stranger_or_an_emailed_file_is_a_question(module, room, layout):
    stranger = Person("Zed", "Zo", "zz909")
    platform = layout([*CLASS, stranger], points=6)
    platform.hand_in(ANN, room.solved(ANN.id))
    theirs = platform.hand_in(stranger, room.halved(ANN.id))
    platform.files["from email.ipynb"] = json.dumps(room.halved(BOB.id))
    del platform.numbers[platform.people.pop()]
    assert "1  from nobody known" in module.grade(platform)
    assert set(module.doubts()) == {theirs, "from email.ipynb"}
    assert module.column("state")[:2] == ["marked", "unsettled"]
    decide(module.out, "count", "from email.ipynb")
    module.grade(platform)
    marks, given = module.upload(platform)
    assert marks == {ANN: 6, BOB: 4} and (BOB in given) == (layout is Moodle)


def test_another_assignments_worksheet_is_refused_or_questioned(module, room):
    moodle = Moodle(CLASS)
    for person in (ANN, BOB):
        moodle.hand_in(person, room.solved(person.id))
    moodle.numbers = Moodle(CLASS, first_number=900).numbers
    with pytest.raises(CoursekitError, match="this assignment"):
        module.grade(moodle)
    assert not module.out.exists()
    moodle.numbers = Moodle(CLASS[::-1]).numbers
    module.grade(moodle)
    assert module.upload(moodle) == ({}, {})


def test_a_plain_list_goes_by_the_typed_id_unless_a_name_disputes_it(module, room):
    files = {
        "quiz.ipynb": room.solved(ANN.id),
        "Bob Muller/1.ipynb": module.only(BOB.id, [1]),
        "Bob Muller/notes.txt": "Sorry it is late.",
        "bm202 (2).ipynb": module.only(BOB.id, [3]),
        "co303.ipynb": room.halved(ANN.id),
        "a.ipynb": room.solved(DAN.id),
        "b.ipynb": room.halved(DAN.id),
        "c.ipynb": room.solved(""),
    }
    module.grade(loose(files), roster=LIST)
    assert [row[2] for row in read_csv(module.out / "upload/grades.csv")] == [
        "quiz",
        "6",
        "5",
        "",
        "",
    ]
    assert list(module.zipped()) == ["feedback-al101.html", "feedback-bm202.html"]
    assert set(module.doubts()) == {"co303.ipynb", "a.ipynb", "b.ipynb", "c.ipynb"}

    decide(module.out, "count", "c.ipynb", CAT.id)
    decide(module.out, "ignore", "co303.ipynb")
    module.grade(loose(files), roster=LIST)
    assert module.column("mark")[2] == "6"
    module.grade(loose(files | {"c.ipynb": room.solved("zz909")}), roster=LIST)
    assert module.column("mark")[2] == "" and "c.ipynb" in module.doubts()


@on_both
def test_a_plain_list_with_a_platforms_download(module, room, layout):
    twin, stranger = Person("Ann", "Lee", "al999"), Person("Zed", "Zo", "zz909")
    platform = layout([*CLASS, twin, stranger])
    for person, typed in [(ANN, ANN.id), (twin, twin.id), (BOB, ""), (CAT, ANN.id)]:
        platform.hand_in(person, room.solved(typed))
    platform.hand_in(stranger, room.solved(DAN.id))
    module.grade(platform, roster=f"{LIST}al999,Ann Lee\n")
    assert module.column("mark") == ["6", "6", "", "", "6"]
    given = platform.upload_feedback(module.out / "upload/feedback.zip")
    assert set(given) == {ANN, twin, BOB} and given.pop(BOB)
    assert_own(given, platform.people)


def test_a_plain_list_never_joins_the_work_of_two_senders_of_one_name(module, room):
    moodle = Moodle([ANN, Person("Ann", "Lee", "zz909")])
    for person in moodle.people:
        moodle.hand_in(person, room.solved(person.id))
    module.grade(moodle, roster=LIST)
    assert module.column("state")[0] == "unsettled" and not module.zipped()


def test_names_stay_text(module, room):
    names = {"=1+1": "<script>x</script>", "../a b": "@SUM(A1)", "../a-b": "\x1b[2J"}
    files = {f"={n}<i>.ipynb": room.solved(typed) for n, typed in enumerate([*names, "-x"])}
    roster = "ID,Name\n" + "".join(f"{typed},{name}\n" for typed, name in names.items())
    said = module.grade(loose(files), roster=f"{roster}+7,<u>\x1b[2J\n")
    report = (module.out / "report.html").read_text("utf-8")
    assert "\x1b" not in said and not any(tag in report for tag in ("<script>", "<i>", "<u>"))
    for name in ("students.csv", "decisions.csv", "upload/grades.csv"):
        cells = [cell for row in read_csv(module.out / name) for cell in row]
        assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]
    assert len(module.zipped()) == 3 and not any("/" in name for name in module.zipped())


def test_decisions_outlast_a_grading_with_no_roster_in_the_same_folder(module, room):
    room.hand_in("a.ipynb", room.solved(""))
    roster, room.out = room.hand_in("class.csv", LIST.encode()), room.hand_ins / "marks"
    room.grade("--roster", roster)
    decide(room.out, "count", "a.ipynb", "Dan Wu")
    decide(room.out, "excuse", student=ANN.id)
    room.grade()
    assert not (room.out / "upload").exists()
    assert list(room.grade("--roster", roster)) == ["a.ipynb"]
    states = [row["state"] for row in table(room.out / "students.csv")]
    assert states == ["excused", "missing", "missing", "marked"]


@pytest.mark.parametrize(
    ("decision", "student", "cause"),
    [("yes", ANN.id, "line 2: the ruling 'yes'"), ("count", "nobody", "not on the roster")],
)
def test_a_decision_that_is_not_clear_is_refused(module, room, decision, student, cause):
    download = loose({"a.ipynb": room.solved("")})
    module.grade(download, roster=LIST)
    decide(module.out, decision, "a.ipynb", student)
    before = (module.out / "decisions.csv").read_bytes()
    with pytest.raises(CoursekitError, match=cause):
        module.grade(download, roster=LIST)
    assert (module.out / "decisions.csv").read_bytes() == before


def test_one_roster_takes_one_set(module, room):
    room.hand_in("ann.ipynb", solved_copy(load_set("02-softmax"), ANN.id))
    room.hand_in("bob.ipynb", room.solved(BOB.id))
    module.roster.write_text(LIST, "utf-8")
    with pytest.raises(CoursekitError, match="Grade each set by itself"):
        room.grade("--set", "02-softmax", "--roster", module.roster)
    with pytest.raises(CoursekitError, match="need a --roster"):
        coursekit("grade", room.hand_ins, "--column", "Quiz")


def test_a_roster_that_cannot_check_the_typed_ids_says_so(module, room):
    for typed, told in [(ANN.id, False), ("unlisted", True)]:
        canvas = Canvas(CLASS, points=6)
        canvas.hand_in(ANN, room.solved(typed))
        assert ("a borrowed one shows only" in module.grade(canvas)) == told


def appeal(module, person, mark):
    rows = [["student", "question", "part", "mark"], [person.id, 1, "twice", mark]]
    write_csv(module.out / "decisions.csv", rows)


def totals(module):
    path = module.room.folder / "totals.csv"
    coursekit("total", module.out, "--out", path)
    return [row["total"] for row in table(path)]


@on_both
@pytest.mark.parametrize("is_older", [False, True], ids=["", "a folder of release 0.3"])
def test_a_mark_that_is_changed_after_uploading_is_sent(module, room, layout, is_older):
    platform = layout([ANN, BOB], points=6)
    platform.hand_in(ANN, room.halved(ANN.id))
    platform.hand_in(BOB, room.blank(BOB.id))
    module.grade(platform)
    platform.marks = module.upload(platform)[0]
    if is_older:
        (module.out / ".coursekit-sent").unlink()
    for person, mark, expected in [(ANN, 1, [5, 0]), (ANN, 2, [6, 0]), (BOB, 1.5, [4, 1.5])]:
        appeal(module, person, mark)
        assert "kept the" not in module.grade(platform)
        assert list(map(float, module.column("mark"))) == expected
    assert module.upload(platform)[0] == {ANN: 4, BOB: 1.5}
    assert float(totals(module)[1]) == 25


@pytest.mark.parametrize(("ruling", "mark"), [("count", "5"), ("ignore", "3")])
def test_a_mark_that_changed_in_both_places_is_a_question(module, room, ruling, mark):
    canvas = Canvas([ANN], points=6)
    file = canvas.hand_in(ANN, room.halved(ANN.id))
    module.grade(canvas)
    canvas.marks = {ANN: 3}
    assert "1  kept the roster's mark" in module.grade(canvas)
    appeal(module, ANN, 1)
    for _ in range(2):
        module.grade(canvas)
        assert "The roster has 3" in module.doubts()[file] and totals(module) == [""]
    decide(module.out, ruling, file)
    for _ in range(2):
        module.grade(canvas)
        assert module.column("mark") == [mark]
    canvas.marks = {ANN: 2.5}  # as when the platform takes its penalty again
    module.grade(canvas)
    assert module.column("mark") == ["2.5"]
