"""A student's folder follows a lecturer's site through a term, and keeps their work."""

import errno
import os
import shutil
import threading
from pathlib import Path

import nbformat
import pytest

from coursekit import CoursekitError
from coursekit.course import sites
from coursekit.course.copies import WorkingCopies, shipped_files
from coursekit.course.files import read_notebook
from tests.course.sites import Host, fetch, publish_quickly, serving, write_module, write_syllabus
from tests.publish.courses import code, contents_of, text, write_lesson

ODDS = "notebooks/01-odds.ipynb"


@pytest.fixture(scope="module")
def first_week(tmp_path_factory):
    root = tmp_path_factory.mktemp("term")
    publish_quickly(write_module(root / "course"), root / "site", 1)
    return root


@pytest.fixture
def term(first_week, tmp_path):
    shutil.copytree(first_week, tmp_path, dirs_exist_ok=True)
    fetch(tmp_path / "work", tmp_path / "site")
    return tmp_path / "course", tmp_path / "site", tmp_path / "work"


def visible(folder):
    return {name: file for name, file in contents_of(folder).items() if name[0] != "."}


def sources(path):
    return [cell.source for cell in read_notebook(path).cells]


def edit(path, old=None, new=None, add=None):
    notebook = read_notebook(path)
    for cell in notebook.cells if old else []:
        cell.source = cell.source.replace(old, new)
    notebook.cells += [add] if add else []
    nbformat.write(notebook, path)
    return path.read_bytes()


def test_each_week_arrives_with_its_data_and_pictures(term):
    course, site, work = term
    assert set(visible(work)) == {"notebooks/00-contents.ipynb", ODDS}
    assert "Tests *(to come)*" in sources(work / "notebooks/00-contents.ipynb")[1]
    (course / "pictures").mkdir()
    (course / "pictures/a.svg").write_bytes(b"<svg/>")
    edit(course / "notebooks/03-tests.ipynb", add=text("![A](../pictures/a.svg)"))
    publish_quickly(course, site, 3)
    assert "New: " in fetch(work)
    assert {"notebooks/03-tests.ipynb", "notebooks/votes.csv", "pictures/a.svg"} < set(
        visible(work)
    )
    assert fetch(work).splitlines() == [f"Your work is kept in {work}"]


def test_corrections_are_joined_to_the_work_in_a_copy_however_many_there_are(term):
    course, site, work = term
    mine = edit(work / ODDS, "Try it.", "My answer.", add=code("my_own = 1"))
    edit(course / ODDS, "See", "Read")
    publish_quickly(course, site, 1)
    assert "Carry on in 01-odds-corrected-1.ipynb" in fetch(work)
    assert "corrected" not in fetch(work)
    first = work / "notebooks/01-odds-corrected-1.ipynb"
    notice, _, bets, *rest = sources(first)
    assert "Look again at: *Bets*" in notice
    assert ("Read" in bets, rest) == (True, ["My answer.", "my_own = 1"])

    edit(first, "my_own = 1", "my_own = 2")
    os.utime(first, (0, 0))  # as when the old one is opened, and JupyterLab saves it
    edit(course / ODDS, "Try it.", "Try it twice.")
    publish_quickly(course, site, 1)
    fetch(work)
    second = work / "notebooks/01-odds-corrected-2.ipynb"
    nbformat.validate(read_notebook(second))
    _, _, bets, corrected, warning, *rest = sources(second)
    assert ("Read" in bets, corrected, rest) == (
        True,
        "Try it twice.",
        ["My answer.", "my_own = 2"],
    )
    assert "Your own version follows" in warning
    assert (work / ODDS).read_bytes() == mine


