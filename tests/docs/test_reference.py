"""The reference's examples run, its signatures are true, and it misses no public name."""

import doctest
import inspect
import re
import shutil
import subprocess
from operator import attrgetter
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

import coursekit as ck
from tests.analysis.examples import KINDS, fitted, simulated

DOCS = Path(__file__).parents[2] / "docs"
PAGES = [DOCS / "reference.md", *sorted((DOCS / "reference").glob("*.md"))]
TEXT = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def public_names():
    explorers = [name for name, value in vars(ck.explore).items() if inspect.isfunction(value)]
    inside = {module: getattr(ck, module).__all__ for module in ("data", "plot", "exercises")}
    inside["explore"] = explorers
    return [*dir(ck), *(f"{module}.{name}" for module, names in inside.items() for name in names)]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    blocks = re.findall(r"```pycon\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)
    examples = doctest.DocTestParser().get_doctest("\n".join(blocks), {}, page.name, None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE).run(examples)
    plt.close("all")
    assert result.attempted
    assert not result.failed


def test_no_public_name_is_missing():
    assert [name for name in public_names() if not re.search(rf"`ck\.{name}\b", TEXT)] == []


@pytest.mark.parametrize("kind", KINDS)
def test_no_member_of_a_fit_is_missing(kind):
    members = {name for name in dir(fitted(kind, "x", simulated(0))) if not name.startswith("_")}
    assert {name for name in members if not re.search(rf"`\.{name}\b", TEXT)} == set()


def test_the_defaults_shown_are_the_real_ones():
    calls = re.findall(r"`ck\.([\w.]+)\(([^`]*)\)`", TEXT)
    assert calls
    for name, arguments in calls:
        parameters = inspect.signature(attrgetter(name)(ck)).parameters
        for keyword, default in re.findall(r"(\w+)=([^,]+)", arguments):
            assert parameters[keyword].default == eval(default), f"ck.{name}: {keyword}"


def test_every_call_in_the_table_from_r_runs():
    table = (DOCS / "from-r.md").read_text(encoding="utf-8").split("## ")[1]
    ours = [row.split("|")[2] for row in table.splitlines() if row.startswith("| `")]
    d = simulated(0)
    binary, fit, ordinal = (fitted(kind, "x + z + g", d) for kind in KINDS)
    names = {"ck": ck, "d": d, "new": d[:3], "fit": fit, "binary": binary, "ordinal": ordinal}
    assert ours
    for call in re.findall("`([^`]+)`", " ".join(ours)):
        assert eval(call, names) is not None, call


def test_the_two_analyses_run(tmp_path, monkeypatch):
    page = DOCS / "analyses.md"
    (script,) = re.findall(r"Rscript -e '(.*)'", page.read_text(encoding="utf-8"))
    rscript = shutil.which("Rscript")
    if not rscript or subprocess.run([rscript, "-e", script], cwd=tmp_path, check=False).returncode:
        pytest.skip("The data come from R's carData package.")
    test_the_examples_run(page, tmp_path, monkeypatch)
