"""course.toml chooses, orders and names; references stay true; and no answer is published."""

import re
import shutil
from dataclasses import replace

import pytest

from coursekit import CoursekitError
from coursekit.course.files import read_notebook
from coursekit.exercises.saved.notebook import read_saved
from coursekit.teaching.publish.syllabus.contents import own_contents
from coursekit.teaching.publish.syllabus.finding import find_course
from coursekit.teaching.publish.syllabus.renumbering import References
from tests.course.sites import fetch, publish_quickly, write_module, write_syllabus
from tests.course.test_lecturers_course import edit, sources, visible
from tests.grading.classroom import Classroom, coursekit
from tests.lessons.course import ROOT
from tests.publish.checks import broken_links
from tests.publish.courses import code, contents_of, showing, text, write_lesson

MAXIMUM = "omitted “Maximum likelihood” lesson"


@pytest.fixture(scope="module")
def shipped(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shipped").resolve()
    for part in ("notebooks", "exercises"):
        shutil.copytree(ROOT / part, folder / part)
    (folder / "notebooks/08-choosing-a-model.ipynb").unlink()
    write_syllabus(folder, 'lessons = [6, "07", "softmax", "04-reading-a-fit.ipynb", 5, 1]')
    return find_course(folder)


@pytest.mark.parametrize(
    ("written", "published"),
    [
        ("Lesson 6's rule, in lesson&nbsp;2.", "Lesson 1's rule, in lesson&nbsp;3."),
        ("lessons 4 to 7", "lessons 1, 2, 4 and 5"),
        ("Lessons 2, 6\nand 7 do", "Lessons 1 to 3 do"),
        ("lessons 6–7, lesson 1 or 6", "lessons 1 and 2, lessons 1 or 6"),
        ("Lessons 3 to 5 use", f"Lessons 4 and 5 and the {MAXIMUM} use"),
        ("Lesson 3's", f"The {MAXIMUM}'s"),
        ("in lesson 8", "in the omitted “Choosing a model” lesson"),
        ("Lessons 9 to 15", "Several omitted lessons"),
        ("in lesson 6, 2 of them", "in lesson 1, 2 of them"),
        ("in lessons 6 and 7, 1.5 is", "in lessons 1 and 2, 1.5 is"),
        ("[lesson 6](06-cumulative-logits.ipynb#A)", "[lesson 1](01-cumulative-logits.ipynb#A)"),
        ("[7](./07-proportional-odds.ipynb)", "[2](02-proportional-odds.ipynb)"),
        ('<a href="02-softmax.ipynb">lesson 2</a>', '<a href="03-softmax.ipynb">lesson 3</a>'),
        ("[Lesson 3](03-maximum-likelihood.ipynb)", f"The {MAXIMUM}"),
        ("[this](../exercises/11-separation.ipynb)", "this (not in this course)"),
        ("[set 2](../exercises/02-softmax.ipynb)", "[set 3](../exercises/03-softmax.ipynb)"),
        ("```\nx['lesson 6']  # lesson 6\n```", "```\nx['lesson 6']  # lesson 1\n```"),
        *[
            (same, same)
            for same in ("`lesson 6`", "lesson 40", "lesson 6 of STAT 101", "lesson six")
        ],
    ],
)
def test_a_reference(shipped, written, published):
    references = References(shipped, shipped.lessons[0])
    notebook = read_notebook(write_lesson(shipped.folder, "_a", text(written, notes=written)))
    (cell,) = references.relinked(references.notebook(notebook)).cells
    assert cell.source == published
    assert cell.metadata.notes == published or ".ipynb" in published


def test_in_the_shipped_course_every_number_names_the_lesson_that_it_did(shipped):
    backwards = replace(shipped, pages=shipped.lessons[::-1])
    checked = numbers_checked(shipped, {"6": "1", "7": "2", "2": "3", "4": "4", "5": "5", "1": "6"})
    checked += numbers_checked(backwards, dict(zip("154276", "123456", strict=True)))
    assert checked > 30


def numbers_checked(shipped, now):
    single, checked = re.compile(r"(?i)\blesson (\d+)"), 0
    for path in [*shipped.lessons, *shipped.sets.values()]:
        before = read_notebook(path)
        references = References(shipped, path)
        for old, new in zip(before.cells, references.notebook(before).cells, strict=True):
            old, new = ([cell.source, cell.metadata.get("notes", "")] for cell in (old, new))
            old, new = " ".join(map(references.without_pointers, old)), " ".join(new)
            if not re.search(r"(?i)lessons \d", old):
                expected = [now[number] for number in single.findall(old) if number in now]
                assert single.findall(new) == expected
                checked += len(expected)
        assert not [remark for remark in references.remarks if "prints" in remark]
    return checked


def test_the_shipped_contents_list_only_the_course(shipped):
    out = {shipped.given_as(f"notebooks/{lesson.name}") for lesson in shipped.lessons}
    page = "\n".join(
        cell.source for cell in own_contents(shipped, read_notebook(shipped.pages[0]), out).cells
    )
    assert page.startswith("# STAT 302\n")
    assert "| 1 | [Cumulative logits](06-cumulative-logits.ipynb) | On a scale" in page
    assert set(re.findall(r"\]\(([^#)]*)\)", page)) == {lesson.name for lesson in shipped.lessons}
    assert not re.search(r"twelve|omitted.*derivative|Routes|New here|Youden", page)
    assert re.search(r"\*\*Softmax\*\* .*\[3\]\(02-softmax.ipynb#\S+-min\)\) \|", page)
    assert "clean copy of lesson 2" in page and "--fresh 2" in page


def test_what_cannot_be_reworded_is_reported(shipped):
    cells = [
        showing("text/plain", "As in lesson 6"),
        text("Next time, ordinals."),
        code("# lesson 6"),
    ]
    references = References(shipped, shipped.lessons[2])
    reworded = references.notebook(read_notebook(write_lesson(shipped.folder, "_a", *cells)))
    assert reworded.cells[2].source == "# lesson 1"
    assert [re.search("cell .*'", it)[0] for it in references.remarks] == [
        "cell 1 prints 'lesson 6'",
        "cell 2 says 'Next time'",
    ]


def page(site, name):
    return (site / name).read_text(encoding="utf-8")


def test_everything_follows_the_file_even_when_one_lesson_is_published(tmp_path):
    course, site = write_module(tmp_path / "course"), tmp_path / "site"
    edit(course / "notebooks/01-odds.ipynb", add=text("Lesson 2, and [lesson 2](02-logits.ipynb)."))
    assert publish_quickly(course, site) == ["With 03-tests, students get notebooks/votes.csv."]
    write_syllabus(course, "lessons = [3, 1]", title="Odds & <ends> *1*")
    said = publish_quickly(course, site, "tests")
    assert len([remark for remark in said if "02-logits.ipynb is not in" in remark]) == 1
    assert "Also built, to follow the change to course.toml: '01-odds'." in said
    assert [remark for remark in said if "03-tests.ipynb now comes before '01-odds'" in remark]
    assert not [name for name in contents_of(site) if "logits" in name]
    assert [link for link in broken_links(site) if "assets/" not in link] == []
    front = page(site, "index.html")
    assert re.findall(r'href="notebooks/(.*?)"', front) == ["01-tests.ipynb", "02-odds.ipynb"]
    for name in ("index.html", "lessons/00-contents.html"):
        assert "Odds &amp; &lt;ends&gt; *1*</h1>" in page(site, name)
    for kind in ("lessons", "slides", "handouts"):
        numbers = re.findall(r"[Ll]esson (\d)", page(site, f"{kind}/01-odds.html"))
        assert (numbers[0], numbers[-1]) == ("2", "1")
    assert "</small> 2. Odds" in page(site, "lessons/03-tests.html")
    assert not [remark for remark in publish_quickly(course, site, "tests") if "Also" in remark]
    with pytest.raises(CoursekitError, match="Lesson 1 of your course is 03-tests, and 01-odds"):
        publish_quickly(course, site, 1)
    (course / "course.toml").unlink()
    publish_quickly(course, site, 2)
    assert sources(site / "notebooks/01-odds.ipynb")[0] == "# Lesson 1. Odds"


@pytest.mark.parametrize(("dropped", "stays"), [("08", False), ("03", False), ("11", True)])
def test_a_revision_set_goes_only_with_all_of_its_lessons(tmp_path, dropped, stays):
    course = write_module(tmp_path / "course", None)
    for number in ("08", "11"):
        write_lesson(course, f"{number}-more", text("# More"))
    write_lesson(course, "revise", text("Lessons 1 to 3, and lesson 8."), folder="exercises")
    write_lesson(course, "unlinked", text("Lesson 1."), folder="exercises")
    edit(course / "notebooks/01-odds.ipynb", add=text("[Revise](../exercises/revise.ipynb)"))
    write_syllabus(course, f"lessons = {[n for n in (1, 2, 3, 8, 11) if n != int(dropped)]}")
    [remark] = [it for it in publish_quickly(course, tmp_path / "site") if "Left out" in it]
    assert (tmp_path / "site/exercises/revise.ipynb").exists() == stays
    assert ("'revise'" not in remark, "'unlinked'" in remark) == (stays, True)


def test_a_renumbered_set_keeps_its_name(tmp_path):
    course = write_module(tmp_path / "course", "lessons = [2]")
    (course / "exercises").mkdir()
    for name in ("02-softmax", "03-maximum-likelihood", "revision-nominal"):
        shutil.copy(ROOT / f"exercises/{name}.ipynb", course / "exercises")
    publish_quickly(course, tmp_path / "site")
    (path,) = (tmp_path / "site/exercises").iterdir()
    assert (path.name, sources(path)[0][:14]) == ("01-softmax.ipynb", "# Exercises 1:")
    assert read_saved(read_notebook(path)).set_name == "02-softmax"


@pytest.fixture
def quiz(tmp_path):
    """A course with a solved set in quiz/."""
    course = write_module(tmp_path / "course", 'homework = ["quiz/quiz"]')
    room = Classroom(tmp_path)
    (course / "quiz").mkdir()
    for path in (room.key, room.folder / "quiz.ipynb"):
        shutil.copy(path, course / "quiz")
    return course


@pytest.mark.parametrize("way", ["named", "linked", "handed out"])
def test_homework_goes_out_closed_and_only_when_it_is_asked_for(quiz, tmp_path, way):
    site, work = tmp_path / "site", tmp_path / "work"
    if way == "handed out":
        coursekit("exercises", quiz / "quiz", "--closed", "--out", quiz / "homework")
        write_syllabus(quiz, 'homework = ["quiz"]')
    links = "[It](../quiz/quiz.ipynb), [its key](../quiz/quiz.key.py)"
    edit(quiz / "notebooks/02-logits.ipynb", add=text(links))
    assert "Not published yet: 'quiz'" in publish_quickly(quiz, site, 1)[0]
    assert not [name for name, it in contents_of(site).items() if "quiz" in name]
    publish_quickly(quiz, site, *{"named": ["quiz"], "linked": [2], "handed out": [2, "quiz"]}[way])
    publish_quickly(quiz, site, 1)
    fetch(work, site)
    got = {name for name in visible(work) if "quiz" in name}
    assert got == {"exercises/quiz.ipynb", "exercises/quiz.questions.json"}
    assert "= ..." in "".join(sources(work / "exercises/quiz.ipynb"))
    assert "](../exercises/quiz.ipynb)" in sources(work / "notebooks/00-contents.ipynb")[1]
    assert 'href="exercises/quiz.questions.json"' in page(site, "index.html")
    assert not [name for name in contents_of(site) if re.search(r"key|files/|practice/", name)]


def test_homework_that_would_not_work_or_holds_answers_is_refused(quiz, tmp_path):
    coursekit("exercises", quiz / "quiz", "--out", quiz / "open")
    write_lesson(quiz, "run", showing("text/plain", "42"), folder="homework")
    for name, cause in [("open/quiz", "without its key"), ("run", "may hold answers")]:
        write_syllabus(quiz, f'homework = ["{name}"]')
        with pytest.raises(CoursekitError, match=cause):
            publish_quickly(quiz, tmp_path / "site", name)


def test_plain_homework_takes_its_data_unless_another_has_the_name(tmp_path):
    course = write_module(tmp_path / "course", 'homework = ["a/a", "b/b"]')
    for name in "ab":
        write_lesson(
            course, name, text("# Project\n\n[Data](data.csv). Hand in r.pdf."), folder=name
        )
        (course / name / "r.pdf").write_text("the model report", encoding="utf-8")
        (course / name / "data.csv").write_text(name, encoding="utf-8")
    said = publish_quickly(course, tmp_path / "site", "a")
    assert "With a, students get exercises/data.csv." in said
    assert said[0].startswith("a mentions r.pdf, which is not handed out.")
    assert not list((tmp_path / "site").rglob("r.pdf*"))
    with pytest.raises(CoursekitError, match=r"different files called data\.csv"):
        publish_quickly(course, tmp_path / "site", "b")
    assert page(tmp_path / "site", "exercises/data.csv") == "a"


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("lesson = [1]", "Did you mean 'lessons'"),
        ("lessons = [01, 02]", "line 2"),
        ("lessons = [“odds”]", "straight quotes"),
        ('lessons = "1, 2"', "write lessons as in"),
        ("lessons = []", "empty"),
        ("lessons = [9]", "no lesson '9'"),
        ('lessons = [1, "odds"]', "listed twice"),
        ('homework = ["hw1"]', "no set 'hw1'"),
    ],
)
def test_a_mistake_in_the_file_is_named(tmp_path, settings, cause):
    with pytest.raises(CoursekitError, match=cause):
        find_course(write_module(tmp_path, settings))


def test_the_file_as_notepad_saves_it(tmp_path):
    saved = write_module(tmp_path, None) / "course.toml.txt"
    saved.write_bytes('title = "Café"\r\nlessons = [2]\r\n'.encode("utf-8-sig"))
    with pytest.raises(CoursekitError, match="Rename"):
        find_course(tmp_path)
    saved.rename(tmp_path / "course.toml")
    assert find_course(tmp_path).syllabus.title == "Café"