def test_a_student_who_has_worked_in_both_copies_is_told(term):
    course, site, work = term
    for week in ("One", "Two"):
        edit(work / ODDS, add=text(f"Week {week}"))
        edit(course / ODDS, add=text(f"Correction {week}"))
        publish_quickly(course, site, 1)
        said = fetch(work)
        edit(work / "notebooks/01-odds-corrected-1.ipynb", add=text("Elsewhere"))
        os.utime(work / "notebooks/01-odds-corrected-1.ipynb", (0, 0))
    assert "also worked in 01-odds-corrected-1.ipynb" in said
    assert sources(work / "notebooks/01-odds-corrected-2.ipynb")[-2:] == ["Week One", "Week Two"]


def test_a_change_that_leaves_the_text_alone_does_not_trouble_the_student(term):
    course, site, work = term
    edit(work / ODDS, "Try it.", "My answer.")
    notebook = read_notebook(course / ODDS)
    notebook.cells[0].metadata.notes = "Speak up."
    nbformat.write(notebook, course / ODDS)
    publish_quickly(course, site, 1)
    before = visible(work)
    fetch(work)
    assert visible(work) == before


def test_a_file_of_the_students_own_is_not_mistaken_for_the_lecturers(term):
    course, site, work = term
    mine = write_lesson(work, "02-logits", text("Mine")).read_bytes()
    publish_quickly(course, site, 2)
    assert "02-logits-fresh-1.ipynb" in fetch(work)
    assert (work / "notebooks/02-logits.ipynb").read_bytes() == mine


def test_a_full_disk_during_a_reorder_leaves_the_folder_as_it_was(term, monkeypatch):
    course, site, work = term
    edit(work / ODDS, "Try it.", "My answer.")
    write_syllabus(course, "lessons = [3, 1]")
    publish_quickly(course, site)
    before, write = contents_of(work), Path.write_bytes

    def fill_up(path, content):
        if b"My answer." in content and b"Lesson 2. Odds" in content:  # the corrected copy
            raise OSError(errno.ENOSPC, "No space left on device")
        return write(path, content)

    with monkeypatch.context() as patch, pytest.raises(CoursekitError, match="Nothing was written"):
        patch.setattr(Path, "write_bytes", fill_up)
        fetch(work)
    assert contents_of(work) == before
    assert "01-odds.ipynb is now called 02-odds.ipynb" in fetch(work)


def test_work_follows_a_reorder_and_outlives_a_dropped_lesson(term):
    course, site, work = term
    publish_quickly(course, site)
    fetch(work)
    mine = edit(work / ODDS, "Try it.", "My answer.")
    (work / "notebooks/03-tests.ipynb").unlink()
    write_syllabus(course, "lessons = [3, 1]")
    publish_quickly(course, site)
    assert "01-odds.ipynb is now called 02-odds.ipynb" in fetch(work)
    stems = {path.stem for path in work.glob("notebooks/*.ipynb")}
    assert stems == {"00-contents", "02-odds", "02-odds-corrected-1"}
    assert (work / "notebooks/02-odds.ipynb").read_bytes() == mine
    both = sources(work / "notebooks/02-odds-corrected-1.ipynb")
    assert both[1:] == [
        "# Lesson 2. Odds",
        "## Bets\n\nSee [lesson 1](01-tests.ipynb).",
        "My answer.",
    ]

    write_syllabus(course, "lessons = [3]")
    publish_quickly(course, site)
    fetch(work, None, "--fresh", 1)
    assert (work / "notebooks/02-odds.ipynb").read_bytes() == mine
    assert sources(work / "notebooks/01-tests.ipynb")[0] == "# Lesson 1. Tests"


def test_lessons_that_swap_names_swap_work(tmp_path):
    course, site, work = (tmp_path / name for name in ("course", "site", "work"))
    for stem in ("01-quiz", "02-quiz"):
        write_lesson(course, stem, text(f"# {stem}"))
    write_syllabus(course, "")
    publish_quickly(course, site)
    fetch(work, site)
    mine = [edit(work / f"notebooks/0{n}-quiz.ipynb", add=text(f"Mine {n}")) for n in (1, 2)]
    write_syllabus(course, "lessons = [2, 1]")
    publish_quickly(course, site)
    fetch(work)
    assert visible(work) == {"notebooks/01-quiz.ipynb": mine[1], "notebooks/02-quiz.ipynb": mine[0]}


