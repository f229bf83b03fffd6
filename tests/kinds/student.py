"""A student who answers from the words and tables of a prompt, and from nothing else.

Nothing here uses coursekit's models or calculations, or the values that a prompt gives in code.
Each answer is rounded as the prompt asks, and later parts are worked from the rounded ones.
"""

import math
import re

import numpy as np
from formulaic import model_matrix
from scipy.stats import chi2, norm
from statsmodels.discrete.discrete_model import MNLogit
from statsmodels.miscmodels.ordinal_model import OrderedModel

NUMBER = r"−?\d+(?:\.\d+)?"


def number(text):
    return float(text.replace("−", "-").replace(",", ""))


def quoted(text):
    return re.findall("“(.*?)”", text)


def sigmoid(z):
    return 1 / (1 + np.exp(-np.asarray(z)))


class Page:
    """A prompt as it is read, and the answers written so far."""

    def __init__(self, prompt):
        self.text = " ".join(block for block in prompt.shown if isinstance(block, str))
        self.slots = {slot.name: slot for slot in prompt.slots}
        self.asks = {slot.name: slot.asks for slot in prompt.slots}
        self.answers = {}
        for block in prompt.shown:
            if not isinstance(block, str):
                self.headings = block[0][1:]
                self.names = [row[0] for row in block[1:]]
                self.cells = np.array([[number(cell) for cell in row[1:]] for row in block[1:]])
            elif "\n" in block:
                self.code = block
        self.ordinal = "proportional-odds" in self.text

    def find(self, pattern):
        return re.search(pattern, self.text)[1]

    @property
    def categories(self):
        if "(the event)" in self.text:
            return quoted(self.find(r"whether `.*?` is (“.*?” \(the event\) or “.*?”)"))[::-1]
        return quoted(self.find(r"categories(?:, lowest first,)? are (.*?”)(?:\.|, and the base)"))

    def write(self, name, value):
        size, unit = (self.slots[name].precision or "0 decimals").split(maxsplit=1)
        form = f".{size}{'g' if 'significant' in unit else 'f'}"
        rounded = np.array([float(format(x, form)) for x in np.ravel(value)])
        self.answers[name] = rounded.tolist() if len(rounded) > 1 else rounded.item()
        return rounded if len(rounded) > 1 else rounded.item()

    def choose(self, name, option):
        self.answers[name] = "abcdefgh"[self.slots[name].options.index(option)]

    def decide(self, p):
        self.write("p_value", p)
        self.answers["decision"] = "reject" if p < 0.05 else "keep"


def logits_from_table(page):
    ordinal = "lowest to highest" in page.text
    logits = []
    for name, row in zip(["first", "second"], page.cells, strict=True):
        below = np.cumsum(row)[:-1]
        odds = below / (row.sum() - below) if ordinal else row[1:] / row[0]
        logits.append(np.ravel(page.write(name, np.log(odds))))
    k = page.headings.index(quoted(page.asks["odds_ratio"])[0]) - (not ordinal)
    page.write("odds_ratio", math.exp(logits[1][k] - logits[0][k]))


def coefficients(page):
    """The intercepts or cutpoints, and each other row by its name."""
    cuts = len(page.categories) - 1 if page.ordinal else 1
    return page.cells[:cuts].ravel(), dict(zip(page.names[cuts:], page.cells[cuts:], strict=True))


def split(name, levels):
    """Whether a row's dummies are all 1 at these levels, and what else its name multiplies."""
    for factor, level in levels.items():
        name = name.replace(f"{factor}[{level}]", "")
    is_on = not any(f"{factor}[" in name for factor in levels)
    return is_on, " × ".join(filter(None, name.split(":")))


