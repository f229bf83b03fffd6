"""marking.html, used by keyboard in a real browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser import OLDEST
from tests.grading.classroom import coursekit
from tests.grading.roster.module import ANN, BOB, CAT, CLASS, DAN, Module
from tests.grading.roster.platforms import Canvas
from tests.grading.seminar import AWKWARD

pytestmark = pytest.mark.browser


@pytest.fixture
def desk(browser, seminar):
    """Opens the page in a marker's own browser, and fails on any error in it."""
    contexts, faults = {}, []

    def open_page(marker="me"):
        contexts[marker] = contexts.get(marker) or browser.new_context()
        page = contexts[marker].new_page()
        page.add_init_script(OLDEST)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog))
        page.goto((seminar.out / "marking.html").as_uri())
        return page

    yield open_page
    for context in contexts.values():
        context.close()
    assert faults == []


def keys(page, *presses):
    for each in presses:
        named = each in ("Enter", "Tab", "ArrowUp") or "+" in each
        (page.keyboard.press if named else page.keyboard.type)(each)


def save(page, path):
    with page.expect_download() as download:
        keys(page, "Control+s")
    download.value.save_as(path)


def marks(page):
    return [box.input_value() for box in page.locator(".given").all()]


def test_the_next_answer_is_found_after_a_click_on_the_words(seminar, desk):
    seminar.download({"ann": seminar.solved("ann"), "bob": seminar.wrote("bob", AWKWARD)})
    page = desk()
    page.locator("#guide").click()
    keys(page, "n", "2")
    assert marks(page) == ["", "2"]


def test_a_class_is_marked_by_keyboard_over_several_sittings(seminar, desk):
    files = {"ann": seminar.solved("ann"), "bob": seminar.wrote("bob", AWKWARD, twice=1)}
    seminar.download(files)
    page = desk()
    assert page.locator(".answer").nth(1).text_content() == AWKWARD
    assert Axe().run(page).violations_count == 0
    keys(page, "2,5", "Tab", "Say [more].", "Shift+Enter", "Né?", "Enter")
    numbers = seminar.quiz.problem(1, "bob").given["x"]
    expect(page.locator(".current .scheme")).to_contain_text("platypus")
    for words in (f"x is {numbers}.", f"wombat would say {2 * numbers}."):
        expect(page.locator("#guide")).to_contain_text(words)
    keys(page, "33", "ArrowUp")
    expect(page.locator(".current .fault")).to_contain_text("from 0 to 3")

    page.reload()
    assert marks(page) == ["2.5", ""]
    keys(page, "0", "Alt+1", "n")
    expect(page.locator(".current .plot")).to_have_js_property("complete", True)
    assert page.locator(".current .plot").evaluate("plot => plot.naturalWidth") > 100
    keys(page, "2")

    # A regrade renames the files before any of that is saved.
    seminar.download({f"new {name}": notebook for name, notebook in files.items()})
    page = desk()
    keys(page, "Enter", "0.5", "]")
    assert marks(page) == ["2.5", "0"]
    save(page, seminar.out / "marking-1.json")
    assert seminar.scores() == {"new ann": ("5.5", "ok"), "new bob": ("0.5", "ok")}
    assert seminar.feedback().count("Say [more].\nNé?") == 2

    # The saved file is still there, but has had its say.
    seminar.decide("new ann", "why", "3")
    assert seminar.scores()["new ann"] == ("6", "ok")
    page.reload()
    assert marks(page) == ["3", "0"]
    assert page.evaluate("localStorage.length") == 0

    seminar.download({"new ann": files["ann"], "new bob": seminar.wrote("bob", "New.", twice=1)})
    page.reload()
    keys(page, "n")
    expect(page.locator(".current .doubt")).to_contain_text("0: “Say [more].")
    keys(page, "k")
    save(page, seminar.out / "marking-2.json")
    assert seminar.scores()["new bob"] == ("0.5", "ok")


