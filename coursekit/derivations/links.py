"""Links: how a linear predictor η becomes a probability F(η).

Every model here is derived for logits. Another link changes only which logit an η stands for,
λ(η) = log(F(η) / (1 - F(η))), so one more use of the chain rule serves them all.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.special import erfcx, expit, exprel, ndtri

from coursekit.derivations.arrays import Array
from coursekit.derivations.likelihood import CaseDerivatives, diagonals


class Link(NamedTuple):
    name: str
    from_logit: Callable[[Array], Array]  # η, from λ
    to_logit: Callable[[Array], tuple[Array, Array, Array]]  # λ, λ' and λ'', from η
    symmetric: bool = False  # whether F(-η) = 1 - F(η), so that a reversed order fits as well
    inverse_name: str = "inverse link"
    inverse_text: str = "F(η)"
    inverse_tex: str = "F(η)"


def _logit(eta: Array) -> tuple[Array, Array, Array]:
    return eta, np.ones_like(eta), np.zeros_like(eta)


def _probit(eta: Array) -> tuple[Array, Array, Array]:
    """F is Φ, the normal distribution function, whose density is φ."""
    z = np.abs(eta)  # λ(-η) = -λ(η), so one side is enough
    steepness = np.sqrt(2 / np.pi) / erfcx(z / np.sqrt(2))  # φ / (1 - Φ), which never underflows
    log_tail = -0.5 * z**2 - np.log(np.sqrt(2 * np.pi) * steepness)  # log(1 - Φ)
    tail = np.exp(log_tail)
    slope = steepness / (1 - tail)  # φ / (Φ (1 - Φ))
    bend = slope * (slope * (1 - 2 * tail) - z)
    return np.copysign(np.log1p(-tail) - log_tail, eta), slope, np.sign(eta) * bend


def _cloglog(eta: Array) -> tuple[Array, Array, Array]:
    """F = 1 - exp(-t), where t = exp(η)."""
    t = np.exp(np.minimum(eta, 300))  # past this, F is 1 and t² would overflow
    slope = 1 / exprel(-t)  # t / F
    return eta - np.log(slope) + t, slope, slope * (1 - slope * np.exp(-t))


LOGIT = Link(
    "logit",
    np.asarray,
    _logit,
    symmetric=True,
    inverse_name="sigmoid",
    inverse_text="σ(η)",
    inverse_tex=r"\sigma(η)",
)
PROBIT = Link(
    "probit",
    lambda logit: -np.sign(logit) * ndtri(expit(-np.abs(logit))),
    _probit,
    symmetric=True,
    inverse_name="normal distribution function",
    inverse_text="Φ(η)",
    inverse_tex=r"\Phi(η)",
)
CLOGLOG = Link(
    "cloglog",
    lambda logit: np.log(np.logaddexp(0, logit)),
    _cloglog,
    inverse_name="inverse complementary log-log",
    inverse_text="1 - exp(-exp(η))",
    inverse_tex=r"1 - \exp(-\exp(η))",
)
LINKS = (LOGIT, PROBIT, CLOGLOG)


def logits_for(link: Link, eta: Array) -> Array:
    """λ(η). An infinite η stands for an infinite logit."""
    finite = np.isfinite(eta)
    return np.where(finite, link.to_logit(np.where(finite, eta, 0.0))[0], eta)


def through_link(
    link: Link, eta: Array, derivatives: Callable[[Array], CaseDerivatives]
) -> CaseDerivatives:
    """Turn derivatives with respect to the logits into those with respect to η."""
    if link is LOGIT:
        return derivatives(eta)
    logits, slope, bend = link.to_logit(eta)
    loglik, u, W = derivatives(logits)
    # u_k becomes u_k λ'_k, and W_kj becomes W_kj λ'_k λ'_j, less u_k λ''_k where k = j
    W *= slope[:, :, np.newaxis]
    W *= slope[:, np.newaxis, :]
    diagonals(W)[:] -= u * bend
    return CaseDerivatives(loglik, u * slope, W)
