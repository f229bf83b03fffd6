import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from tests.models.tables import ORDER, as_printed, every_model, fit, small, small_for


@pytest.mark.parametrize("dtype", [None, "category", object])
@pytest.mark.parametrize(("no", "yes"), [(0, 1), (False, True), ("no", "yes"), (0.0, 1.0)])
def test_every_coding_of_two_categories_gives_one_slope(no, yes, dtype):
    y = pd.Series([yes if label == "high" else no for label in small()["y"]], dtype=dtype)
    table = small().assign(y=y)
    model = ck.logistic("y ~ x", table)
    slopes = [model.coef["x"], ck.ordinal("y ~ x", table, order=[no, yes]).coef["x"]]
    as_printed([*slopes, ck.multinomial("y ~ x", table).coef["x"].item()], "0.254282 " * 3)
    assert model.event == yes
    assert f"The event is y = {model.event}" in repr(model)
    assert set(model.predict()) == {no, yes}


@pytest.mark.parametrize("dtype", [None, "category"])
@pytest.mark.parametrize(
    ("no", "yes"), [("no", "Yes"), ("No", "YES"), ("false", "TRUE"), ("n", "Y"), ("no", "True")]
)
def test_yes_is_the_event_in_any_case(no, yes, dtype):
    y = pd.Series(np.where(small()["y"] == "high", yes, no), dtype=dtype)
    model = ck.logistic("y ~ x", small().assign(y=y))
    as_printed(model.coef["x"], "0.254282")
    assert model.event == model.refit().event == yes
    nominal = ck.multinomial("y ~ x", small().assign(y=y))
    assert ck.roc(nominal).auc == ck.roc(y, small()["x"]).auc == ck.roc(model).auc > 0.5


@pytest.mark.parametrize(
    "labels",
    [
        ["apple", "Banana", "cherry"],
        ["dose 2", "dose 10", "Dose 100"],
        ["eagle", "Émile", "zebra"],
        ["0.25 mg", "0.5 mg", "1,000 mg"],
        ["<18", "18-64", "65+"],
        ["<5", "5 or so", ">5"],
        ["-10 C", "-2 C", "3 C"],
    ],
)
def test_text_sorts_as_a_person_would_sort_it(labels):
    table = small().assign(y=small()["y"].map(dict(zip(ORDER, labels, strict=True))))
    assert ck.multinomial("y ~ x", table).categories == labels
    names = ck.logistic("g ~ y", table).coef.index.tolist()
    assert names == ["Intercept", *(f"y[{label}]" for label in labels[1:])]


@pytest.mark.parametrize("measure", [ck.log_loss, ck.hand_till_auc, ck.one_vs_rest, ck.calibration])
def test_an_array_of_probabilities_is_refused_where_its_columns_are_in_doubt(measure):
    model = ck.ordinal("y ~ x", small(), ORDER)
    for labels in (small()["y"].tolist(), model.observed):
        with pytest.raises(ck.CoursekitError, match="which column is which"):
            measure(labels, model.probabilities().to_numpy())


@pytest.mark.parametrize(
    "labels", [(2, 10, 10), (2, 9, 10), (False, False, True), ("no", "no", "yes")]
)
def test_an_array_of_probabilities_serves_for_numbers_and_for_no_and_yes(labels):
    y = small()["y"].map(dict(zip(ORDER, labels, strict=True)))
    model = ck.multinomial("y ~ x", small().assign(y=y))
    assert ck.log_loss(y, model.probabilities().to_numpy()) == pytest.approx(ck.log_loss(model))


def test_the_other_event_flips_the_signs_and_nothing_else():
    table = small_for("logistic")
    usual, flipped = ck.logistic("y ~ x", table), ck.logistic("y ~ x", table, event=False)
    assert flipped.coef.to_numpy() == pytest.approx(-usual.coef.to_numpy())
    assert flipped.logits().to_numpy() == pytest.approx(-usual.logits().to_numpy())
    pd.testing.assert_frame_equal(flipped.probabilities(), usual.probabilities())


def test_text_needs_an_order():
    for table in (small(), small().astype({"y": "category"})):
        with pytest.raises(ck.CoursekitError, match="order="):
            ck.ordinal("y ~ x", table)
    for model in (ck.ordinal("y ~ x", small(), ORDER), ck.ordinal("y ~ x", small_for("ordinal"))):
        as_printed([*model.coef, *model.cutpoints], "0.25622 1.46234 3.37594")
        assert model.cutpoints.index.tolist() == ["low|mid", "mid|high"]
        assert model.probabilities().columns.tolist() == ORDER


@pytest.mark.parametrize(
    ("order", "cause"),
    [
        (["low", "high"], "leaves out 'mid'"),
        (["low", "mid", "mid", "high"], "twice"),
        ("low", "takes a list"),
        (set(ORDER), "takes a list"),
    ],
)
def test_a_bad_order_is_refused(order, cause):
    with pytest.raises(ck.CoursekitError, match=cause):
        ck.ordinal("y ~ x", small(), order=order)


