"""The practice pages of a published course, as a student uses them, with the network off."""

import csv
import gzip
import json
import re
import shutil
from base64 import b64decode

import nbformat
import numpy as np
import pytest
from nbformat import v4
from playwright.sync_api import expect
from typer.testing import CliRunner

from coursekit.cli import app
from coursekit.exercises import Choice, Label
from coursekit.exercises.marking import mark_set
from coursekit.exercises.saved.closed_set import QUESTIONS
from coursekit.exercises.saved.notebook import read_saved
from coursekit.exercises.sets import load_set
from coursekit.teaching.homework.keeping import keep_draws
from coursekit.teaching.homework.student_copy import student_files
from coursekit.teaching.platforms.gradescope.results import results
from coursekit.teaching.publish.pages.assets import shared_assets
from coursekit.teaching.publish.practice.page import practice_page
from tests.browser import OLDEST
from tests.exercises.helpers import documented_set, tagged
from tests.exercises.solved_copy import solved_copy
from tests.grading.sandboxed import needs_sandbox
from tests.jupyterlab import PATIENCE
from tests.lessons.course import ROOT
from tests.publish.checks import Visitor, broken_links
from tests.publish.conftest import build_once
from tests.publish.courses import text, write_lesson
from tests.sweeps import sampled

SOFTMAX = load_set("02-softmax")
PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True, "is_mobile": True}
DESK = {"viewport": {"width": 1920, "height": 1080}}
NO_LESSONS = {"assets/outline.js": b""}
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def write_course(course):
    """Set 2, and a lecturer's own closed set."""
    write_lesson(
        course, "02-softmax", text("# Softmax\n\nDo [the test](../exercises/votes.ipynb).")
    )
    (course / "exercises").mkdir()
    shutil.copy(ROOT / "exercises" / "02-softmax.ipynb", course / "exercises")
    votes = load_set(documented_set(course / "solutions"))
    for name, content in student_files(votes, closed=True).items():
        (course / "exercises" / name).write_bytes(content)


@pytest.fixture(scope="module")
def built(chromium, shared):
    return build_once(shared / "practice-course", write_course)


class Student(Visitor):
    def start(self, path, typed_id):
        self.open(path)
        self.page.get_by_label("Your student ID").fill(typed_id)
        self.press("Start")

    def press(self, name, question=None):
        within = self.page.locator(f"#q{question}") if question else self.page
        button = within.get_by_role("button", name=name, exact=True)
        button.tap() if self.page.viewport_size["width"] < 500 else button.click()

    def part(self, question, name):
        return self.page.locator(f"#q{question} fieldset[name=part-{name}]")

    def boxes(self, question, name):
        return self.part(question, name).locator("input").all()

    def answer(self, question, problem, **instead):
        """The right answers, on a keypad with a decimal comma and no minus."""
        for part in problem.parts:
            value = instead.get(part.name, problem.answers[part.name])
            if isinstance(part, Choice | Label):
                words = part.options[value] if isinstance(part, Choice) else str(value)
                self.part(question, part.name).locator(
                    f"[value={json.dumps(words, ensure_ascii=False)}]"
                ).check()
                continue
            for box, x in zip(self.boxes(question, part.name), np.ravel(value), strict=True):
                box.fill(f"{abs(x):.4f}".replace(".", ","))
                if x < 0:
                    box.locator("xpath=../../button").tap()

    def download(self, folder, notebook=None):
        with self.page.expect_download() as download:
            self.choose(notebook) if notebook else self.press("Download my hand-in")
        download.value.save_as(path := folder / download.value.suggested_filename)
        nbformat.validate(json.loads(path.read_bytes()))
        return path

    def choose(self, notebook):
        with self.page.expect_file_chooser() as chooser:
            self.press("Add to my notebook…")
        chooser.value.set_files(notebook)


@pytest.fixture
def student(browser, request):
    with browser.new_context(offline=True, **getattr(request, "param", PHONE)) as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.add_init_script(OLDEST)
        yield (student := Student(context.new_page()))
        assert student.errors == []


def graded(path, *options):
    out = path.parent / f"marks of {path.stem}{len(options)}"
    done = CliRunner().invoke(app, ["grade", str(path), "--out", str(out), *map(str, options)])
    assert done.exit_code == 0, done.output
    return next(csv.DictReader((out / "grades.csv").read_text("utf-8-sig").splitlines()))


