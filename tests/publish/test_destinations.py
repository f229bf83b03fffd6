"""The site and the lecturer's folder go only where they can do no harm."""

import pytest

from coursekit import CoursekitError
from coursekit.folders import SITE_RECORD, Folder
from coursekit.teaching.publish.destinations import destinations
from coursekit.teaching.publish.syllabus.course import find_course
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
