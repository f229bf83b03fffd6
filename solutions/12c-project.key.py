"""The mark scheme for lesson 12's project. Its model answers are for the lesson's own file."""

from functools import cache

import pandas as pd

import coursekit as ck
from coursekit.exercises import Plot, Problem, Written, question

ORDER = ["None", "Mild", "Severe"]


@cache
def clinic():
    return ck.data.read(ck.data.clinic_file(), merge=["Disease"])


@cache
def raw_pattern():
    names = ["0", "0.1 to 1", "1.1 to 2", "over 2"]
    groups = pd.cut(clinic()["ST depression"], [-1, 0, 1, 2, 7], labels=names)
    shares = pd.crosstab(groups, clinic()["Disease"], normalize="index")[ORDER]
    shares.index = [f"{name}\n(n = {(groups == name).sum()})" for name in names]
    return shares.plot.bar(rot=0, xlabel="ST depression", ylabel="Share of the group's patients")


@cache
def fitted_curves():
    fit = ck.ordinal("Disease ~ `ST depression` + Age + Sex + Vessels", clinic(), order=ORDER)
    typical = {"Age": 55, "Sex": "male", "Vessels": 0}
    return ck.plot.probability_curves(ck.probability_curves(fit, "ST depression", at=typical))


@question("The data", needs="notebook")
def the_data(draw):
    data = Written(
        "data",
        "Describe your cases, the columns that you use, and what you had to put right.",
        "The cases are 303 patients at one clinic in Cleveland, from the course's clinic file. "
        "Disease is None (164), Mild (91) or Severe (48). I use ST depression on exercise (0 to "
        "6.2), Age (29 to 77 years), Sex, and Vessels, the number coloured on an X-ray (0 to 3). "
        "“Severe” was twice typed as “severe”, and I merged the two spellings. Four patients "
        "have no vessel count, so the model leaves them out.",
        scheme={
            "Says where the data come from, what a case is, and how many there are": 1,
            "Gives the count in each category, and each predictor's range or levels": 1,
            "Reports missing values and any corrections, or that a check found none": 1,
        },
    )
    return Problem(
        parts=[data],
        hints=[
            "Look at every column: its kind, its range or levels, and its gaps.",
            "Could a reader with your file and this paragraph get the same rows as you?",
        ],
        working=["Section 1 of “Your own data” does this for the clinic's file."],
    )


@question("The question and the model", needs="notebook")
def the_model(draw):
    plan = Written(
        "plan",
        "State your question, the model and its formula. Justify them.",
        "Is ST depression associated with the severity of disease, beyond age, sex and vessels? "
        "The outcome is ordered, None < Mild < Severe, so I use a proportional-odds model: "
        "`Disease ~ ST depression + Age + Sex + Vessels`. The last three terms are what the "
        "clinic knows already, so they stay whatever their p-values. The model has four slopes "
        "and two cutpoints, and the rarest category has 48 patients, or 12 for each slope.",
        scheme={
            "Asks one clear question, which these data can address": 1,
            "The model suits the outcome, and its event, baseline or order is stated": 1,
            "The terms follow from the question, and not from a search for small p-values": 1,
            "Weighs the number of parameters against the cases in the rarest category": 1,
        },
    )
    return Problem(
        parts=[plan],
        hints=[
            "The outcome decides the model, and the question decides the terms.",
            "Count the cases in the rarest category, and the slopes that they have to support.",
        ],
        working=["Section 2 of “Your own data” does this for the clinic's file."],
    )


@question("The raw pattern")
def the_raw_pattern(draw):
    pattern = Plot(
        "pattern",
        "Plot the outcome against your main predictor, with no model.",
        "The share of patients with no disease falls from 74% at no ST depression to 14% above "
        "2 units, and the share with severe disease rises from 5% to 42%. The bars show shares, "
        "since the groups differ in size, and each group's size is under its bars.",
        figure=raw_pattern,
        scheme={
            "Shows the observed outcome along the predictor, so that groups can be compared": 1,
            "Axes and categories are labelled, and the numbers of cases can be seen": 1,
        },
    )
    return Problem(
        parts=[pattern],
        hints=[
            "Cut a number into about four groups with `pd.qcut`.",
            '`pd.crosstab(groups, outcome, normalize="index").plot.bar()` returns axes to hand in.',
        ],
        working=["The lesson draws such a picture under “Look before you model”."],
    )


