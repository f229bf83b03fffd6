"""What the command tells the lecturer: what went out, what did not, and what is out of date."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from coursekit.errors import listing
from coursekit.exercises.saved.closed_set import QUESTIONS
from coursekit.folders import Files, Folder, Stale
from coursekit.teaching.publish.materials import Materials
from coursekit.teaching.publish.pages.printing import BROWSER_SETTING
from coursekit.teaching.publish.site.assembly import BOOKS
from coursekit.teaching.publish.site.cards import SetCard, cards_in
from coursekit.teaching.publish.site.downloads import DOWNLOADS
from coursekit.teaching.publish.site.wheel import missed_in_wheel
from coursekit.teaching.publish.syllabus.course import CONTENTS, Course
from coursekit.teaching.publish.syllabus.course_toml import SYLLABUS
from coursekit.teaching.publish.syllabus.order import remarks_on_order

NO_PDFS = (
    "There are no PDFs of what was built, and its slides were not checked for overflow: {}. "
    f"Install Chromium or Chrome, or set {BROWSER_SETTING} to its path. "
    "Any browser can print the pages in handouts/."
)


def about(names: Sequence[str], remark: str) -> list[str]:
    """The remark with the names in its {}, if there are any."""
    return [remark.format(listing(names, 6))] if names else []


def on_materials(
    course: Course, built: Mapping[str, Materials], site: Folder, also_built: list[str]
) -> list[str]:
    cited = [references for each in built.values() for references in each.references]
    published = {*built, *site.written}
    waiting = [name for name in course.loose_sets if SetCard.owner(name) not in published]
    missing = sorted({name for each in built.values() for name in each.missing_notebooks})
    return [
        *about(also_built, f"Also built, to follow the change to {SYLLABUS}: {{}}."),
        *remarks_on_order(course, cited),
        *about(waiting, "Not published yet: {}. Name a set, or a lesson that links to it."),
        *about([path.name for path in course.passed_over], "Left out, as drafts or copies: {}."),
        *about(
            course.unchosen_sets,
            "Left out, as these sets do not go with your lessons: {}. "
            f"To publish one, list your `sets` in {SYLLABUS}.",
        ),
        *about(missing, "Links to notebooks that are not in the course are plain text: {}."),
    ]


def on_site(course: Course, site: Folder, public: dict[str, Files], kept: list[str]) -> list[str]:
    """On what this build drops from the site, and on what it leaves out of date."""
    earlier = cards_in(site)
    there = site.files_of(kept).union(*public.values())
    dropped = [stem for stem in earlier if stem not in public]
    staying = [card for stem, card in earlier.items() if stem in kept]
    with_answers = [card.stem for card in staying if card.lecturers_copy is None]
    with_notes = [card.stem for card in staying if card.has_notes and card.stem != CONTENTS]
    sources = [f"exercises/{name}.ipynb" for name in course.sets]
    return [
        *about(dropped, "No longer in the course, so taken off the site: {}."),
        *about(
            _missing_from_books(course, site, public, there),
            f"The site has no {' or '.join(BOOKS)} until you publish {{}} with PDFs.",
        ),
        *about(
            with_answers,
            "Release 0.1 made the handouts of {}, which may show answers. Publish them again.",
        ),
        *about(with_notes, "Students can read the speaker's notes of {}. Publish them again."),
        *missed_in_wheel(there | {it for it in sources if course.given_as(it) in there}),
    ]


def on_other_files(course: Course, built: Mapping[str, Files]) -> list[str]:
    """Name every file of the lecturer's that goes out, other than the lessons and sets."""
    remarks = []
    for owner, files in built.items():
        own_notebook = course.given_as(f"notebooks/{owner}.ipynb")
        others = sorted(name for name in files if name != own_notebook and _is_other_file(name))
        if others:
            remarks.append(f"With {Path(owner).name}, students get {', '.join(others)}.")
    return remarks


def on_removals(stale: Stale, folder: Folder) -> list[str]:
    """Assets come and go with every edit, so they are not worth a remark."""
    removed = [name for name in stale.removed if not name.startswith("assets/")]
    return Stale(removed, stale.edited).remarks(folder.path)


def _is_other_file(name: str) -> bool:
    is_set = name.startswith("exercises/") and name.endswith((".ipynb", QUESTIONS))
    return name.startswith(DOWNLOADS) and not is_set


def _missing_from_books(
    course: Course, site: Folder, public: Collection[str], there: set[str]
) -> list[str]:
    """The lessons that have no PDF, on a site that has or had some."""
    names = there | site.files_of(site.written)
    has_pdfs = any(name.startswith("lessons/") and name.endswith(".pdf") for name in names)
    if there.issuperset(BOOKS) or not has_pdfs:
        return []
    stems = [lesson.stem for lesson in course.lessons if lesson.stem in public]
    return [stem for stem in stems if f"lessons/{stem}.pdf" not in there]
