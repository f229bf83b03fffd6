"""The table of fits for a report."""

import io
import re
import shutil
import subprocess

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import coursekit as ck

VOTERS = ck.data.voters()
SMALL = ck.multinomial("party ~ views", VOTERS)
LARGE = ck.multinomial("party ~ views + degree + age", VOTERS)
CURVED = ck.multinomial("party ~ degree * ns(age, 3) + income", VOTERS)


def words(shown):
    return " ".join(repr(shown).split())


def test_it_holds_each_fits_own_numbers():
    report = ck.table(SMALL, LARGE, names=["crude", "adjusted"], level=0.9, per={"age": 10})
    slopes = report.frame.drop(index="whole model")
    assert_allclose(slopes["adjusted"].iloc[:, :3], LARGE.odds_ratios(0.9, per={"age": 10}))
    assert_allclose(slopes["crude"].dropna().iloc[:, :3], SMALL.odds_ratios(0.9))
    assert ("Republican against Democrat", "age (per 10)") in slopes.index
    test = ck.lrt(LARGE.refit([]), LARGE)
    pseudo = 1 - LARGE.loglik / test.reduced.loglik
    expected = [944, test.statistic, test.df, test.p_value, pseudo, LARGE.aic]
    assert_allclose(report.frame.loc["whole model", ("adjusted", "odds_ratio")], expected)
    assert "90% CI" in words(report)
    assert "cannot be compared" not in words(report)


def test_the_files_hold_the_same_table(tmp_path):
    report = ck.table(SMALL, LARGE)
    text = report.to_csv(tmp_path / "table.csv")
    assert (tmp_path / "table.csv").read_text(encoding="utf-8-sig") == text
    assert_allclose(pd.read_csv(io.StringIO(text), index_col=[0, 1]), report.frame, rtol=1e-9)
    latex = report.to_latex(tmp_path / "table.tex")
    assert (tmp_path / "table.tex").read_text(encoding="ascii") == latex
    rows = [line for line in latex.splitlines() if line.endswith(r"\\") and "multi" not in line]
    assert {line.count("&") for line in rows} == {6}
    assert r"4.01\\(3.36 to 4.78)" in latex  # The table is wide, so each cell has two lines.
    assert "3.79 (3.19 to 4.51)" in ck.table(SMALL).to_latex()
    with pytest.raises(ck.CoursekitError, match="Cannot write"):
        report.to_csv(tmp_path / "no folder" / "table.csv")


def test_a_slope_for_a_small_unit_keeps_its_digits():
    fit = ck.logistic("degree ~ pounds", VOTERS.assign(pounds=VOTERS["income"] * 4000))
    ratio, lower, upper = fit.odds_ratios().loc["pounds"]
    assert 1 < lower < upper < 1.0001
    assert f"{ratio:.6f} ({lower:.6f} to {upper:.6f})" in words(ck.table(fit))


def test_unlike_fits_share_a_table():
    heart = ck.data.heart()
    fits = [
        ck.ordinal("output ~ sex + ca", heart, nonparallel="sex"),
        ck.ordinal("output ~ sex", heart, link="probit"),
        ck.logistic("sex ~ ca", heart, method="firth"),
        ck.multinomial("output ~ 1", heart),
    ]
    report = ck.table(*fits)
    assert_allclose(report.frame["Model 2"].dropna().iloc[:, :3], fits[1].intervals())
    assert report.frame["Model 2"].columns[0] == "coefficient"
    assert "AICs cannot be compared" in words(report)
    assert "nan" not in words(report) + report.to_latex() + report.to_csv()


def test_a_separated_fit_shows_its_limits_and_a_simulated_test():
    report = ck.table(ck.multinomial("Species ~ Petal.Width", ck.data.iris(), "versicolor"))
    assert report.frame.loc[("whole model", "p-value")].iloc[0] == 1 / 1001
    assert "separated" in words(report)
    assert np.isnan(report.frame.iloc[0, 1:]).all()


AWKWARD = {"views": "50% R&D_1 ≤ ∞", "degree": 'TNF-α Δ CO₂ "ą"', "age": "Þ«e\u0301»\u2009x⁻¹"}