def write_the_model(page):
    task = page.find(r"(Write out .*)")
    levels = dict(re.findall("whose `(.*?)` is “(.*?)”", task))
    names = page.categories
    label = names[1] if "the fitted equation" in task else quoted(task)[0]
    k = names.index(label) - (not page.ordinal)
    intercepts, rows = coefficients(page)
    totals = {"": intercepts[k]}
    for name, slopes in rows.items():
        is_on, rest = split(name, levels)
        totals[rest] = totals.get(rest, 0) + is_on * (-slopes[0] if page.ordinal else slopes[k])
    if page.ordinal:
        page.choose("left_side", f"log[P(Y ≤ “{label}”) / P(Y > “{label}”)]")
    else:
        page.choose("left_side", f"log[P(“{label}”) / P(“{names[0]}”)]")
    page.write("constant", totals[""])
    if "slope" in page.asks:
        page.write("slope", totals[re.search("`(.*?)`", page.asks["slope"])[1]])


def predict(page):
    case = page.find(r"(For one .*)")
    levels = dict(re.findall("`([^`]*)` is “(.*?)”", case))
    values = {name: number(x) for name, x in re.findall(f"`([^`]*)` (?:is|as) ({NUMBER})", case)}
    intercepts, rows = coefficients(page)
    x_beta = 0
    for name, slopes in rows.items():
        is_on, rest = split(name, levels)
        if is_on:
            x_beta = x_beta + slopes * (values[rest] if rest else 1)
    if page.ordinal:
        logits = page.write("logits", intercepts - page.write("x_beta", x_beta))
        page.write("probabilities", np.diff([0, *page.write("cumulative", sigmoid(logits)), 1]))
    elif "logit" in page.asks:
        page.write("probability", sigmoid(page.write("logit", intercepts + x_beta)))
    else:
        odds = np.exp([0, *page.write("logits", intercepts + x_beta)])
        page.write("probabilities", odds / odds.sum())
        if "predicted" in page.asks:
            page.answers["predicted"] = page.categories[odds.argmax()]


def cumulative_to_categories(page):
    gamma = dict(zip(page.names, page.cells[:, 0], strict=True))
    shares = page.write("probabilities", np.diff([0, *gamma.values(), 1]))
    page.write("at_least", shares[page.categories.index(quoted(page.asks["at_least"])[0]) :].sum())
    at_most = gamma[quoted(page.asks["logit"])[0]]
    page.write("logit", math.log(at_most / (1 - at_most)))


def odds_ratio(page):
    slope, se = page.cells[0]
    step = number(page.find(f"differ by ({NUMBER})")) if "differ by" in page.text else 1
    page.write("odds_ratio", math.exp(step * slope))
    page.write("interval", np.exp(step * norm.ppf([0.025, 0.975], slope, se)))
    page.choose("meaning", "The odds, whatever they are to begin with")


def interpret(page):
    page.answers["meaning"] = {"text": "A person marks this."}


def change_baseline(page):
    intercepts, rows = coefficients(page)
    for name in page.asks.keys() - {"unchanged"}:
        asks = page.asks[name]
        values = [0, *(intercepts if name == "intercept" else rows[asks.split("`")[1]])]
        top, bottom = map(page.categories.index, quoted(asks))
        page.write(name, values[top] - values[bottom])
    page.choose("unchanged", "It changes neither of them.")


def wald_test(page):
    page.decide(2 * norm.sf(abs(page.write("z", page.cells[0, 0] / page.cells[0, 1]))))
    page.choose("meaning", "Of a z at least this far from 0, if the true slope is 0")


def parameters(page):
    """Of the smaller model, and of the larger."""
    terms = page.find(r"In the model, (.*) A smaller model")
    numeric = terms.partition("; ")[0] if re.search("` (is|are) numeric", terms) else ""
    widths = dict.fromkeys(re.findall("`(.*?)`", numeric), 1)
    widths |= {t: int(n) - 1 for t, n in re.findall(r"`([^`]*)` is a factor with (\d+)", terms)}
    widths |= {t: int(n) for t, n in re.findall(r"`([^`]*)` takes (\d+) column", terms)}
    dropped = re.findall("`(.*?)`", page.find(r"leaves out (.*?`)\. Suppose"))
    cuts = len(page.categories) - 1
    each = 1 if page.ordinal else cuts
    larger = cuts + each * sum(widths.values())
    return larger - each * sum(widths[term] for term in dropped), larger


