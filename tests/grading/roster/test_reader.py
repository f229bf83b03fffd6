"""Reading a class list as people save it, and writing it back with only the marks changed."""

import pytest
from openpyxl import Workbook

from coursekit.errors import CoursekitError
from coursekit.teaching.platforms.rosters.reader import read_roster
from tests.grading.roster.platforms import GERMAN, Canvas, Moodle, Person, read_csv, write_csv

ANN, ZOE = PEOPLE = [Person("Ann", "Lee", "0012345"), Person("Zoé", "O'Neil", "ab123")]
SAVINGS = [
    {},
    {"encoding": "utf-8-sig", "ending": "\r\n"},
    {"separator": ";"},
    {"separator": ";", "encoding": "cp1252", "ending": "\r\n"},
    {"separator": "\t", "encoding": "utf-16"},
]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "class.csv"


def listed(path):
    return [(student.id, student.name) for student in read_roster(path).students]


def fill(path, mark=7.5, wanted=None):
    """Give the last student a mark."""
    roster = read_roster(path)
    filled = roster.filled(roster.column(wanted, "quiz", 6), {roster.students[-1]: mark})
    path.with_name("filled.csv").write_bytes(filled)
    return path.with_name("filled.csv")


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize(
    ("platform", "students"),
    [
        (lambda: Canvas(PEOPLE), [("0012345", "Lee, Ann"), ("ab123", "O'Neil, Zoé")]),
        (lambda: Moodle(PEOPLE), [(ANN.email, "Ann Lee"), (ZOE.email, "Zoé O'Neil")]),
        (
            lambda: Moodle(PEOPLE, language=GERMAN),
            [(ANN.email, "Ann Lee"), (ZOE.email, "Zoé O'Neil")],
        ),
        (
            lambda: Moodle(PEOPLE, anonymous=True),
            [("Participant 101", ""), ("Participant 102", "")],
        ),
    ],
)
def test_however_it_was_saved_the_platform_takes_it_back(file, platform, students, saving):
    assignment = platform()
    assignment.marks[ANN] = 3.25
    assert listed(assignment.roster(file, **saving)) == students
    assert assignment.upload_marks(fill(file)) == {ANN: 3.25, ZOE: 7.5}


def test_a_gradebook_goes_back_with_only_the_new_marks(file):
    before = (
        '\ufeff"LastName";FirstName;ID;Section;Notes;"Quiz; one (7)";Final Score (2026)\r\n'
        "    Points Possible;;;;;1.000,00;(read only)\r\n\r\n"
        '"Lee";Ann ;1;A;"a;""b""\nc";EX;\r\n'
        'Wu;Bo;2;A;5\' 2";%s;"4,5"'
    )
    file.write_bytes((before % '""').encode())
    assert read_roster(file).column(None, "other", 6).out_of == 1000
    assert fill(file).read_bytes().decode().splitlines() == [
        "LastName,FirstName,ID,Section,Quiz; one (7)",
        'Points Possible,,,,"1.000,00"',
        'Wu,Bo,2,A,"7,5"',
    ]


def test_every_other_byte_of_a_plain_list_stays_as_it_was(file):
    before = (
        '\ufeff"Surname";ID;Notes;;"Quiz";Final\r\n\r\n'
        '"Lee";1 ;"a;""b""\nc";;EX;\r\n'
        'Wu;2;5\' 2";;%s;"4,5"'
    )
    file.write_bytes((before % '""').encode())
    assert fill(file).read_bytes() == (before % "7,5").encode()


def test_a_gradebook_saved_as_a_spreadsheet_under_a_title(tmp_path):
    canvas, book = Canvas(PEOPLE), Workbook()
    for row in [["Statistics 2"], [], *canvas.rows()]:
        book.active.append([int(cell) if cell in ("101", "102") else cell for cell in row])
    book.save(tmp_path / "class.xlsx")
    assert canvas.upload_marks(fill(tmp_path / "class.xlsx")) == {ZOE: 7.5}


def test_canvas_column_is_asked_for_unless_it_is_certain(file):
    roster = read_roster(Canvas(PEOPLE).roster(file))
    for wanted in ("9000", "essay", "Essay (9000)"):
        assert roster.column(wanted, "quiz", 6) == (5, "Essay (9000)", 20)
    for wanted, name in [(None, "qui"), (None, "02-quiz"), ("Current Score", "quiz")]:
        with pytest.raises(CoursekitError, match=r"--column.*'Essay \(9000\)' and 'Quiz"):
            roster.column(wanted, name, 6)
    file.write_text(file.read_text("utf-8").replace("Essay", "Quiz resit"), "utf-8")
    with pytest.raises(CoursekitError, match="Which column"):
        read_roster(file).column(None, "quiz", 6)


