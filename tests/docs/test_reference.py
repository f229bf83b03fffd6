"""Every public name's docstring is whole and true, and the reference is made from them."""

import inspect

import pytest

import coursekit as ck
from coursekit.exercises import kinds
from tests.analysis.examples import KINDS, fitted, simulated
from tests.docs import reference
from tests.docs.examples import run_examples
from tests.docs.reference import DERIVATIONS, arguments, named, names_in, sections

NAMES = [name for name in ck.__all__ if not inspect.ismodule(named(name))]
NAMES += [*names_in("data"), *names_in("plot"), *names_in("explore")]
MEMBERS = [member.value for member in reference.fit_members()]

FUNCTIONS = {name: named(name) for name in NAMES if name not in DERIVATIONS}
FUNCTIONS |= {member.__qualname__: member for member in MEMBERS if inspect.isfunction(member)}
FUNCTIONS |= {"kinds.study": kinds.study, "kinds.odds_ratio": type(kinds.odds_ratio).__call__}

EXAMPLES = {name: sections(function).get("Example", "") for name, function in FUNCTIONS.items()}
for name in [*DERIVATIONS, "exercises.question"]:
    EXAMPLES[name] = reference.sections_of_name(name)["Example"]


def test_the_page_is_up_to_date():
    written = reference.PAGE.read_text(encoding="utf-8")
    assert written == reference.page(), "Run: python -m tests.docs.reference"


def test_the_page_misses_no_public_name():
    page = reference.page()
    assert [name for name in NAMES if f"`ck.{name}(" not in page] == ["CoursekitError"]
    assert "`ck.CoursekitError`" in page


@pytest.mark.parametrize("kind", KINDS)
def test_every_member_of_a_fit_is_explained(kind):
    explained = {member.name for member in reference.fit_members() if kind in member.kinds}
    public = {name for name in dir(fitted(kind, "x", simulated(0))) if not name.startswith("_")}
    assert public - explained == {"kind"}
    assert all(inspect.getdoc(member) for member in MEMBERS)


@pytest.mark.parametrize("name", [name for name in FUNCTIONS if name != "CoursekitError"])
def test_a_docstring_explains_the_arguments_and_the_result(name):
    parts = sections(FUNCTIONS[name])
    signature = inspect.signature(FUNCTIONS[name])
    explained = []
    for names, _ in arguments(parts.get("Args", "")):
        explained += names
    assert parts["Summary"]
    assert sorted(explained) == sorted(set(signature.parameters) - {"self"})
    assert ("Returns" in parts) == (signature.return_annotation is not None)


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_docstring_has_an_example_that_runs(name, tmp_path):
    run_examples(EXAMPLES[name], name, tmp_path)
