"""The whole build. Nothing is written until every lesson has run and every page is made."""

from collections.abc import Collection
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from coursekit.errors import CoursekitError, listing, suggestion
from coursekit.folders import SHARED, Files, Folder
from coursekit.teaching.publish import remarks
from coursekit.teaching.publish.destinations import destinations
from coursekit.teaching.publish.lessons.running import running
from coursekit.teaching.publish.materials import Materials, lesson_materials, set_materials
from coursekit.teaching.publish.pages.assets import shared_assets
from coursekit.teaching.publish.pages.printing import CannotPrintError, browsers, print_pages
from coursekit.teaching.publish.site.assembly import whole_site
from coursekit.teaching.publish.site.books import numbered
from coursekit.teaching.publish.site.cards import SetCard, cards_in, set_cards_in
from coursekit.teaching.publish.site.sets import require_distinct_data
from coursekit.teaching.publish.syllabus.contents import own_contents
from coursekit.teaching.publish.syllabus.course import CONTENTS, Course
from coursekit.teaching.publish.syllabus.order import is_outdated
from coursekit.teaching.publish.syllabus.renumbering import References


def build(
    course: Course,
    names: list[str],
    out: Path,
    lecturer: Path | None,
    pdf: bool,
    remove: Collection[str] = (),
) -> list[str]:
    """Publish the named lessons and sets, or all. Returns remarks on what needs attention."""
    only_removes = bool(remove) and not names
    pages = [] if only_removes else course.choose(names)
    site, private = destinations(course, pages, out, lecturer)
    sets = [] if only_removes else course.choose_sets(names, out=set_cards_in(site))
    browsers()  # A mistaken setting is refused before any lesson runs.
    _require_removable(course, site, remove)
    old_pages, old_sets = _outdated(course, site, but={*sets, *(page.stem for page in pages)})
    if (names or remove) and not pages:
        _require_same_course(course, site, [*old_pages, *old_sets])
    pages = [page for page in course.pages if page in pages or page.stem in old_pages]

    built = _build_all(course, pages, sets + old_sets, site)
    kept = [owner for owner in _owners(course, site, remove) if owner not in built]
    said = remarks.on_materials(course, built, site, also_built=old_pages + old_sets)
    said += _track_lecturers_copies(built, site, kept, is_writing=private is not None)
    assets = shared_assets()
    try:
        _print(built, assets, pdf, for_lecturer=private is not None)
    except CannotPrintError as error:
        said.append(remarks.NO_PDFS.format(error))

    students = {owner: each.students_files(course) for owner, each in built.items()}
    require_distinct_data(students, site, kept)
    public, on_catalogue = whole_site(course, students, site, kept)
    public[SHARED] |= assets
    said += on_catalogue + remarks.on_site(course, site, public, kept)
    with ExitStack() as together:
        if private:
            lecturers = {owner: each.lecturers_files(course) for owner, each in built.items()}
            own_site, _ = whole_site(course, lecturers, private, kept)
            own_site[SHARED] |= assets
            stale = together.enter_context(private.writing(own_site, kept))
            said += remarks.on_removals(stale, private)
        said += remarks.on_removals(site.write(public, kept), site)
    own = [remark for each in built.values() for remark in each.remarks]
    return list(dict.fromkeys([*own, *said, *remarks.on_other_files(course, students)]))


def _owners(course: Course, site: Folder, remove: Collection[str]) -> list[str]:
    """Everything that belongs on the site, as its record names it."""
    extras = [name for name, card in set_cards_in(site).items() if card.extra_under]
    sets = [*course.loose_sets, *(name for name in extras if name not in remove)]
    return [*(page.stem for page in course.pages), *map(SetCard.owner, sets)]


def _require_removable(course: Course, site: Folder, remove: Collection[str]) -> None:
    there = set_cards_in(site)
    for name in remove:
        if name in course.sets:
            raise CoursekitError(f"{name} is in the course. Take it out of course.toml instead.")
        if name not in there:
            advice = suggestion(name, there) if there else ""
            raise CoursekitError(f"{site.path} has no set called {name!r}. {advice}".strip())