def test_a_scale_that_is_not_points_is_refused(file):
    with pytest.raises(CoursekitError, match=r"worth 0\.00 points"):
        fill(Canvas(PEOPLE, points=0).roster(file))
    rows = Moodle(PEOPLE).rows()
    write_csv(file, [rows[0], *([*row[:5], "Fail\nPass", *row[6:]] for row in rows[1:])])
    with pytest.raises(CoursekitError, match="not a scale"):
        fill(file)


def test_moodle_says_who_is_late_in_any_language(file):
    moodle = Moodle(PEOPLE, language=GERMAN)
    moodle.hand_in(ANN, b"", late=True)
    moodle.hand_in(ZOE, b"")
    rows = moodle.rows()
    rows[2][3] += " - Verlängerung bis: Montag, 5. Oktober 2026, 12:00"
    assert [student.late for student in read_roster(write_csv(file, rows)).students] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("text", "students"),
    [
        ("ab1\ncd2\n", [("ab1", ""), ("cd2", "")]),
        ("ann\nbob\n", [("ann", "ann"), ("bob", "bob")]),
        ("Ann Lee\nBo Wu\n", [("Ann Lee", "Ann Lee"), ("Bo Wu", "Bo Wu")]),
        ("Name\nAnn Lee\nBo Wu\n", [("Ann Lee", "Ann Lee"), ("Bo Wu", "Bo Wu")]),
        ("Ann Lee,ab1\nBo Wu,cd2\n", [("ab1", "Ann Lee"), ("cd2", "Bo Wu")]),
        ("student,name\n7,Ann\ncd,Ann\n", [("7", "Ann"), ("cd", "Ann")]),
        ("Student,Email\nAnn Lee,a@b.c\n", [("a@b.c", "Ann Lee")]),
        ("id,name\n1,Ann\n\n2,Bo\nid,name\n", [("1", "Ann"), ("2", "Bo")]),
        ("Osoba;Číslo\nAnn;0012\nBo;0013\n", [("0012", "Ann"), ("0013", "Bo")]),
        (
            "Class list,,,\nEmail,First name,Surname,Student No.\na@b.c,Ann,Lee,7\nb@b.c,Bo,Wu,\n",
            [("7", "Ann Lee"), ("b@b.c", "Bo Wu")],
        ),
    ],
)
def test_plain_lists(file, text, students):
    file.write_text(text, "utf-8")
    assert listed(file) == students
    filled = read_csv(fill(file), ";" if ";" in text else ",")
    assert [row[-1] for row in filled if row and row[-1].startswith("7")][-1] in ("7.5", "7,5")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("ID;Name\r\n1;Zoé\r\n2;Bo", "ID;Name;quiz\r\n1;Zoé;\r\n2;Bo;7,5"),
        ("ID,Mark,Name\n1,EX,Zoé\n2\n", "ID,Mark,Name\n1,EX,Zoé\n2,7.5\n"),
        ("ID,Mark\n1,3\n2,4\n", "ID,Mark,quiz\n1,3,\n2,4,7.5\n"),
        ("ID,Name,Quiz\n1,=1+1,\n2,Bo,\n", "ID,Name,Quiz\n1,'=1+1,\n2,Bo,7.5\n"),
    ],
)
def test_a_plain_list_gains_a_column_unless_it_has_one(file, before, after):
    file.write_bytes(before.encode("cp1252"))
    assert fill(file).read_bytes() == after.encode("cp1252")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"ID,Name\n", "no students"),
        (b"ID,Name\n07,Ann\n7,Bo\n", "Lines 2 and 3 are both '07'"),
        (b"Name\nAnn\nAnn\n", "Lines 2 and 3"),
        (b"ID,Name\n7,Ann\n,Bo\n", "Line 3 has no ID"),
        (b"ID,Student,Section,Quiz (1)\n,Points Possible,,6\n7,Ann,A,\n", "Export it again"),
        (b"x,y\n1,2\n3,4\n", "Put headings"),
        ("ID,Name\n7,Łukasz Żółć\n".encode("cp1250"), "Łukasz.*--encoding 'cp1250'"),
        (b"Student,ID,Section,Quiz (1)\nAnn,1.2E+11,A,\n", "line 2"),
    ],
)
def test_what_is_refused(file, content, cause):
    file.write_bytes(content)
    with pytest.raises(CoursekitError, match=f"class.csv.*(?s:.*){cause}"):
        read_roster(file)
