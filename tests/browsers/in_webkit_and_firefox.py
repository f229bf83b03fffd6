"""The same steps in Safari's engine and in Firefox. `nox -s browsers` runs this."""

import shutil

import numpy as np
import pytest
from selenium.webdriver import Keys

from coursekit.exercises.sets import load_set
from tests.browsers.engines import User, firefox, webkit
from tests.course.sites import serving
from tests.grading.classroom import coursekit, read_grades
from tests.grading.seminar import Seminar
from tests.lessons.course import ROOT
from tests.publish.courses import publish

HOMEWORK = """\
from coursekit.exercises import Number, Problem, Written, question


@question("A logit", needs="calculator")
def logit(draw):
    x = draw.integer(100, 900)
    eta = Number("eta", "The logit.", -x / 100, places=2)
    return Problem(shown=[f"The logit is minus {x} hundredths."], parts=[eta])


@question("Its sign", needs="calculator")
def sign(draw):
    why = Written("why", "Why is it negative?", "The odds are under 1.", scheme={"Odds": 2})
    return Problem(parts=[why])
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Lesson 2, its set and a closed homework, published in site/."""
    course = tmp_path_factory.mktemp("course")
    for folder in ("notebooks", "exercises"):
        (course / folder).mkdir()
        shutil.copy(ROOT / folder / "02-softmax.ipynb", course / folder)
    (course / "quiz").mkdir()
    (course / "quiz/hw1.key.py").write_text(HOMEWORK, encoding="utf-8")
    for names in ([], ["quiz/hw1.key.py"]):
        done = publish(course, *names, "--out", "site", "--no-pdf")
        assert done.returncode == 0, done.stdout
    return course


@pytest.fixture(params=["served", "on disk"])
def site(request, course):
    with serving(course / "site") as address:
        yield address if request.param == "served" else f"{(course / 'site').as_uri()}/"


@pytest.fixture
def theme():
    return "light"


@pytest.fixture(params=[webkit, firefox])
def user(request, theme, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    with request.param(home, theme) as driver:
        driver.set_window_size(1280, 960)
        yield User(driver, home)


def graded(hand_in, *options):
    """Whose it is, its marks for question 1, and its status."""
    marks = hand_in.parent / "marks"
    coursekit("grade", hand_in, "--out", marks, *options)
    (row,) = read_grades(marks)
    return row["student"], row["q1"], row["status"]


def test_practice_is_marked_survives_a_reload_and_is_handed_in(user, site):
    user.driver.get(f"{site}practice/02-softmax.html")
    user.type("#id", "AB123", Keys.ENTER)
    answers = load_set("02-softmax").problem(1, "ab123").answers
    typed = [f"{x:.4f}" for answer in answers.values() for x in np.ravel(answer)]
    user.reach("#q1 input")
    for box, text in zip(user.visible("#q1 input"), typed, strict=True):
        box.send_keys(text)
    user.click("#q1 button", "Check")
    user.find("#q1 .outcome", "3 of 3 marks.")

    user.driver.refresh()
    user.find("#q1 .outcome", "3 of 3 marks.")
    assert [box.get_property("value") for box in user.visible("#q1 input")] == typed
    user.click("button", "Download my hand-in")
    assert graded(user.downloaded("02-softmax-ab123.ipynb")) == ("ab123", "3", "ok")


def test_closed_homework_is_taken_up_in_a_new_window_and_graded(user, site, course):
    key = course / "quiz/hw1.key.py"
    eta = load_set(key).problem(1, "ab123").answers["eta"]
    user.driver.get(f"{site}practice/hw1.html")
    user.type("#id", "ab123", Keys.ENTER)
    user.type("#q1 input", f"{eta:.2f}")
    user.type("#q2 textarea", "It's less likely than not.")

    user.driver.switch_to.new_window("window")
    user.driver.get(f"{site}practice/hw1.html")
    user.type("#id", "ab123", Keys.ENTER)
    assert user.find("#q2 textarea").get_property("value") == "It's less likely than not."
    user.click("button", "Download my hand-in")
    hand_in = user.downloaded("hw1-ab123.ipynb")
    assert graded(hand_in, "--set", key) == ("ab123", "1", "awaits marking")


def test_a_lessons_notebook_is_downloaded(user, site, course):
    user.driver.get(f"{site}lessons/02-softmax.html")
    user.click(".materials a", "Notebook")
    published = course / "site/notebooks/02-softmax.ipynb"
    assert user.downloaded("02-softmax.ipynb").read_bytes() == published.read_bytes()


def expect_a_move(user, explorer, act):
    """The caption changes, and so does more of the picture than a handle covers."""
    caption, picture = f"{explorer} .ck-caption", f"{explorer} .ck-picture"
    words, before = user.find(caption).text, user.settled_pixels(picture)
    act()
    user.wait_for(lambda: user.find(caption).text != words, "another caption")
    user.wait_for(lambda: np.sum(abs(user.pixels(picture) - before) > 32) > 44**2, "a new picture")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_an_explorer_follows_its_slider_and_a_drag(user, site, theme):
    user.driver.get(f"{site}lessons/02-softmax.html")
    user.reach(".ck-explorer")
    picture = user.settled_pixels(".ck-picture")
    assert (np.median(picture) < 128) == (theme == "dark")
    assert np.ptp(picture) > 150  # Its ink stands out.
    expect_a_move(user, ".explorer", lambda: user.drag(".ck-slider input", -80, 0))
    expect_a_move(user, ".explorer", lambda: user.drag(".ck-handle", 0, 80))


def test_search_leads_to_a_section(user, site):
    user.driver.get(f"{site}search.html")
    user.type("#query", "predicted typ")
    user.click("#results a", "From probabilities to a predicted type")
    heading = user.find("h2:target", "From probabilities to a predicted type")
    in_view = "return Math.abs(arguments[0].getBoundingClientRect().top) < innerHeight"
    user.wait_for(lambda: user.driver.execute_script(in_view, heading), "the section")


def test_a_deck_advances_and_its_slider_works(user, site):
    user.driver.get(f"{site}slides/02-softmax.html")
    user.find(".present h1", "softmax")
    user.press(Keys.ARROW_RIGHT)
    user.find(".present .count", "2")

    def turn_to_an_explorer():
        return user.visible(".present .ck-slider input") or user.press(Keys.ARROW_RIGHT)

    user.wait_for(turn_to_an_explorer, "a slide with an explorer")
    slide = user.find(".present .count").text
    expect_a_move(user, ".present", lambda: user.type(".present .ck-slider input", Keys.END))
    assert user.find(".present .count").text == slide


@pytest.mark.parametrize("served", [True, False], ids=["served", "on disk"])
def test_the_marking_pages_save_reaches_the_marks(user, served, tmp_path):
    seminar = Seminar(tmp_path)
    assert seminar.download({"ann": seminar.wrote("ann")})["ann"][1] == "awaits marking"
    with serving(seminar.out) as address:
        folder = address if served else f"{seminar.out.as_uri()}/"
        user.driver.get(f"{folder}marking.html")
        user.type(".given", "2.5")
        user.type(".remark", "Say more.")
        user.driver.refresh()
        user.click("button", "Save")
        shutil.move(user.downloaded("marking-*.json"), seminar.out)
    assert seminar.scores() == {"ann": ("3.5", "ok")}
    assert "Say more." in seminar.feedback()