def likelihood_ratio_test(page):
    deviances = page.cells[:, 0] * (1 if page.headings == ["deviance"] else -2)
    smaller, larger = parameters(page)
    statistic = page.write("statistic", deviances[0] - deviances[1])
    page.decide(chi2.sf(statistic, page.write("df", larger - smaller)))


def aic_and_bic(page):
    m = np.array(parameters(page))
    page.write("m_smaller", m[0])
    page.write("m_larger", m[1])
    for name, penalty in [("aic", 2), ("bic", math.log(int(page.find(r"the same (\d+)"))))]:
        values = page.write(name, page.cells[:, 0] + penalty * m)
        page.answers[f"by_{name}"] = page.names[values.argmin()]


def confusion_matrix(page):
    counts = page.cells
    k = page.names.index(page.find("Take “(.*?)” as positive"))
    negatives = np.delete(counts, k, axis=0)
    page.write("accuracy", np.trace(counts) / counts.sum())
    page.write("tpr", counts[k, k] / counts[k].sum())
    page.write("fpr", negatives[:, k].sum() / negatives.sum())


def goodness_of_fit(page):
    observed, pi = page.cells.T
    assert observed.sum() == int(page.find(r"one group, of (\d+)"))
    expected = page.write("expected", observed.sum() * pi)
    page.write("g2", 2 * sum(observed * np.log(observed / expected)))
    page.write("x2", sum((observed - expected) ** 2 / expected))
    groups, m = int(page.find(r"into (\d+) large")), int(page.find(r"has (\d+) parameters"))
    df = page.write("df", groups * (len(pi) - 1) - m)
    page.decide(chi2.sf(number(page.find(f"G² = ({NUMBER})")), df))


def plain(term):
    """A coefficient's name, whichever library spelt it."""
    return re.sub(r"C\((.*?)\)", r"\1", term).replace("[T.", "[").replace("`", "")


def fit_in_code(page):
    """With statsmodels. The question's file must be in the working folder."""
    names = {}
    exec(page.code, names)
    left, right = names["formula"].split(" ~ ")
    text = names["data"].select_dtypes("str")  # formulaic 1.2 takes only objects for factors.
    design = model_matrix(right, names["data"].astype(dict.fromkeys(text, object))).iloc[:, 1:]
    design.columns = [plain(name) for name in design.columns]
    centre, spread = design.mean(), design.std()
    x = (design - centre) / spread
    mine = names["mine"]
    y = mine[left.strip("`")].astype(str).map(page.categories.index)
    row = int(re.search(r"\[\[(\d+)\]\]", page.asks["probability"])[1])
    term = plain(page.asks["slope"].split("`")[1])
    if page.ordinal:
        model = OrderedModel(y, x.loc[mine.index], distr="logit")
        fit = model.fit(method="bfgs", gtol=1e-7, maxiter=500, disp=False)
        slope, shares = fit.params[term], fit.predict(x.loc[[row]])
    else:
        x["one"] = 1.0
        fit = MNLogit(y, x.loc[mine.index]).fit(disp=False, maxiter=100)
        label = (quoted(page.asks["slope"]) or page.categories[1:])[0]
        slope = fit.params.loc[term].iloc[page.categories.index(label) - 1]
        shares = fit.predict(x.loc[[row]])
    page.write("deviance", -2 * fit.llf)
    page.write("slope", slope / spread[term])
    event = quoted(page.asks["probability"])[0]
    page.write("probability", shares.iloc[0, page.categories.index(event)])


def answers(kind, prompt):
    """This student's answers to one version of a question."""
    page = Page(prompt)
    globals()[kind](page)
    return page.answers