def test_an_unused_category_is_dropped_and_reported():
    model = ck.ordinal("y ~ x", small(), order=["none", *ORDER])
    assert model.categories == ORDER
    assert "'none'" in repr(model)


def test_bad_options_are_refused():
    with pytest.raises(ck.CoursekitError, match=r"baseline 'top' .* 'high', 'low' and 'mid'"):
        ck.multinomial("y ~ x", small(), baseline="top")
    with pytest.raises(ck.CoursekitError, match="'ml' or 'firth'"):
        ck.multinomial("y ~ x", small(), method="bayes")
    with pytest.raises(ck.CoursekitError, match="needs two categories"):
        ck.logistic("y ~ x", small())


def test_many_rare_classes():
    y = np.concatenate([np.repeat(np.arange(1, 15), 2), np.zeros(172, dtype=int)])
    model = ck.multinomial("y ~ x", pd.DataFrame({"x": np.arange(200) % 10, "y": y}))
    as_printed(model.loglik, "-137.7")
    assert model.probabilities().sum(axis=1).to_numpy() == pytest.approx(1)


@every_model
@pytest.mark.parametrize(
    ("y", "cause"),
    [
        ([1] * 18, "at least two categories"),
        ([np.nan] * 18, "No rows are left.*'y' is missing in 18"),
        (range(18), "ID or a measurement"),
        ([f"case {i}" for i in range(18)], "ID or a measurement"),
        ([0, 1] * 8 + [1, np.inf], "infinite"),
        (["yes", "no"] * 8 + ["Yes", "no"], "case or spacing"),
        (["yes", "no"] * 8 + ["yes ", "no"], "case or spacing"),
        (["0", "1"] * 8 + ["?", "1"], r"row labelled 16 holds '\?'"),
    ],
)
def test_a_column_that_is_no_outcome_is_refused(kind, y, cause):
    with pytest.raises(ck.CoursekitError, match=cause):
        fit(kind, "y ~ x", small().assign(y=y))


@every_model
@pytest.mark.parametrize(
    ("formula", "table"),
    [("Petal.Width ~ Species", ck.data.iris()), ("age ~ chol", ck.data.heart())],
)
def test_a_measurement_with_ties_is_refused(kind, formula, table):
    with pytest.raises(ck.CoursekitError, match="ID or a measurement"):
        fit(kind, formula, table)


def test_lookalike_labels_that_are_declared_are_kept_and_reported():
    y = small()["y"].map({"low": "aa", "mid": "Aa", "high": "AA"}).astype("category")
    model = ck.multinomial("y ~ x", small().assign(y=y))
    assert len(model.categories) == 3
    assert "look alike" in " ".join(repr(model).split())


@every_model
def test_an_empty_table_is_refused(kind):
    with pytest.raises(ck.CoursekitError, match="table is empty"):
        fit(kind, "y ~ x", small_for(kind).head(0))


def changes(start):
    """18 differences of 0, 0.1 or 0.2, each with its own rounding error."""
    tenths = small()["y"].map({"low": 0, "mid": 1, "high": 2}).to_numpy(dtype=float)
    pre = start + np.arange(18) / 10
    return small().assign(y=(pre + tenths / 10).round(1) - pre, clean=tenths / 10)


@pytest.mark.parametrize("start", [0.1, 72.3])
@pytest.mark.parametrize("dtype", [float, "category"])
def test_rounding_error_makes_no_category(start, dtype):
    table = changes(start).astype({"y": dtype})
    assert table["y"].nunique() > 3
    model = ck.ordinal("y ~ x", table)
    assert list(model.categories) == [0, 0.1, 0.2]
    as_printed([model.coef["x"]], "0.25622")
    assert ck.ordinal("y ~ x", table, order=[0.2, 0.3 - 0.2, 0]).coef["x"] < 0


@pytest.mark.parametrize("start", [0.1, 72.3])
def test_rounding_error_makes_no_level(start):
    table = changes(start)
    model, clean = (ck.logistic(f"g ~ C({name})", table) for name in ("y", "clean"))
    assert model.coef.tolist() == pytest.approx(clean.coef.tolist())
    for row in range(18):
        one = table.iloc[[row]]
        assert model.probabilities(one).to_numpy() == pytest.approx(clean.probabilities(one))


@pytest.mark.parametrize(
    "values", [(1e-15, 1e-14, 1.0), (1 / 3, 2 / 3, 1.0), (0.5, 1e15, 1e15 + 1), (0.1, 0.1000001, 2)]
)
def test_numbers_that_really_differ_stay_as_they_are(values):
    y = small()["y"].map(dict(zip(ORDER, values, strict=True)))
    assert list(ck.multinomial("y ~ x", small().assign(y=y)).categories) == list(values)
