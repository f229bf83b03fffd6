"""The site's catalogue, from which `coursekit lab --from` gives a student the course."""

import time
from contextlib import suppress
from dataclasses import replace

from coursekit.course.catalogue import (
    CATALOGUE,
    Catalogue,
    Entry,
    read_catalogue,
    require_fit,
    students_name,
    unfit,
)
from coursekit.errors import CoursekitError
from coursekit.folders import Files, Folder
from coursekit.folders.record import digest
from coursekit.teaching.publish.syllabus.course import Course

# On the way to a host, Git for Windows would change a file's line ends, and so its digest.
GIT_SETTINGS, KEEP_LINE_ENDS = ".gitattributes", b"* -text\n"


def catalogue_of(
    course: Course, title: str, downloads: Files, site: Folder
) -> tuple[Files, list[str]]:
    """The catalogue of these files, and remarks on any that students won't get."""
    planned = [f"notebooks/{page.name}" for page in course.pages]
    sets = course.sets if course.syllabus else [page.stem for page in course.lessons]
    planned += [f"exercises/{name}.ipynb" for name in sets]
    sources = {course.given_as(source): source for source in planned}
    entries = [
        Entry(path, sources.get(path, students_name(path)), len(content), digest(content))
        for path, content in sorted(downloads.items())
        if not unfit(path)
        # A lesson may link to a file that also goes with a set.
        if path == students_name(path) or downloads.get(students_name(path)) != content
    ]
    try:
        require_fit(entries)
    except CoursekitError as fault:
        return {}, [f"Students cannot get this course with `lab --from`. {fault}"]
    to_come = [source for path, source in sources.items() if path not in downloads]
    catalogue = Catalogue(title, time.time(), entries, to_come)
    with suppress(OSError, CoursekitError):
        last = read_catalogue(site.read(CATALOGUE))
        if last == replace(catalogue, published=last.published):
            catalogue = last
    files = {CATALOGUE: catalogue.saved()}
    if site.is_ours(GIT_SETTINGS) or not site.has(GIT_SETTINGS):
        files[GIT_SETTINGS] = KEEP_LINE_ENDS
    return files, [
        f"`lab --from` will not give students {path}, which {unfit(path)}. Rename it."
        for path in downloads
        if unfit(path)
    ]
