"""The data sets are as their dictionary describes them."""

import pytest
from sklearn.datasets import load_digits

import coursekit as ck
from tests.lessons.course import ROOT


@pytest.mark.parametrize(
    ("load", "outcome", "counts"),
    [
        (ck.data.glass, "Type", {1: 70, 2: 76, 7: 29}),
        (ck.data.heart, "output", {0: 164, 1: 55, 2: 36, 3: 35, 4: 13}),
        (ck.data.iris, "Species", {"setosa": 50, "versicolor": 50, "virginica": 50}),
        (ck.data.admissions, "admit", {0: 273, 1: 127}),
        (ck.data.voters, "party", {"Democrat": 380, "Independent": 239, "Republican": 325}),
        (ck.data.soup, "sureness", {1: 228, 2: 260, 3: 115, 4: 98, 5: 277, 6: 869}),
        (ck.data.miners, "years", dict.fromkeys([5.8, 15, 21.5, 27.5, 33.5, 39.5, 46, 51.5], 1)),
    ],
)
def test_outcome_and_dictionary(load, outcome, counts):
    table = load()
    assert table[outcome].value_counts().to_dict() == counts
    dictionary = (ROOT / "docs" / "data.md").read_text(encoding="utf-8")
    assert [column for column in table if f"`{column}`" not in dictionary] == []


def test_heart_keeps_its_incomplete_rows_and_whole_number_levels():
    heart = ck.data.heart()
    assert heart.isna().sum().loc[lambda gaps: gaps > 0].to_dict() == {"ca": 4, "thal": 2}
    assert [str(level) for level in heart["thal"].cat.categories] == ["3", "6", "7"]
    assert heart["output"].cat.ordered


def test_miners_are_counts():
    totals = ck.data.miners().drop(columns="years").sum()
    assert totals.to_dict() == {"normal": 289, "mild": 38, "severe": 44}


def test_voters_have_two_categories():
    voters = ck.data.voters().select_dtypes("category")
    assert {name: voters[name].cat.categories.tolist() for name in voters} == {
        "party": ["Democrat", "Independent", "Republican"],
        "degree": ["no", "yes"],
    }


def test_soup_is_ordered_ratings_by_185_tasters():
    soup = ck.data.soup()
    assert soup["sureness"].cat.ordered
    assert soup["taster"].nunique() == 185
    assert soup["product"].cat.categories.tolist() == ["reference", "test"]


def test_digits_are_scikit_learns():
    digits, source = ck.data.digits(), load_digits()
    assert digits["digit"].tolist() == source.target.tolist()
    assert (digits.drop(columns="digit").to_numpy() == source.data).all()
    assert digits["r2c5"].tolist() == source.images[:, 2, 5].tolist()
