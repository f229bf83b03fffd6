"""One module, from its first week to its exam, with 120 simulated students.

They work in the notebooks that they fetch, with Python in place of a kernel. The platforms are the
stand-ins of tests/grading/roster/platforms.py. Every expected mark is worked out here, from what
each student was made to do.
"""

import re
import shutil
from contextlib import chdir
from itertools import count, product
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat import v4

from coursekit.course.files import read_notebook
from coursekit.exercises.feedback import Message
from coursekit.exercises.saved.cells import answer_number, with_student
from coursekit.teaching.exams import build
from tests.course.sites import fetch, publish_quickly, serving, write_module
from tests.exams.lecturer import no_browser
from tests.grading.classroom import coursekit
from tests.grading.roster.module import decide, table
from tests.grading.roster.platforms import GERMAN, Canvas, Moodle, Person, as_bytes, write_csv
from tests.publish.courses import contents_of

FIRST = ["Ann", "Ann", "Zoé", "Bo", "Siobhán", "Wei", "J2", "Mary Jane", "Łukasz", "=Eve"]
LAST = [
    *("Lee", "O'Neil", "Müller", "李", "de la Cruz", "Ng"),
    *("<b>Roe", "Smith-Jones", "Anon", "Late", "Kay_7", "Öz"),
]
CLASS = [
    Person(first, last, f"{number:06}x")
    for number, (first, last) in enumerate(product(FIRST, LAST), start=1000)
]
EARLY = CLASS[:3]  # They begin week 1 before it is corrected.
LATE, TWICE, SPLIT, ABSENT = (CLASS[start::20] for start in (3, 4, 5, 6))
BORROWER, LENDER, UNRUN, ILL, APPEALS, REWRITES = CLASS[7:13]

KEY = """
from coursekit.exercises import Mistake, Number, Problem, Written, question

HALVED = Mistake("Halved, not doubled", "You divided by 2.")


@question("Double")
def double(draw):
    x = draw.integer(1000, 9999)
    part = Number("twice", "Twice x.", 2 * x, places=0, marks=2, mistakes={HALVED: x / 2})
    return Problem(
        given={"x": x}, shown=[f"Here x is {x}."], parts=[part], hints=[], working=[f"Add {x}."]
    )


@question("Explain")
def explain(draw):
    x = draw.integer(1000, 9999)
    return Problem(given={"x": x}, shown=[f"Now x is {x}."], parts=[PART], hints=[], working=[])
"""
NUMBER = 'Number("more", "One more.", x + 1, places=0, marks=3)', "q2.check(more=q2.x + 1)"
WRITTEN = (
    'Written("why", "Say why.", "A wombat knows.", scheme={"Gives a reason": 3})',
    'q2.check(why="Because, says {}.")',
)
SECOND = {"week1": NUMBER, "week2": WRITTEN, "week3": NUMBER}
TITLES = {1: "Double", 2: "Explain"}
CLOCK = count(1)


def write_course():
    course = write_module(Path("course").absolute(), 'homework = ["w/week1", "w/week2", "w/week3"]')
    (course / "w").mkdir()
    for week, (part, solution) in SECOND.items():
        (course / f"w/{week}.key.py").write_text(KEY.replace("PART", part), "utf-8")
        opening = (
            f'from coursekit.exercises import open_set\nsheet = open_set("{week}", student="")'
        )
        cells = [v4.new_markdown_cell(f"# Homework for {week}"), v4.new_code_cell(opening)]
        for number, code in enumerate(["q1.check(twice=2 * q1.x)", solution], start=1):
            cells.append(v4.new_markdown_cell(f"## {number}. {TITLES[number]}\n\nWork it ouy."))
            cells += map(v4.new_code_cell, [f"q{number} = sheet.ask({number})", code])
        nbformat.write(v4.new_notebook(cells=cells), course / f"w/{week}.ipynb")
    return course


def slips(person, week):
    return (CLASS.index(person) + int(week[-1])) % 3 == 0


def earned(person, week):
    """Out of 5, with full marks for any writing."""
    return 3 if slips(person, week) else 5


