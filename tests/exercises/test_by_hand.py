"""Written answers and plots, as an author and a student meet them."""

import numpy as np
import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

from coursekit.errors import CoursekitError
from coursekit.exercises import Plot, Problem, Written, open_set
from coursekit.exercises.parts.plot import picture_in
from coursekit.teaching.homework.student_copy import student_files
from tests.exercises.helpers import DOT, verdicts
from tests.grading.seminar import AWKWARD, SECRETS, Seminar

PARTS = [kind(kind.__name__.lower(), "Do.", "So.", scheme={"Does": 2}) for kind in (Written, Plot)]
PROBLEM = Problem(parts=PARTS, hints=[], working=[])


def drawn(**options):
    figure = Figure(**options)
    figure.subplots().plot([0, 1])
    return figure


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        (f"\n{AWKWARD}\n", AWKWARD),
        ("🙂" * 20_000, "🙂" * 20_000),
        ("\n    One.\r\n\r\n    Two.\n    ", "One.\n\nTwo."),
        ("\alpha + \beta \times \rho\ta", "\\alpha + \\beta \\times \\rho\ta"),
    ],
    ids=["awkward", "longest", "indented", "not raw"],
)
def test_writing_is_saved_as_it_was_typed(typed, kept):
    verdict = verdicts(PROBLEM, written=typed)["written"]
    assert (verdict.saved, verdict.status, verdict.waiting) == ({"text": kept}, "recorded", True)


def test_whatever_a_plotting_call_returns_is_the_same_plot():
    figure = Figure()
    panels = figure.subplots(1, 2)
    returned = [figure, panels, panels[0], panels[0].plot([1, 2]), panels[1].hist([1]), (figure,)]
    saved = [verdicts(PROBLEM, plot=each)["plot"].saved for each in returned]
    assert saved == saved[:1] * len(returned)
    assert len(picture_in(saved[0]).png) > 1000


def test_a_model_plot_leaves_the_students_figure_alone():
    theirs, before = pyplot.figure(), pyplot.get_fignums()
    part = Plot("line", "Draw.", "So.", scheme={"Does": 1}, figure=lambda: pyplot.plot([0, 1]))
    assert part.picture.png
    assert (theirs.axes, pyplot.get_fignums()) == ([], before)
    pyplot.close(theirs)


def noise():
    figure = Figure(figsize=(12, 12))
    figure.subplots().imshow(np.random.default_rng(0).random((900, 900, 3)))
    return figure


def mislabelled():
    figure = drawn()
    figure.suptitle(r"$\nosuch$")
    return figure


@pytest.mark.parametrize(
    ("part", "value", "reason"),
    [
        ("written", lambda: "x" * 20_001, "20,001 characters, and the limit is 20,000"),
        ("written", lambda: 3, "not writing"),
        ("plot", lambda: "plot.png", "not a plot"),
        ("plot", Figure, "empty"),
        ("plot", lambda: [drawn(), drawn()], "several figures"),
        ("plot", noise, "the limit is 500"),
        ("plot", mislabelled, "cannot be drawn"),
    ],
)
def test_the_check_says_why_it_records_nothing(part, value, reason):
    verdict = verdicts(PROBLEM, **{part: value()})[part]
    assert verdict.status == "unreadable" and reason in verdict.message


@pytest.mark.parametrize(
    "options",
    [
        {"scheme": {}},
        {"scheme": ["Does"]},
        {"scheme": {"a": 0.5}},
        {"scheme": {"a": 1}, "marks": 2},
    ],
)
def test_a_scheme_must_reach_a_whole_mark(options):
    with pytest.raises(CoursekitError, match="scheme"):
        Written("why", "Why?", "So.", **options)
    assert Written("why", "Why?", "So.", scheme={"a": 1, "b": 0.5, "c": 1}, marks=2).marks == 2


def test_the_model_answer_follows_a_try_and_no_mark_is_lost(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(Seminar(tmp_path).folder)
    sheet = open_set("essay", "practising")
    first, second = sheet.ask(1), sheet.ask(2)
    first.check(twice=2 * first.x, why="\n\n")
    first.hint()
    first.solution()
    assert "wombat" not in capsys.readouterr().out
    first.check(why="My try.")
    said = capsys.readouterr().out
    assert all(words in said for words in ("My try.", f"say {2 * first.x}", "[2] Mentions the"))
    second.check(line=DOT)
    sheet.progress()
    said = capsys.readouterr().out
    assert "1 of 1, and 3 still to be marked" in said and "1 of 1, and 5 still to be" in said
    assert "0 of" not in said


def test_a_closed_set_records_them_and_gives_nothing_away(tmp_path, monkeypatch, capsys):
    files = student_files(Seminar(tmp_path).quiz, closed=True)
    monkeypatch.chdir(tmp_path)
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    sheet = open_set("essay", "examined")
    sheet.ask(1).check(why=AWKWARD)
    sheet.ask(2).check(line=Figure())
    said = capsys.readouterr().out
    assert sheet.records[1].answers["why"] == {"text": AWKWARD}
    assert "That figure is empty" in said
    assert not any(secret in f"{said}{files}" for secret in SECRETS)
