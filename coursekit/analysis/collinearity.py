"""How far the predictors repeat one another (lesson 11). The outcome plays no part."""

import numpy as np
import pandas as pd

from coursekit.analysis.checks import check_has_predictors
from coursekit.derivations.collinearity import variance_inflation
from coursekit.errors import CoursekitError
from coursekit.models.fit import Fit, sample_of


def correlations(fit: Fit) -> pd.DataFrame:
    """Pearson's correlations between the predictors, a factor's dummies included.

    Args:
        fit: A fitted model.

    Returns:
        A row and a column for each column of the design matrix but the intercept.

    Example:
        >>> ck.correlations(ck.multinomial("Type ~ Ba + Mg + Al", ck.data.glass())).round(2)
              Ba    Mg    Al
        Ba  1.00 -0.63  0.51
        Mg -0.63  1.00 -0.53
        Al  0.51 -0.53  1.00
    """
    check_has_predictors(fit)
    design, share = sample_of(fit).design, sample_of(fit).w / sample_of(fit).w.sum()
    first = int(design.formula.intercept)
    X, names = sample_of(fit).X[:, first:], design.columns[first:]
    deviations = (X - share @ X) * np.sqrt(share[:, np.newaxis])
    # Only a penalised fit, or one with no intercept, can hold a constant column.
    deviations /= np.where(np.ptp(X, axis=0) > 0, np.linalg.norm(deviations, axis=0), np.nan)
    return pd.DataFrame(np.clip(deviations.T @ deviations, -1, 1), names, names)


def vif(fit: Fit) -> pd.DataFrame:
    """Each term's variance inflation factor: 1 / (1 - R²), or Fox and Monette's for a factor.

    Args:
        fit: A fitted model. The outcome plays no part, so it may be separated.

    Returns:
        A row for each term. `se_factor` is vif^(1 / (2 df)), which compares terms of different
        sizes. For one column it is how much the other terms widen a least-squares standard error.

    Example:
        >>> ck.vif(ck.ordinal("output ~ thal + ca + cp + oldpeak", ck.data.heart())).round(3)
                   vif  df  se_factor
        term
        thal     1.260   2      1.060
        ca       1.165   1      1.079
        cp       1.279   3      1.042
        oldpeak  1.274   1      1.129
    """
    R = correlations(fit).to_numpy()
    if not sample_of(fit).design.formula.intercept:
        raise CoursekitError(
            "A VIF needs an intercept. Take the `0 +` or `- 1` out of the formula."
        )
    if np.isnan(R).any() or np.linalg.matrix_rank(R) < len(R):  # a penalised fit allows these
        raise CoursekitError(
            "Some column is constant, or can be worked out from the others, so its VIF is "
            "infinite. ck.correlations(fit) may show which."
        )
    terms = [np.array(columns) - 1 for columns in sample_of(fit).design.term_columns.values()]
    factors, df = variance_inflation(R, terms), np.array([len(columns) for columns in terms])
    table = {"vif": factors, "df": df, "se_factor": factors ** (1 / (2 * df))}
    return pd.DataFrame(table, pd.Index(fit.terms, name="term"))
