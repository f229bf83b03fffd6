"""How often 95% intervals cover on clustered data. Run `python benchmarks/clusters.py [RUNS]`.

Each person's ratings share a latent normal part, which is then mapped to a logistic. So the
cumulative logit holds exactly, averaged over people, and its slopes are known.
"""

import sys

import numpy as np
import pandas as pd
from scipy.special import logit, ndtr

import coursekit as ck
from coursekit.display.summary import ENOUGH_CLUSTERS
from coursekit.models.fit import contrasts_of, effective_clusters_of, joint_wald_test

SLOPE, CORRELATION = 0.5, 0.5
# The people, the share of them who are treated, and whether their ratings vary in number.
DESIGNS = {
    "200 people": (200, 0.5, False),
    "200 people, with 1 to 40 ratings": (200, 0.5, True),
    "50 people": (50, 0.5, False),
    "50 people, with 1 to 40 ratings": (50, 0.5, True),
    "30 people": (30, 0.5, False),
    "12 people": (12, 0.5, False),
    "100 people, 5 of them treated": (100, 0.05, False),
}


def draw(rng: np.random.Generator, people: int, share: float, uneven: bool) -> pd.DataFrame:
    sizes = rng.permutation(np.geomspace(1, 40, people).astype(int)) if uneven else 8
    person = np.arange(people).repeat(sizes)
    treated, x = person < share * people, rng.normal(size=len(person))
    shared, own = rng.normal(size=people)[person], rng.normal(size=len(person))
    noise = logit(ndtr(np.sqrt(CORRELATION) * shared + np.sqrt(1 - CORRELATION) * own))
    y = np.digitize(SLOPE * (treated + x) + noise, [-1, 0.2, 1.4])
    idle = (person % 4).astype(str)  # a factor with no effect
    return pd.DataFrame({"y": y, "treated": 1 * treated, "x": x, "idle": idle, "id": person})


def one_run(table: pd.DataFrame) -> dict[str, float]:
    usual = ck.ordinal("y ~ treated + x", table).intervals().loc["treated"]
    fit = ck.ordinal("y ~ treated + x", table, cluster="id")
    intervals = fit.intervals()
    covers = (intervals["lower"] < SLOPE) & (intervals["upper"] > SLOPE)
    larger = fit.refit(["treated", "x", "idle"])
    p_value = joint_wald_test(larger, contrasts_of(larger)[-3:]).p_value
    return {
        "usual": usual["lower"] < SLOPE < usual["upper"],
        "between": covers["treated"],
        "within": covers["x"],
        "said too few": effective_clusters_of(fit, contrasts_of(fit)[-2:-1])[0] < ENOUGH_CLUSTERS,
        "3-df test rejects": p_value < 0.05,
        "has no p": np.isnan(p_value),
    }


if __name__ == "__main__":
    runs, rng = int(sys.argv[1]) if sys.argv[1:] else 1000, np.random.default_rng(0)
    shares = {}
    for name, design in DESIGNS.items():
        shares[name] = pd.DataFrame(one_run(draw(rng, *design)) for _ in range(runs)).mean()
    print((100 * pd.DataFrame(shares).T).round(1).to_string())
