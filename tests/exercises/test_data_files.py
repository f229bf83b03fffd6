"""A lecturer's set that reads files of its own."""

import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest

from coursekit import CoursekitError
from coursekit.exercises import open_set
from coursekit.exercises.marking import mark_set
from coursekit.exercises.questions.data_files import files_needed
from coursekit.exercises.saved.records import read_record
from coursekit.exercises.sets import load_set
from tests.exercises.helpers import documented_set
from tests.grading.classroom import coursekit


@pytest.fixture
def voters_from(tmp_path, monkeypatch):
    """Make the guide's set, with its voters read from a file each time that a variant is drawn."""
    monkeypatch.chdir(tmp_path)

    def make(path, told=""):
        solved = documented_set(Path("quiz"))
        key, read = solved.with_name("votes.key.py"), f"int(Path({path}).read_text())"
        code = key.read_text(encoding="utf-8").replace("draw.integer(80, 120)", read)
        key.write_text(f"from pathlib import Path\n{read}  # marks.csv\n{code}", encoding="utf-8")
        story = solved.read_text(encoding="utf-8").replace("a new bridge.", f"a bridge. {told}")
        solved.write_text(story, encoding="utf-8")
        Path("quiz/data").mkdir()
        for name in ("v.csv", "data/v.csv", "marks.csv", "the poll.csv", "map.png"):
            Path("quiz", name).write_text("101", encoding="utf-8")
        return key

    return make


def names_in(folder):
    files = (path.relative_to(folder) for path in Path(folder).rglob("*") if path.is_file())
    return {path.as_posix() for path in files if not path.parts[0].startswith(".")}


@pytest.mark.parametrize("name", ["v.csv", "data/v.csv", "quiz/v.csv"])
def test_a_keys_data_are_found_and_go_out_with_it(voters_from, tmp_path, monkeypatch, name):
    coursekit("exercises", voters_from(repr(name)), "--out", "out")
    assert Path.cwd() == tmp_path
    assert names_in("out") == {"votes.ipynb", "votes.key.py", name}
    shutil.rmtree("quiz")
    monkeypatch.chdir("out")
    assert open_set("votes", "ab1234").ask(1).voters == 101


def test_a_closed_set_gives_out_only_the_files_that_it_links_to(voters_from):
    key = voters_from(
        "'v.csv'", told="Read [it](the%20poll.csv), not [this](votes.key.py). ![](map.png)"
    )
    coursekit("export", key, "--to", "gradescope", "--closed", "--out", "out")
    given = {"votes.ipynb", "votes.questions.json", "the poll.csv", "map.png"}
    assert names_in("out/for-students") == given
    with ZipFile("out/votes-autograder.zip") as bundle:
        assert bundle.read("set/v.csv") == b"101"


def test_a_key_that_would_fail_on_a_students_machine_is_not_handed_out(voters_from):
    key = voters_from("'v.' + 'csv'")
    with pytest.raises(CoursekitError, match=r"away from its folder.*v\.csv.*--data"):
        coursekit("exercises", key, "--out", "out")
    coursekit("exercises", key, "--out", "out", "--data", "quiz/v.csv")
    assert "v.csv" in names_in("out")


def test_an_author_sees_an_edit_to_the_data(voters_from):
    key = voters_from("'v.csv'")
    assert load_set(key).problem(1, "").given["voters"] == 101
    Path("quiz/v.csv").write_text("99", encoding="utf-8")
    assert load_set(key).problem(1, "").given["voters"] == 99