def test_latex_spells_out_the_signs_that_its_default_font_lacks():
    latex = ck.table(LARGE, labels=AWKWARD).to_latex()
    assert r"TNF{-}$\alpha$ $\Delta$ CO$_2$" in latex
    assert {character for character in latex if not character.isascii()} == {"é"}


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="It needs TeX.")
def test_latex_compiles_with_no_package_and_fits_the_page(tmp_path):
    five = ck.multinomial("output ~ sex + age", ck.data.heart())
    tables = [ck.table(LARGE, labels=AWKWARD), ck.table(CURVED), ck.table(five)]
    body = "\n".join(table.to_latex() for table in tables)
    document = rf"\documentclass{{article}}\begin{{document}}{body}\end{{document}}"
    (tmp_path / "paper.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "paper.tex"]
    log = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True).stdout
    assert b"Overfull" not in log


def test_names_stay_text():
    table = VOTERS.rename(columns={"views": "=a_b & $c%<i>"})
    report = ck.table(ck.logistic("degree ~ `=a_b & $c%<i>`", table), SMALL, names=["@x", r"\y"])
    assert r"=a\_b \& \$c\%$<$i$>$" in report.to_latex()
    assert r"\textbackslash{}y" in report.to_latex()
    assert "<i>" not in report._repr_html_()
    cells = [cell for line in report.to_csv().splitlines() for cell in line.split(",")]
    assert not [cell for cell in cells if cell.startswith(("=", "@"))]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (ck.table, "at least one fit"),
        (lambda: ck.table([SMALL, LARGE]), "not a list"),
        (lambda: ck.table(SMALL, LARGE, names=["a", "a"]), "different name"),
        (lambda: ck.table(SMALL, per={"age": 10}), "No fit has 'age'"),
        (lambda: ck.table(SMALL, level=95), "between 0 and 1"),
        (lambda: ck.table(LARGE, labels={"degree[yse]": "A"}), r"Did you mean 'degree\[yes\]'"),
        (lambda: ck.table(LARGE, labels={"party[Democrat]": "Republican"}), "one label"),
        (lambda: ck.table(CURVED, labels={"ns(age, 3)": "Age"}), "which no fit has"),
        (lambda: ck.table(LARGE, omit=["agee"]), "Did you mean 'age'"),
        (lambda: ck.table(LARGE, at={"degree": [1, 2]}), "No fit has 'degree' as a number"),
        (lambda: ck.table(CURVED, at={"age": "old"}), "list of numbers"),
        (lambda: ck.table(CURVED, at={"age": 40}), "two values or more"),
        (lambda: ck.table(CURVED, per={"age": 10}), "ck.contrast"),
        (lambda: ck.table(SMALL, pseudo_r2="Cox"), "'Nagelkerke'"),
    ],
)
def test_refusals(call, cause):
    with pytest.raises(ck.CoursekitError, match=cause):
        call()


def test_the_notes_tell_fits_apart_only_where_they_differ():
    turned = VOTERS.assign(degree=VOTERS["degree"].cat.reorder_categories(["yes", "no"]))
    report = ck.table(LARGE, LARGE.refit(data=turned))
    assert "no 1 (reference) 1 (reference) 0." in words(report)
    assert "1 (reference) 1 (reference) age" in words(report)
    assert words(report).count("Multinomial") == 1
    counts = ck.multinomial("cbind(normal, mild, severe) ~ years", ck.data.miners())
    cells = ck.multinomial("variable ~ years", ck.data.miners().melt("years"), weights="value")
    assert "cannot be compared" not in words(ck.table(counts, cells))


def test_an_interaction_has_one_row_however_it_is_written():
    fits = [
        ck.multinomial(f"party ~ {terms}", VOTERS) for terms in ("age * degree", "degree * age")
    ]
    slopes = ck.table(*fits, per={"age": 10}).frame.drop(index="whole model")
    assert len(slopes) == 2 * (2 + 3) + 1  # age at 2 levels, degree at 3 ages, and their test
    assert_allclose(slopes["Model 1"], slopes["Model 2"], atol=1e-6)


@pytest.mark.parametrize(
    ("term", "level"),
    [
        ("C(views)", "views = 1"),
        ("relevel(factor(views), '4')", "views = 4"),
        ("degree", "degree = no"),
    ],
)
def test_the_reference_level_is_named_for_every_kind_of_factor(term, level):
    model = ck.multinomial(f"party ~ {term}", VOTERS)
    assert level in words(model)
    assert re.search(
        r"{} \S* ?{} 1 \(reference\)".format(*level.split(" = ")), words(ck.table(model))
    )


