"""Write docs/reference.md from the docstrings: `python -m tests.docs.reference`."""

import inspect
import re
from collections import namedtuple
from operator import attrgetter
from pathlib import Path
from textwrap import dedent

import coursekit as ck
from coursekit.exercises.kinds import KINDS
from coursekit.models.multinomial import LogisticFit, MultinomialFit
from coursekit.models.ordinal import OrdinalFit

ROOT = Path(__file__).parents[2]
PAGE = ROOT / "docs" / "reference.md"
FITS = [LogisticFit, MultinomialFit, OrdinalFit]
Member = namedtuple("Member", ["name", "value", "kinds"])

TOPICS = {
    "Fitting": ["data.read", "multinomial", "logistic", "ordinal", "CoursekitError"],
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
    "For the lessons": [
        "softmax_from_logits",
        "category_probabilities",
        "likelihood_ratio_test",
        "source",
        "check",
    ],
}

OPENING = """\
<!-- Made from the docstrings by `python -m tests.docs.reference`. Edit those, not this page. -->

# Reference

This is an index of what `import coursekit as ck` gives you. For a function's arguments, its result
and an example, follow its link, press Shift+Tab in a notebook, or type `help(ck.multinomial)`.
No function changes the table that you give it."""


def named(name):
    return attrgetter(name)(ck)


def names_in(module):
    """The public names of `ck.plot`, say, each as it follows `ck.`."""
    members = vars(named(module))
    functions = [name for name, value in members.items() if inspect.isfunction(value)]
    return [f"{module}.{name}" for name in sorted(members.get("__all__", functions))]


def kinds_of_question():
    return [f"exercises.kinds.{name}" for name in ["study", *KINDS]]


def fit_members():
    """The public properties and methods. Kinds of fit that sum one up alike share its entry."""
    members = {}
    for fit in FITS:
        for name, value in inspect.getmembers(fit):
            if not name.startswith("_") and name != "kind":
                key = name, first_sentence(value)
                members.setdefault(key, Member(name, value, [])).kinds.append(fit.kind)
    return sorted(members.values(), key=attrgetter("name"))


def sections(documented):
    """A docstring's parts by their headings. The opening one is under "Summary"."""
    summary, *rest = re.split(r"^(\w+):\n", inspect.getdoc(documented) or "", flags=re.MULTILINE)
    parts = {"Summary": summary.strip()}
    for heading, text in zip(rest[::2], rest[1::2], strict=True):
        parts[heading] = dedent(text).strip()
    return parts


def first_sentence(documented):
    summary = " ".join(sections(documented)["Summary"].split())
    return re.split(r"(?<=\.) ", summary)[0]


def arguments(text):
    """The entries of an `Args:` section, as pairs of some names and their explanation."""
    entries = re.sub(r"\n +", " ", text).splitlines()
    pairs = [entry.split(": ", 1) for entry in entries]
    return [(names.split(", "), explanation) for names, explanation in pairs]


def signature(function):
    """The arguments as a caller writes them, with no types and no `self`."""
    if isinstance(function, property) or function is ck.CoursekitError:
        return ""
    parameters = inspect.signature(function).parameters.values()
    bare = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return str(inspect.Signature(bare)).replace("'", '"').replace("<factory>", "…")


def link(text, documented):
    """A link to the file that holds the docstring."""
    code = documented.fget if isinstance(documented, property) else documented
    file = Path(inspect.getfile(inspect.getmodule(code))).relative_to(ROOT)
    return f"[`{text}`](../{file.as_posix()})"


def entry(name, documented, only=""):
    return f"- {link(name + signature(documented), documented)}{only}: {first_sentence(documented)}"


def entries(names):
    return "\n".join(entry(f"ck.{name}", named(name)) for name in names)


def mentions(names):
    """Names alone, for those that a lesson or another page describes."""
    return ",\n".join(link(name.split(".")[-1], named(name)) for name in names) + "."


def fit_chapter():
    methods, properties = [], []
    for name, member, kinds in fit_members():
        only = "" if len(kinds) == len(FITS) else f" ({', '.join(kinds)})"
        group = properties if isinstance(member, property) else methods
        group.append(entry(f"fit.{name}", member, only))
    return [
        "\n".join(methods),
        "A fit's `.kind` names its model, and it has these too:",
        "\n".join(properties),
    ]


def page():
    chapters = {}
    for title, names in TOPICS.items():
        chapters[title] = [entries(names)]
        if title == "Fitting":
            chapters["A fit"] = fit_chapter()
        if title == "Classifying":
            chapters["Plots"] = [entries([*names_in("plot"), "explore.model"])]
    data_sets = [name for name in names_in("data") if name != "data.read"]
    explorers = [name for name in names_in("explore") if name != "explore.model"]
    chapters["For the lessons"] += [
        f"The [data sets](data.md) are in `ck.data`:\n{mentions(data_sets)}",
        f"The figures with sliders are in `ck.explore`:\n{mentions(explorers)}",
    ]
    chapters["Exercises"] = [
        "[Writing questions](writing-questions.md) shows these in use.",
        entries(names_in("exercises")),
        "The [ready-made questions](homework.md) are in `coursekit.exercises.kinds`:\n"
        + mentions(kinds_of_question()),
    ]
    blocks = [OPENING]
    for title, chapter in chapters.items():
        blocks += [f"## {title}", *chapter]
    return "\n\n".join(blocks) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8", newline="\n")
