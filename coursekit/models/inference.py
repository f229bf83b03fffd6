"""Which kinds of inference hold for a fit. An analysis asks this, and not how the fit was made."""

from dataclasses import dataclass

from coursekit.errors import CoursekitError

PENALTIES = ("ridge", "lasso")


@dataclass(frozen=True)
class Inference:
    """Each field is the reason why something does not hold, with the way out; or "" if it does."""

    why_no_likelihood_tests: str = ""
    why_no_standard_errors: str = ""

    @property
    def has_likelihood_tests(self) -> bool:
        """Whether likelihood ratios, AIC, BIC and tests of fit mean what they usually do."""
        return not self.why_no_likelihood_tests

    @property
    def has_standard_errors(self) -> bool:
        """Whether there are standard errors, and so Wald tests, intervals and bands."""
        return not self.why_no_standard_errors

    def check_likelihood_tests(self, what: str) -> None:
        """Refuse `what`, such as "AIC", if it does not hold."""
        if not self.has_likelihood_tests:
            raise CoursekitError(f"{what} does not hold here. {self.why_no_likelihood_tests}")

    def check_standard_errors(self, what: str) -> None:
        """Refuse `what`, such as "A Wald test", if it does not hold."""
        if not self.has_standard_errors:
            raise CoursekitError(f"{what} does not hold here. {self.why_no_standard_errors}")


def inference_for(method: str, cluster: str | None) -> Inference:
    if method in PENALTIES:
        reason = (
            f"A {method} fit shrinks its slopes towards 0 on purpose, so it has no standard "
            "errors, tests or count of free parameters. Judge it by ck.cross_validate, or use "
            'method="ml" for inference.'
        )
        return Inference(reason, reason)
    if cluster is not None:
        return Inference(
            "The likelihood takes the cases to be independent, but these are clustered by "
            f"{cluster!r}. Test terms by Wald tests, with ck.drop1, and compare models with "
            "ck.cross_validate."
        )
    return Inference()
