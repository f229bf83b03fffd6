"""Due dates, penalties and extensions. Moodle's stand-in has all work in at 9:30 on the 5th."""

import pytest

from coursekit.errors import CoursekitError
from tests.grading.classroom import coursekit
from tests.grading.roster.module import ANN, BOB, CAT, CLASS, DAN, checked_at, decide, table
from tests.grading.roster.platforms import Canvas, Moodle
from tests.grading.roster.test_class_marks import LIST, loose

OURS = "--no-platform-penalty"


@pytest.mark.parametrize(
    ("options", "mark"),
    [
        (["--due", "2026-10-01"], 40),
        (["--due", "2026-10-05", "--late-penalty", "10%/day"], 40),
        (["--due", "2026-10-05 09:30", "--late-penalty", "10%/day"], 40),
        (["--due", "2026-10-05T09:29", "--late-penalty", "10%/day"], 34),
        (["--due", "2026-10-03T09:00", "--late-penalty", "10%/day"], 22),
        (["--due", "2026-10-03T09:00", "--late-penalty", "12.5%"], 32.5),
        (["--due", "2026-09-01", "--late-penalty", "10% a day"], 0),
    ],
)
def test_what_lateness_costs(module, room, options, mark):
    moodle = Moodle(CLASS, points=60)
    moodle.hand_in(ANN, checked_at(room.halved(ANN.id), 1))  # Her own clock says 1970.
    module.grade(moodle, *options, OURS)
    assert module.upload(moodle)[0] == {ANN: mark}


def test_a_penalty_and_an_extension_show_on_feedback_and_reach_the_totals(module, room):
    moodle, totals = Moodle(CLASS, points=6), room.folder / "totals.csv"
    for person in (ANN, BOB):
        moodle.hand_in(person, room.solved(person.id))
    module.grade(moodle, "--due", "2026-10-03", "--late-penalty", "25%/day", OURS)
    for person, until in [(BOB, "2026-10-05"), (CAT, "2999-01-01"), (DAN, "2001-01-01")]:
        decide(module.out, "", student=person.id, extended_to=until)
    with pytest.raises(CoursekitError, match="Grade it again"):
        coursekit("total", module.out, "--out", totals)
    coursekit("grade", module.out)
    marks, given = module.upload(moodle)
    assert marks == {ANN: 3, BOB: 6}
    for words in (b"3 out of 6", b"answers earn 6", b"due on 3 October 2026", b"2 days late"):
        assert words in given[ANN]
    assert b"extension until 5 October 2026 at 23:59" in given[BOB]

    module.grade(moodle, "--due", "2026-10-03", "--late-penalty", "25%/day", OURS)
    coursekit("total", module.out, "--out", totals)
    assert [row["total"] for row in table(totals)] == ["50", "100", "", "0"]
    assert table(totals)[0]["notes"].startswith("late, less 50: ")
    coursekit("grade", module.out, "--late-penalty", "none", "--replace-marks")
    assert module.upload(moodle)[0] == {ANN: 6, BOB: 6}


def test_with_no_times_the_days_are_asked_for_only_if_they_matter(module, room):
    canvas = Canvas(CLASS, points=6)
    canvas.hand_in(ANN, room.solved(ANN.id), late=True)
    canvas.hand_in(BOB, room.solved(BOB.id))
    module.grade(canvas, "--late-penalty", "50%", OURS)
    assert module.column("mark")[:2] == ["3", "6"]
    coursekit("grade", module.out, "--late-penalty", "10%/day")
    assert module.column("mark")[:2] == ["", "6"]
    assert "Give the days late" in module.doubts()["Lee, Ann (al101)"]
    decide(module.out, "", student=ANN.id, days_late="2")
    coursekit("grade", module.out)
    assert module.upload(canvas)[0] == {ANN: 4.8, BOB: 6} and not module.doubts()


def test_a_platforms_own_penalty_is_never_taken_again(module, room):
    canvas = Canvas(CLASS, points=6)
    canvas.hand_in(ANN, room.solved(ANN.id), late=True)
    with pytest.raises(CoursekitError, match="Canvas may take a late penalty of its own"):
        module.grade(canvas, "--late-penalty", "50%")
    canvas.marks[ANN] = 5.4
    module.grade(canvas, "--late-penalty", "50%", OURS)
    assert (module.column("mark")[0], module.column("penalty")[0]) == ("5.4", "")
    assert module.upload(canvas)[0] == {ANN: 5.4}


def test_blackboards_names_give_the_time(module, room):
    files = {f"Quiz_{ANN.id}_attempt_2026-10-06-00-10-00_quiz.ipynb": room.solved(ANN.id)}
    module.grade(loose(files), "--due", "2026-10-05", "--late-penalty", "50%/day", roster=LIST)
    assert module.column("mark")[0] == "3"


@pytest.mark.parametrize(
    ("option", "value"),
    [("--due", "5/10/2026"), ("--due", "2026-13-01"), ("--late-penalty", "10")],
)
def test_what_could_mean_two_things_is_refused(module, option, value):
    with pytest.raises(CoursekitError, match=option):
        module.grade(Canvas(CLASS), option, value)
    assert not module.out.exists()
