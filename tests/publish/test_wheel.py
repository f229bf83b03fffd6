"""The wheel on the site: the library and the public keys, and nothing of a lecturer's own."""

import csv
import hashlib
import shutil
import tomllib
from base64 import urlsafe_b64decode
from email import message_from_bytes
from importlib.metadata import requires, version
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import pytest

from coursekit import CoursekitError
from coursekit.course.public import declare_public
from coursekit.teaching.publish.site.wheel import MODULES, missed_in_wheel, wheel
from tests.lessons.course import ROOT

COURSE = ("notebooks", "exercises", "solutions")
ADDED = [
    "solutions/exam.key.py",
    "solutions/exam.ipynb",
    "solutions/exam.draws.json",
    "solutions/homework.key.py",
    "solutions/helpers.py",
    "notebooks/_next-years-exam.ipynb",
    "notebooks/marks.csv",
    "exercises/mine.key.py",
    "coursekit/data/patients.csv",
    "coursekit/exercises/exam.key.py",
    "coursekit/notes.txt",
    "coursekit/report.html",
    "coursekit/marks/feedback/ab123.html",
    "coursekit/.hidden.py",
]
CHANGED = [
    "solutions/02-softmax.key.py",
    "solutions/03-maximum-likelihood.ipynb",
]


def members(content):
    with ZipFile(BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def made_from(folder, *published):
    """The wheel of the coursekit in a folder, and the remarks on a site that has these files."""
    with pytest.MonkeyPatch.context() as patch:
        for module in ("course.shipped", "teaching.publish.site.wheel"):
            patch.setattr(f"coursekit.{module}.PACKAGE", folder / "coursekit")
        return wheel(), missed_in_wheel(published)


@pytest.fixture(scope="module")
def made():
    return wheel()


@pytest.fixture
def clone(tmp_path):
    for name in ("coursekit", "docs", *COURSE):
        ignored = shutil.ignore_patterns(".*", "__pycache__")
        shutil.copytree(ROOT / name, tmp_path / "clone" / name, ignore=ignored)
    for name in MODULES:
        shutil.copy(ROOT / name, tmp_path / "clone")
    return tmp_path / "clone"


def test_it_holds_the_whole_library_and_the_courses_solutions(made, clone):
    places = {"coursekit": "", "solutions": "coursekit/_course/"}
    whole = {
        place + path.relative_to(clone).as_posix(): path.read_bytes()
        for folder, place in places.items()
        for path in (clone / folder).rglob("*")
        if path.is_file()
    } | {"coursekit/data/data.md": (clone / "docs/data.md").read_bytes()}
    whole |= {name: (clone / name).read_bytes() for name in MODULES}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    for name, place in project["tool"]["hatch"]["build"]["targets"]["wheel"]["shared-data"].items():
        whole[f"coursekit-{version('coursekit')}.data/data/{place}"] = whole[name]
    held = {name: file for name, file in members(made).items() if ".dist-info/" not in name}
    advice = "If these may be public, see coursekit/course/public.toml."
    assert sorted(whole.keys() - held.keys()) == [], advice
    assert held == whole
    assert not [
        name for name, file in held.items() if name.endswith(".ipynb") and b'"notes":' in file
    ]


def test_it_asks_for_every_dependency_and_its_record_is_true(made):
    files = members(made)
    about = {name.partition(".dist-info/")[2]: file for name, file in files.items()}
    assert message_from_bytes(about["METADATA"]).get_all("Requires-Dist") == requires("coursekit")
    assert b"MIT" in about["licenses/LICENSE"]
    *rows, itself = csv.reader(about["RECORD"].decode().splitlines())
    assert [name for name, _, _ in (*rows, itself)] == list(files)
    for name, checksum, size in rows:
        listed = urlsafe_b64decode(checksum.removeprefix("sha256=") + "=")
        assert (listed, int(size)) == (hashlib.sha256(files[name]).digest(), len(files[name]))


def test_an_installed_coursekit_makes_the_same_bytes(made, tmp_path):
    ZipFile(BytesIO(made)).extractall(tmp_path)
    assert made_from(tmp_path, "exercises/02-softmax.ipynb") == (made, [])


@pytest.mark.parametrize("installed", [False, True])
def test_nothing_that_a_lecturer_added_and_no_changed_answer_gets_in(made, clone, installed):
    for name in (*ADDED, *CHANGED):
        (clone / name).parent.mkdir(parents=True, exist_ok=True)
        with (clone / name).open("ab") as file:
            file.write(b"# platypus")
    if installed:  # as `pip install .` leaves an edited clone
        (clone / "docs/data.md").rename(clone / "coursekit/data/data.md")
        for name in COURSE:
            shutil.move(clone / name, clone / "coursekit/_course" / name)
    sets = ["02-softmax", "03-maximum-likelihood", "04-reading-a-fit", "homework", "exam"]
    site = [*(f"exercises/{name}.ipynb" for name in sets), "exercises/exam.questions.json"]
    content, (keys, data) = made_from(clone, *site)

    files = members(content)
    assert [name for name, file in files.items() if b"platypus" in file] == []
    lost = members(made).keys() - files.keys()
    assert {Path(name).name.partition(".")[0] for name in lost} == set(sets[:2])
    assert files.keys() < members(made).keys()
    assert ": '02-softmax.key.py', '03-maximum-likelihood.key.py' and 'homework.key.py'." in keys
    assert ": 'patients.csv'. To offer" in data


def test_an_edited_lesson_or_blank_set_changes_nothing(made, clone):
    for name in ("notebooks/02-softmax.ipynb", "exercises/02-softmax.ipynb"):
        (clone / name).write_bytes((clone / name).read_bytes().replace(b"# ", b"# platypus", 1))
    assert made_from(clone)[0] == made


def test_a_set_that_was_run_again_stays_in(made, clone):
    solved = clone / "solutions/02-softmax.ipynb"
    solved.write_bytes(solved.read_bytes().replace(b'_count": 1', b'_count": 9'))
    files = members(made_from(clone)[0])
    assert files.keys() == members(made).keys()


def test_only_a_set_that_is_named_and_is_the_courses_own_can_be_declared(clone, monkeypatch):
    monkeypatch.setattr("coursekit.course.shipped.PACKAGE", clone / "coursekit")
    for name in ("02-softmax", "11-separation", "exam"):
        (clone / f"solutions/{name}.key.py").write_text("# platypus")
    with pytest.raises(CoursekitError, match="has no set 'exam'"):
        declare_public(["11-separation", "exam"])
    declare_public(["02-softmax"])
    carried = [name for name, file in members(made_from(clone)[0]).items() if b"platypus" in file]
    assert carried == ["coursekit/_course/solutions/02-softmax.key.py"]
