"""The page's arithmetic on IDs, typed numbers and distributions, against Python's."""

import hashlib
import sys
import unicodedata
from dataclasses import replace

import numpy as np
import pytest
from scipy import special

from coursekit.exercises.marking import mark_set
from coursekit.exercises.saved.draw import VARIANTS, normal_id, variant_of
from coursekit.exercises.saved.records import recorded
from coursekit.exercises.sets import load_set
from coursekit.teaching.publish.practice.formulas import OPERATIONS
from coursekit.teaching.publish.practice.variants import closed_variant

READ = """((text, commas) => {
    try { return String(numberIn(text, commas)); } catch (fault) { return fault.readings; }
})"""


def test_sha256_at_every_length_around_a_block(js):
    texts = ["é€😀%\n"[: n % 6] + "x" * n for n in range(140)]
    hashes = [hashlib.sha256(text.encode()).hexdigest() for text in texts]
    assert js.call("((texts) => texts.map(sha256))", texts) == hashes


def test_every_letter_of_an_id_is_spelt_as_in_python(js):
    letters = map(chr, range(sys.maxunicode))
    ids = [f"a{c}b" for c in letters if unicodedata.category(c) not in ("Cn", "Co", "Cs", "Lo")]
    spelt = js.call("((ids) => ids.map(normalId))", ids)
    assert [i for i, on_page in zip(ids, spelt, strict=True) if on_page != normal_id(i)] == []


@pytest.mark.parametrize(
    "typed", ["", "007", " AB\xa0 123 ", "Straße", "ΟΔΟΣ", "ＡＢ１２", "İpek", "王"]
)
def test_an_id_gives_the_notebooks_variant(js, typed):
    on_page = js.call("((id, n) => variantOf(normalId(id), 'set/é', n))", typed, VARIANTS)
    assert on_page == variant_of(normal_id(typed), "set/é")


@pytest.mark.parametrize(
    ("number", "spellings"),
    [
        ("-0.25", ["-0.25", "−0,25", "– .25", " -1/4 ", "－０．２５", "-٠٫٢٥", "\u200e-0·25"]),
        ("0.000031", ["3.1e-05", "3,1E−5", "3.1 × 10⁻⁵", "3.1x10^-5", "3.1·10^-5"]),
        ("1234.5", ["1,234.5", "1 234,5", "1\u202f234.50", "+1234.5"]),
        ("0.549", ["0,549"]),
        ("0.33333333", ["1/3"]),
        ("-Infinity", ["−∞", "-inf"]),
    ],
)
def test_a_number_is_read_however_it_is_typed(js, number, spellings):
    assert [js.call(READ, text, False) for text in spellings] == [number] * len(spellings)


@pytest.mark.parametrize(
    "text",
    ["-", "20%", "2²", "1½", "0.2, 0.8", "1 2", "1.2.3", "1.234,5", "1/0", "0x10", "1e999", "a"],
)
def test_what_is_not_one_number_is_refused(js, text):
    assert js.call(READ, text, False) == []


def test_a_comma_that_could_mean_thousands_is_asked_about(js):
    assert js.call(READ, "1,772", False) == ["1.772", "1772"]
    assert js.call(READ, "1,772", True) == "1.772"


@pytest.mark.parametrize("name", sorted(OPERATIONS.keys() - {"finite"}))
def test_each_operation_is_numpys_or_scipys(js, name):
    values = [-2.5, -1, 0, 1e-9, 0.05, 0.5, 0.975, 1, 2, 3.84, 12, 170.5]
    pairs = [[x, y] for x in values for y in values]
    inputs = pairs if OPERATIONS[name].nin == 2 else [[x] for x in values]
    # scipy's versions differ on a χ² with no df, and on a negative statistic.
    if OPERATIONS[name] in (special.chdtrc, special.chdtri):
        inputs = [[df, x] for df, x in inputs if df > 0.1 and x >= 0]
    work = "((name, all) => all.map((inputs) => String(valueOf([name, ...inputs]))))"
    with np.errstate(all="ignore"):
        expected = [float(OPERATIONS[name](*map(float, each))) for each in inputs]
    found = list(map(float, js.call(work, name, inputs)))
    np.testing.assert_allclose(found, expected, rtol=1e-9, atol=1e-12 * (name == "gammaln"))


@pytest.mark.parametrize(
    ("name", "typed", "is_held"),
    [
        ("total", ["about 1.2"], True),
        ("total", ["26.79%"], True),
        ("total", ["1,772"], True),
        ("odds", ["0.5", "p = 0.023"], True),
        ("odds", ["0.5", ""], False),
    ],
)
def test_what_the_page_cannot_read_is_graded_as_in_a_notebook(js, name, typed, is_held):
    questions = load_set("02-softmax")
    problem = questions.problem(1, "ana")
    parts = closed_variant(problem.prompt)["parts"]
    saved = js.call("answersIn", parts, {name: typed}, False)["saved"]
    record = replace(recorded("02-softmax", "ana", 1, problem.prompt, {}), answers=saved)
    verdicts = {each.part: each for each in mark_set(questions, "ana", {1: record})[0].verdicts}
    assert (verdicts[name].status, verdicts[name].waiting) == ("unreadable", is_held)
    assert typed[-1] in verdicts[name].answer
