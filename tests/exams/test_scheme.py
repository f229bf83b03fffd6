"""The scheme agrees with the grader, and the tables are enough to earn its marks."""

import numpy as np
import pytest
from scipy.stats import chi2, norm

from coursekit.exercises import Number, Problem
from coursekit.exercises.sets import shipped_sets
from coursekit.teaching.exams.papers import Candidate, fresh_paper
from coursekit.teaching.exams.scheme import entries
from coursekit.teaching.exams.selection import select
from coursekit.teaching.exams.tables import for_tables, is_readable, is_served, tables_for


def number(text):
    return float(text.replace("−", "-"))


def problem_of(*parts, shown=()):
    return for_tables(Problem(shown=shown, parts=parts, hints=[], working=[]), "either")


def table(problem, title):
    found = [each.rows for each in tables_for([problem]) if title in each.title]
    return [found[0][0], *(row for rows in found for row in rows[1:])]


@pytest.mark.parametrize("settings", [{}, {"places": 1}, {"digits": 2}, {"within": 0.0004}])
def test_a_printed_range_is_the_graders(settings):
    for right in np.random.default_rng(0).uniform(-3, 3, 50):
        part = Number("x", "", right, **settings)
        low, high = part.ends(right)
        step = 10.0 ** -len(low.partition(".")[2])
        assert part.agrees(number(low), right) and part.agrees(number(high), right)
        assert not part.agrees(number(low) - step, right)
        assert not part.agrees(number(high) + step, right)


def test_the_range_allows_for_earlier_answers_rounded_as_asked():
    shares = Number("shares", "", [0.26849, 0.09049])
    count = Number("count", "", lambda shares: 900 * shares.sum(), places=1)
    _, entry = entries(problem_of(shares, count))
    assert entry.accept == [
        "Accept 322.9 to 323.2",
        "If worked from rounded answers, 322.2 to 324.0",
    ]


@pytest.mark.parametrize("places", [2, 3, 4])
def test_an_area_read_from_the_normal_table_is_accepted(places):
    for z in np.random.default_rng(0).uniform(0, 3.9, 100):
        problem = problem_of(
            Number("p", "The two-sided p-value.", 2 * norm.sf(z), places=places),
            Number("below", "P(Y = 0) under the probit link.", norm.cdf(z), places=places),
        )
        tenths, hundredths = divmod(round(100 * z), 10)
        area = float(table(problem, "Φ")[1 + tenths][1 + hundredths])
        for part, read in zip(problem.parts, [2 * (1 - area), area], strict=True):
            low, high = map(number, part.ends(part.answer))
            assert low <= round(read, places) <= high


def test_the_chi_squared_table_gives_the_schemes_bracket():
    random, read = np.random.default_rng(0), 0
    for df in range(1, 121, 2):
        statistic = chi2.isf(10 ** random.uniform(-5, -0.1), df)
        part = Number("p", "Its p-value.", chi2.sf(statistic, df), digits=2)
        problem = problem_of(part, shown=[f"G² has {df} degrees of freedom."])
        if is_readable(problem):
            header, *rows = table(problem, "χ²")
            levels = ["1", *header[1:], "0"]
            passed = sum(round(statistic, 2) > float(value) for value in rows[df - 1][1:])
            assert next(entries(problem)).answer == f"{levels[passed + 1]} < p < {levels[passed]}"
            read += 1
    assert read > 50


def test_the_solution_says_which_table_a_p_value_needs():
    p = Number("p", "The p-value of Wald's test.", 0.03)
    double = Number("double", "Twice that.", lambda p: 2 * p)
    problem = Problem(parts=[p, double], hints=[], working=[])
    assert next(entries(for_tables(problem, "normal"))).answer == "0.030"
    assert next(entries(for_tables(problem, "χ²"))).answer == "0.025 < p < 0.05"
    assert is_served(problem, "normal") and not is_served(problem, "χ²")
    assert not is_served(
        Problem(parts=[Number("x", "The power.", 0.8)], hints=[], working=[]), "χ²"
    )
    sections, _ = select(["04-reading-a-fit:3", "05-likelihood-ratio-tests:3", "11-separation:3"])
    assert [each.tails for each in sections] == [{1: "normal"}, {2: "χ²"}, {3: "either"}]


@pytest.mark.parametrize("name", [name for name in shipped_sets() if name[:3] in ("05-", "rev")])
def test_a_course_set_gives_fair_papers_whose_answers_are_in_range(name):
    sections, _ = select([name])
    for copy in range(1, 4):
        paper = fresh_paper("seed", sections, Candidate(copy=copy), set())
        for problem in paper.problems.values():
            assert problem.flaw() is None
            for entry in entries(problem):
                assert entry.answer not in [slip.value for slip in entry.slips]
                if entry.accept and entry.accept[0].startswith("Accept"):
                    ranges = entry.accept[0].removeprefix("Accept ").split("; ")
                    for value, ends in zip(entry.answer.split(", "), ranges, strict=True):
                        low, high = map(number, ends.split(" to "))
                        assert low <= number(value) <= high


def test_a_part_can_declare_its_table_in_any_words(tmp_path):
    key = tmp_path / "own.key.py"
    key.write_text(
        "from coursekit.exercises import Number, Problem, question\n"
        "@question('Chances')\n"
        "def chances(draw):\n"
        "    return Problem(shown=[str(draw.integer(1, 99))], parts=[\n"
        "        Number('a', 'How likely?', 0.03, table='normal'),\n"
        "        Number('b', 'How surprising, by Wald?', 0.03, table='chi2'),\n"
        "        Number('c', 'The cut-off.', 5.991, table='chi2')])\n"
    )
    sections, _ = select([str(key)])
    (problem,) = fresh_paper("seed", sections, Candidate(copy=1), set()).problems.values()
    assert [entry.answer for entry in entries(problem)] == ["0.030", "0.025 < p < 0.05", "5.991"]
    assert table(problem, "Φ") and table(problem, "χ²")


def test_two_mistakes_that_the_table_cannot_tell_apart_stop_no_paper():
    sections, _ = select(["11-separation:3"])
    (problem,) = fresh_paper("seed", sections, Candidate(copy=1), set()).problems.values()
    assert problem.flaw() and problem.flaw(between_mistakes=False) is None
