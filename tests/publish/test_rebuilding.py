"""A site is right after each later build, and the command says what it removed or left stale."""

import json
import shutil
from base64 import b64encode

import pytest

from coursekit.exercises.sets import load_set
from coursekit.folders import SITE_RECORD, Folder
from coursekit.teaching.homework.out_folder import out_folder, write_copies
from coursekit.teaching.homework.student_copy import student_files
from coursekit.teaching.publish import build as building
from coursekit.teaching.publish.site.cards import Card
from coursekit.teaching.publish.syllabus.finding import find_course
from tests.lessons.course import ROOT
from tests.publish.checks import broken_links
from tests.publish.courses import contents_of, text, write_lesson


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """Builds with no browser, and returns the remarks."""
    monkeypatch.setattr(building, "print_pages", lambda *_: {})
    write_lesson(tmp_path, "01-a", text("# A\n\nSee [next week](02-b.ipynb)."))
    write_lesson(tmp_path, "02-b", text("# B"))

    def run(*names, lecturer=False):
        answers = tmp_path / "answers" if lecturer else None
        said = building.build(find_course(tmp_path), [*names], tmp_path / "site", answers, False)
        assert broken_links(tmp_path / "site") == []
        return "\n".join(said)

    return run


def test_lessons_published_week_by_week_link_up(publish, tmp_path):
    for lesson, is_linked in [("1", False), ("2", True)]:
        assert publish(lesson) == ""
        deck = (tmp_path / "site" / "slides" / "01-a.html").read_text(encoding="utf-8")
        assert ('href="../lessons/02-b.html"' in deck) == is_linked
    assert sorted(path.name for path in tmp_path.iterdir()) == ["notebooks", "site"]


def test_a_renamed_lesson_replaces_its_old_self(publish, tmp_path):
    publish(lecturer=True)
    (tmp_path / "notebooks" / "02-b.ipynb").rename(tmp_path / "notebooks" / "02-c.ipynb")
    assert "taken off the site: '02-b'" in publish("2", lecturer=True)
    for folder in ("site", "answers"):
        names = " ".join(contents_of(tmp_path / folder))
        assert ("01-a" in names, "02-b" in names, "02-c" in names) == (True, False, True)


def test_the_lecturer_is_told_for_as_long_as_their_copy_is_stale(publish, tmp_path):
    assert publish() == publish(lecturer=True) == publish("2") == ""
    write_lesson(tmp_path, "02-b", text("# B", notes="Say more."))
    for _ in range(2):
        assert "Your own copies of '02-b' are out of date" in publish("2")
    assert publish("2", lecturer=True) == publish("2") == ""


def test_the_lecturer_is_told_of_handouts_from_the_first_release(publish, tmp_path):
    publish()
    site = Folder(tmp_path / "site", SITE_RECORD, "students")
    files = {name: site.read(name) for name in site.files_of(["01-a"])}
    card = {"stem": "01-a", "number": "1", "title": "A", "opening": "", "minutes": 0}
    site.write({"01-a": files | {Card.path("01-a"): json.dumps(card).encode()}}, ["02-b", ""])
    said = publish("2")
    assert "handouts of '01-a', which may show answers" in said
    assert "Students can read the speaker's notes of '01-a'" in said
    assert publish("1") == ""


def test_notes_are_only_in_the_lecturers_copy(publish, tmp_path):
    notes = [text("# B\n\n[More](_more.ipynb)", notes="A wombat."), text("A numbat.", "notes")]
    for stem in ("02-b", "_more"):
        write_lesson(tmp_path, stem, *notes)
    publish(lecturer=True)
    site, own = (contents_of(tmp_path / folder) for folder in ("site", "answers"))
    assert "notebooks/_more.ipynb" in site
    for word in (b"A wombat", b"A numbat"):
        assert not [name for name, file in site.items() if word in file]
        assert word in own["slides/02-b.html"]
    saving = site["assets/downloads/notebooks/02-b.ipynb.js"]
    assert b64encode(site["notebooks/02-b.ipynb"]) in saving
    assert broken_links(tmp_path / "answers") == []


def test_links_to_lessons_that_are_not_there_get_one_remark(publish, tmp_path):
    links = " ".join(f"[it]({n}-gone.ipynb) [its](../exercises/{n}-gone.ipynb)" for n in range(30))
    write_lesson(tmp_path, "00-contents", text(f"# All\n\n{links}"), text(links))
    [remark] = publish().splitlines()
    assert "'0-gone.ipynb'" in remark


def test_a_set_that_two_lessons_share_stays_until_neither_links_to_it(publish, tmp_path):
    name = "revision-nominal.ipynb"
    (tmp_path / "exercises").mkdir()
    shutil.copyfile(ROOT / "exercises" / name, tmp_path / "exercises" / name)
    for stem in ("01-a", "02-b"):
        write_lesson(tmp_path, stem, text(f"# A\n\n[Revise](../exercises/{name})"))
    blank, solved = tmp_path / "site/exercises" / name, tmp_path / "answers/solutions" / name
    publish(lecturer=True)
    assert not list((tmp_path / "site").rglob("*.key.py"))
    for stem in ("01-a", "02-b"):
        assert blank.is_file() and solved.is_file()
        write_lesson(tmp_path, stem, text("# A"))
        publish(stem, lecturer=True)
    assert not blank.exists() and not solved.exists()


def test_a_linked_set_is_published_with_what_it_needs_but_not_its_key(publish, tmp_path):
    blank = student_files(load_set("02-softmax"), closed=False)["02-softmax.ipynb"]
    sets = {
        "hw1": {"hw1.ipynb": blank, "hw1.questions.json": b"{}", "votes.csv": b"x"},
        "hw2": {"hw2.ipynb": blank, "hw2.key.py": b"secret", "right.csv": b"secret"},
    }
    write_copies(out_folder(tmp_path / "exercises"), sets)
    shutil.copyfile(ROOT / "solutions" / "02-softmax.ipynb", tmp_path / "exercises" / "hw3.ipynb")
    links = " ".join(f"[Homework](../exercises/hw{n}.ipynb)" for n in (1, 2, 3))
    write_lesson(tmp_path, "02-b", text(f"# B\n\n{links}"))
    said = publish("2")
    expected = {"hw1.ipynb", "hw1.questions.json", "votes.csv", "hw2.ipynb"}
    assert set(contents_of(tmp_path / "site" / "exercises")) == expected
    page = (tmp_path / "site" / "lessons" / "02-b.html").read_text(encoding="utf-8")
    assert all(f'href="../exercises/{name}"' in page for name in expected)
    assert "needs hw2.key.py" in said
    assert "hw3.ipynb has been worked in" in said
