"""The whole build. Nothing is written until every lesson has run and every page is made."""

from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from nbformat import NotebookNode
from tqdm import tqdm

from coursekit.errors import listing
from coursekit.exercises.saved.closed_set import QUESTIONS
from coursekit.folders import SHARED, Files, Folder, Stale
from coursekit.folders.record import digest
from coursekit.teaching.markdown import notebook_html
from coursekit.teaching.publish.destinations import destinations
from coursekit.teaching.publish.lessons.handout import handout
from coursekit.teaching.publish.lessons.lesson import read_lesson
from coursekit.teaching.publish.lessons.running import running
from coursekit.teaching.publish.lessons.slides import deck
from coursekit.teaching.publish.pages.assets import shared_assets
from coursekit.teaching.publish.pages.headings import words_of
from coursekit.teaching.publish.pages.printing import (
    BROWSER_SETTING,
    CannotPrintError,
    browsers,
    print_pages,
)
from coursekit.teaching.publish.practice.page import linked_pages
from coursekit.teaching.publish.site import downloads
from coursekit.teaching.publish.site.assembly import (
    BOOKS,
    Card,
    SetCard,
    cards_in,
    lesson_page,
    set_cards_in,
    whole_site,
)
from coursekit.teaching.publish.site.books import numbered
from coursekit.teaching.publish.site.sets import require_distinct_data, set_download
from coursekit.teaching.publish.site.wheel import missed_in_wheel
from coursekit.teaching.publish.syllabus.contents import own_contents
from coursekit.teaching.publish.syllabus.course import CONTENTS, Course
from coursekit.teaching.publish.syllabus.course_toml import SYLLABUS
from coursekit.teaching.publish.syllabus.order import is_outdated, names_for, remarks_on_order
from coursekit.teaching.publish.syllabus.renumbering import References, title_of

NO_PDFS = (
    "There are no PDFs of what was built, and its slides were not checked for overflow: {}. "
    f"Install Chromium or Chrome, or set {BROWSER_SETTING} to its path. "
    "Any browser can print the pages in handouts/."
)


@dataclass
class BuiltLesson:
    """The files made from one notebook, and what its writer should know."""

    card: Card
    for_students: Files  # by their sources
    remarks: list[str]
    missing_notebooks: set[str]
    references: list[References]  # its own, and those of its sets
    for_lecturer: Files = field(default_factory=dict)

    def answers_digest(self) -> str:
        parts = sorted(self.for_lecturer.items())
        return digest(b"".join(name.encode() + content for name, content in parts))


class BuiltSet(NamedTuple):
    for_students: Files
    for_lecturer: Files
    remarks: list[str]
    references: References


def build(
    course: Course, names: list[str], out: Path, lecturer: Path | None, pdf: bool
) -> list[str]:
    """Publish the named lessons and sets, or all. Returns remarks on what needs attention."""
    paths, named_sets = course.choose(names), course.choose_sets(names)
    site, private = destinations(course, paths, out, lecturer)
    browsers()  # A mistaken setting is refused before any lesson runs.
    earlier = cards_in(site)
    paths, named_sets, remarks = _with_outdated(course, paths, named_sets, site)
    built, sets = _build_all(course, paths, named_sets, site)
    kept = [page.stem for page in course.pages if page.stem not in built]
    kept += [SetCard.owner(name) for name in course.loose_sets if name not in sets]
    remarks += _left_out(course, built, sets, site)
    remarks += _track_lecturers_copies(built, earlier, kept, private)
    assets = shared_assets()
    try:
        _print(built, assets, pdf)
    except CannotPrintError as error:
        remarks.append(NO_PDFS.format(error))

    own = {stem: each.for_students | each.card.saved() for stem, each in built.items()}
    own |= {SetCard.owner(name): each.for_students for name, each in sets.items()}
    own = {owner: {course.given_as(n): files[n] for n in files} for owner, files in own.items()}
    require_distinct_data(own, site, kept)
    public, said = whole_site(course, own, site, [stem for stem in kept if stem in site.written])
    public[SHARED] |= assets
    remarks += said + _state_of(course, site, public, earlier, kept)
    there = site.files_of(kept).union(*public.values())
    sources = (f"exercises/{name}.ipynb" for name in course.sets)
    remarks += missed_in_wheel(there | {it for it in sources if course.given_as(it) in there})
    with ExitStack() as together:
        if private:
            answers = {stem: each.for_lecturer for stem, each in built.items()} | {SHARED: assets}
            answers |= {SetCard.owner(name): each.for_lecturer for name, each in sets.items()}
            remarks += _removals(together.enter_context(private.writing(answers, kept)), private)
        remarks += _removals(site.write(public, kept), site)
    remarks += _other_files(course, own)
    parts: list[BuiltLesson | BuiltSet] = [*built.values(), *sets.values()]
    return list(dict.fromkeys([*(remark for each in parts for remark in each.remarks), *remarks]))


