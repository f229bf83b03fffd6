"""`export --to paper`, as far as the HTML that it leaves when there is no browser."""

import csv
import re
import shutil
import sys
from collections import Counter

import pytest
from typer.testing import CliRunner

from coursekit.cli import app
from coursekit.errors import CoursekitError
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.sets import load_set
from coursekit.teaching.exams.wording import for_paper
from tests.exams.lecturer import QUESTIONS

ANN, BOB, CAI = ("007", "Ann"), ("b2", "Bob"), ("a1", "Cai")


def votes(papers):
    found = (re.search(r"Of (\d+) voters, (\d+) said", text) for text in papers.values())
    return [(int(each[1]), int(each[2])) for each in found]


def test_boxes_have_the_labels_that_every_paper_shares(lecturer):
    lecturer.edit_key('f"giveaway {voters - yes}"', '"those against"')
    lecturer.export("--copies", "1")
    assert "those against" in (lecturer.folder / "exam/candidates/all-papers.html").read_text(
        "utf-8"
    )


def test_a_paper_asks_what_a_candidate_can_answer_and_its_scheme_answers_it(lecturer):
    said = lecturer.export("--copies", "2", "--time", "45", "--rubric", "No phones.")
    assert "question 2 of village" in said and "There are no PDFs" in said
    papers, schemes = lecturer.read(), lecturer.schemes()
    assert list(schemes) == sorted(papers)
    html = (lecturer.folder / "exam/candidates/all-papers.html").read_text("utf-8")
    assert "giveaway" not in html and "It is Zero" not in html
    for (code, paper), (voters, yes) in zip(papers.items(), votes(papers), strict=True):
        for words in ["The village", "45 minutes", "7 marks", "No phones.", "Everyone here is"]:
            assert words in paper
        assert "Question 2 is invented." in paper and "Critical values of χ²" in paper
        assert "Bring a calculator. Allow 5 minutes." in paper and "From (a), both odds." in paper
        assert f"{yes} said <yes>." in paper
        notebook = ["q1", "In code", "as a list", "n_against", "quotes", "20 minutes", "is not."]
        answers = ["Subtracting", "Everyone counted", "A hint", "Accept"]
        assert not [words for words in notebook + answers if words in paper]
        no, scheme = voters - yes, schemes[code]
        assert f"[1] {no} Everyone counted as against: {voters} → (b) {yes / voters:.3f}" in scheme
        assert f"{yes / no:.3f}, {no / yes:.3f} Accept" in scheme
        assert "Follow through from (a)" in scheme and f"leaves {no} against" in scheme
        assert f"{re.search(r'([A-C]) Zero', paper)[1]} Zero." in scheme


def test_the_same_command_gives_the_same_files_and_more_copies_change_none(lecturer):
    lecturer.export("--copies", "3")
    lecturer.export("--copies", "3", out="again")
    assert lecturer.files("again") == lecturer.files()
    lecturer.export("--copies", "5", "--size", "letter", out="more")
    assert list(lecturer.read(out="more").items())[:3] == list(lecturer.read().items())


def test_a_late_addition_or_another_order_changes_nobodys_paper(lecturer):
    lecturer.export(*lecturer.roster(ANN, BOB))
    before = lecturer.read()
    for out in ("exam", "elsewhere"):
        lecturer.export(*lecturer.roster(CAI, BOB, ANN), "--copies", "1", out=out)
        assert len(after := lecturer.read(out=out)) == 4 and before.items() < after.items()
    lecturer.export(*lecturer.roster(("7", "Ann Lee")))
    assert votes(lecturer.read()) == votes(before)[:1]
    with pytest.raises(CoursekitError, match="'Bob' has another ID"):
        lecturer.export(*lecturer.roster(("bob@example.org", "Bob")))