def work(path, person, week, questions=(1, 2), typed=None, slip=None, words=None):
    """The notebook after a student has typed their ID, answered these questions, and run them."""
    slip = slips(person, week) if slip is None else slip
    answers = {
        1: f"q1.check(twice=q1.x {'/' if slip else '*'} 2)",
        2: SECOND[week][1].format(words or person.id),
    }
    notebook, names = read_notebook(path), {}

    def show(message):
        stamp = {"coursekit": {"time": next(CLOCK), "code": ""}}
        output = {"output_type": "display_data", "data": message.bundle(), "metadata": stamp}
        running.outputs.append(nbformat.from_dict(output))

    with chdir(path.parent), patch.object(Message, "show", show):
        for running in notebook.cells:
            number = answer_number(running)
            if running.cell_type == "code" and number in (None, *questions):
                running.source = answers.get(number) or with_student(
                    running.source, typed or person.id
                )
                running.update(outputs=[], execution_count=next(CLOCK))
                exec(running.source, names)
    return notebook


def everyone_hands_in(hand_in, week):
    """The same people are late, absent and so on each week. Returns the marks that they earn."""
    blank = Path(f"desk/exercises/{week}.ipynb").absolute()
    for person in CLASS:
        if person in ABSENT or (week == "week1" and person in EARLY):
            continue
        if person in TWICE:  # The first try is the better one, if they slip in the second.
            hand_in(person, work(blank, person, week, slip=False), f"{week}-1.ipynb")
        if person in SPLIT:
            hand_in(person, work(blank, person, week, [1]), "from the page.ipynb")
        typed = LENDER.id if person == BORROWER else None
        notebook = work(blank, person, week, [2] if person in SPLIT else [1, 2], typed)
        if person == UNRUN and week == "week1":
            for cell in notebook.cells[2:]:
                cell.update({"outputs": []} if cell.cell_type == "code" else {})
        hand_in(person, notebook, f"{week}.ipynb", person in LATE)
    return {person: earned(person, week) for person in CLASS if person not in ABSENT}


def grade(week, download, roster, *options):
    key = f"course/w/{week}.key.py"
    return coursekit("grade", download, "--set", key, "--roster", roster, "--out", week, *options)


def grade_and_return(week, platform, *options):
    """Download, grade and upload. Returns what was said, and the feedback that each was given."""
    download, roster = platform.download(Path("download.zip")), platform.roster(Path("roster.csv"))
    said = grade(week, download, roster, *options)
    platform.upload_marks(Path(week, "upload/grades.csv"))
    given = platform.upload_feedback(Path(week, "upload/feedback.zip"))
    assert_nobody_has_anothers(given)
    return said, given


def assert_nobody_has_anothers(given):
    for person, page in given.items():
        typed = {LENDER.id} if person == BORROWER else set()
        assert {person.id, *typed} >= set(re.findall(r"\b\d{6}x", page.decode())) != set()


def noted(week, topic):
    rows = table(Path(week, "students.csv"))
    return [person for person, row in zip(CLASS, rows, strict=True) if topic in row["notes"]]


def assert_reported(week, said):
    for topic, people in [
        ("missing", ABSENT),
        ("handed in twice", TWICE),
        ("handed in two parts", SPLIT),
        ("typed someone else's ID", [BORROWER]),
    ]:
        assert noted(week, topic) == people and f" {len(people)}  {topic}: " in said


def settle_the_borrowed_id(week, decision):
    (row,) = (row for row in table(Path(week, "decisions.csv")) if row["state"] == "unsettled")
    assert BORROWER.id in row["student"] and LENDER.id in row["held_because"]
    decide(Path(week), decision, row["file"])


def mark(week, decisions):
    """Fill in decisions.csv in a spreadsheet, with a mark and a comment for each empty row."""
    path = Path(week, "decisions.csv")
    rows = table(path)
    for row in rows:
        if row["question"] and not row["mark"]:
            row["mark"], row["comment"] = decisions(row)
    write_csv(path, [list(rows[0]), *(row.values() for row in rows)], ";", "utf-8-sig")


def less(marks, *people):
    return {person: mark for person, mark in marks.items() if person not in people}


def scaled(marks, points):
    return {person: pytest.approx(mark * points / 5) for person, mark in marks.items()}


