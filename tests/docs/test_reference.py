"""Every public name's docstring is whole and true, and the reference is an index of them."""

import inspect

import pytest

import coursekit as ck
from coursekit.analysis.thresholds import Roc
from coursekit.display.report import Report
from coursekit.exercises import Draw, kinds
from coursekit.exercises.notebook.asked import Asked
from coursekit.exercises.notebook.sheet import Sheet
from coursekit.explorers.controls import Choice, Handle, Slider, Ticks
from coursekit.explorers.frame import Explorer
from tests.analysis.examples import KINDS, fitted, simulated
from tests.docs import reference
from tests.docs.examples import run_examples
from tests.docs.reference import FITS, arguments, named, names_in, sections


def methods_of(*classes):
    methods = {}
    for each in classes:
        for name, method in inspect.getmembers(each, inspect.isfunction):
            if not name.startswith("_"):
                methods[method.__qualname__] = method
    return methods


ANALYSES = [name for name in ck.__all__ if not inspect.ismodule(named(name))]
NAMES = [*ANALYSES, *names_in("data"), *names_in("plot"), *names_in("explore")]
NAMES += names_in("exercises")

FUNCTIONS = {name: named(name) for name in NAMES}
FUNCTIONS |= methods_of(*FITS, Roc, Report)
FUNCTIONS |= methods_of(Draw, Sheet, Asked)
FUNCTIONS |= {"kinds.study": kinds.study, "kinds.odds_ratio": type(kinds.odds_ratio).__call__}
FUNCTIONS |= {
    f"explorers.{each.__name__}": each for each in (Explorer, Slider, Choice, Ticks, Handle)
}

EXAMPLES = {name: sections(function).get("Example", "") for name, function in FUNCTIONS.items()}


def test_the_page_is_up_to_date():
    written = reference.PAGE.read_text(encoding="utf-8")
    assert written == reference.page(), "Run: python -m tests.docs.reference"


def test_the_page_misses_no_public_name():
    page = reference.page()
    for name in NAMES:
        forms = [f"`ck.{name}(", f"`ck.{name}`", f"[`{name.split('.')[-1]}`]"]
        is_listed = any(form in page for form in forms)
        assert is_listed, f"Add {name!r} to TOPICS in tests/docs/reference.py."


@pytest.mark.parametrize("kind", KINDS)
def test_every_member_of_a_fit_is_explained(kind):
    members = [member for member in reference.fit_members() if kind in member.kinds]
    explained = {member.name for member in members if inspect.getdoc(member.value)}
    public = {name for name in dir(fitted(kind, "x", simulated(0))) if not name.startswith("_")}
    assert public - explained == {"kind"}, "Make it a property or a method, with a docstring."


def test_no_method_of_a_result_escapes_these_tests():
    functions = filter(inspect.isfunction, map(named, ANALYSES))
    results = [inspect.signature(function).return_annotation for function in functions]
    ours = [result for result in results if result and result.__module__.startswith("coursekit")]
    assert Report in ours
    escaped = methods_of(*ours).keys() - FUNCTIONS.keys()
    assert not escaped, "Add the methods of this class to FUNCTIONS, in this file."


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name != "CoursekitError"])
def test_a_docstring_explains_the_arguments_and_the_result(name):
    parts = sections(FUNCTIONS[name])
    signature = inspect.signature(FUNCTIONS[name])
    explained = []
    for names, _ in arguments(parts.get("Args", "")):
        explained += names
    taken = sorted(set(signature.parameters) - {"self"})
    has_result = signature.return_annotation is not None
    assert parts["Summary"], f"Open the docstring of {name} with a sentence, as in ck.lrt."
    assert sorted(explained) == taken, f"Explain each of {taken} once under `Args:`, as in ck.lrt."
    assert ("Returns" in parts) == has_result, "Write `Returns:` unless it is annotated `-> None`."


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_docstring_has_an_example_that_runs(name, tmp_path):
    run_examples(EXAMPLES[name], name, tmp_path)


def test_a_lesson_prints_a_formula_without_its_usage():
    lines = repr(ck.source("softmax_from_logits")).splitlines()
    assert lines[2].endswith('log(π_k / π_1)."""')
    assert lines[3].startswith("    logits = ")
