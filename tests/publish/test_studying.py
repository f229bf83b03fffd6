"""Cores, and what helps a student alone: progress, revision, search, terms and formulas."""

import json
import shutil

import nbformat
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

from coursekit import CoursekitError
from coursekit.course.files import read_notebook
from coursekit.course.sections import read_sections
from coursekit.exercises.mistakes.logits import BASELINE_LEFT_OUT
from coursekit.exercises.saved.draw import variant_of
from coursekit.exercises.sets import load_set
from coursekit.teaching.publish.syllabus.finding import find_course
from coursekit.teaching.publish.syllabus.renumbering import References
from tests.course.sites import fetch, publish_quickly, write_module, write_syllabus
from tests.lessons.course import ROOT
from tests.publish.checks import PHONE, broken_links
from tests.publish.conftest import build_once
from tests.publish.courses import showing, write_studied_lessons

SOFTMAX = load_set("02-softmax")
FIRST, SECOND = SOFTMAX.questions[:2]


def write_course(course):
    write_studied_lessons(course)
    (course / "exercises").mkdir()
    shutil.copy(ROOT / "exercises" / "02-softmax.ipynb", course / "exercises")


@pytest.fixture(scope="module")
def site(chromium, shared):
    return build_once(shared / "studied-course", write_course).site


@pytest.fixture
def student(visitor, site):
    visitor.page.set_viewport_size(PHONE)
    visitor.open(site / "index.html").evaluate("localStorage.clear()")
    visitor.page.get_by_label("Your student ID").fill("Ana")
    visitor.page.get_by_role("button", name="Show").click()
    return visitor


def answer(page, number, **values):
    for part, numbers in values.items():
        boxes = page.locator(f"#q{number} [name=part-{part}] input").all()
        for box, value in zip(boxes, numbers if len(boxes) > 1 else [numbers], strict=True):
            box.fill(f"{value:.4f}")
    page.locator(f"#q{number}").get_by_role("button", name="Check").click()


def practise(student, site):
    page = student.open(site / "practice/02-softmax.html")
    page.wait_for_selector("#q1 input")
    return page, FIRST.variant(variant_of("ana", FIRST.seed)).answers


def test_from_disk_in_firefox_the_front_page_does_not_say_that_nothing_is_done(browser, site):
    with browser.new_context(user_agent="Gecko/20100101 Firefox/115.0", offline=True) as firefox:
        page = firefox.new_page()
        page.goto((site / "index.html").as_uri())
        expect(page.get_by_text("Firefox cannot add them up")).to_be_visible()
        expect(page.get_by_label("Your student ID")).to_be_hidden()
        page.get_by_role("button", name="Mixed revision").click()
        page.wait_for_url("**/practice/02-softmax.html?revise=*")


def test_progress_follows_the_work_and_a_mistake_leads_to_its_section(student, site):
    expect(student.page.locator("#next")).to_contain_text("Read the core of Softmax")
    page, right = practise(student, site)
    expect(page.locator("#q1 .need")).to_contain_text("core, as far as “Three odds”, in lesson 2")
    expect(page.locator("#q2 .need")).to_contain_text("goes further")
    answer(page, 1, odds=right["odds"], total=sum(right["odds"]))
    expect(page.locator("#q1 .verdict a")).to_have_text("“Three odds”, in lesson 2")
    answer(page, 1, **right)
    page.locator("#q1").get_by_role("button", name="Fresh numbers").click()
    answer(page, 1, odds=[2, 3], total=5)

    student.open(site / "index.html")
    expect(page.locator("[data-progress='02-softmax']")).to_contain_text("Core: 1 of")
    expect(page.locator("#next")).to_contain_text("Go on with question 4")  # 3 needs the notebook.
    expect(page.locator("#repeated")).to_contain_text(f"{BASELINE_LEFT_OUT.title}, 2 times.")
    assert student.measure("widerThanScreen") == student.barriers() == []
    page.locator("#repeated a").click()
    expect(page.locator(":target")).to_contain_text("Three odds")
    student.open(site / "index.html").get_by_role("button", name="Change ID").click()
    expect(page.locator("[data-progress='02-softmax']")).to_be_hidden()
    assert student.faults(site) == {}


def test_answers_that_were_saved_with_no_results_count(student, site):
    page, right = practise(student, site)
    answer(page, 1, **right)
    key = f"coursekit.practice/{FIRST.seed}/ana"
    student.open(site / "search.html")
    own = json.loads(page.evaluate("(key) => localStorage[key]", key))["own"]
    as_released = json.dumps({"own": own, "fresh": None})
    page.evaluate("([key, saved]) => localStorage.setItem(key, saved)", [key, as_released])
    student.open(site / "index.html")
    expect(page.locator("[data-progress='02-softmax']")).to_contain_text("Core: 1 of", timeout=60e3)
    assert json.loads(page.evaluate("(key) => localStorage[key]", key))["own"] == own