def _other_files(course: Course, built: dict[str, Files]) -> list[str]:
    """Name every file of the lecturer's that goes out, other than the lessons and sets."""
    remarks = []
    for owner, files in built.items():
        others = [
            name
            for name in sorted(files)
            if name.startswith(downloads.DOWNLOADS) and not name.endswith(QUESTIONS)
            if not (name.startswith("exercises/") and name.endswith(".ipynb"))
            if name != course.given_as(f"notebooks/{owner}.ipynb")
        ]
        if others:
            remarks.append(f"With {Path(owner).name}, students get {', '.join(others)}.")
    return remarks


def _with_outdated(
    course: Course, paths: list[Path], sets: list[str], site: Folder
) -> tuple[list[Path], list[str], list[str]]:
    """Add what is on the site with numbers that are no longer right, and remark on it."""
    cards, set_cards = cards_in(site), set_cards_in(site)
    lessons = [
        lesson.stem
        for lesson in course.lessons
        if lesson.stem in cards and lesson not in paths
        if is_outdated(course, cards[lesson.stem].names, course.sets_of(lesson.stem))
    ]
    more = [
        name
        for name in course.loose_sets
        if name in set_cards and name not in sets and is_outdated(course, set_cards[name].names, [])
    ]
    remarks = _remarks_on(
        {f"Also built, to follow the change to {SYLLABUS}: {{}}.": lessons + more}
    )
    return [it for it in course.pages if it in paths or it.stem in lessons], sets + more, remarks


def _build_all(
    course: Course, paths: list[Path], named_sets: list[str], site: Folder
) -> tuple[dict[str, BuiltLesson], dict[str, BuiltSet]]:
    """Sets that the lessons link to go out with them. The contents come last, and list what did."""
    sets = {name: _build_set(course, name) for name in named_sets}
    built, contents = {}, None
    with running(paths) as runs:
        for path, run in tqdm(runs, total=len(paths), desc="Running", unit="notebook"):
            if path.stem == CONTENTS:
                contents = path, run
            else:
                references = References(course, path)
                built[path.stem] = _build_lesson(references, references.notebook(run))
    linked = {source for each in built.values() for source in each.references[0].referred_to}
    for name in course.loose_sets:
        if name not in sets and f"exercises/{name}.ipynb" in linked:
            sets[name] = _build_set(course, name)
    if contents:
        path, run = contents
        if course.syllabus:
            parts: list[BuiltLesson | BuiltSet] = [*built.values(), *sets.values()]
            out = {course.given_as(name) for each in parts for name in each.for_students}
            run = own_contents(course, run, out | _staying(course, built, sets, site))
        built[CONTENTS] = _build_lesson(References(course, path), run)
    return {path.stem: built[path.stem] for path in paths}, sets


def _staying(
    course: Course, built: Collection[str], sets: Collection[str], site: Folder
) -> set[str]:
    lessons = [lesson.stem for lesson in course.lessons if lesson.stem not in built]
    return site.files_of(
        lessons + [SetCard.owner(it) for it in course.loose_sets if it not in sets]
    )


def _build_set(course: Course, name: str) -> BuiltSet:
    references = References(course, course.sets[name])
    files, remarks = set_download(references)
    if files:
        beside = [each for each in files if each != references.source]
        title = words_of(notebook_html(f"# {title_of(references.path)}").strip())
        files |= SetCard(name, title, beside, names_for(course, references.referred_to)).saved()
    return BuiltSet(files, downloads.solutions(course.folder, name), remarks, references)


def _build_lesson(references: References, notebook: NotebookNode) -> BuiltLesson:
    course, path, stem = references.course, references.path, references.path.stem
    exercises: Files = {}
    remarks: list[str] = []
    cited = [references]
    for name in course.sets_of(stem):
        cited.append(References(course, course.set_path(name)))
        files, said = set_download(cited[-1])
        exercises, remarks = exercises | files, remarks + said
    with read_lesson(course, path, notebook) as lesson:
        names = names_for(course, {source for each in cited for source in each.referred_to})
        pages, said = linked_pages(course, stem, lesson.media.linked_sets)
        exercises, remarks = exercises | pages, remarks + said
        card, media = replace(Card.of(lesson, exercises), names=names), lesson.media
        remarks = lesson.remarks + remarks + downloads.unpublished_data(path, notebook, media.files)
        download = downloads.lesson_download(path, references.relinked(notebook))
        files = media.files | exercises | download
        built = BuiltLesson(card, files, remarks, media.missing_notebooks, cited)
        files[f"lessons/{stem}.html"] = lesson_page(lesson, card).encode()
        if stem == CONTENTS:
            return built
        files[f"slides/{stem}.html"] = deck(lesson).encode()
        files[f"handouts/{stem}.html"] = handout(lesson, filled=False).encode()
        built.for_lecturer = {
            f"handouts/{stem}-lecturer.html": handout(lesson, filled=True).encode(),
            **{name: file for name, file in media.files.items() if not name.endswith(".js")},
        }
        for name in (*course.sets_of(stem), *sorted(media.linked_sets)):
            built.for_lecturer |= downloads.solutions(course.folder, name)
    return built