def test_the_numbers_follow_from_nothing_that_a_student_has(lecturer):
    command = lecturer.roster(ANN, BOB, CAI)
    lecturer.export(*command)
    real = votes(papers := lecturer.read())
    questions = load_set(lecturer.key)
    practice = (questions.questions[0].variant(n).given for n in range(VARIANTS))
    assert not set(real) <= {(each["voters"], each["yes"]) for each in practice}
    lecturer.export(*command, "--sitting", "Resit", out="resit")
    lecturer.export(*command, "--title", "Mock", out="mock")
    lecturer.log_in("student")
    lecturer.export(*command, out="forged")
    for out in ("resit", "mock", "forged"):
        assert votes(lecturer.read(out=out)) != real
    seed = re.search(r'"seed": "(\w+)"', (lecturer.folder / "exam/examiner/exam.json").read_text())
    assert seed[1] not in (lecturer.folder / "exam/candidates/all-papers.html").read_text("utf-8")
    # With the record, a colleague can print the same papers.
    (lecturer.folder / "colleague/examiner").mkdir(parents=True)
    shutil.copy(lecturer.folder / "exam/examiner/exam.json", lecturer.folder / "colleague/examiner")
    lecturer.export(*command, out="colleague")
    assert lecturer.read(out="colleague") == papers


def test_a_correction_or_a_wider_tolerance_changes_the_scheme_and_not_the_papers(lecturer):
    lecturer.export("--copies", "6")
    papers = lecturer.read()
    lecturer.edit_key("places=0,", "places=0, within=100,")  # This makes most draws unfair.
    lecturer.edit_key('"Zero", wrong={"One"', '"One", wrong={"Zero"')
    lecturer.export("--copies", "6")
    assert lecturer.read() == papers
    for (voters, yes), code in zip(votes(papers), papers, strict=True):
        scheme = lecturer.schemes()[code]
        assert f"to {voters - yes + 100}." in scheme and " One." in scheme
    lecturer.export("--copies", "6", out="afresh")
    assert votes(lecturer.read(out="afresh")) != votes(papers)


def test_papers_that_may_have_been_sat_are_replaced_only_on_request(lecturer):
    lecturer.export("--copies", "2")
    files, codes = lecturer.files(), set(lecturer.read())
    with pytest.raises(CoursekitError, match="title or sitting"):
        lecturer.export("--copies", "2", "--sitting", "Resit")
    lecturer.edit_key("800, 1200", "1800, 2200")
    with pytest.raises(CoursekitError, match="add --replace"):
        lecturer.export("--copies", "2")
    assert lecturer.files() == files
    lecturer.export("--copies", "2", "--replace")
    assert codes.isdisjoint(lecturer.schemes()) and min(votes(lecturer.read()))[0] >= 1800


def test_copies_differ_past_the_practice_variants_and_a_shortage_is_reported(lecturer):
    said = lecturer.export("--copies", str(VARIANTS + 10), sets=["village.key.py:1"])
    assert len(set(votes(lecturer.read()))) == VARIANTS + 10 and "same numbers" not in said
    lecturer.write_notebook(
        {text.replace("question 1", "a"): code for text, code in QUESTIONS.items()}
    )
    said = lecturer.export("--copies", "8", sets=["village.key.py:3"], out="few")
    assert "Question 1 has only 3 versions" in said and "Seat them apart" in said


def test_questions_come_in_the_order_picked_from_several_sets(lecturer):
    lecturer.export("--copies", "1", sets=["02-softmax:2", "village.key.py:3,1"])
    [paper] = lecturer.read().values()
    order = ["type 1 is the baseline", "1. And back again", "For questions 2 and 3", "2. A test"]
    assert re.search(".*".join([*order, "the vote of question 3", "3. A vote"]), paper)


@pytest.mark.parametrize(
    ("sets", "options", "cause"),
    [
        (["village.key.py"], [], "--copies N, --roster FILE"),
        (["village.key.py"], ["--copies", "2001"], "2,000 papers at most"),
        (["village.key.py"], ["--copies", "1", "--closed"], "--closed does not go with"),
        (["village.key.py:2"], ["--copies", "1"], "cannot set question 2"),
        (["village.key.py:4"], ["--copies", "1"], "has questions 1 to 3"),
        (["village.key.py:one"], ["--copies", "1"], "SET:1,3-5"),
        (["village.key.py:1", "village.key.py"], ["--copies", "1"], "comes twice"),
        (["village.key.py:3"], ["--copies", "1"], "refers to question 1"),
    ],
)
def test_a_refusal_names_its_cause_and_writes_nothing(lecturer, sets, options, cause):
    with pytest.raises(CoursekitError, match=cause):
        lecturer.export(*options, sets=sets)
    assert not (lecturer.folder / "exam").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("![A map](map.png)", "shows map.png, which is not there"), (r"$\oops$", "has broken maths")],
)
def test_a_question_that_cannot_be_printed_whole_is_refused(lecturer, text, cause):
    lecturer.write_notebook({f"## 1. A vote\n\n{text}": next(iter(QUESTIONS.values()))})
    with pytest.raises(CoursekitError, match=f"Question 1 of village {cause}"):
        lecturer.export("--copies", "1", sets=["village.key.py:1"])


