"""An odds ratio, put into words. A person marks it."""

from coursekit.exercises import Draw, Problem, Written, listed
from coursekit.exercises.kinds.common import wording
from coursekit.exercises.kinds.common.effects import effect
from coursekit.exercises.kinds.common.kind import kind
from coursekit.exercises.kinds.common.study import Study


@kind("Say it in words")
def interpret(study: Study, draw: Draw) -> Problem:
    one = effect(study, draw)
    ratio, lower, upper = (listed(value, 2) for value in (one.ratio, *one.interval))
    draw.require(float(lower) >= 0.05 and "1.00" not in (lower, upper))
    odds = wording.odds(study, one.k)
    top, bottom = wording.comparison(study, one.column, one.step)
    fixed = wording.all_else(study, one.column)
    percent = round(100 * abs(float(ratio) - 1))
    change = f"{percent}% {'higher' if one.ratio > 1 else 'lower'}"

    if float(lower) < 1 < float(upper):
        verdict = "includes 1, so the data leave the direction open, and do not show no effect"
        meaning = (
            "That includes 1, so the data do not settle which way the difference goes. Nor do they "
            "show that there is none."
        )
    else:
        verdict = "excludes 1, so the data are evidence of an association"
        meaning = (
            "That excludes 1, so there is evidence of an association, which need not be a cause."
        )
    size = (
        f"For {top}, {odds} are estimated to be {ratio} times as large as for {bottom}{fixed}. "
        f"That is {change}."
    )
    if study.is_ordinal:
        size += " The model gives the same ratio wherever the categories are cut."
    answer = f"{size}\n\nRatios from {lower} to {upper} are compatible with the data. {meaning}"
    groups = "Says which two groups are compared" + (", and what is held fixed" if fixed else "")
    scheme = {
        f"Speaks of {odds}, and not of a probability": 1,
        f"Gives the size and the direction: {ratio} times, or {change}": 1,
        groups: 1,
        f"Says that the interval {verdict}": 1,
    }
    return Problem(
        given={"term": one.column.name, "step": one.step, "figures": [ratio, lower, upper]},
        shown=[
            wording.model(study),
            wording.compare(study, one.column, one.step),
            f"Take {odds}. Suppose that one sample gives an odds ratio of {ratio}, with a 95% "
            f"interval from {lower} to {upper}.",
        ],
        parts=[
            Written(
                "meaning",
                "In two to four sentences, tell a reader who has not seen the model what this "
                "means. Say what is compared, how large the difference is, and how sure it is.",
                answer,
                scheme=scheme,
            )
        ],
        hints=[
            "An odds ratio is one group's odds over another's. Which groups, and the odds of what?",
            "What would the odds ratio be if there were no difference? Is that in the interval?",
        ],
        working=answer.split("\n\n"),
    )
