"""A person's marks: how they are kept, and which work they stay with."""

import csv
from base64 import b64encode

import pytest
from nbformat import v4

from coursekit.errors import CoursekitError
from coursekit.exercises.saved.records import MIME
from tests.exercises.helpers import DOT, dot
from tests.grading.classroom import answer_cell
from tests.grading.seminar import AWKWARD

WAITS, CHANGED = ("", "awaits marking"), ("", "changed since marking")
TWICE = "duplicate ID"


@pytest.fixture
def marked(seminar):
    """Ann's writing has 2.5 and a comment, and her wrong number has been let off."""

    def mark(name, others=None):
        seminar.download({name: seminar.wrote("ann", twice=1), **(others or {})})
        seminar.decide(name, "why", "2.5", "For Ann alone.")
        seminar.decide(name, "twice", "1")
        assert seminar.scores()[name][0] == "3.5"
        return seminar

    return mark


def test_unread_work_has_no_mark_anywhere(seminar):
    seminar.download({"ann": seminar.solved("ann"), "bob": seminar.wrote("bob", why=None)})
    rows = seminar.grade()
    assert [[row[c] for c in ("score", "q1", "q2", "status")] for row in rows.values()] == [
        ["", "", "", "awaits marking"],
        ["1", "1", "0", "ok"],
    ]
    (page,) = seminar.out.glob("feedback/*ann*")
    assert "Not fully marked yet" in page.read_text("utf-8")
    assert "0 / " not in page.read_text("utf-8")
    report = (seminar.out / "report.html").read_text("utf-8")
    assert "await your marking: 1" in report
    assert "median" not in report and "Hardest" not in report

    seminar.decide("ann", "why", "0")
    assert seminar.scores()["ann"] == WAITS
    seminar.decide("ann", "line", "1,5", "-1 <b>for</b> the axes.\nSee me.")
    assert seminar.scores()["ann"] == ("2.5", "ok")
    assert "-1 &lt;b&gt;for&lt;/b&gt; the axes.\nSee me." in seminar.feedback()
    assert "median is <strong>1.75" in (seminar.out / "report.html").read_text("utf-8")
    assert seminar.rows()[1]["comment"].startswith("'-1")


def test_writing_arrives_whole_and_stays_text(seminar):
    seminar.download({"ann": seminar.wrote("ann", AWKWARD)})
    assert seminar.view()["sets"][0]["handIns"][0]["questions"][0]["answers"][1]["text"] == AWKWARD
    assert "<img src=x" not in seminar.feedback()
    assert "几率" in seminar.feedback() and "The &quot;end&quot;" in seminar.feedback()
    assert seminar.rows()[0]["answer"].startswith("'=1+1")


@pytest.mark.parametrize("forged", [b"<svg onload=alert(1)/>", DOT.png[:-5], b'"><script>'])
def test_only_a_png_is_shown_as_a_plot(seminar, forged):
    notebook = seminar.solved("ann")
    answers = answer_cell(notebook, 2).outputs[0].data[MIME]["answers"]
    for text in (b64encode(forged).decode(), forged.decode("latin-1")):
        answers["line"] = {"png": text}
        assert seminar.download({"ann": notebook})["ann"] == WAITS
        assert seminar.feedback().count("<img") == 1  # the model plot
        assert "That is not a picture." in seminar.feedback()


def test_work_that_only_looks_blank_is_put_to_a_person(seminar):
    noted, drawn = (seminar.wrote(student, why=None) for student in ("noted", "drawn"))
    noted.cells.insert(4, v4.new_markdown_cell("It is *twice* as much."))
    answer_cell(drawn, 2).outputs.append(
        v4.new_output("display_data", {"image/png": DOT.as_json()["png"]})
    )
    long = seminar.wrote("long", "word " * 5000)
    reworded = seminar.wrote("reworded", why=None)
    reworded.cells[4].source = "## The old heading"
    remarked, forgot = (seminar.wrote(student, why=None) for student in ("remarked", "forgot"))
    answer_cell(remarked, 1).source += "\n# It doubles because there are two."
    answer_cell(forgot, 1).source = "why = 'Never handed in.'\nq1.check(twice=2 * q1.x)"
    files = {"noted": noted, "drawn": drawn, "long": long, "reworded": reworded}
    files |= {"remarked": remarked, "forgot": forgot}
    scores = seminar.download(files | {"unrun": seminar.typed("unrun", "Never run.")})
    assert scores == dict.fromkeys(files, WAITS) | {
        "reworded": ("1", "ok"),
        "unrun": ("", "needs rerun"),
    }
    found = ("It is *twice*", "Never run.", "there are two", "Never handed in.")
    assert all(words in str(seminar.view()) for words in found)
    assert DOT.png in [path.read_bytes() for path in seminar.out.glob("plots/*")]

    for part, mark in {"why": "3", "line": "2"}.items():
        seminar.decide("unrun", part, mark)
    assert seminar.grade()["unrun"]["q1"] == ""
    seminar.decide("unrun", "twice", "1")
    assert seminar.scores()["unrun"] == ("6", "ok")


