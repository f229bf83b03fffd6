"""A row or column that adds up the others is asked about, and ordinary cases are not."""

import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from tests.data.advice import ways_out

APPLICANTS = ck.data.admissions()


def following_advice(read, content):
    """The table, after taking the first way out of each question."""
    options = {}
    for _ in range(3):
        try:
            return read(content, **options)
        except ck.CoursekitError as refusal:
            options |= ways_out(refusal)[0]
    raise AssertionError(f"The questions go on after {options}.")


@pytest.mark.parametrize("name", ["All", "Overall", "Combined", "Yhteensä"])
@pytest.mark.parametrize("place", [0, 2, 4])
def test_a_crosstabs_margins(read, name, place):
    admitted = APPLICANTS.admit.map({0: "no", 1: "yes"})
    counts = pd.crosstab(APPLICANTS["rank"], admitted, margins=True, margins_name=name)
    table = following_advice(read, counts.iloc[np.insert(range(4), place, 4)].to_csv())
    assert list(table) == ["rank", "no", "yes"]
    assert table["rank"].tolist() == [1, 2, 3, 4]
    assert table[["no", "yes"]].sum().tolist() == [273, 127]


def test_margins_in_a_long_table(read):
    counts = pd.crosstab(APPLICANTS["rank"], APPLICANTS.admit, margins=True)
    table = following_advice(read, counts.stack().rename("n").to_csv())
    assert (len(table), table.n.sum()) == (8, 400)


@pytest.mark.parametrize(
    "content",
    [
        "g,n\na,30\nb,45\nEveryone,75\n",
        "g,n\na,10\nb,20\nOverall,30\n",
        "g,n,mean\na,30,2.5\nb,45,3.5\nEveryone,75,3.1\n",
        "g;n;m\na;1.200;7\nb;900;8\nAlle;2.100;15\n",
    ],
)
def test_a_last_row_that_is_the_sum(read, content):
    with pytest.raises(ck.CoursekitError, match=r"skip=\[4\]"):
        read(content)
    assert len(read(content, keep=[4], decimal="," if ";" in content else ".")) == 3


def test_a_column_of_sums_can_be_kept(read):
    content = "dose,yes,no,n\n1,2,8,10\n2,5,7,12\n4,9,2,11\n"
    with pytest.raises(ck.CoursekitError, match="'n' is the sum of 'yes' and 'no'") as refusal:
        read(content)
    without, with_it = (read(content, **way) for way in ways_out(refusal.value))
    assert list(without) == ["dose", "yes", "no"]
    assert with_it.n.tolist() == [10, 12, 11]
    assert read(content, columns=["yes", "no", "n"]).n.tolist() == [10, 12, 11]


@pytest.mark.parametrize("seed", range(30))
def test_ordinary_cases_are_not_taken_for_totals(read, seed):
    rng = np.random.default_rng(seed)
    n = rng.integers(8, 40)
    columns = {
        "id": range(1, n + 1),
        "smoker": rng.integers(0, 2, n),
        "visits": rng.poisson(0.4, n),
        "change": rng.integers(-3, 4, n),
        "ate": rng.choice(["None", "Some", "All"], n),
    }
    assert len(read(pd.DataFrame(columns).to_csv(index=False))) == n
