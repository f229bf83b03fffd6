"""A students' handout gives away no blank's answer, however its lesson is laid out."""

import re
from base64 import b64encode

import pytest
from bs4 import BeautifulSoup

from coursekit.teaching.publish.lessons.gaps import answers_in, with_gaps
from coursekit.teaching.publish.lessons.handout import handout
from coursekit.teaching.publish.lessons.kernel_extension import LABELS
from tests.publish.courses import FOLDING, picture, showing, text

QUESTION = text("## Odds\n\nThe logit is $-0.563$. Find the probability.")
WORKING = text(r"$\hat\pi = \frac{0.569}{1 + 0.569} = 0.363$, so reject.", tags=["by-hand"])
RED = b64encode(picture("red")).decode()


def figure(labels="", **metadata):
    return showing("image/png", RED, more={LABELS: labels}, **metadata)


@pytest.fixture
def copies(read):
    def students_and_lecturers(*cells):
        lesson = read(*cells)
        pages = (handout(lesson, filled) for filled in (False, True))
        return [str(BeautifulSoup(page, "html.parser").main) for page in pages]

    return students_and_lecturers


NEXT_SLIDE, NEXT_SECTION = text("### Next"), text("## Later")


@pytest.mark.parametrize(
    ("cells", "secret"),
    [
        ([text("So we reject it, numbat.")], "numbat"),
        ([NEXT_SLIDE, showing("text/plain", "numbat")], "numbat"),
        ([showing("text/html", "<p>numbat</p>"), text(f"And this?\n\n{FOLDING}")], "numbat"),
        ([NEXT_SLIDE, figure()], "<img"),
        ([NEXT_SLIDE, text(f"![Red](data:image/png;base64,{RED})")], "<img"),
        ([text("### It is numbat\n\nWorking.", tags=["by-hand"])], "numbat"),
        ([text("### It is numbat\n\nWorking.", "slide", tags=["by-hand"])], "numbat"),
        ([text("### Next\n\nAbout 0.36, then.")], "0.36"),
        ([text("## Later\n\nIt was 0.363.")], "0.363"),
        ([text("## Later\n\nIt was 0.363kg.")], "0.363"),
        ([text("## Later\n\n$a \\hspace{0.363cm} 0.363$")], "<mn>0.363"),
        ([text("## Why 0.363?")], "0.363"),
        ([text("## Later\n\nIt was 36.3%.")], "36.3"),
        ([text("## Later\n\nFrom $x = 0.363 + y$, go on.")], "0.363"),
        ([NEXT_SECTION, showing("text/plain", "[0.36285 0.63715]")], "0.36285"),
        ([NEXT_SECTION, showing("text/html", "<table><td>3.63e-01</td></table>")], "3.63"),
        ([NEXT_SECTION, showing("text/plain", "True", source="close(p, 0.363)")], "0.363"),
        ([NEXT_SECTION, figure("p = 0.363")], "<img"),
        ([NEXT_SECTION, figure(alt="A bar of height 0.363.")], "<img"),
    ],
)
def test_what_follows_a_blank_does_not_give_its_answer(copies, cells, secret):
    students, lecturers = copies(QUESTION, WORKING, *cells)
    assert secret in lecturers
    assert secret not in students
    assert "0.563" in students


def test_a_result_that_is_printed_before_its_blank_is_a_gap_there_too(copies):
    students, _ = copies(showing("text/plain", "odds 0.123  p 0.3629"), QUESTION, WORKING)
    assert "odds 0.123  p ______" in students


def test_the_rest_of_a_cell_after_a_folding_answer_is_left_off(copies):
    students, _ = copies(text(f"## Try\n\nWhat? <!-- quokka -->\n\n{FOLDING}\n\nYes, a quokka."))
    assert "What?" in students
    assert "quokka" not in students


def test_what_gives_nothing_away_stays(copies):
    students, _ = copies(
        QUESTION,
        WORKING,
        text(f"And at $-0.563 + 1$?\n\n{FOLDING}"),
        showing("text/plain", "by chance 0.363", tags=["on-handout"]),
        text("### Next\n\nMore prose."),
        text("## 36. Later (36 min)"),
        showing("text/plain", "a new 0.36 and 0.777"),
        figure("0.777"),
    )
    for kept in ("And at", "by chance 0.363", "More prose.", "36 min", "0.36 and 0.777", "<img"):
        assert kept in students
    assert students.count('class="space"') == 2


@pytest.mark.parametrize(
    ("working", "later", "expected"),
    [
        (r"20 - 8 = 12", "On 12 df, in 120 rows, $x_{12}$", "On __ df, in 120 rows, $x_{12}$"),
        (r"p = 3.03 \times 10^{-5}", "p is 3.03e-05", "p is ________"),
        ("0.001", "{p:.1%} is 0.1%, or .001", "{p:.1%} is ___%, or ____"),
        ("TN = 9,405", "9405 and 405", "____ and 405"),
        ("-2.16", "is -2.164, and 1 - 2.16", "is ______, and 1 - ____"),
        ("4.046 + 1 = 5.046", "4.046 and 5.05", "4.046 and ____"),
        (r"a \\[0.45em] 0.45", r"\\[0.45em] 0.450", r"\\[0.45em] _____"),
    ],
)
def test_a_number_is_known_however_it_is_written(working, later, expected):
    _, answers = answers_in(working, question="The slope is 4.046.", earlier="")
    assert with_gaps(later, answers) == expected


@pytest.mark.parametrize(("first", "is_printed"), [("0.363", True), ("1", False), ("yes", False)])
def test_a_table_of_numbers_that_holds_the_answer_loses_only_that(copies, first, is_printed):
    table = f"<table><tbody><tr><td>{first}</td></tr><tr><td>0.777</td></tr></tbody></table>"
    students, _ = copies(QUESTION, WORKING, NEXT_SLIDE, showing("text/html", table))
    assert ("0.777" in students, "See the slide" not in students) == (is_printed, is_printed)
    assert "0.363" not in students


def test_a_later_section_loses_only_numbers_that_are_too_exact_for_chance(copies):
    working = text("$668.33 + 12 = 680.33$, $20 - 6 = 14$ and $10 / 20 = 0.5$.", tags=["by-hand"])
    numbers = "Rows 12 and 14, $r$ of 0.5, and 680.33"
    students, _ = copies(QUESTION, working, NEXT_SLIDE, text(numbers), NEXT_SECTION, text(numbers))
    near, far = students.split("Later")
    assert "Rows _____ and _____" in near
    assert "of _____, and _____" in near
    assert "Rows 12 and 14" in far
    assert "of 0.5, and _____" in far


def test_the_lecturers_copy_names_each_gap_outside_the_working(copies):
    kept = text("By chance, 0.569.", tags=["on-handout"])
    later = text("It was 36.3%, or $0.363$, not 0.777.")
    students, lecturers = copies(QUESTION, WORKING, NEXT_SECTION, later, kept)
    assert re.findall("gaps for (.*?)</p>", lecturers) == ["36.3; 0.363."]
    assert "gaps for" not in students