def test_set_2_on_a_phone_from_an_empty_start_to_a_graded_hand_in(built, student, tmp_path):
    page = student.open(built.site / "index.html")
    page.get_by_role("link", name="Practice", exact=True).first.tap()
    page.get_by_label("Your student ID").fill(" AB123 ")
    student.press("Start")
    first = SOFTMAX.problem(1, "ab123")
    expect(page.locator("#q1")).to_contain_text(first.shown[0])
    expect(page.locator("#q3")).to_contain_text("This question needs the notebook.")

    # A named mistake costs its mark once, and is put right.
    odds = first.answers["odds"]
    student.answer(1, first, total=odds.sum(), probabilities=np.r_[1, odds] / odds.sum())
    student.press("Check", 1)
    expect(student.part(1, "total")).to_contain_text(next(iter(first.parts[1].mistakes)).advice)
    expect(student.part(1, "probabilities")).to_contain_text("this follows from your earlier")
    for words in ["Hint", "Another hint", "Another hint", "Worked solution"]:
        student.press(words, 1)
    expect(page.locator("#q1")).to_contain_text(first.working[0])
    for number in (1, 2, 4, 6, 7):
        student.answer(number, SOFTMAX.problem(number, "ab123"))
        student.press("Check", number)

    student.press("Fresh numbers", 1)
    expect(page.locator("#q1")).not_to_contain_text(first.shown[0])
    student.answer(1, first, total=99)
    page.reload()
    expect(page.locator("#progress")).to_contain_text(
        "Your checked answers earn 16 of the 16 marks"
    )
    expect(page.locator("#progress")).to_contain_text("The whole set is out of 25.")
    hand_in = student.download(tmp_path)
    row = graded(hand_in)
    assert (row["student"], row["score"], row["status"]) == ("ab123", "16", "ok")
    student.press("Back to my numbers", 1)
    expect(page.locator("#q1 .outcome")).to_have_text("3 of 3 marks.")
    assert student.faults(built.site) == {}

    (tmp_path / "submission").mkdir()
    shutil.copy(hand_in, tmp_path / "submission")
    assert results(tmp_path / "submission", SOFTMAX, closed=False)["score"] == 16


@needs_sandbox
def test_a_rerun_gives_the_same_marks(built, student, tmp_path):
    student.start(built.site / "practice" / "02-softmax.html", "O'Néil 7")
    student.answer(4, SOFTMAX.problem(4, "o'néil 7"))
    student.boxes(1, "total")[0].fill("∞")
    row = graded(student.download(tmp_path), "--rerun")
    assert (row["student"], row["score"], row["status"]) == ("o'néil 7", "4", "ok")


@pytest.mark.parametrize(
    "student",
    sampled(
        [PHONE, PHONE | {"color_scheme": "dark"}, DESK, DESK | {"color_scheme": "dark"}], 2, seed=1
    ),
    indirect=True,
    ids=["phone", "dark phone", "desk", "dark desk"],
)
def test_the_page_fits_and_has_no_barriers(built, student):
    student.start(built.site / "practice" / "02-softmax.html", "ab123")
    student.boxes(1, "total")[0].fill("1,772")
    student.part(2, "meaning").locator("label").first.click()
    for name, question in [("Check", 1), ("Check", 2), ("Hint", 2), ("Fresh numbers", 4)]:
        student.press(name, question)
    assert student.page.evaluate(OVERFLOW) == 0
    assert student.barriers() == []
    student.press("1.772", 1)
    expect(student.boxes(1, "total")[0]).to_have_value("1.772")


def test_two_students_share_a_device(built, student):
    path = built.site / "practice" / "02-softmax.html"
    student.start(path, "007")
    student.boxes(1, "total")[0].fill("1.5")
    other = Student(student.page.context.new_page())
    other.start(path, "8")
    expect(other.boxes(1, "total")[0]).to_have_value("")
    other.boxes(1, "total")[0].fill("2.5")
    other.page.on("dialog", lambda dialog: dialog.accept())
    other.press("Remove my answers from this browser")
    other.start(path, "8")
    expect(other.boxes(1, "total")[0]).to_have_value("")
    other.press("Change ID")
    other.start(path, "7")
    expect(other.boxes(1, "total")[0]).to_have_value("1.5")
    other.boxes(1, "total")[0].fill("1.6")
    expect(student.boxes(1, "total")[0]).to_have_value("1.6")