def test_a_folder_of_the_shipped_course_becomes_the_lecturers(tmp_path):
    course, site, work = write_module(tmp_path / "course"), tmp_path / "site", tmp_path / "work"
    shipped = WorkingCopies(shipped_files(course), work)
    shipped.update()
    shipped.save()
    mine = edit(work / "notebooks/02-logits.ipynb", add=text("Mine"))
    write_syllabus(course, "lessons = [2, 3]")
    publish_quickly(course, site, "logits")
    fetch(work, site)
    stems = {path.stem for path in work.glob("notebooks/*.ipynb")}
    assert stems == {"00-contents", "01-logits", "01-logits-fresh-1"}
    assert (work / "notebooks/01-logits.ipynb").read_bytes() == mine


def test_a_site_with_one_week_on_it_takes_no_other_week_away(term, tmp_path):
    course, _, work = term
    publish_quickly(course, tmp_path / "week 2", 2)
    fetch(work, tmp_path / "week 2")
    assert {ODDS, "notebooks/02-logits.ipynb"} < set(visible(work))


def test_another_course_an_older_copy_and_the_sources_are_refused(term, first_week, tmp_path):
    course, site, work = term
    publish_quickly(course, site, 2)
    fetch(work)
    write_syllabus(course, "", title="Other")
    publish_quickly(course, tmp_path / "other", 1)
    before = contents_of(work)
    for source, cause in [(first_week / "site", "older"), (tmp_path / "other", "It is 'Other'")]:
        with pytest.raises(CoursekitError, match=cause):
            fetch(work, source)
    assert contents_of(work) == before
    with pytest.raises(CoursekitError, match="sources"):
        fetch(course, site)


def test_without_a_server_the_course_opens_as_it_was(term):
    _, site, work = term
    with serving(site) as address:
        fetch(work, address)
    edit(work / ODDS, "Try it.", "My answer.")
    for named in (None, address):
        assert "You have the course as it was" in fetch(work, named, "--fresh", 1)
    assert sources(work / "notebooks/01-odds-fresh-1.ipynb")[-1] == "Try it."


@pytest.mark.parametrize("trickles", [False, True])
def test_a_server_that_hangs_is_left_behind(term, monkeypatch, trickles):
    _, site, work = term
    hanging, over = threading.Event(), threading.Event()

    class Hanging(Host):
        def do_GET(self):
            if not hanging.is_set():
                return super().do_GET()
            self.wfile.write(b"HTTP/1.0 200 OK\r\n\r\n" * trickles)
            while not over.wait(0.02):
                self.wfile.write(b" " * trickles)

    with serving(site, Hanging) as address:
        fetch(work, address)
        hanging.set()
        monkeypatch.setattr(sites, "ANSWER_SECONDS", 0.2)
        try:
            assert "You have the course as it was" in fetch(work)
        finally:
            over.set()


def test_only_what_changed_is_downloaded_and_half_an_upload_changes_nothing(term):
    course, site, work = term
    asked = []

    class Counting(Host):
        def log_message(self, *_):
            asked.append(self.path)

    with serving(site, Counting) as address:
        fetch(work, address)
        assert asked == ["/course.json"]
        before, old = visible(work), (site / ODDS).read_bytes()
        edit(course / ODDS, "See", "Read")
        publish_quickly(course, site, 1, 2)
        (site / ODDS).write_bytes(old)
        assert "being uploaded" in fetch(work)
    assert visible(work) == before


def test_a_folder_that_has_lost_its_address_does_not_turn_into_the_shipped_course(term):
    _, site, work = term
    (work / ".coursekit/site/source.json").write_bytes(b"")
    with pytest.raises(CoursekitError, match="Give --from again"):
        fetch(work)
    before = visible(work)
    fetch(work, site)
    assert visible(work) == before