def test_an_override_can_be_withdrawn(marked):
    seminar = marked("ann")
    assert "Your marker gave this 1 out of 1" in seminar.feedback()
    seminar.decide("ann", "twice", "")
    assert seminar.scores()["ann"] == ("2.5", "ok")


def test_a_wrong_answer_keeps_its_diagnosis_unless_it_is_let_off(marked):
    seminar = marked("ann")
    assert 'class="verdict"' not in seminar.feedback()
    seminar.decide("ann", "twice", "0.5")
    assert seminar.scores()["ann"] == ("3", "ok")
    assert 'class="verdict"' in seminar.feedback()


def test_marks_are_not_carried_over_to_another_maximum(marked):
    seminar = marked("ann")
    code = seminar.key.read_text(encoding="utf-8")
    seminar.key.write_text(code.replace('"Is brief": 1', '"Is brief": 4'), encoding="utf-8")
    before = seminar.decisions.read_bytes()
    with pytest.raises(CoursekitError, match="marked out of 3, and the key now has 6"):
        seminar.grade()
    assert seminar.decisions.read_bytes() == before
    rescaled = {"mark": "5", "out_of": "6,0"}
    seminar.save([row | (rescaled if row["part"] == "why" else {}) for row in seminar.rows()])
    assert seminar.scores()["ann"] == ("6", "ok")


def test_decisions_follow_the_work_through_renames_and_absences(marked):
    seminar = marked("one")
    ann, impostor = seminar.wrote("ann", twice=1), seminar.wrote("ANN", "Other words.", twice=1)
    assert seminar.download({"renamed": ann}) == {"renamed": ("3.5", "ok")}
    assert seminar.download({"bob": seminar.wrote("bob", twice=1)}) == {"bob": WAITS}
    assert seminar.download({"renamed": impostor, "again": ann}) == {
        "again": ("3.5", TWICE),
        "renamed": ("", f"awaits marking; {TWICE}"),
    }
    assert seminar.feedback().count("For Ann alone.") == 1


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("ann.ipynb", "ann.ipynb"),
        ("leeann_401_9001_essay.ipynb", "leeann_LATE_401_9377_essay-1.ipynb"),
        ("Ann Lee_61_assignsubmission_file/a.ipynb", "Ann Lee_61_assignsubmission_file/b.ipynb"),
        ("Essay_al7_attempt_2026-10-01-09-00-00_a", "Essay_al7_attempt_2026-10-02-09-00-00_a"),
    ],
)
def test_a_new_try_keeps_the_decisions_on_what_is_the_same(marked, before, after):
    seminar = marked(before)
    assert seminar.download({after: seminar.wrote("ann", "New words.", twice=1)}) == {
        after: CHANGED
    }
    assert "For Ann alone." not in seminar.feedback()
    assert "Your marker gave this 1 out of 1" in seminar.feedback()
    seminar.decide(after, "why", "3")
    assert seminar.scores() == {after: ("4", "ok")}
    assert seminar.download({before: seminar.wrote("ann", twice=1)}) == {before: ("3.5", "ok")}


def test_a_changed_plot_is_flagged(seminar):
    seminar.download({"ann": seminar.solved("ann", {1: {"why": None}, 2: {"line": DOT}})})
    seminar.decide("ann", "line", "2")
    assert seminar.scores()["ann"] == ("3", "ok")
    redrawn = seminar.solved("ann", {1: {"why": None}, 2: {"line": dot("red")}})
    assert seminar.download({"ann": redrawn})["ann"] == CHANGED