def _print(built: dict[str, BuiltLesson], assets: Files, pdf: bool) -> None:
    """Put a PDF beside each page, and remark on overfull slides."""
    printable = ("slides/", "handouts/", "lessons/") if pdf else ("slides/",)
    parts = [(it, files) for it in built.values() for files in (it.for_students, it.for_lecturer)]
    pages = {
        name: (each, files) for each, files in parts for name in files if name.startswith(printable)
    }
    everything = assets | {name: content for _, files in parts for name, content in files.items()}
    for name, printed in print_pages(everything, list(pages), pdf).items():
        each, files = pages[name]
        each.remarks += [f"{name}, {slide}" for slide in printed.overfull]
        if pdf:
            paper = numbered(printed.pdf) if name.startswith("lessons/") else printed.pdf
            files[name.removesuffix(".html") + ".pdf"] = paper


def _left_out(
    course: Course, built: dict[str, BuiltLesson], sets: dict[str, BuiltSet], site: Folder
) -> list[str]:
    cited = [references for each in built.values() for references in each.references]
    cited += [each.references for each in sets.values()]
    waiting = [
        it for it in course.loose_sets if it not in sets and SetCard.owner(it) not in site.written
    ]
    missing = {name for each in built.values() for name in each.missing_notebooks}
    return remarks_on_order(course, cited) + _remarks_on(
        {
            "Not published yet: {}. Name a set, or a lesson that links to it.": waiting,
            "Left out, as drafts or copies: {}.": [path.name for path in course.passed_over],
            "Links to notebooks that are not in the course are plain text: {}.": sorted(missing),
        }
    )


def _track_lecturers_copies(
    built: dict[str, BuiltLesson], earlier: dict[str, Card], kept: list[str], private: Folder | None
) -> list[str]:
    """Note on each card which copy the lecturer has, since the site must not say where it is."""
    held = {stem: card.lecturers_copy for stem, card in earlier.items() if card.lecturers_copy}
    stale = [] if private else [stem for stem in held if stem not in (*built, *kept)]
    for stem, each in built.items():
        latest = each.answers_digest()
        each.card = replace(each.card, lecturers_copy=latest if private else held.get(stem, ""))
        if each.card.lecturers_copy not in ("", latest):
            stale.append(stem)
        if not private:
            each.for_lecturer = {}
    return _remarks_on({"Your own copies of {} are out of date. Add --lecturer FOLDER.": stale})


def _state_of(
    course: Course,
    site: Folder,
    public: dict[str, Files],
    earlier: dict[str, Card],
    kept: list[str],
) -> list[str]:
    """Remarks on what this build drops from the site, and on what it leaves out of date."""
    there = site.files_of(kept).union(*public.values())
    unprinted = [
        s for s in (p.stem for p in course.pages) if s in public and f"lessons/{s}.pdf" not in there
    ]
    is_short_of_books = not there.issuperset(BOOKS) and any(
        name.endswith(".pdf") and name.startswith("lessons/")
        for name in there | site.files_of(site.written)
    )
    return _remarks_on(
        {
            "No longer in the course, so taken off the site: {}.": [
                stem for stem in earlier if stem not in public
            ],
            f"The site has no {' or '.join(BOOKS)} until you publish {{}} with PDFs.": (
                [stem for stem in unprinted if stem != CONTENTS] if is_short_of_books else []
            ),
            "Release 0.1 made the handouts of {}, which may show answers. Publish them again.": [
                stem for stem in kept if stem in earlier and earlier[stem].lecturers_copy is None
            ],
        }
    )


def _remarks_on(names_by_remark: dict[str, list[str]]) -> list[str]:
    return [remark.format(listing(names, 6)) for remark, names in names_by_remark.items() if names]


def _removals(stale: Stale, folder: Folder) -> list[str]:
    """Assets come and go with every edit, so they are not worth a remark."""
    removed = [name for name in stale.removed if not name.startswith("assets/")]
    return Stale(removed, stale.edited).remarks(folder.path)