def test_two_tabs_and_two_markers_lose_nothing(seminar, desk):
    seminar.download({name: seminar.wrote(name) for name in ("ann", "bob", "cat", "dan")})
    first, second, theirs = desk(), desk(), desk("colleague")
    keys(first, "1")
    expect(second.locator(".given").first).to_have_value("1")
    save(first, seminar.folder / "older.json")
    keys(second, "Control+a", "2", "Enter", "2")
    save(second, seminar.out / "marking-b.json")
    keys(theirs, "Enter", "3", "Enter", "3", "Enter", "1")
    save(theirs, seminar.out / "marking-a.json")
    seminar.decide("dan", "why", "0")
    twice = ("", "marked twice")
    expected = {"ann": ("3", "ok"), "bob": twice, "cat": ("4", "ok"), "dan": twice}
    assert seminar.scores() == expected
    (seminar.folder / "older.json").rename(seminar.out / "marking-c.json")
    assert seminar.scores() == expected

    first.reload()
    expect(second.locator("#progress")).to_contain_text("reload this page")
    keys(first, "n", "k", "n", "2")
    save(first, seminar.out / "marking-d.json")
    assert [score for score, _ in seminar.scores().values()] == ["3", "3", "4", "3"]
    assert len(seminar.rows()) == 4


def test_a_refused_mark_leaves_the_earlier_one(seminar, desk):
    seminar.download({"ann": seminar.wrote("ann", why=None, twice=1)})
    seminar.decide("ann", "twice", "1")
    seminar.grade()
    page = desk()
    keys(page, "Control+End", "1")
    expect(page.locator(".fault")).to_contain_text("The mark is still 1.")
    page.reload()
    keys(page, "0.5.")
    page.reload()
    assert marks(page) == ["1"]


def test_points_are_ticked_and_identical_answers_are_marked_together(seminar, desk):
    key = seminar.key.read_text("utf-8")
    seminar.key.write_text(key.replace("say {2 * x}", "say so"), "utf-8")
    words = {"ann": "Because.", "bob": "Other words.", "cat": "Because.", "dan": "Because."}
    seminar.download({name: seminar.wrote(name, why) for name, why in words.items()})
    page = desk()
    expect(page.locator("article")).to_have_count(2)
    keys(page, "a", "b", "a", "Enter")
    page.locator(".current").get_by_text("Mentions the platypus").click()
    assert marks(page) == ["1", "2"]
    page.get_by_role("button", name="Mark each apart").click()
    keys(page, "Enter", "Enter", "Enter", "0")
    assert marks(page) == ["1", "2", "1", "0"]
    save(page, seminar.out / "marking-1.json")
    assert [score for score, _ in seminar.scores().values()] == ["2", "3", "2", "1"]
    assert [seminar.feedback().count(f"✓ [{each}") for each in ("2] Men", "1] Is")] == [1, 2]


def test_the_same_words_for_other_numbers_are_joined_only_on_request(seminar, desk):
    seminar.download({name: seminar.wrote(name, "No idea.") for name in ("ann", "bob")})
    page = desk()
    expect(page.locator("article")).to_have_count(2)
    page.get_by_role("button", name="Mark them together").last.click()
    keys(page, "0")
    page.reload()
    assert marks(page) == ["0", "0"]


def test_files_and_students_are_settled_on_the_page(seminar, desk):
    module, canvas = Module(seminar), Canvas(CLASS, points=6)
    canvas.hand_in(ANN, b"%PDF", "scan.pdf")
    canvas.hand_in(BOB, seminar.wrote(DAN.id, why=None))
    canvas.hand_in(CAT, seminar.wrote(CAT.id, why=None), late=True)
    options = "--column", "Quiz", "--late-penalty", "5%/day", "--no-platform-penalty"
    assert "Doubts to settle: 3." in module.grade(canvas, *options)
    page = desk()
    assert Axe().run(page).violations_count == 0
    page.locator("article", has_text="scan.pdf").locator(".given").fill("4")
    borrowed = page.locator("article", has_text="belongs to")
    borrowed.locator(".whose").fill("nobody")
    expect(borrowed.locator(".fault")).to_contain_text("choose a student")
    borrowed.locator(".whose").fill(BOB.id)
    borrowed.locator("select").focus()
    keys(page, "n", "2")
    page.locator("article", has_text="Wu, Dan").get_by_label("Excused").check()
    expect(page.locator("#progress")).to_contain_text("Nothing is left")
    save(page, seminar.out / "marking-1.json")
    assert "Nothing is left" in coursekit("grade", seminar.out)
    assert module.upload(canvas)[0] == {ANN: 4, BOB: 1, CAT: 0.4}
    assert module.column("state")[3] == "excused"

    page.reload()
    page.locator("article", has_text="Wu, Dan").get_by_label("Excused").uncheck()
    save(page, seminar.out / "marking-2.json")
    coursekit("grade", seminar.out)
    assert module.column("state")[3] == "missing"