def test_the_other_exports_take_one_set_and_no_papers_options(lecturer):
    for extra, cause in [(["--copies", "2"], "--copies does not go"), (["02-softmax"], "one set")]:
        arguments = ["export", "village.key.py", *extra, "--to", "nbgrader", "--out", "x"]
        assert cause in str(CliRunner().invoke(app, arguments).exception)


def test_without_the_extra_it_says_what_to_install(lecturer, monkeypatch):
    monkeypatch.setitem(sys.modules, "pypdf", None)
    for module in ("build", "binding"):
        monkeypatch.delitem(sys.modules, f"coursekit.teaching.exams.{module}")
    with pytest.raises(CoursekitError, match="need the `publish` extra"):
        lecturer.export("--copies", "1")


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("Both odds, as a list.", "Both odds."),
        ("Both odds. Give them as a list.", "Both odds."),
        ("Both odds (as an array), lowest first.", "Both odds, lowest first."),
        ("Both odds as a list such as `[1, 2]`.", "Both odds."),
        ("The table, as a list of lists.", "The table."),
        ("Its name, in quotes.", "Its name."),
        ("Divide by `q3.total`.", "Divide by `total`."),
        ("The poll began as a list of names.", "The poll began as a list of names."),
    ],
)
def test_words_on_typing_an_answer_are_left_out(typed, printed):
    assert for_paper(typed) == printed


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_roster_shares_a_few_versions_and_nobody_changes_seat(lecturer):
    people = [(f"s{n}", f"Student {n}") for n in range(7)]
    lecturer.export(*lecturer.roster(*people), "--versions", "3")
    papers, schemes = lecturer.read(), lecturer.schemes()
    shared = Counter(code.rpartition("-")[0] for code in papers)
    assert shared.keys() == schemes.keys() and sorted(shared.values()) == [2, 2, 3]
    voters = {code: re.search(r"Of \d+ voters.*?yes", text)[0] for code, text in papers.items()}
    assert len({(code[:9], said) for code, said in voters.items()}) == 3
    assert all(f"Student {n}" in text for n, text in enumerate(papers.values()))

    lecturer.export(*lecturer.roster(("a1", "Late Comer"), *people[1:]), "--versions", "3")
    assert dict(list(papers.items())[1:]).items() <= lecturer.read().items()
    with pytest.raises(CoursekitError, match="another --versions"):
        lecturer.export(*lecturer.roster(*people), "--versions", "4")


def test_versions_need_no_roster(lecturer):
    lecturer.export("--versions", "2")
    assert ["Version: A" in text for text in lecturer.read().values()] == [True, False]


def test_marks_that_have_been_typed_in_outlast_another_export(lecturer):
    lecturer.export(*lecturer.roster(("s1", "Ann")))
    sheet = lecturer.folder / "exam/examiner/marks.csv"
    (row,) = rows_of(sheet)
    assert (row["student"], row["mark"], row["code"]) == ("s1", "", *lecturer.read())
    sheet.write_text(f"code,student,name,mark,out_of\n{row['code']},s1,Ann,4,{row['out_of']}\n")
    said = lecturer.export(*lecturer.roster(("s1", "Ann"), ("s2", "Bo")))
    assert [row["mark"] for row in rows_of(sheet)] == ["4"]
    assert "Add a row for 'Bo'" in said


def test_only_the_tagged_part_of_an_introduction_is_printed(lecturer):
    said = lecturer.export("--copies", "1")
    (paper,) = lecturer.read().values()
    assert "Everyone here is over 18" in paper and "Due Friday" not in paper
    assert "tag its cell `on-paper`" in said


def test_a_keys_own_title_is_printed_as_it_is(lecturer):
    (lecturer.folder / "village.ipynb").unlink()
    lecturer.key.write_text(f"TITLE = 'Chile *1988*'\n{lecturer.key.read_text('utf-8')}", "utf-8")
    lecturer.export("--copies", "1", sets=["village.key.py:1"])
    assert "Chile *1988*" in next(iter(lecturer.read().values()))
