"""What each platform writes in its names and rosters, and what may safely go back to it."""

import json
import re
from datetime import datetime
from pathlib import Path

import pytest

import coursekit.teaching
from coursekit.teaching.platforms.rosters.reader import read_roster
from coursekit.teaching.platforms.senders import sender_of, submission_of
from tests.grading.roster.module import ANN, BOB, CAT, CLASS, DAN, decide
from tests.grading.roster.platforms import ENGLISH, GERMAN, Canvas, Moodle, write_csv
from tests.grading.roster.test_class_marks import LIST, loose

ATTEMPT = "attempt_2026-10-01-09-30-00"


@pytest.mark.parametrize(
    ("path", "platform", "number", "submission"),
    [
        ("van_der_berg_123_4567_hw.ipynb", "Canvas", "123", "van_der_berg_123_"),
        ("week 3/lee_LATE_123_4567_hw.zip/a.ipynb", "Canvas", "123", "week 3/lee_LATE_123_"),
        ("lee_123_text.html", "Canvas", "123", "lee_123_"),
        ("LATE_anon_aB3xZ_4567_hw.ipynb", "Canvas", "anon_aB3xZ", "LATE_anon_aB3xZ_"),
        ("anon_aB3xZ_link.html", "Canvas", "anon_aB3xZ", "anon_aB3xZ_"),
        (f"lee_123_4567_Quiz_bob_{ATTEMPT}.ipynb", "Canvas", "123", "lee_123_"),
        (
            "Al Wu_6_assignsubmission_file/b_123_456_.txt",
            "Moodle",
            "6",
            "Al Wu_6_assignsubmission_",
        ),
        (f"hw_1_55501_{ATTEMPT}_x_bob_{ATTEMPT}", "Blackboard", "55501", f"hw_1_55501_{ATTEMPT}"),
    ],
)
def test_who_sent_a_file(path, platform, number, submission):
    sender = sender_of(path)
    assert (sender.platform.name, sender.number) == (platform, number)
    assert submission_of(path) == submission


@pytest.mark.parametrize("path", ["ann_2026_10_05.ipynb", "Ann Lee_123_4567_hw.ipynb", "hw.ipynb"])
def test_a_name_of_the_students_own_has_no_sender(path):
    assert sender_of(path) is None and submission_of(path) == ""


def test_when_work_was_sent(tmp_path):
    assert sender_of(f"Quiz_ann_{ATTEMPT}.txt").sent_at == datetime(2026, 10, 1, 9, 30)
    for language, time in [(ENGLISH, datetime(2026, 10, 5, 9, 30)), (GERMAN, None)]:
        moodle = Moodle([ANN, BOB], language=language)
        moodle.hand_in(ANN, b"")
        students = read_roster(moodle.roster(tmp_path / "class.csv")).students
        assert [student.submitted_at for student in students] == [time, None]


def test_blackboards_files_go_by_login_and_get_no_other_platforms_names(module, room):
    files = {
        f"Quiz_{ANN.id}_{ATTEMPT}_q.ipynb": room.solved(ANN.id),
        f"Quiz_{ANN.id}_attempt_2026-10-02-08-00-00_q.ipynb": room.halved(ANN.id),
        f"Quiz_{BOB.id}_{ATTEMPT}_q.ipynb": room.solved(DAN.id),
        f"Quiz_unlisted_{ATTEMPT}_q.ipynb": room.solved(CAT.id),
    }
    module.grade(loose(files), roster=LIST)
    assert module.column("mark") == ["4", "", "6", ""]
    assert list(module.zipped()) == ["feedback-al101.html", "feedback-co303.html"]


@pytest.mark.parametrize("late", [True, False])
def test_a_zero_beside_work_that_earns_more_is_put_to_the_lecturer(module, room, late):
    canvas = Canvas(CLASS, points=6)
    files = [canvas.hand_in(each, room.solved(each.id), late=late) for each in (ANN, BOB)]
    canvas.hand_in(CAT, room.blank(CAT.id), late=late)
    canvas.marks = dict.fromkeys(CLASS, 0)
    module.grade(canvas)
    assert module.column("state") == ["unsettled", "unsettled", "marked", "marked"]
    assert list(module.doubts()) == files and "earns 6" in module.doubts()[files[0]]
    assert list(module.upload(canvas)[1]) == [CAT]

    decide(module.out, "count", files[0])
    decide(module.out, "ignore", files[1])
    module.grade(canvas)
    assert module.column("mark") == ["6", "0", "0", "0"]
    assert module.upload(canvas)[0] == {ANN: 6, BOB: 0, CAT: 0, DAN: 0}