def test_an_override_is_not_carried_to_a_file_that_may_be_anothers(marked):
    seminar = marked("ann.ipynb")
    other = seminar.wrote("ann", twice=1)
    other.cells.insert(1, v4.new_code_cell("mine = 1", execution_count=9))
    assert seminar.download({"who.ipynb": other}) == {"who.ipynb": CHANGED}
    assert "gave this 2.5" in seminar.feedback() and "gave this 1 " not in seminar.feedback()


@pytest.mark.parametrize(
    ("ann", "bob"),
    [("ann", "bob"), ("ann_401_9001_a", "bob_402_9002_a")],
)
def test_a_copy_of_her_very_file_never_gets_her_decisions(marked, seminar, ann, bob):
    copy = seminar.wrote("ann", twice=1)
    marked(ann, {bob: copy})
    assert seminar.scores()[bob] == ("", f"awaits marking; {TWICE}")
    assert seminar.download({bob: copy}) == {bob: CHANGED}
    assert "For Ann alone." not in seminar.feedback()
    assert {score for score, _ in seminar.download({"1": copy, "2": copy}).values()} == {""}
    assert seminar.download({ann: copy, bob: copy})[ann] == ("3.5", TWICE)


def test_students_with_no_id_share_nothing(seminar):
    seminar.download({"a": seminar.wrote("", twice=1)})
    seminar.decide("a", "why", "3")
    assert seminar.scores()["a"] == ("3", "missing ID")
    assert seminar.download({"b": seminar.wrote("", twice=2)})["b"][0] == ""


@pytest.mark.parametrize(
    "dialect",
    [
        {"delimiter": ";", "encoding": "cp1252"},
        {"delimiter": "\t", "encoding": "utf-16"},
        {"quoting": csv.QUOTE_ALL, "encoding": "utf-8", "lineterminator": "\r"},
    ],
)
def test_a_spreadsheet_may_save_it_its_own_way(seminar, dialect):
    long_id = "0012345678901234567890"
    seminar.download({"a": seminar.wrote(long_id, 'A; "b", c'), "b": seminar.wrote("bob")})
    first, second = seminar.rows()
    first |= {"student": "1,23457E+19", "mark": "1,50", "comment": "Très bien; merci", "Mine": "x"}
    first["part"] = "Why"
    seminar.save([second, dict.fromkeys(first, ""), first], **dialect)
    for _ in range(2):
        assert seminar.scores() == {"a": ("2.5", "ok"), "b": WAITS}
        assert "Très bien; merci" in seminar.feedback()
    assert "Mine" in seminar.decisions.read_text("utf-8")


@pytest.mark.parametrize(
    ("change", "refusal"),
    [
        ({"mark": "4"}, "line 2: the mark for why in question 1 is 4, but that is out of 3"),
        ({"mark": "01-May"}, "line 2: '01-May' is not a mark"),
        ({"mark": "-1"}, "not a mark"),
        ({"student": "bob"}, "names bob, but has another student's code"),
        ({"code": "a-1"}, "has been altered"),
        ({"code": "", "student": "anne"}, "0 hand-ins of essay fit the ID 'anne'"),
        ({"code": "", "part": "whys"}, "no part 'whys'"),
        ({"code": "", "question": "3"}, "no question 3"),
    ],
)
def test_a_faulty_row_stops_the_grading_and_changes_nothing(seminar, change, refusal):
    seminar.download({"a": seminar.wrote("ann"), "b": seminar.wrote("bob")})
    first, second = seminar.rows()
    seminar.save([first | {"mark": "1"} | change, second])
    before = {path: path.read_bytes() for path in seminar.out.rglob("*.*")}
    with pytest.raises(CoursekitError, match=refusal):
        seminar.grade()
    assert {path: path.read_bytes() for path in seminar.out.rglob("*.*")} == before


@pytest.mark.parametrize("name", ["decisions.xlsx", "marking-1.json", "decisions.csv"])
def test_marking_that_cannot_be_read_is_not_passed_over(seminar, name):
    seminar.download({"a": seminar.wrote("ann")})
    (seminar.out / name).write_text('{"edits": [', encoding="utf-8")
    with pytest.raises(CoursekitError, match=name):
        seminar.grade()


def test_a_typed_row_must_say_which_of_two_files_it_means(seminar):
    seminar.download({"a": seminar.wrote("ann"), "b": seminar.wrote("ann", "Other.")})
    seminar.save([{"Student": "ann", "Question": "Q1", "Part": "why", "Mark": "2"}])
    with pytest.raises(CoursekitError, match=r"in its file column: 'a'.*'b'"):
        seminar.grade()