def test_the_page_says_when_the_latest_answers_are_not_downloaded(built, student, tmp_path):
    student.start(built.site / "practice" / "02-softmax.html", "ab123")
    reminder = student.page.get_by_text("You have not downloaded your latest answers")
    expect(reminder).to_be_hidden()
    student.boxes(1, "total")[0].fill("1.5")
    expect(reminder).to_be_visible()
    student.download(tmp_path)
    expect(reminder).to_be_hidden()
    student.page.reload()
    expect(student.boxes(1, "total")[0]).to_have_value("1.5")
    expect(reminder).to_be_hidden()
    student.boxes(1, "total")[0].fill("1.6")
    expect(reminder).to_be_visible()


def test_a_page_that_cannot_save_says_so_and_asks_before_it_is_left(built, student):
    student.page.add_init_script("Storage.prototype.setItem = () => { throw new Error('full'); }")
    student.start(built.site / "practice" / "02-softmax.html", "ab123")
    expect(student.page.get_by_text("not letting the page save")).to_be_visible()
    student.boxes(1, "total")[0].fill("1.5")
    with student.page.expect_event("dialog") as asked:
        student.page.close(run_before_unload=True)
    assert asked.value.type == "beforeunload"
    asked.value.dismiss()


def test_answers_are_added_to_a_notebook_that_was_begun(built, student, tmp_path):
    begun = solved_copy(SOFTMAX, "ab123")
    blank = nbformat.read(ROOT / "exercises" / "02-softmax.ipynb", 4)
    at = next(i for i, cell in enumerate(blank.cells) if "q1.check" in cell.source)
    begun.cells[at] = blank.cells[at]
    (tmp_path / "mine").mkdir()
    nbformat.write(begun, mine := tmp_path / "mine" / "begun.ipynb")
    nbformat.write(solved_copy(SOFTMAX, "cd456"), theirs := tmp_path / "mine" / "theirs.ipynb")
    nbformat.write(v4.new_notebook(), empty := tmp_path / "mine" / "empty.ipynb")

    student.start(built.site / "practice" / "02-softmax.html", "ab123")
    student.answer(1, SOFTMAX.problem(1, "ab123"), total=99)
    student.answer(2, SOFTMAX.problem(2, "ab123"), logits=[9, 9])
    for path, words in [(theirs, "has the ID cd456"), (empty, "not this set's notebook")]:
        student.choose(path)
        expect(student.page.locator("#sent")).to_contain_text(words)
    once = student.download(tmp_path / "mine", mine)
    expect(student.page.locator("#sent")).to_contain_text("You have worked on question 2")
    assert graded(once)["score"] == str(SOFTMAX.out_of - 1)
    student.answer(1, SOFTMAX.problem(1, "ab123"))
    row = graded(student.download(tmp_path, once))
    assert (row["score"], row["status"]) == (str(SOFTMAX.out_of), "ok")


def test_of_two_devices_answers_the_newer_stay(built, student, browser, tmp_path):
    path, problem = built.site / "practice" / "02-softmax.html", SOFTMAX.problem(1, "ab123")
    student.start(path, "ab123")
    student.answer(1, problem, total=99)
    (tmp_path / "first").mkdir()
    with browser.new_context(offline=True, **DESK) as context:
        laptop = Student(context.new_page())
        laptop.start(path, "ab123")
        laptop.boxes(1, "total")[0].fill(f"{problem.answers['total']:.4f}")
        later = laptop.download(tmp_path / "first")
    merged = student.download(tmp_path, later)
    expect(student.page.locator("#sent")).to_contain_text("had newer answers to question 1")
    assert graded(merged)["score"] == str(SOFTMAX.questions[0].marks)
    student.boxes(1, "total")[0].fill("98")
    student.download(tmp_path, merged)
    expect(student.page.locator("#sent")).to_contain_text(
        "older answers to question 1 are replaced"
    )


def data_of(page):
    packed = re.search(r'id="set">(.*?)<', page.read_text("utf-8"))[1]
    return gzip.decompress(b64decode(packed)).decode()


