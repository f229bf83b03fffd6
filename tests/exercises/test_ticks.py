"""Tick all that apply, which is also the guide's example of a new kind of part."""

import re
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner

import coursekit
from coursekit.cli import app
from coursekit.exercises import Draw, Problem, Ticks, open_set, parts
from coursekit.exercises.marking import mark_set
from coursekit.exercises.sets import load_set
from coursekit.teaching.exams import build
from coursekit.teaching.publish.practice.variants import open_variant
from tests.exams.lecturer import no_browser
from tests.exercises.helpers import verdicts

PACKAGE = Path(coursekit.__file__).parent
EVEN = Ticks("x", "", ["Two", "Four"], wrong={"Three": "It is odd.", "Five": "So is that."})
EVEN.shuffle(Draw("fixed"))
TWO, FOUR, THREE = (
    next(letter for letter, option in EVEN.options.items() if option == text)
    for text in ("Two", "Four", "Three")
)


def judged(value):
    return verdicts(Problem(parts=[EVEN]), x=value)["x"]


@pytest.mark.parametrize(
    "value",
    [
        *[TWO + FOUR, f"{FOUR}, {TWO}", f"({TWO}) and ({FOUR})".upper(), [FOUR, TWO], {TWO, FOUR}],
        *[("Two", "four"), [TWO, FOUR, TWO]],
    ],
)
def test_the_right_options_may_be_given_in_many_ways(value):
    assert judged(value).status == "right"


@pytest.mark.parametrize(
    ("value", "said"),
    [(TWO, "not all"), ([TWO, FOUR, THREE], "It is odd."), ("abcd", "odd|So is")],
)
def test_too_few_or_too_many_earn_nothing(value, said):
    verdict = judged(value)
    assert verdict.status == "wrong" and re.search(said, verdict.message)


@pytest.mark.parametrize("value", [f"{TWO} or {FOUR}", f"not {THREE}", "h", [], 3, "the even ones"])
def test_anything_else_is_asked_for_again(value):
    assert judged(value).status == "unreadable"


def test_no_other_file_knows_of_it():
    knowing = [p for p in PACKAGE.rglob("*.py") if "parts.ticks" in p.read_text(encoding="utf-8")]
    assert knowing == [PACKAGE / "exercises" / "__init__.py"]


def test_nothing_outside_a_parts_file_asks_which_kind_it_has():
    asking = re.compile(
        r"isinstance\([\w.]+, [^)]*\b(Number|Label|Choice|Ticks|Function|Written|Plot)\b"
    )
    files = [*PACKAGE.glob("exercises/**/*.py"), *PACKAGE.glob("teaching/**/*.py")]
    assert [path for path in files if asking.search(path.read_text(encoding="utf-8"))] == []


def test_one_new_file_takes_a_part_through_every_route(tmp_path, monkeypatch, request):
    source = (PACKAGE / "exercises/parts/ticks.py").read_text(encoding="utf-8")
    (tmp_path / "picks.py").write_text(source.replace("Ticks", "Picks"), encoding="utf-8")
    monkeypatch.setattr(parts, "__path__", [*parts.__path__, str(tmp_path)])
    request.addfinalizer(lambda: sys.modules.pop("coursekit.exercises.parts.picks"))
    guide = (Path(__file__).parents[2] / "docs/contributing/architecture.md").read_text(
        encoding="utf-8"
    )
    code = re.search(r"(?s)## Adding a kind of part.*?```python\n(.*?)```", guide)[1]
    key = tmp_path / "odds.key.py"
    key.write_text(code.replace("Ticks", "Picks").replace("ticks", "picks"), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(build, "print_pages", no_browser)
    monkeypatch.setattr("typer.get_app_dir", lambda _: tmp_path / "settings")
    for command in [
        "exercises odds.key.py --closed --out closed",
        "export odds.key.py --to paper --copies 1 --out exam",
        "export odds.key.py --to moodle --copies 2 --out quiz",
    ]:
        assert CliRunner().invoke(app, command, catch_exceptions=False).exit_code == 0

    assert "Tick all that apply" in Path("exam/candidates/all-papers.html").read_text("utf-8")
    assert "Odds are never negative." in Path("quiz/odds.xml").read_text("utf-8")
    problem = load_set(key).problem(1, "ab1234")
    assert open_variant(problem)["parts"][0]["several"]
    monkeypatch.chdir("closed")
    sheet = open_set("odds", "ab1234")
    sheet.ask(1).check(odds=list(problem.answers["odds"]))
    assert mark_set(load_set(key), "ab1234", sheet.records)[0].score == 1