def publish_and_fetch(course, lesson, week):
    """The desk is where most of the class work. It has each week so far, and no model answer."""
    publish_quickly(course, Path("site").absolute(), lesson, week)
    fetch("desk", "site")
    homework = sorted(path.stem for path in Path("desk/exercises").glob("*.ipynb"))
    assert homework == [each for each in SECOND if each <= week]
    assert not [name for name, file in contents_of(Path("desk")).items() if b"wombat" in file]


def week_1_on_canvas(course):
    """A correction reaches those who have begun. Work that was never run is marked by hand."""
    canvas = Canvas(CLASS, points=10)
    publish_and_fetch(course, "odds", "week1")
    with serving("site") as address:
        sources = ["site", "site.zip", address]
        shutil.make_archive("site", "zip", "site")
        for person, source in zip(EARLY, sources, strict=True):
            fetch(person.id, source)
            path = Path(person.id, "exercises/week1.ipynb").absolute()
            nbformat.write(work(path, person, "week1", [1]), path)

        solved = course / "w/week1.ipynb"
        solved.write_bytes(solved.read_bytes().replace(b"ouy", b"out"))
        publish_quickly(course, Path("site").absolute(), "week1")
        shutil.make_archive("site", "zip", "site")
        for person in EARLY:
            begun = Path(person.id, "exercises/week1.ipynb").absolute()
            before = begun.read_bytes()
            fetch(person.id)
            corrected = begun.with_name("week1-corrected-1.ipynb")
            assert begun.read_bytes() == before and b"ouy" not in corrected.read_bytes()
            canvas.hand_in(person, work(corrected, person, "week1", [2]), corrected.name)
    fetch("desk")
    assert b"ouy" not in Path("desk/exercises/week1.ipynb").read_bytes()

    marks = everyone_hands_in(canvas.hand_in, "week1")
    canvas.marks[ILL] = "EX"
    said, given = grade_and_return("week1", canvas, "--column", "Quiz")
    assert_reported("week1", said)
    assert noted("week1", "late") == LATE and noted("week1", "not fully marked") == [UNRUN]
    sent = less(marks, BORROWER, UNRUN, ILL)
    assert canvas.marks == scaled(sent, 10) | {ILL: "EX"} and set(given) == set(sent)

    settle_the_borrowed_id("week1", "count")
    mark("week1", lambda row: ("1", ""))
    appeal = {"question": 1, "part": "twice", "mark": 1.5, "comment": "The method is right."}
    decide(Path("week1"), "", student=APPEALS.id, **appeal)
    marks |= {APPEALS: 4.5, UNRUN: 2}
    _, given = grade_and_return("week1", canvas, "--column", "Quiz")
    assert noted("week1", "kept the roster's mark") == []
    assert canvas.marks == scaled(less(marks, ILL), 10) | {ILL: "EX"}
    assert b"The method is right." in given[APPEALS] and b"4.5 out of 5" in given[APPEALS]
    return marks | {ILL: None}


def week_2_on_moodle(course):
    """Nothing goes back until the writing is marked, and marks outlast a second download."""
    moodle = Moodle(CLASS, points=100, language=GERMAN, first_number=7001)
    publish_and_fetch(course, "logits", "week2")
    marks = everyone_hands_in(moodle.hand_in, "week2")
    said, given = grade_and_return("week2", moodle)
    assert_reported("week2", said)
    assert noted("week2", "late") == LATE and moodle.marks == given == {}

    def by_the_scheme(row):
        who = re.search(r"\d{6}x", row["answer"])[0]
        return f"{int(who[:-1]) % 3},5", f"A comment for {who} alone."

    mark("week2", by_the_scheme)
    marks = {person: mark - 3 + int(person.id[:-1]) % 3 + 0.5 for person, mark in marks.items()}
    settle_the_borrowed_id("week2", "ignore")
    blank = Path("desk/exercises/week2.ipynb").absolute()
    rewritten = work(blank, REWRITES, "week2", words=f"{REWRITES.id}, on reflection")
    moodle.hand_in(REWRITES, rewritten, "week2.ipynb")
    moodle.hand_in(ABSENT[0], work(blank, ABSENT[0], "week2"), "week2.ipynb", late=True)
    _, given = grade_and_return("week2", moodle)
    assert noted("week2", "not fully marked") == [ABSENT[0], REWRITES]
    assert moodle.marks == scaled(less(marks, BORROWER, REWRITES), 100)
    assert all(f"A comment for {each.id} alone.".encode() in given[each] for each in moodle.marks)

    mark("week2", lambda row: ("3", "Better."))
    marks = less(marks, BORROWER) | {each: earned(each, "week2") for each in (ABSENT[0], REWRITES)}
    _, given = grade_and_return("week2", moodle)
    assert moodle.marks == scaled(marks, 100) and set(given) == set(marks)
    return marks