@pytest.mark.parametrize("closed", [[], ["--closed"]])
def test_a_right_answer_for_a_file_that_was_then_corrected_is_flagged(
    voters_from, tmp_path, monkeypatch, closed
):
    key = voters_from("'v.csv'").absolute()
    code = key.read_text(encoding="utf-8")
    key.write_text(code.replace('"voters": voters, ', "").replace("{voters}", "the"), "utf-8")
    solved = key.with_name("votes.ipynb")
    solved.write_text(solved.read_text("utf-8").replace("q1.voters", "101"), "utf-8")
    coursekit("exercises", key, "--out", "out", *closed)
    monkeypatch.chdir("out")
    sheet = open_set("votes", "ab1234")
    sheet.ask(1).check(**load_set(key).problem(1, "ab1234").answers)

    def marked(text):
        key.with_name("v.csv").write_bytes(text)
        record = read_record(sheet.records[1].as_json())
        (question,) = mark_set(load_set(key), "ab1234", {1: record})
        return question.score == question.out_of, question.stale

    assert marked(b"101\r\n") == (True, False)
    assert marked(b"1010") == (False, True)


def test_a_comment_in_a_question_stays_at_home(voters_from):
    told = "<!-- It is 61,\\nsee marks.csv --> Type `<!-- this -->`."
    coursekit("exercises", voters_from("'v.csv'", told), "--out", "out", "--closed")
    assert names_in("out") == {"votes.ipynb", "votes.questions.json"}
    blank = Path("out/votes.ipynb").read_text(encoding="utf-8")
    assert "It is 61" not in blank and "`<!-- this -->`" in blank


@pytest.mark.parametrize(
    "command", [["exercises"], ["exercises", "--closed"], ["export", "--to", "nbgrader"]]
)
def test_a_file_that_is_only_mentioned_stays_at_home(voters_from, command):
    key = voters_from("'v.csv'", told="Save your table as `marks.csv`, and hand in map.png.")
    said = coursekit(*command, key, "--out", "out")
    assert not {"marks.csv", "map.png"} & {Path(name).name for name in names_in("out")}
    assert "mentions marks.csv, which is not handed out" in said
    said = coursekit(*command, key, "--out", "out", "--data", "quiz/marks.csv")
    assert "marks.csv" in said and "mentions marks.csv" not in said


def test_a_file_that_an_open_key_names_goes_out_only_if_it_reads_it(voters_from):
    key = voters_from("next(iter(['v.csv']))")
    coursekit("exercises", key, "--out", "out")
    assert "v.csv" in names_in("out")
    key.write_text(key.read_text(encoding="utf-8") + "\nHAND_IN = 'marks.csv'\n", "utf-8")
    with pytest.raises(CoursekitError, match=r"names marks\.csv.*does not read it"):
        coursekit("exercises", key, "--out", "out")


@pytest.mark.parametrize(
    ("kind", "source", "goes"),
    [
        ("code", "%matplotlib inline\nd = pd.read_csv('data/a.csv', sep=';')", True),
        ("code", "file = Path('data') / 'a.csv'\nck.data.read(file)", True),
        ("code", "Path('data', 'a.csv').read_text()", True),
        ("code", "with open('./data/a.csv') as file: pass", True),
        ("code", "with open('data/a.csv', mode='w') as file: pass", False),
        ("code", "Path('data/a.csv').open('wb')", False),
        ("code", "table.to_csv('data/a.csv')", False),
        ("code", "OUT = 'data/a.csv'  # pd.read_csv('data/a.csv')", False),
        ("markdown", "[the votes][1]\n\n[1]: data/a.csv", True),
        ("markdown", "<a href='data/a.csv'>the votes</a>", True),
        ("markdown", "Hand in (data/a.csv), or `[it](data/a.csv)`", False),
        ("markdown", "<!-- [model](data/a.csv) -->", False),
        ("markdown", "[theirs](https://example.org/data/a.csv)", False),
    ],
)
def test_what_counts_as_linking_to_a_file_or_reading_it(tmp_path, kind, source, goes):
    (tmp_path / "data").mkdir()
    (tmp_path / "data/a.csv").touch()
    found = files_needed([{"cell_type": kind, "source": source}], tmp_path)
    assert list(found) == ["data/a.csv"] * goes