def test_a_closed_set_records_answers_and_gives_none_away(built, student, tmp_path):
    votes, path = (
        load_set(built.course / "solutions" / "votes.ipynb"),
        built.site / "practice" / "votes.html",
    )
    problem = votes.problem(1, "ab123")
    student.start(path, "ab123")
    student.answer(1, problem)
    student.press("Record", 1)
    expect(student.part(1, "tie")).to_contain_text(f"Recorded: {problem.answers['tie']}")
    expect(student.page.locator("#q1 .actions button")).to_have_count(1)
    row = graded(student.download(tmp_path), "--set", votes.key)
    assert (row["score"], row["status"]) == ("4", "ok")

    secrets = [
        *problem.hints,
        *problem.working,
        "Those against are",
        f"{problem.answers['odds']:.6f}"[:-1],
    ]
    texts = [data_of(path), *(f.read_text("utf-8", "replace") for f in built.site.rglob("votes*"))]
    assert not [secret for secret in secrets for each in texts if secret in each]
    assert not re.search(r'"(right|also|follows|mistakes|whys|hints|working)"', data_of(path))
    assert broken_links(built.site) == []


def publish_votes(course, *edits, public=True):
    """The page of a lecturer's open set, and what `publish` says of it."""
    solved = documented_set(course / "solutions")
    key = solved.with_name("votes.key.py")
    for old, new in edits:
        assert old in key.read_text("utf-8")
        key.write_text(key.read_text("utf-8").replace(old, new), "utf-8")
        in_solved = solved.read_text("utf-8").replace(*(json.dumps(it)[1:-1] for it in (old, new)))
        solved.write_text(in_solved, "utf-8")
    if public:
        (course / "solutions" / "public.txt").write_text("votes \r\n", "utf-8-sig")
    handed_out = {f"exercises/{n}": c for n, c in student_files(load_set(key), False).items()}
    write(course, handed_out)
    keep_draws(key, load_set(key).questions)
    notebook = {"exercises/votes.ipynb": handed_out["exercises/votes.ipynb"]}
    files, remarks = practice_page(course, "votes", notebook)
    write(course / "site", files)
    return files, remarks


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def test_answers_outlast_a_reworded_key_and_new_numbers_are_pointed_out(student, tmp_path):
    write(tmp_path / "site", shared_assets() | NO_LESSONS)
    publish_votes(tmp_path)
    student.start(tmp_path / "site" / "practice" / "votes.html", "ab123")
    student.answer(1, load_set(tmp_path / "solutions" / "votes.ipynb").problem(1, "ab123"))
    student.press("Check", 1)

    publish_votes(tmp_path, ('"Zero"', '"<b>Nought</b> $x$"'), ("Of {voters}", "Of the {voters}"))
    student.page.reload()
    expect(student.page.locator("#q1 .outcome")).to_have_text("4 of 4 marks.")
    expect(student.page.locator("label:has(:checked)")).to_contain_text("<b>Nought</b> $x$")

    publish_votes(tmp_path, ("(80, 120)", "(180, 220)"))
    student.page.reload()
    expect(student.page.get_by_text("has changed since you typed")).to_be_visible()
    row = graded(student.download(tmp_path), "--set", tmp_path / "solutions" / "votes.key.py")
    assert "other numbers" in row["status"] and row["score"] == ""


def test_a_lecturers_open_set_gets_no_page_unasked(tmp_path):
    files, remarks = publish_votes(tmp_path, public=False)
    assert files == {}
    assert "list the solved set under `open` in course.toml" in remarks[0]


def test_a_closed_set_of_release_0_1_says_how_to_get_a_page(tmp_path):
    notebook = student_files(load_set(documented_set(tmp_path)), closed=True)["votes.ipynb"]
    old = (ROOT / "tests" / "exercises" / "release-0.1" / f"votes{QUESTIONS}").read_bytes()
    files = {"exercises/votes.ipynb": notebook, f"exercises/votes{QUESTIONS}": old}
    page, remarks = practice_page(tmp_path, "votes", files)
    assert page == {}
    assert "Run `coursekit exercises --closed` again." in remarks[0]


def test_nor_does_a_key_that_was_edited_in_a_clone(tmp_path, monkeypatch):
    write(tmp_path, {"solutions/02-softmax.key.py": SOFTMAX.key.read_bytes() + b"# Mine\n"})
    monkeypatch.setattr("coursekit.course.shipped.shipped_course", lambda: tmp_path)
    name = "exercises/02-softmax.ipynb"
    page, remarks = practice_page(tmp_path, "02-softmax", {name: (ROOT / name).read_bytes()})
    assert page == {}
    assert "would publish its answers" in remarks[0]