def _require_same_course(course: Course, site: Folder, outdated: list[str]) -> None:
    """A homework can be published from any folder, and must not change the rest of a site."""
    strangers = sorted(site.written.keys() - {SHARED, *_owners(course, site, remove=())})
    if strangers or outdated:
        raise CoursekitError(
            f"{site.path} has {listing(strangers + outdated, 3)} from another course than the "
            f"one in {course.folder}. Run this in that course's folder or, if the course has "
            "changed, publish it first."
        )


def _outdated(course: Course, site: Folder, but: Collection[str]) -> tuple[list[str], list[str]]:
    """The lessons and the sets that are on the site with numbers that are no longer right."""
    cards, set_cards = cards_in(site), set_cards_in(site)
    stems = [it.stem for it in course.lessons if it.stem in cards and it.stem not in but]
    sets = [name for name in course.loose_sets if name in set_cards and name not in but]
    return (
        [stem for stem in stems if is_outdated(course, cards[stem].names, course.sets_of(stem))],
        [name for name in sets if is_outdated(course, set_cards[name].names, [])],
    )


def _build_all(
    course: Course, pages: list[Path], sets: list[str], site: Folder
) -> dict[str, Materials]:
    """Sets that the lessons link to go out with them. The contents come last, and list what did."""
    built = {SetCard.owner(name): set_materials(course, name) for name in sets}
    linked: set[str] = set()
    contents = None
    with running(pages) as runs:
        bar = tqdm(runs, total=len(pages), desc="Running", unit="notebook", disable=not pages)
        for path, run in bar:
            references = References(course, path)
            if path.stem == CONTENTS:
                contents = references, run
            else:
                built[path.stem] = lesson_materials(references, references.notebook(run))
                linked |= references.referred_to
    for name in course.loose_sets:
        if name not in sets and f"exercises/{name}.ipynb" in linked:
            built[SetCard.owner(name)] = set_materials(course, name)
    if contents:
        references, run = contents
        if course.syllabus:
            run = own_contents(course, run, _published(course, built, site))
        built[CONTENTS] = lesson_materials(references, run)
    in_order = _owners(course, site, remove=())
    return {owner: built[owner] for owner in in_order if owner in built}


def _published(course: Course, built: dict[str, Materials], site: Folder) -> set[str]:
    """The files that will be on the site, apart from the contents' own."""
    staying = set(_owners(course, site, remove=())) - {CONTENTS, *built}
    new = {course.given_as(name) for each in built.values() for name in each.for_students}
    return new | site.files_of(staying)


def _print(built: dict[str, Materials], assets: Files, pdf: bool, for_lecturer: bool) -> None:
    """Put a PDF beside each page, and remark on overfull slides."""
    printable = ("slides/", "handouts/", "lessons/") if pdf else ("slides/",)
    everything = dict(assets)
    pages: dict[str, tuple[Materials, Files]] = {}
    for each in built.values():
        for files in [each.for_students, each.answers] if for_lecturer else [each.for_students]:
            everything |= files
            pages |= {name: (each, files) for name in files if name.startswith(printable)}
    if not pages:
        return
    for name, printed in print_pages(everything, list(pages), pdf).items():
        each, files = pages[name]
        each.remarks += [f"{name}, {slide}" for slide in printed.overfull]
        if pdf:
            paper = numbered(printed.pdf) if name.startswith("lessons/") else printed.pdf
            files[name.removesuffix(".html") + ".pdf"] = paper


def _track_lecturers_copies(
    built: dict[str, Materials], site: Folder, kept: list[str], is_writing: bool
) -> list[str]:
    """Note on each card which copy the lecturer has, since the site must not say where it is."""
    held = {stem: it.lecturers_copy for stem, it in cards_in(site).items() if it.lecturers_copy}
    stale = [] if is_writing else [stem for stem in held if stem not in (*built, *kept)]
    for stem, each in built.items():
        if each.card:
            latest = each.answers_digest()
            theirs = latest if is_writing else held.get(stem, "")
            each.card = replace(each.card, lecturers_copy=theirs)
            if theirs not in ("", latest):
                stale.append(stem)
    return remarks.about(stale, "Your own copies of {} are out of date. Add --lecturer FOLDER.")
