"""The course's fits against tightly converged R fits, to the digits that the course quotes."""

import numpy as np
import pandas as pd
import pytest

import coursekit as ck
from tests.models.tables import as_printed

glass, heart, iris = ck.data.glass(), ck.data.heart(), ck.data.iris()
PETALS = "Species ~ Petal.Length + Petal.Width"


def counts(fit):
    return pd.crosstab(fit.observed, fit.predict(), dropna=False).to_numpy()


def test_glass_on_three_predictors():
    fit = ck.multinomial("Type ~ Ba + Mg + Al", glass)
    as_printed([fit.loglik, fit.deviance, fit.aic], "-99.862454 199.724907 215.724907")
    as_printed(fit.null_deviance, "359.31113")
    assert (fit.n_obs, fit.n_params, fit.separated, fit.baseline) == (175, 8, False, 1)
    as_printed(fit.coef.loc[2], "-0.863386 -0.255701 -1.280663 4.046160")
    as_printed(fit.se.loc[2], "1.458998 1.532852 0.358129 0.915377")
    as_printed(fit.coef.loc[7], "-5.857909 1.351204 -2.034904 6.905108")
    as_printed(fit.se.loc[7], "2.354838 1.603099 0.456134 1.407495")
    as_printed(fit.probabilities().loc[0], "0.896366 0.103086 0.000548")
    assert fit.predict().head(3).tolist() == [1, 2, 2]
    as_printed(counts(fit), "47 23 0  21 53 2  1 3 25")
    tests = ck.drop1(fit)
    as_printed(tests["statistic"], "4.946713 30.948161 41.267249")
    as_printed(tests.loc["Ba", "p_value"], "0.084301")
    assert tests["df"].tolist() == [2, 2, 2]


def test_glass_on_all_nine():
    fit = ck.multinomial("Type ~ .", glass)
    as_printed([fit.deviance, fit.aic, fit.n_params], "141.197944 181.197944 20")
    assert fit.separated
    assert not np.isfinite(fit.coef.loc[7]).any()
    assert fit.se.loc[7].isna().all()
    as_printed(
        fit.coef.loc[2],
        "279.5907 275.9735 -6.268801 -8.554248 -2.205599 -7.129918 -5.982680 -7.187557 "
        "-9.041759 1.697193",
    )
    # glm reports the errors of its last step but one; these are from a restart at its own answer.
    as_printed(
        fit.se.loc[2],
        "403.8102 239.1790 2.627642 2.688480 2.831696 2.564644 3.245188 2.740809 3.864304 2.358718",
    )
    as_printed(counts(fit), "52 18 0  18 58 0  0 0 29")
    test = ck.lrt(ck.multinomial("Type ~ Ba + Mg + Al", glass), fit)
    as_printed([test.statistic, test.df, test.p_value], "58.526963 12 4.183e-08")


def test_heart_on_sex_and_vessels():
    fit = ck.ordinal("output ~ sex + ca", heart)
    assert (fit.n_obs, fit.dropped) == (299, {"ca": 4})
    as_printed([fit.deviance, fit.aic], "665.123933 677.123933")
    as_printed([*fit.coef, *fit.se], "1.078678 1.150575 0.278249 0.135904")
    as_printed(fit.cutpoints, "1.643427 2.718498 3.641746 5.308623")
    as_printed(fit.cutpoint_se, "0.261450 0.294252 0.326685 0.426022")
    as_printed(fit.wald()["p_value"], "1.059e-04 2.537e-17")
    as_printed(
        fit.probabilities().loc[[0, 1, 4, 6]],
        """0.637551 0.199960 0.090936 0.057209 0.014344
           0.052801 0.087607 0.150979 0.393909 0.314704
           0.838001 0.100109 0.036353 0.020613 0.004924
           0.341251 0.261597 0.189739 0.160323 0.047089""",
    )
    assert fit.predict().loc[[0, 1, 4, 6]].tolist() == [0, 3, 0, 0]
    as_printed(ck.profile_intervals(fit)[["lower", "upper"]], "0.5455 1.6394 0.8890 1.4224")