def week_3_by_email(course):
    """A plain list, and files that the lecturer saved in a folder for each student."""

    def save(person, notebook, name, late=False):
        Path("inbox", person.id).mkdir(parents=True, exist_ok=True)
        Path("inbox", person.id, name).write_bytes(as_bytes(notebook))

    publish_and_fetch(course, "tests", "week3")
    marks = everyone_hands_in(save, "week3")
    rows = [[person.id, person.first, person.last] for person in CLASS]
    roster = write_csv(Path("list.csv"), [["Student number", "First name", "Surname"], *rows])
    assert_reported("week3", grade("week3", "inbox", roster))
    written = {
        row["Student number"]: row["week3"] for row in table(Path("week3/upload/grades.csv"))
    }
    assert written == {each.id: str(less(marks, BORROWER).get(each, "")) for each in CLASS}
    with ZipFile("week3/upload/feedback.zip") as archive:
        given = {each: archive.read(f"feedback-{each.id}.html") for each in less(marks, BORROWER)}
        assert len(archive.namelist()) == len(given)
    assert_nobody_has_anothers(given)
    return marks


def add_up(weeks):
    """Week 2 is half of the total. The better of the other two is the other half."""

    def totals():
        coursekit("total", *SECOND, "--drop", 1, "--keep", "week2", "--weight", "week2=2")
        rows = table(Path("totals.csv"))
        assert [row["student"] for row in rows] == [person.id for person in CLASS]
        return {
            each: float(row["total"]) for each, row in zip(CLASS, rows, strict=True) if row["total"]
        }

    expected = {}
    for person in CLASS:
        first, second, third = (marks.get(person, 0) for marks in weeks)
        expected[person] = 10 * (second + (third if first is None else max(first, third)))
    assert totals() == less(expected, BORROWER)
    settle_the_borrowed_id("week3", "count")
    grade("week3", "inbox", "list.csv")
    assert totals() == expected


def examine():
    """Each student has a paper of their own, and its code leads to the scheme that answers it."""

    def read(name):
        html = Path("exam", name).read_text("utf-8").partition("</style>")[2]
        articles = BeautifulSoup(html, "html.parser").select("article")
        return {each["data-code"]: " ".join(each.get_text(" ").split()) for each in articles}

    roster = Canvas(CLASS).roster(Path("roster.csv"))
    keys = [f"course/w/{week}.key.py" for week in ("week1", "week2")]
    with patch.object(build, "print_pages", no_browser):
        coursekit("export", *keys, "--to", "paper", "--roster", roster, "--out", "exam")
    papers, schemes = read("candidates/all-papers.html"), read("examiner/all-schemes.html")
    numbers = set()
    for person, (code, paper) in zip(CLASS, papers.items(), strict=True):
        assert person.id in paper and f"{person.last}, {person.first}" in paper
        first, second, third, _ = map(int, re.findall(r"x is (\d+)", paper))
        assert "Say why" in paper and "wombat" not in paper and "Halved" not in paper
        assert all(f" {answer} " in schemes[code] for answer in (2 * first, second + 1, 2 * third))
        numbers.add((first, second, third))
    assert len(numbers) == len(CLASS)

    rows = table(Path("exam/examiner/marks.csv"))
    given = {person.id: place % 11 for place, person in enumerate(CLASS)}
    lines = [(row | {"mark": given[row["student"]]}).values() for row in rows]
    write_csv(Path("exam/examiner/marks.csv"), [list(rows[0]), *lines])
    coursekit("total", "week1", "exam")
    totalled = {row["student"]: float(row["exam"]) for row in table(Path("totals.csv"))}
    assert totalled == {student: 10 * mark for student, mark in given.items()}


def test_a_term(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("typer.get_app_dir", lambda _: tmp_path / "settings")
    course = write_course()
    add_up([week_1_on_canvas(course), week_2_on_moodle(course), week_3_by_email(course)])
    examine()