@question("The checks", needs="notebook")
def the_checks(draw):
    checks = Written(
        "checks",
        "Report how you checked the model, what you found, and whether it changes your answer.",
        "The fit reported no separation. There was no clear evidence against proportional odds "
        "(Brant's test, p = 0.24) or of a poor fit (grouped test, p = 0.37), though neither "
        "test shows that the model is true. No patient stands out: the largest Cook's distance "
        "is 0.024, and the next three are almost as large. A squared term for Vessels improved "
        "the fit (G² = 5.3 on 1 df, p = 0.02). But it moved the odds ratio for ST depression "
        "only from 2.01 to 2.03, so I report the model that I planned.",
        scheme={
            "Checks an assumption of this model, such as proportional odds or a straight-line "
            "effect, and reads the result rightly": 1,
            "Checks the overall fit, by a method that suits the data's sparseness": 1,
            "Looks for influential cases and for separation": 1,
            "Says whether the main estimate changes under a reasonable other model": 1,
        },
    )
    return Problem(
        parts=[checks],
        hints=[
            "Try `ck.goodness_of_fit`, `ck.influence` and, for an ordered outcome, `ck.brant`.",
            "A check matters when it changes the answer. Refit, and compare the main estimate.",
        ],
        working=["Section 3 of “Your own data” does this for the clinic's file."],
    )


@question("The size of the effect")
def the_size(draw):
    effect = Plot(
        "effect",
        "Plot the fitted probabilities along your main predictor.",
        "For a man of 55 with no vessels coloured, the probability of no disease falls from "
        "0.75 at no ST depression to 0.43 at 2 units. The bands are pointwise 95% intervals. "
        "Few patients have an ST depression above 4, so the right of the plot rests mostly on "
        "the model.",
        figure=fitted_curves,
        scheme={
            "Shows labelled fitted probabilities, within the range of the data": 1,
            "Shows their uncertainty, and what any other predictors are held at": 1,
        },
    )
    return Problem(
        parts=[effect],
        hints=[
            "`ck.plot.probability_curves` takes a fit and the name of a predictor.",
            "To choose the typical case, give it `ck.probability_curves(fit, predictor, at=…)`.",
        ],
        working=["See “From odds to probabilities”, in section 4 of “Your own data”."],
    )


@question("The conclusion", needs="notebook")
def the_conclusion(draw):
    conclusion = Written(
        "conclusion",
        "Answer your question in one or two paragraphs, for a reader who has not seen your code.",
        "In 299 patients, ST depression was associated with more severe disease, after allowing "
        "for age, sex and vessels. In a proportional-odds model, each extra unit multiplied the "
        "odds of being in a worse category by 2.0 (95% Wald interval 1.6 to 2.5; G² = 38.4 on "
        "1 df, p < 0.001). For a man of 55 with no vessels coloured, the estimated probability "
        "of any disease rises from 0.25 at no ST depression to 0.57 at 2 units.\n\n"
        "Four patients with no vessel count were left out. All attended one clinic, so the "
        "probabilities may not apply elsewhere. The study is observational: it shows that ST "
        "depression is a sign of disease, and not that it is a cause.",
        scheme={
            "Begins with the answer to the question, and says how many cases it rests on": 1,
            "Gives an odds ratio with its interval, its step or reference level, and the "
            "categories that it compares": 1,
            "Gives the size as probabilities too, for a stated case": 1,
            "Claims no more than the design and the evidence allow. A clear report of no "
            "evident association earns this mark": 1,
            "Names a limit that is particular to these data": 1,
        },
    )
    return Problem(
        parts=[conclusion],
        hints=[
            "The last cells of section 6 in “Your own data” print a draft, and what it lacks.",
            "Say “associated with”, unless the predictor was assigned at random.",
        ],
        working=["See “The paragraph”, in section 4 of “Your own data”."],
    )
