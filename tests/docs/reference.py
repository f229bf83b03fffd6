"""Write docs/reference.md from the docstrings: `python -m tests.docs.reference`."""

import inspect
import re
from collections import namedtuple
from operator import attrgetter
from pathlib import Path
from textwrap import dedent

import coursekit as ck
from coursekit.models.multinomial import LogisticFit, MultinomialFit
from coursekit.models.ordinal import OrdinalFit

PAGE = Path(__file__).parents[2] / "docs" / "reference.md"
FITS = [LogisticFit, MultinomialFit, OrdinalFit]
Member = namedtuple("Member", ["name", "value", "kinds"])

# The lessons print these in full, so each has one line, and its example is in its module.
DERIVATIONS = ["softmax_from_logits", "category_probabilities", "likelihood_ratio_test"]

TOPICS = {
    "Fitting": ["data.read", "multinomial", "logistic", "ordinal"],
    "Comparing": ["lrt", "drop1", "select", "profile_intervals"],
    "Checking": [
        "goodness_of_fit",
        "curvature",
        "influence",
        "brant",
        "empirical_logits",
        "vif",
        "correlations",
    ],
    "Effects and reports": ["contrast", "probability_curves", "marginal_effects", "table"],
    "Classifying": [
        "confusion",
        "accuracy",
        "class_rates",
        "log_loss",
        "threshold_table",
        "roc",
        "one_vs_rest",
        "hand_till_auc",
        "calibration",
        "cross_validate",
    ],
    "Derivations, tasks and errors": [*DERIVATIONS, "source", "check", "CoursekitError"],
}

# These get a line each, under a heading and an introduction.
MODULES = {
    "data": ("Data sets", "[Data](data.md) explains their columns and gives their credits."),
    "plot": (
        "Plots",
        "Each plot returns its axes. Give it the result of its analysis, or give it a fit to use\n"
        "that analysis's defaults. `help` explains the other arguments.",
    ),
    "explore": (
        "Explorers",
        "An explorer is a figure with sliders, which shows itself as the last line of a cell.",
    ),
    "exercises": (
        "Exercises",
        "A student needs only `open_set` and `progress`. The rest are for a set's key, and\n"
        "[Writing questions](writing-questions.md) shows them in use.",
    ),
}

OPENING = """\
<!-- Made from the docstrings by `python -m tests.docs.reference`. Edit those, not this page. -->

# Reference

This page is for looking things up, and [Analysing your own data](analyst.md) is the place to start.
Everything is reached from `import coursekit as ck`. In a notebook, `help(ck.multinomial)` or
Shift+Tab shows the same text. No function changes the table that you give it."""


def named(name):
    return attrgetter(name)(ck)


def names_in(module):
    """The public names of `ck.plot`, say, each as it follows `ck.`."""
    members = vars(named(module))
    functions = [name for name, value in members.items() if inspect.isfunction(value)]
    return [f"{module}.{name}" for name in sorted(members.get("__all__", functions))]


def fit_members():
    """The public properties and methods. Kinds of fit that explain one alike share its entry."""
    members = {}
    for fit in FITS:
        for name, value in inspect.getmembers(fit):
            if not name.startswith("_") and name != "kind":
                member = members.setdefault((name, inspect.getdoc(value)), Member(name, value, []))
                member.kinds.append(fit.kind)
    return sorted(members.values(), key=attrgetter("name"))


def sections(documented):
    """A docstring's parts by their headings. The opening one is under "Summary"."""
    summary, *rest = re.split(r"^(\w+):\n", inspect.getdoc(documented) or "", flags=re.MULTILINE)
    parts = {"Summary": summary.strip()}
    for heading, text in zip(rest[::2], rest[1::2], strict=True):
        parts[heading] = dedent(text).strip()
    return parts


def sections_of_name(name):
    parts = sections(named(name))
    if name in DERIVATIONS:
        parts["Example"] = sections(inspect.getmodule(named(name)))["Example"]
    return parts


def arguments(text):
    """The entries of an `Args:` section, as pairs of some names and their explanation."""
    entries = re.sub(r"\n +", " ", text).splitlines()
    pairs = [entry.split(": ", 1) for entry in entries]
    return [(names.split(", "), explanation) for names, explanation in pairs]


def signature(function):
    """The arguments as a caller writes them, with no types and no `self`."""
    if inspect.isclass(function):
        return ""
    parameters = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return str(inspect.Signature(bare)).replace("'", '"')


def entry(heading, call, parts):
    blocks = [f"### {heading}", f"`{call}`", parts["Summary"]]
    if "Example" in parts:
        example = parts["Example"].replace("<BLANKLINE>", "")
        blocks.append(f"```python-console\n{example}\n```")
    if "Args" in parts:
        pairs = arguments(parts["Args"])
        blocks.append("\n".join(f"- `{'`, `'.join(names)}`: {text}" for names, text in pairs))
    if "Returns" in parts:
        blocks.append(f"**Returns:** {parts['Returns']}")
    if "Notes" in parts:
        blocks.append(parts["Notes"])
    return "\n\n".join(blocks)


def line(call, documented):
    first_line = inspect.getdoc(documented).splitlines()[0]
    return f"- `{call}`: {first_line}"


def topic(names):
    entries = []
    for name in names:
        call = f"ck.{name}{signature(named(name))}"
        entries.append(entry(f"ck.{name}", call, sections_of_name(name)))
    return entries


def fit_chapter():
    properties, methods = [], []
    for name, member, kinds in fit_members():
        only = "" if len(kinds) == len(FITS) else f" ({' and '.join(kinds)})"
        if isinstance(member, property):
            summary = " ".join(sections(member)["Summary"].split())
            properties.append(f"- `.{name}`{only}: {summary}")
        else:
            call = f"fit.{name}{signature(member)}"
            methods.append(entry(f"fit.{name}{only}", call, sections(member)))
    opening = 'A fit\'s `.kind` is "logistic", "multinomial" or "ordinal".'
    return [opening, "\n".join(properties), *methods]


def module_chapter(module, introduction):
    lines = []
    for name in names_in(module):
        if name not in TOPICS["Fitting"]:
            call = "" if module == "exercises" else signature(named(name))
            lines.append(line(f"ck.{name}{call}", named(name)))
    return [introduction, "\n".join(lines)]


def page():
    chapters = {}
    for title, names in TOPICS.items():
        chapters[title] = topic(names)
        if title == "Fitting":
            chapters["A fit"] = fit_chapter()
    for module, (title, introduction) in MODULES.items():
        chapters[title] = module_chapter(module, introduction)
    contents = []
    for title in chapters:
        anchor = title.lower().replace(",", "").replace(" ", "-")
        contents.append(f"- [{title}](#{anchor})")
    blocks = [OPENING, "\n".join(contents)]
    for title, chapter in chapters.items():
        blocks += [f"## {title}", *chapter]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
