"""The page and the grader give the same verdicts, in the same words, on every variant."""

import json
import random
from collections import Counter

import nbformat
import numpy as np
import pytest
from nbformat import v4

from coursekit.exercises import Choice, Label, Ticks, Written
from coursekit.exercises.marking import mark
from coursekit.exercises.questions.calculator import needs
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.saved.records import read_record
from coursekit.exercises.sets import load_set, shipped_sets
from coursekit.teaching.publish.practice.page import Offered, set_data
from coursekit.teaching.publish.practice.variants import open_variant

CHECK = """(set, attempts) => attempts.map(([number, variant, typed]) => {
    const { variants } = set.questions.find((each) => each.number === number);
    const problem = unpacked(variants, variant);
    const { entries, saved } = answersIn(problem.parts, typed, false);
    const { numbers, ...seen } = askedIn(problem);
    const whose = { format: 1, set: set.name, student: "" };
    const record = { ...whose, question: number, numbers, answers: saved, seen };
    return [record, mark(problem.parts, entries, set.advice)];
})"""


def slips(value, places):
    """What students do to a right number, and numbers on either side of the tolerance."""
    last = 10.0**-places
    edges = [value.round(places) + steps * last for steps in (-3, -2, 2, 3)]
    one_off = np.where(np.arange(value.size).reshape(value.shape) == 0, value + 1, value)
    return [*edges, -value, np.flip(value), 100 * value, 0 * value, value.round(1), one_off]


def attempt(problem, chance):
    """What a student types who is sometimes right, and goes on from their own answers."""
    own, typed = {}, {}
    for part in problem.parts:
        value = own[part.name] = led_to(part, part.answer, own, problem)
        if (luck := chance.random()) < 0.1:
            continue
        if isinstance(part, Written):
            typed[part.name] = ['It is "so",\nas \\beta > 0.']
        elif isinstance(part, Ticks):
            letters = (
                value if luck < 0.4 else chance.sample(list(part.options), chance.randint(1, 3))
            )
            typed[part.name] = [part.options[letter] for letter in letters]
        elif isinstance(part, Choice):
            own[part.name] = chance.choice(list(part.options))
            typed[part.name] = [part.options[own[part.name]]]
        elif isinstance(part, Label):
            own[part.name] = chance.choice(part.among)
            typed[part.name] = [str(own[part.name])]
        else:
            if luck < 0.35 and part.mistakes:
                slip = led_to(part, chance.choice(list(part.mistakes.values())), own, problem)
                value = slip if slip.shape == value.shape else value
            elif luck < 0.6:
                value = chance.choice(slips(value, part.places))
            form = f".{part.digits}g" if part.digits else f".{part.places}f"
            typed[part.name] = [format(x, form) for x in np.ravel(np.nan_to_num(value, nan=1))]
            own[part.name] = np.array(typed[part.name], dtype=float).reshape(value.shape)[()]
    return typed


def led_to(part, method, own, problem):
    try:
        return part.worked(method, own)
    except (ArithmeticError, ValueError):
        return problem.answers[part.name]


def both_verdicts(js, questions, variants):
    """The page's verdict and the grader's, on each part of an attempt at each of these variants."""
    offered, attempts, chance = [], [], random.Random(questions.name)
    for question, need in zip(questions.questions, needs(questions).values(), strict=True):
        problems = [] if need == "notebook" else list(map(question.variant, variants))
        offered.append(Offered(question.seed, "", need, list(map(open_variant, problems))))
        with np.errstate(all="ignore"):
            attempts += [(question.number, v, attempt(p, chance)) for v, p in enumerate(problems)]
    data = json.loads(json.dumps(set_data(questions.name, offered, False), allow_nan=False))
    checked = js.call(f"({CHECK})", data, attempts)
    for (number, at, typed), (record, verdicts) in zip(attempts, checked, strict=True):
        variant = variants[at]
        marked = mark(number, questions.questions[number - 1].variant(variant), read_record(record))
        assert not marked.stale
        for page, grader in zip(verdicts, marked.verdicts, strict=True):
            yield page, grader, (number, variant, grader.part, typed)


def assert_alike(page, grader, where):
    assert (page["status"], page["score"]) == (grader.status, grader.score), where
    # The page points to a box, where the notebook names an entry.
    assert page["message"].split(" again at ")[0] == grader.message.split(" again at ")[0], where


@pytest.mark.parametrize("name", shipped_sets())
def test_they_agree_on_the_courses_sets(js, name, sample):
    for page, grader, where in both_verdicts(js, load_set(name), sample(range(VARIANTS), 15)):
        assert_alike(page, grader, where)


KEY = """
import math
from math import sqrt

import numpy as np
from scipy import stats

from coursekit.exercises import Label, Mistake, Number, Problem, Ticks, question

SLIP = Mistake("A slip", "That is a slip.")

def halved(x, by=2):
    return float(x) / by

@question("A chain")
def chain(draw):
    a = draw.number(2, 9)
    parts = [
        Number("x", "", a, also=a + 0.5, between=(0, 100)),
        Ticks("even", "", ["2", "4"], wrong={"3": SLIP, "5": "It is odd."}),
        Label("side", "", lambda x: "up" if x > 5 else "down", among=["up", "down"]),
        Number("y", "", METHOD, mistakes={SLIP: lambda x: 50 + x}),
        Number("z", "", lambda x, y: np.sum(y) + x, within=0.01, between=(-5, 1e3)),
    ]
    return Problem(shown=[f"{a}"], parts=parts, hints=[], working=[])
"""


def chain(folder, method):
    (folder / "own.key.py").write_text(KEY.replace("METHOD", method))
    cells = [v4.new_markdown_cell("## 1"), v4.new_code_cell("q1 = sheet.ask(1)")]
    nbformat.write(
        v4.new_notebook(cells=[*cells, v4.new_code_cell("q1.check()")]), folder / "own.ipynb"
    )
    return load_set(folder / "own.ipynb")


@pytest.mark.parametrize(
    "method",
    [
        "lambda x: math.log(x) + sqrt(halved(x)) + round(x, 1)",
        "lambda x, side: np.exp([[0, x / 9], [1, 2]]) * {'up': 1, 'down': -1}[side]",
        "lambda x: [stats.chi2.sf(x, 3), stats.norm.cdf(x - 4), stats.chi2.ppf(0.9, abs(x))]",
        "lambda x: np.sort(np.array([x, 4, 7 - x], dtype=float)).cumsum() ** 2",
    ],
)
def test_they_agree_on_a_lecturers_own_follow_through(js, tmp_path, method):
    statuses = Counter()
    for page, grader, where in both_verdicts(js, chain(tmp_path, method), range(80)):
        assert_alike(page, grader, where)
        statuses[page["status"]] += 1
    assert statuses.keys() == {"right", "followed", "wrong", "blank"}


@pytest.mark.parametrize(
    "method",
    [
        "lambda x: np.arctan(x)",
        "lambda x: x / 2 if type(x).__module__ == 'numpy' else x",  # It would be traced wrongly.
    ],
)
def test_a_page_that_cannot_follow_a_method_leaves_it_to_the_grader(js, tmp_path, method):
    unsure = Counter()
    for page, grader, where in both_verdicts(js, chain(tmp_path, method), range(80)):
        if page["status"] == "unsure":
            unsure[grader.status] += 1
        else:
            assert page["score"] == grader.score, where
    assert unsure["followed"] and unsure["wrong"]