def test_revision_favours_a_weak_topic_and_leaves_own_answers_alone(student, site):
    page, _ = practise(student, site)
    answer(page, 1, total=-1)
    student.open(site / "index.html")
    weights = {each["seed"]: each["weight"] for each in page.evaluate("Study.toRevise('ana')")}
    assert SECOND.seed not in weights  # It goes further, and has not been tried.
    assert weights.pop(FIRST.seed) == 9
    assert set(weights.values()) == {3}
    page.evaluate("Math.random = () => 0")
    page.get_by_role("button", name="Mixed revision").click()
    page.wait_for_selector(".revised input")
    assert [each.get_attribute("id") for each in page.locator("section:visible").all()] == ["q1"]
    revised = page.locator("#q1 .numbers > p:visible").inner_text()
    answer(page, 1, total=7)
    page.get_by_role("button", name="Next question").click()
    page.wait_for_selector(".revised:not(#q1) form")
    practise(student, site)
    expect(page.locator("#q1 [name=part-total] input")).to_have_value("-1.0000")
    assert page.locator("#q1 .numbers > p:visible").inner_text() != revised
    assert student.faults(site) == {}


@pytest.mark.parametrize(
    ("typed", "best"),
    [
        ("wombats", "Back again"),
        ("the womb", "Back again"),
        ("wombot", "Back again"),
        ("Baseline", "Baseline"),
        ("<b>quokka: ~^*", None),
        ("wombat numbat", None),
    ],
)
def test_search(visitor, site, typed, best):
    page = visitor.open(site / "search.html")
    page.get_by_role("searchbox").fill(typed)
    assert page.locator("#results a").all_inner_texts()[:1] == ([best] if best else [])
    if best:
        page.locator("#results a").first.click()
        expect(page.locator(":target")).to_contain_text(best)
    assert visitor.faults(site) == {}


def test_a_term_leads_to_the_glossary_and_that_to_its_section(visitor, site):
    page = visitor.open(site / "lessons/02-softmax.html")
    assert page.locator("a.term").all_inner_texts() == ["baseline"]
    page.locator("a.term").click()
    page.locator("tr:target a").click()
    expect(page.locator("h2:target")).to_contain_text("Three odds")
    assert broken_links(site) == []


def test_the_formula_sheet_and_the_end_of_the_core(visitor, site, tmp_path):
    visitor.page.set_viewport_size(PHONE)
    page = visitor.open(site / "formulas.html")
    assert page.locator("dt").all_inner_texts() == ["Odds & <ends>", "Logit"]
    assert visitor.measure("widerThanScreen") == visitor.barriers() == []
    page.pdf(path=tmp_path / "sheet.pdf", prefer_css_page_size=True)
    assert len(PdfReader(tmp_path / "sheet.pdf").pages) == 1
    visitor.open(site / "slides/02-softmax.html")
    assert "The lecture ends here" in page.locator("section.further").text_content()
    assert visitor.faults(site) == {}


def test_cores_alone_reach_every_page_and_the_students_folder(tmp_path):
    course, site = tmp_path / "course", tmp_path / "site"
    write_studied_lessons(course)
    write_syllabus(course, "")
    publish_quickly(course, site)
    assert "wombat" in (site / "slides/02-softmax.html").read_text(encoding="utf-8")
    write_syllabus(course, "cores_only = true")
    publish_quickly(course, site, "tests")  # The other lesson must follow.
    fetch(tmp_path / "student", site)
    for file in [*site.rglob("*.*"), *(tmp_path / "student").glob("notebooks/*")]:
        text = file.read_bytes() if file.is_file() else b""
        assert b"wombat" not in text and b"Going further" not in text, file
    assert [link for link in broken_links(site) if "assets/" not in link] == []
    sections = read_sections(tmp_path / "student/notebooks/01-softmax.ipynb")
    assert [each.questions for each in sections if each.is_cut] == [(SECOND.seed,)]
    write_syllabus(course, 'cores_only = "yes"')
    with pytest.raises(CoursekitError, match="cores_only = true"):
        find_course(course)


GONE = "[Lesson 2](02-logits.ipynb)"


@pytest.mark.parametrize(
    ("written", "published"),
    [
        (f"It is $0.5$. {GONE} says why. So we go on.", "It is $0.5$. So we go on."),
        (f"One.\n\nFor more,\nsee {GONE}.\n\n## Two", "One.\n\n## Two"),
        (f"- One. {GONE} says why.\n- Lesson 2 has more.\n- Three.", "- One.\n- Three."),
        (f"## One\n{GONE} says why.\n\nTwo.", "## One\n\n\nTwo."),
        (f"> **A mistake.** It is. {GONE} says why.", "> **A mistake.** It is."),
        (f"Odds ({GONE}) and logits (see lesson 2).", "Odds and logits."),
        ("Lesson 3 says why.", "Lesson 2 says why."),
        ("Use lesson 2's rule.", "Use the omitted “Logits” lesson's rule."),
        (f"{GONE} gave:\n\n$$x$$", "The omitted “Logits” lesson gave:\n\n$$x$$"),
        ("It is. Lessons 2 and 3 say why.", "It is."),
    ],
)
def test_a_pointer_to_a_dropped_lesson_disappears_where_it_can(tmp_path, written, published):
    course = find_course(write_module(tmp_path, "lessons = [1, 3]"))
    assert References(course, course.lessons[0]).markdown(written) == published


def test_a_lecturers_own_progress_is_not_published(tmp_path):
    write_studied_lessons(tmp_path / "course")
    path = tmp_path / "course/notebooks/00-contents.ipynb"
    notebook = read_notebook(path)
    tags = {"tags": ["own-progress", "notebook-only"]}
    notebook.cells.append(showing("text/plain", "platypus", **tags))
    nbformat.write(notebook, path)
    publish_quickly(tmp_path / "course", tmp_path / "site")
    files = filter(lambda file: file.is_file(), (tmp_path / "site").rglob("*"))
    assert [file for file in files if b"platypus" in file.read_bytes()] == []