@pytest.mark.parametrize("unit", [1e-6, -1e-6])
def test_an_odds_ratio_beyond_all_numbers_points_to_a_step(unit):
    model = ck.multinomial("party ~ views", VOTERS.assign(views=VOTERS["views"] * unit))
    assert "with per=" in words(ck.table(model))
    assert "with per=" not in ck.table(model, per={"views": unit}).to_latex()


def test_a_spline_gets_one_test_and_effects_at_stated_values():
    report = ck.table(CURVED, at={"age": [30, 60]})
    rows = report.frame["Model 1"].loc["Republican against Democrat"]
    assert "ns(" not in words(report)
    for row, arguments in {
        "degree[yes] where age = 60": ("degree", "no", "yes", {"age": 60}),
        "age[60 against 30] where degree = yes": ("age", 30, 60, {"degree": "yes"}),
    }.items():
        expected = ck.contrast(CURVED, *arguments).odds_ratios.loc["Republican"]
        assert_allclose(rows.loc[row].iloc[:3], expected)
    without_age = ck.lrt(CURVED.refit(["degree", "income"]), CURVED)
    assert_allclose(rows.filter(regex="^age", axis=0)["term_p_value"], without_age.p_value)
    interaction = report.frame.loc[("interaction", "degree × age"), ("Model 1", "term_p_value")]
    assert_allclose(interaction, ck.drop1(CURVED)["p_value"].iloc[-1])


@pytest.mark.parametrize("kind", ["multinomial", "ordinal"])
@pytest.mark.parametrize(
    "ways",
    [
        ("degree * age", "degree * I(age - 45)"),
        ("degree + age + I(age^2)", "degree + poly(age, 2)"),
        ("degree + C(views > 4)", "C(degree, contr.sum) + C(views > 4)"),
    ],
)
def test_the_table_does_not_depend_on_how_a_model_is_written(kind, ways):
    options = {"order": list(VOTERS["party"].cat.categories)} if kind == "ordinal" else {}
    fits = [getattr(ck, kind)(f"party ~ {terms}", VOTERS, **options) for terms in ways]
    assert_allclose(*(ck.table(fit).frame for fit in fits), atol=1e-6)


def test_labels_and_omitted_rows_reach_every_form():
    labels = {"party": "Party", "party[Democrat]": "Left", "degree[yes]": "Graduate", "income": "I"}
    report = ck.table(LARGE, labels=labels | {"age": "Years"}, omit=["age", "AIC"])
    for text in (words(report), report.to_latex(), report.to_html()):
        assert "Republican against Left" in text and "Graduate" in text
        assert "Democrat" not in text and "AIC" not in text
        assert text.count("Years") == text.count("also adjusts for Years") == 1
    assert "Republican against Left,degree[Graduate]," in report.to_csv()


def test_a_term_without_its_margin_gets_no_test_of_something_else():
    rows = ck.table(ck.multinomial("party ~ degree + degree:age", VOTERS)).frame["Model 1"]
    assert rows.filter(like="degree[yes]", axis=0)["term_p_value"].isna().all()


def test_nagelkerke_and_hosmer_lemeshow_can_be_found():
    report = ck.table(LARGE, pseudo_r2="nagelkerke")
    null, model = (np.exp(2 * fit.loglik / 944) for fit in (LARGE.refit([]), LARGE))
    value = report.frame.loc["whole model", "pseudo-R²"].iloc[0]
    assert value == pytest.approx((1 - null / model) / (1 - null))
    assert "Nagelkerke's" in words(report)
    for name, ours in [("hosmer_lemeshow", "goodness_of_fit"), ("nagelkerke_r2", "pseudo_r2=")]:
        with pytest.raises(AttributeError, match=ours):
            getattr(ck, name)


def test_the_plot_of_odds_ratios_draws_the_tables_rows():
    ax = ck.plot.odds_ratios(CURVED, at={"age": [30, 60]}, omit="age", labels={"income": "Pay"})
    plt.close(ax.figure)
    rows = [label.get_text().replace("\n", " ") for label in ax.get_yticklabels()]
    assert rows == ["degree: yes where age = 30", "degree: yes where age = 60", "Pay"]