def test_the_page_is_light(built):
    assert (built.site / "practice" / "02-softmax.html").stat().st_size < 200_000


WORDS_AND_TICKS = """
from coursekit.exercises import Problem, Ticks, Written, question

@question("Say why")
def why(draw):
    odds = draw.integer(2, 90)
    parts = [
        Ticks("could", "Which could be odds?", [f"{odds}", "0.5"], wrong={"−1": "Too low."}),
        Written("meaning", "Say what they mean.", "For over against.", scheme={"Compares": 2}),
    ]
    return Problem(shown=[f"The odds are {odds}."], parts=parts)
"""


@pytest.mark.parametrize("closed", [False, True])
def test_writing_and_ticks_reach_the_grader_from_the_page(student, tmp_path, closed):
    key = tmp_path / "solutions/why.key.py"
    write(
        tmp_path, {"solutions/why.key.py": WORDS_AND_TICKS.encode(), "solutions/public.txt": b"why"}
    )
    files = {
        f"exercises/{name}": each for name, each in student_files(load_set(key), closed).items()
    }
    write(
        tmp_path / "site", shared_assets() | NO_LESSONS | practice_page(tmp_path, "why", files)[0]
    )
    student.start(tmp_path / "site/practice/why.html", "ab123")
    for option in load_set(key).problem(1, "ab123").parts[0].answer:
        student.part(1, "could").locator(f'[value="{option}"]').check()
    words = 'It is """<b>so</b>""", as \\beta > 0.\n\nÇa va 🙂'
    student.page.get_by_label("Say what they mean.").fill(words)
    student.press("Record" if closed else "Check", 1)
    student.page.reload()
    expect(student.page.get_by_label("Say what they mean.")).to_have_value(words)
    expect(student.page.get_by_text("For over against.")).to_have_count(0 if closed else 1)

    notebook = json.loads(student.download(tmp_path).read_bytes())
    (marked,) = mark_set(load_set(key), "ab123", read_saved(notebook).records)
    assert (marked.score, marked.waiting, marked.verdicts[1].saved) == (1, 2, {"text": words})
    names = {}
    exec(tagged(nbformat.from_dict(notebook), "answer")[0].source.partition("q1.check")[0], names)
    assert names["meaning"] == words


def test_a_page_that_may_run_no_script_says_what_to_do(built, browser):
    with browser.new_context(java_script_enabled=False) as context:
        page = context.new_page()
        page.goto((built.site / "practice" / "02-softmax.html").as_uri())
        notice = page.get_by_text("A preview inside Canvas")
        assert notice.is_visible() and "Download the page" in notice.inner_text()


def test_a_browser_that_is_too_old_says_so_and_takes_no_answers(built, student):
    student.page.add_init_script("delete window.DecompressionStream")
    page = student.open(built.site / "practice" / "02-softmax.html")
    expect(page.get_by_role("alert")).to_contain_text("This browser is too old")
    expect(page.get_by_label("Your student ID")).to_be_hidden()


ANY_LENGTH = """
from coursekit.exercises import Number, Problem, question

@question("List them", needs="calculator")
def listed(draw):
    logits = Number("logits", "Give the logits.", [-1.5] * draw.integer(2, 4))
    return Problem(parts=[logits, Number("first", "Give the first.", -1.5)])
"""


def test_a_phone_neither_zooms_in_on_a_box_nor_respells_its_numbers(student, tmp_path):
    write(tmp_path, {"logits.key.py": ANY_LENGTH.encode()})
    closed = student_files(load_set(tmp_path / "logits.key.py"), closed=True)
    files = {f"exercises/{name}": each for name, each in closed.items()}
    write(tmp_path, shared_assets() | NO_LESSONS | practice_page(tmp_path, "logits", files)[0])
    student.start(tmp_path / "practice/logits.html", "ab123")
    for selector in ("#id", "#q1 textarea", "#q1 input"):
        box = student.page.locator(selector)
        assert box.evaluate("box => parseFloat(getComputedStyle(box).fontSize)") >= 16
        expect(box).to_have_attribute("spellcheck", "false")  # and so no smart punctuation
