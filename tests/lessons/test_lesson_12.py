"""Lesson 12's advice, its rules for other programs' numbers, and its template on other files."""

import re

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf
from sklearn.linear_model import LogisticRegression
from statsmodels.miscmodels.ordinal_model import OrderedModel

import coursekit as ck
from coursekit.course.files import read_notebook
from tests.lessons.attempts import judge
from tests.lessons.course import ROOT, tasks_in

ORDER = ["None", "Mild", "Severe"]
CLINIC = ck.data.read(ck.data.clinic_file(), merge=["Disease"]).rename(
    columns={"ST depression": "ST"}
)
CLINIC["Disease"] = pd.Categorical(CLINIC["Disease"], ORDER, ordered=True)
NOTEBOOK = read_notebook(ROOT / "notebooks" / "12-your-own-data.ipynb")
CELLS = NOTEBOOK.cells
LESSON = "\n".join(cell.source for cell in CELLS)


def test_the_untidy_file_is_the_heart_data():
    heart = ck.data.heart()
    np.testing.assert_array_equal(CLINIC[["Age", "ST", "Vessels"]], heart[["age", "oldpeak", "ca"]])
    assert CLINIC["Disease"].cat.codes.tolist() == ((heart["output"].astype(int) + 1) // 2).tolist()


def test_statsmodels_prints_our_slope_and_the_logs_of_the_distances():
    ordered = OrderedModel.from_formula("Disease ~ ST", CLINIC, distr="logit")
    slope, first, log_distance = ordered.fit(method="bfgs", disp=False).params
    ours = ck.ordinal("Disease ~ ST", CLINIC)
    translated = [slope, first, first + np.exp(log_distance)]
    assert translated == pytest.approx([*ours.coef, *ours.cutpoints], abs=1e-3)
    coded = smf.mnlogit("y ~ ST", CLINIC.assign(y=CLINIC["Disease"].cat.codes)).fit(disp=False)
    np.testing.assert_allclose(coded.params.T, ck.multinomial("Disease ~ ST", CLINIC).coef)


def test_scikit_learns_rows_are_the_lessons_only_without_its_penalty():
    def rows(**penalty):
        model = LogisticRegression(tol=1e-10, **penalty).fit(CLINIC[["ST"]], CLINIC["Disease"])
        table = pd.DataFrame(np.column_stack([model.intercept_, model.coef_]), model.classes_)
        return table.loc[ORDER].to_numpy()

    typed = np.array(eval(re.search(r"rows = np.array\((.*)\)", LESSON)[1]))
    np.testing.assert_allclose(rows(C=np.inf), typed, atol=5e-4)
    assert (abs(rows()[:, 1]) < abs(typed[:, 1])).all()


def test_clusters_keep_the_soups_estimates_and_raise_genders_error_by_a_quarter():
    soup = ck.data.soup()
    usual = ck.ordinal("sureness ~ product + gender", soup)
    clustered = ck.ordinal(usual.formula, soup, cluster="taster")
    assert (len(soup), soup["taster"].nunique()) == (1847, 185)
    np.testing.assert_allclose(clustered.coef, usual.coef)
    assert (clustered.se / usual.se)["gender[male]"] == pytest.approx(1.25, abs=0.01)


def test_mild_disease_peaks_sooner_with_three_vessels():
    fit = ck.ordinal("Disease ~ ST + Age + Sex + Vessels", CLINIC)
    st = np.linspace(0, 6.2, 63)
    cases = (pd.DataFrame({"ST": st, "Age": 56, "Sex": "male", "Vessels": v}) for v in (0, 3))
    none, three = (st[fit.probabilities(case)["Mild"].argmax()] for case in cases)
    assert three < 0.5 < 2 < none < 4


def test_a_rare_category_leaves_shared_slopes_more_precise_than_the_most_even_cut():
    assert CLINIC.dropna()["Disease"].value_counts(sort=False).cumsum().tolist() == [161, 251, 299]
    rng, errors = np.random.default_rng(0), []
    for _ in range(60):
        table = pd.DataFrame(rng.normal(size=(300, 4)), columns=list("abcd"))
        y = np.digitize(table.sum(axis=1) / 2 + rng.logistic(size=300), [0.2, 1.2, 2, 3.7])
        assert (y == 4).sum() < 40  # fewer than ten for each slope
        ordinal = ck.ordinal("y ~ .", table.assign(y=y))
        binary = ck.logistic("y ~ .", table.assign(y=y > 0))
        errors.append([ordinal.coef - 0.5, binary.coef[list("abcd")] - 0.5])
    ordinal, binary = np.square(errors).mean(axis=(0, 2))
    assert ordinal < binary


def run_template(changes):
    """Run section 6 with these sources in place of its three cells to change."""
    code = [cell.source for cell in CELLS if cell.cell_type == "code"]
    first = next(at for at, source in enumerate(code) if source.startswith("# CHANGE"))
    last = next(at for at, source in enumerate(code) if "draft = " in source)
    overview = next(source for source in code if source.startswith("def overview"))
    names = {"clinic": CLINIC}
    for source in [code[0], overview, *code[first : last + 1]]:
        exec(changes.pop(0) if source.startswith("# CHANGE") else source, names)
    assert not changes
    return names


def staff():
    """A yearly salary, a factor of eight levels, missing values, and an outcome of each kind."""
    rng = np.random.default_rng(0)
    salary = rng.normal(40_000, 10_000, 400).round()
    level = np.digitize((salary - 40_000) / 10_000 + rng.logistic(size=400), [-0.7, 0.7])
    columns = {
        "annual salary": salary,
        "office": rng.choice([f"Office {letter}" for letter in "ABCDEFGH"], 400),
        "age": np.where(np.arange(400) < 10, np.nan, rng.integers(20, 65, 400)),
        "stayed": np.where(level > 0, "yes", "no"),
        "travel": np.array(["bus", "bike", "car"])[level],
        "bonus": np.array(["None", "Small", "Large"])[level],
    }
    return pd.DataFrame(columns)


SALARY = '"annual salary", 30_000, 50_000'
OFFICE = '"office", "Office A", "Office H"'


@pytest.mark.parametrize(
    ("kind", "outcome", "option", "question", "df"),
    [
        ("logistic", "stayed", 'event="yes"', OFFICE, 7),
        ("multinomial", "travel", 'baseline="bus"', OFFICE, 14),
        ("multinomial", "travel", 'baseline="bus"', SALARY, 2),
        ("ordinal", "bonus", 'order=["None", "Small", "Large"]', SALARY, 1),
    ],
)
def test_three_changed_cells_take_a_file_to_a_conclusion(
    kind, outcome, option, question, df, tmp_path, capsys
):
    file = tmp_path / "staff.csv"
    staff().to_csv(file, index=False, sep=";", decimal=",")
    changes = [
        f"mine = ck.data.read({str(file)!r})\noverview(mine)",
        f'my_fit = ck.{kind}("{outcome} ~ `annual salary` + office + age", mine, {option})',
        f'my_predictor, my_first, my_second = {question}\nmy_steps = {{"annual salary": 10_000}}',
    ]
    names = run_template(changes)
    fit, said = names["my_fit"], " ".join(capsys.readouterr().out.split())
    assert f"{kind} regression for {outcome}, with 390 cases" in said
    [test] = ck.drop1(fit).filter(like=names["my_predictor"], axis=0).itertuples()
    assert f"G² = {test.statistic:.1f} on {df} df, p = {test.p_value:.2g}." in said
    assert all(f'"{category}" from 0.' in said for category in fit.categories)
    assert "nan" not in said
    assert said.count("evidence against") == sum(p < 0.05 for p in names["my_checks"].values())
    table = eval(next(cell.source for cell in CELLS if cell.source.startswith("ck.table")), names)
    assert table.frame.filter(like="salary", axis=0).iloc[:, 0].min() > 1.3


@pytest.mark.parametrize(
    ("predictor", "terms", "others"),
    [
        ("ST", "ST", []),
        ("ST", "ST + Age", ["Age"]),
        ("ST", "ST * Sex + I(ST**2)", ["Sex"]),
        ("ST", "ST + `old ST value` + ST.2", ["`old ST value`", "ST.2"]),
        ("old ST value", "ST + I(`old ST value`**2) + `old ST value`", ["ST"]),
        ("`old ST value`", "ST + `old ST value`", ["ST"]),
        ("C", "C + C(Vessels)", ["C(Vessels)"]),
        ("Vessels", "C + C(Vessels)", ["C"]),
    ],
)
def test_the_draft_tests_every_term_of_the_predictor_and_no_other(predictor, terms, others, capsys):
    copies = "{'old ST value': clinic.Age, 'ST.2': clinic.Vessels, 'C': clinic.ST}"
    changes = [
        f"mine = clinic.assign(**{copies})",
        f'my_fit = ck.ordinal("Disease ~ {terms}", mine)',
        f"my_predictor, my_first, my_second, my_steps = {predictor!r}, 0, 2, {{}}",
    ]
    fit = run_template(changes)["my_fit"]
    test, said = ck.lrt(fit.refit(others), fit), " ".join(capsys.readouterr().out.split())
    allowed = ", ".join(others).replace("`", "") or "no other predictor"
    assert f"allowing for {allowed}: G² = {test.statistic:.1f} on {test.df} df" in said


def test_the_draft_says_when_a_check_fails(capsys):
    changes = [
        "rng = np.random.default_rng(0)\nx = rng.normal(size=300)\n"
        "mine = pd.DataFrame({'x': x, 'y': x + x**2 + rng.logistic(size=300) > 1})",
        'my_fit = ck.logistic("y ~ x", mine)',
        "my_predictor, my_first, my_second, my_steps = 'x', 0, 1, {}",
    ]
    run_template(changes)
    said = " ".join(capsys.readouterr().out.split())
    assert re.search(r"the shape of x gave p = \S+, which is evidence against", said)


def test_the_draft_gives_no_probabilities_outside_the_data(capsys):
    question = "my_predictor, my_first, my_second, my_steps = 'ST', 100, 200, {}"
    run_template(["mine = clinic", 'my_fit = ck.ordinal("Disease ~ ST", mine)', question])
    said = " ".join(capsys.readouterr().out.split())
    assert "choose two values from 0 to 6.2" in said
    assert '"None" from' not in said


def test_the_template_allows_for_clusters(capsys):
    changes = [
        "mine = ck.data.soup()",
        'my_fit = ck.ordinal("sureness ~ product + gender", mine, cluster="taster")',
        "my_predictor, my_first, my_second, my_steps = 'product', 'reference', 'test', {}",
    ]
    names = run_template(changes)
    said = " ".join(capsys.readouterr().out.split())
    assert "clustered by taster" in said
    assert "Wald's χ² = 122.7 on 1 df" in said
    assert list(names["my_checks"]) == ["proportional odds"]


@pytest.mark.parametrize(
    ("written", "instead", "verdict"),
    [
        ("1.96", "1.96", "Right"),
        ("1.96", "1.959963985", "Right"),
        ("1.96", "2", "Not yet"),
        ("np.exp(step * beta)", "step * np.exp(beta)", "Not yet"),
        ("step * (beta - z * se)", "step * beta - z * se", "Not yet"),
    ],
)
def test_the_odds_ratio_task_takes_z_rounded_or_exact(written, instead, verdict, capsys):
    index, solution = list(tasks_in(NOTEBOOK).items())[1]
    assert written in solution
    check = CELLS[index].source[CELLS[index].source.index("ck.check(") :]
    fit = ck.ordinal("Disease ~ ST + Age + Sex + Vessels", CLINIC)
    exec(f"{solution.replace(written, instead)}\n{check}", {"ck": ck, "np": np, "fit": fit})
    assert capsys.readouterr().out.startswith(verdict)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        ("her_fit.refit(data=her_copy.replace({'ST': {99: None}}).astype({'ST': float}))", "Right"),
        ("her_fit", "A few rows"),
        ("her_fit.refit(data=her_copy[her_copy.ST < 4])", "every complete row"),
        ("her_fit.refit(data=her_copy.replace({'ST': {99: 0}}))", "invent no value"),
        ("her_fit.refit(['Age'])", "four predictors"),
    ],
)
def test_the_task_of_judgement_goes_by_what_the_fit_does(answer, said, capsys):
    names = {"ck": ck, "patients": CLINIC, "np": np}
    judge("12", answer, names)
    assert said in capsys.readouterr().out.splitlines()[-1]
