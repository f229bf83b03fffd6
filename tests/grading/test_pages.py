"""The feedback pages and the class report."""

import json
import re

import pytest
from bs4 import BeautifulSoup

from coursekit.exercises.sets import load_set, shipped_sets
from coursekit.teaching.grading.batch import grade_all
from coursekit.teaching.grading.intake.download import collect
from coursekit.teaching.grading.reports.class_summary import commonest_mistakes, hardest_questions
from coursekit.teaching.grading.reports.rendering import question_html
from tests.exercises.solved_copy import solved_copy
from tests.grading.classroom import answer_cell, coursekit


def test_a_page_explains_one_students_work_and_shows_nobody_elses(room):
    room.hand_in("ann.ipynb", room.halved("ann"))
    room.hand_in("twin.ipynb", room.solved("bob"))
    room.hand_in("bob.ipynb", room.solved("bob"))
    room.grade()
    page = room.page("ann")
    working = {who: room.quiz.problem(1, who).working[0] for who in ("ann", "bob")}
    assert all(text in page for text in ("4 out of 6", "You divided by 2.", working["ann"]))
    assert not any(text in page for text in ("bob", "href", working["bob"]))
    for path in room.out.glob("feedback/quiz-bob-*"):
        page = path.read_text(encoding="utf-8")
        assert ("twin.ipynb" in page) != ("bob.ipynb" in page)


def test_the_report_ranks_questions_and_counts_mistakes(room):
    unsaved = room.halved("dan")
    answer_cell(unsaved, 3).outputs = []
    work = [room.halved("ann"), room.solved("bob", {2: {"more": 0}}), room.solved("cat"), unsaved]
    for number, notebook in enumerate(work):
        room.hand_in(str(number), notebook)
    grades = grade_all(collect(room.hand_ins), [room.quiz])
    assert [(q.number, q.earned, list(q.outcomes.values())) for q in hardest_questions(grades)] == [
        (1, 0.5, [2, 0, 2, 0]),
        (2, 0.75, [3, 0, 1, 0]),
        (3, 1, [3, 0, 0, 0]),
    ]
    (mistake,) = commonest_mistakes(grades)
    assert (mistake.title, mistake.count, mistake.questions) == ("Halved, not doubled", 2, [1])


def test_the_report_counts_each_student_once(room):
    work = [room.solved("07"), room.solved("7", {2: {"more": None}}), room.solved("7")]
    for number, notebook in enumerate([*work, room.halved(""), room.halved("")]):
        room.hand_in(str(number), notebook)
    room.grade()
    report = " ".join((room.out / "report.html").read_text(encoding="utf-8").split())
    assert "Students with answers: 3," in report and "the mean is 4.7," in report


def test_a_page_states_each_question_and_marks_the_right_option(room):
    questions = load_set("06-cumulative-logits")
    room.hand_in("ann.ipynb", solved_copy(questions, "ann", {1: {"fifth": None}}))
    coursekit("grade", room.hand_ins, "--out", room.out)
    (page,) = (path.read_text(encoding="utf-8") for path in room.out.glob("feedback/*"))
    assert "Another clinic has counted its patients" in page and "Why." not in page
    assert "nothing to model" in re.search(r'<li class="right-option">.*', page)[0]


def test_the_courses_maths_is_readable_on_a_page():
    for questions in map(load_set, shipped_sets()):
        for question in questions.questions:
            assert not re.search(r"[\\$]", question_html(questions, question.number)), question.seed


def stated(room, text):
    solved = room.quiz.notebook.read_text(encoding="utf-8")
    edited = solved.replace("## Question 1", json.dumps(f"## Question 1\n{text}")[1:-1])
    room.quiz.notebook.write_text(edited, encoding="utf-8")
    return BeautifulSoup(question_html(room.quiz, 1), "html.parser")


def test_a_questions_text_stays_text(room):
    page = stated(room, r"<b>It</b> costs $5 or $6. [See](a.html) $\text{<b>}<\href{a.html}{x}$.")
    assert page.text.strip() == "<b>It</b> costs $5 or $6. See <b><x."
    assert not page.select("b, [href]")


def test_a_lecturers_maths_is_typeset_or_shown_as_typed(room):
    lines = r"$$\begin{aligned}a &= 1 \\ b &= 2\end{aligned}$$"
    page = stated(room, rf"$\frac{{\hat p}}{{n}}$, $\unheard x$, $x^$ and {lines}")
    assert page.select_one("mfrac mover mi").text == "p"
    assert [row.text for row in page.select("mtr")] == ["a=1", "b=2"]
    assert [code.text for code in page.select("code")] == [r"\unheard x", "x^"]


@pytest.mark.browser
def test_pages_open_from_disk_and_keep_students_text_as_text(room, page):
    markup = "<marquee>x</marquee>"
    room.hand_in("a&amp;b.ipynb", room.solved(f"../{markup}", {1: {"twice": markup}}))
    room.hand_in("ann.ipynb", room.halved("ann"))
    room.grade()
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((room.out / "report.html").as_uri())
    bars = [bar.bounding_box()["width"] for bar in page.locator(".bar .outcome-1").all()]
    assert bars[0] == 0 < bars[1] == bars[2]
    assert "Halved, not doubled" in page.inner_text("main")
    assert markup in page.inner_text("main")
    page.set_viewport_size({"width": 320, "height": 640})
    clipped = "parts => parts.filter(part => part.scrollWidth > part.clientWidth).length"
    assert page.locator("html, section, th, td").evaluate_all(clipped) == 0
    page.get_by_role("link", name="a&amp;b.ipynb").click()
    page.wait_for_url("**/feedback/*")
    assert page.inner_text("main").count(markup) == 2
    assert [url.partition(":")[0] for url in requests] == ["file", "file"]
