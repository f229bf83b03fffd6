"""The site and the lecturer's folder go only where they can do no harm."""

import pytest

from coursekit import CoursekitError
from coursekit.folders import SITE_RECORD, Folder
from coursekit.teaching.publish.destinations import destinations
from coursekit.teaching.publish.syllabus.finding import find_course
from tests.grading.classroom import Classroom, coursekit
from tests.publish.courses import text, write_lesson


@pytest.mark.parametrize(
    ("out", "lecturer", "message"),
    [
        ("course", None, "holds the course's sources"),
        (".", None, "holds the course's sources"),
        ("course/notebooks/site", None, "holds the course's sources"),
        ("site", "course/solutions", "holds the course's sources"),
        ("course/notebooks/01-a.ipynb", None, "holds the course's sources"),
        ("file/site", None, "is a file"),
        ("site", "site", "would take the answers"),
        ("site", "site/private", "would take the answers"),
        ("site", "last-year/private", "would take the answers"),
        ("answers", None, "was built for the lecturer"),
    ],
)
def test_an_unfit_destination_is_refused(tmp_path, out, lecturer, message):
    lesson = write_lesson(tmp_path / "course", "01-a", text("# A"))
    (tmp_path / "file").touch()
    Folder(tmp_path / "last-year", SITE_RECORD, "students").write({}, [])
    Folder(tmp_path / "answers", SITE_RECORD, "lecturer").write({}, [])
    with pytest.raises(CoursekitError, match=message):
        destinations(
            find_course(tmp_path / "course"),
            [lesson],
            tmp_path / out,
            lecturer and tmp_path / lecturer,
        )


@pytest.mark.parametrize("inside", ["out", "out/week 1/private"])
@pytest.mark.parametrize("kind", ["marks", "gradescope", "nbgrader", "lecturer"])
def test_a_site_is_not_built_around_marks_or_answers(tmp_path, kind, inside):
    room, private = Classroom(tmp_path), tmp_path / inside
    if kind == "marks":
        room.hand_in("ann.ipynb", room.solved("ann"))
        coursekit("grade", room.folder / "hand ins", "--set", room.key, "--out", private)
    elif kind == "lecturer":
        Folder(private, SITE_RECORD, "lecturer").write({"01-a": {"answers.html": b"42"}})
    else:
        coursekit("export", room.key, "--to", kind, "--closed", "--out", private)
    lesson = write_lesson(tmp_path / "course", "01-a", text("# A"))
    with pytest.raises(CoursekitError, match=r"not for students|built for the lecturer"):
        destinations(find_course(tmp_path / "course"), [lesson], tmp_path / "out", None)


def test_a_site_may_hold_a_hand_out_and_the_lecturers_own_files(tmp_path):
    coursekit("exercises", Classroom(tmp_path).key, "--closed", "--out", tmp_path / "site/quiz")
    (tmp_path / "site/CNAME").touch()
    lesson = write_lesson(tmp_path / "course", "01-a", text("# A"))
    site, _ = destinations(find_course(tmp_path / "course"), [lesson], tmp_path / "site", None)
    assert site.path == tmp_path / "site"
