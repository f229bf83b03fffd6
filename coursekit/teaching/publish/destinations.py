"""Check where the output is to go, before any work is done."""

from pathlib import Path

from coursekit.errors import CoursekitError
from coursekit.folders import SITE_RECORD, Folder, require_private, require_public
from coursekit.teaching.publish.syllabus.course import Course

SOURCES = ("notebooks", "exercises", "solutions")


def destinations(
    course: Course, lessons: list[Path], out: Path, lecturer: Path | None
) -> tuple[Folder, Folder | None]:
    """The site's folder and, if one is asked for, the lecturer's."""
    for folder in filter(None, (out, lecturer)):
        _refuse_unfit(course, folder)
    site = Folder(out, SITE_RECORD, "students")
    require_public(out)
    pages = [f"lessons/{lesson.stem}.html" for lesson in lessons]
    site.require_room(["index.html", *pages])
    if lecturer is None:
        return site, None
    require_private(lecturer, "the answers", "--lecturer", site=out)
    return site, Folder(lecturer, SITE_RECORD, "lecturer", advice="choose another --lecturer")


def _refuse_unfit(course: Course, folder: Path) -> None:
    among_sources = any(folder.is_relative_to(course.folder / name) for name in SOURCES)
    sources = [course.folder, *course.sets.values()]
    if among_sources or any(source.is_relative_to(folder) for source in sources):
        raise CoursekitError(f"{folder} holds the course's sources. Name a folder of its own.")