def test_the_ordinal_path_for_heart():
    chosen = ck.select(ck.ordinal("output ~ .", heart))
    fit = chosen.fit
    assert " ".join(chosen.path["term"][1:]) == "thal ca cp slp sex oldpeak restecg thalachh trtbps"
    as_printed(
        chosen.path["aic"],
        "770.7736 680.3304 619.2713 589.4793 568.7576 564.4563 560.4863 557.8729 556.9938 556.0181",
    )
    as_printed([fit.n_obs, fit.deviance, fit.bic], "297 520.0181 622.5053")
    as_printed(
        fit.coef,
        "0.348987 1.363118 0.876260 -1.621090 -1.083968 -1.822995 1.002979 0.927522 1.011619 "
        "0.260287 1.845203 0.440639 -0.012291 0.012851",
    )
    as_printed(fit.cutpoints, "2.078784 3.810116 5.083055 7.073761")
    as_printed(counts(fit), "150 7 1 2 0  26 16 3 8 1  5 10 4 16 0  1 9 7 16 2  1 2 2 6 2")


def test_the_multinomial_path_for_heart():
    chosen = ck.select(ck.multinomial("output ~ .", heart))
    fit = chosen.fit
    assert " ".join(chosen.path["term"][1:]) == "thal ca oldpeak cp thalachh fbs"
    as_printed(chosen.path["aic"], "770.7736 686.3939 628.5201 602.2511 585.3355 584.8855 584.7278")
    as_printed([fit.deviance, fit.bic], "504.7278 732.4771")
    as_printed(fit.coef["ca"], "0.884378 1.277727 1.463264 1.781326")
    as_printed(fit.se["ca"], "0.249380 0.295704 0.306345 0.393997")
    as_printed(counts(fit), "149 7 2 2 0  28 13 3 10 0  3 10 5 17 0  2 9 3 20 1  1 3 2 5 2")
    estimates = fit.wald()["estimate"]
    runaway = estimates[~np.isfinite(estimates)].to_dict()
    assert runaway == {(3, "cp[3]"): -np.inf, (4, "cp[2]"): -np.inf}


def test_iris_on_all_four():
    fit = ck.multinomial("Species ~ .", iris, baseline="versicolor")
    as_printed([fit.deviance, fit.aic], "11.898547 31.898547")
    as_printed((fit.predict() == iris["Species"]).mean(), "0.986667")
    assert not np.isfinite(fit.coef.loc["setosa"]).any()
    virginica = fit.wald().loc["virginica"]
    as_printed(virginica["estimate"], "-42.637804 -2.465220 -6.680887 9.429385 18.286137")
    as_printed(virginica["se"], "25.707661 2.394301 4.479565 4.737208 9.742612")
    as_printed(virginica["p_value"], "0.097204 0.303188 0.135853 0.046537 0.060529")
    as_printed(ck.drop1(fit)["statistic"], "1.367292 3.593853 14.003232 11.873256")


def test_iris_on_the_petals():
    fit = ck.multinomial(PETALS, iris, baseline="versicolor")
    as_printed([fit.deviance, (fit.predict() == iris["Species"]).mean()], "20.563508 0.96")
    as_printed(fit.coef.loc["virginica"], "-45.272344 5.754532 10.446700")
    as_printed(fit.se.loc["virginica"], "13.611668 2.305912 3.755651")
    assert not np.isfinite(fit.coef.loc["setosa"]).any()


def test_iris_by_firth():
    fit = ck.multinomial(PETALS, iris, baseline="versicolor", method="firth")
    as_printed(fit.coef, "7.992470 -1.554445 -5.152746  -36.164692 4.431973 8.816087")


@pytest.mark.parametrize(
    ("terms", "separated"),
    [("Sepal.Length", False), ("Sepal.Width", False), ("Sepal.Length + Sepal.Width", True)],
)
def test_only_both_sepals_together_separate_iris(terms, separated):
    assert ck.multinomial(f"Species ~ {terms}", iris).separated is separated


def test_admissions():
    fit = ck.logistic("admit ~ gre + gpa + rank", ck.data.admissions())
    as_printed([fit.null_deviance, fit.deviance, fit.aic], "499.97652 458.51749 470.51749")
    as_printed(fit.coef, "-3.989979 0.002264426 0.804038 -0.675443 -1.340204 -1.551464")
    as_printed(fit.se, "1.139951 0.001093998 0.331819 0.316490 0.345306 0.417832")
    assert fit.coef.index.tolist() == ["Intercept", "gre", "gpa", "rank[2]", "rank[3]", "rank[4]"]