@pytest.mark.parametrize("layout", [Canvas, Moodle])
def test_marks_entered_since_the_export_survive_the_import(module, room, layout):
    platform = layout(CLASS, points=6)
    platform.hand_in(ANN, room.solved(ANN.id))
    platform.marks = {CAT: 1}
    module.grade(platform)
    platform.marks = {BOB: 5, CAT: 2}
    assert module.upload(platform)[0] == {ANN: 6, BOB: 5, CAT: 2}


def test_the_command_says_how_to_upload(module, room):
    moodle, canvas = Moodle(CLASS), Canvas(CLASS)
    for platform in (moodle, canvas):
        platform.hand_in(ANN, room.solved(ANN.id))
    assert re.search(r"first .*grades.csv.*tick 'Allow.*Then .*feedback.zip", module.grade(moodle))
    assert "Complete/Incomplete" in module.grade(canvas)


@pytest.mark.parametrize(
    ("language", "draft", "until", "overdue", "no"),
    [
        (ENGLISH, "Draft (not submitted)", "Extension granted until", "overdue by: 2 days", "No"),
        (GERMAN, "Entwurf (nicht abgegeben)", "Verlängerung bis", "seit: 2 Tage", "Nein"),
    ],
)
def test_moodles_drafts_extensions_and_locks(module, room, language, draft, until, overdue, no):
    moodle = Moodle(CLASS, points=6, language=language)
    file = moodle.hand_in(ANN, room.solved(ANN.id))
    moodle.hand_in(BOB, room.halved(BOB.id))
    rows = moodle.rows()
    rows[1][3], rows[2][6] = draft, no
    rows[3][3] = f"None - {until}: {language['date']}"
    rows[4][3] = f"None - {overdue} - {until}: {language['date']}"
    moodle.rows = lambda: rows
    said = module.grade(moodle)
    assert module.column("state") == ["unsettled", "marked", "waiting", "missing"]
    assert "draft" in module.doubts()[file] and module.upload(moodle)[0] == {}
    assert "marks for 0 of 4" in said and "1  locked" in said and "2  has an extension" in said
    decide(module.out, "count", file)
    module.grade(moodle)
    assert module.upload(moodle)[0] == {ANN: 6}


def test_canvas_test_student_is_left_out_in_any_language(tmp_path):
    rows = Canvas([ANN, BOB]).rows()
    rows[-1][0] = "de prueba, Estudiante"
    assert len(read_roster(write_csv(tmp_path / "class.csv", rows)).students) == 2

    rows[-1][0] = "Student, Test"
    rows[3][2:4], rows[4][2:4] = ("", "0f" * 20), ("", "1e" * 20)  # Their real logins
    assert len(read_roster(write_csv(tmp_path / "class.csv", rows)).students) == 2


def test_dollars_in_a_feedback_notebook_are_not_maths(module, room):
    canvas = Canvas(CLASS)
    canvas.hand_in(ANN, room.solved(ANN.id))
    module.grade(canvas)
    comment = "It costs $5, not $6."
    decision = [
        ["student", "question", "part", "mark", "comment"],
        [ANN.id, 1, "twice", 1, comment],
    ]
    write_csv(module.out / "decisions.csv", decision)
    module.grade(canvas)
    (cell,) = json.loads(module.upload(canvas)[1][ANN])["cells"]
    html = cell["outputs"][0]["data"]["text/html"]
    assert html.startswith('<div class="tex2jax_ignore mathjax_ignore">') and comment in html
    assert html.count("<div") == html.count("</div>")


def test_the_platform_that_the_architecture_adds_works(module, room):
    page = (Path(__file__).parents[3] / "docs/contributing/architecture.md").read_text(
        encoding="utf-8"
    )
    section = page.split("## Adding a platform")[1].split("\n## ")[0]
    (source,) = re.findall(r"```python\n(.*?)```", section, re.DOTALL)
    names = {}
    exec(source, names)
    ann, bob = "Lee, Ann(al101)", "Müller, Bob(bm202)"
    files = {
        f"Quiz/{ann}/Submission attachment(s)/q.ipynb": room.halved(""),
        f"Quiz/{ann}/timestamp.txt": 20261001093000,
        f"Quiz/{bob}/Submission attachment(s)/q.ipynb": room.solved(DAN.id),
    }
    module.grade(loose(files), roster=LIST)
    assert module.column("state") == ["marked", "unsettled", "missing", "missing"]
    assert list(module.zipped()) == [f"{ann}/Feedback Attachment(s)/feedback.html"]


def test_nothing_outside_the_platforms_asks_which_it_has():
    asking = r"""(==|!=|in \() *["'](Canvas|Moodle|Blackboard)|import .*\b(Canvas|Moodle)\b"""
    files = Path(coursekit.teaching.__file__).parent.rglob("*.py")
    assert [file.name for file in files if re.search(asking, file.read_text("utf-8"))] == []
