"""What follows from a syllabus's choice and order: what is out of date, and what to look at."""

from collections.abc import Mapping
from pathlib import Path

from coursekit.errors import listing
from coursekit.teaching.publish.syllabus.course import Course, in_order
from coursekit.teaching.publish.syllabus.renumbering import References

Names = Mapping[str, str]  # what students call each source that a page relies on; "" if omitted


def names_for(course: Course, sources: set[str]) -> dict[str, str]:
    return {source: _name(course, source) for source in sorted(sources) if course.syllabus}


def is_outdated(course: Course, names: Names, sets: list[str]) -> bool:
    """Whether a page that was built with these names would now be built with others."""
    return names != names_for(course, {*names, *(f"exercises/{name}.ipynb" for name in sets)}) or (
        bool(course.syllabus) and not names
    )


def _name(course: Course, source: str) -> str:
    if course.leaves_out(course.folder / source):
        return ""
    is_core = course.cores_only and source.startswith("notebooks/")
    return course.given_as(source) + " (core)" * is_core


def remarks_on_order(course: Course, notebooks: list[References]) -> list[str]:
    """One for each omitted lesson or set that is referred to, however often, and from wherever."""
    remarks = []
    for source in sorted(
        {source for each in notebooks for source in each.referred_to}, key=in_order
    ):
        if course.leaves_out(course.folder / source):
            citing = listing((each.source for each in notebooks if source in each.referred_to), 4)
            remarks.append(
                f"{source} is not in the course. Pointers to it are dropped, or else marked as "
                f"omitted, in {citing}."
            )
    places = {f"notebooks/{lesson.name}": n for n, lesson in enumerate(course.lessons)}
    for each in notebooks:
        later = [
            Path(source).stem
            for source in sorted(each.referred_to & places.keys(), key=in_order)
            if places[source] > places.get(each.source, len(places))
            and in_order(source) < in_order(each.source)
        ]
        if later:
            remarks.append(
                f"{each.source} now comes before {listing(later)}, which it looks back to."
            )
    return remarks + [remark for each in notebooks for remark in each.remarks]
