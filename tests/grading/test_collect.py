"""Finding the files of a download, within the limits."""

import os
import sys
from io import BytesIO
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import pytest

from coursekit.errors import CoursekitError
from coursekit.teaching.grading.intake import download as module
from coursekit.teaching.grading.intake.download import LARGEST_FILE, collect, collect_all
from coursekit.teaching.grading.status import Ungradable


def zipped(files, method=ZIP_DEFLATED):
    buffer = BytesIO()
    with ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def contents(source):
    found = {}
    for upload in collect(source):
        try:
            found[upload.name] = upload.read()
        except Ungradable as refusal:
            found[upload.name] = refusal.status
    return found


@pytest.fixture(params=["folder", "zip"])
def download(request, tmp_path):
    def make(files):
        if request.param == "zip":
            (tmp_path / "class.ZIP").write_bytes(zipped(files))
            return tmp_path / "class.ZIP"
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
        return tmp_path

    return make


def test_every_file_is_found_at_any_depth(download):
    files = {"Zoë O'Neil_12/deep/set (1).ipynb": b"a", ".hidden": b"b", "empty": b""}
    assert contents(download(files)) == files


def test_by_products_are_listed_but_not_read(download):
    names = [".ipynb_checkpoints/a-checkpoint.ipynb", "__MACOSX/a.ipynb", "._a.ipynb", ".DS_Store"]
    assert contents(download(dict.fromkeys(names, b"x"))) == dict.fromkeys(names, "ignored")


def test_a_students_zip_is_opened_one_level_deep(download):
    inner = zipped({"a.ipynb": b"deep"})
    files = {"ann.zip": zipped({"a.ipynb": b"a", "more.zip": inner}), "cut.zip": inner[:-9]}
    assert contents(download(files)) == {
        "ann.zip/a.ipynb": b"a",
        "ann.zip/more.zip": inner,
        "cut.zip": "unreadable",
    }


def test_one_oversized_file_costs_only_its_own_row(download):
    big = bytes(LARGEST_FILE + 1)
    many = {f"{number}.txt": b"" for number in range(201)}
    files = {"big.ipynb": big, "big.zip": zipped({"a": big}), "many.zip": zipped(many)}
    expected = dict.fromkeys(files, "too large") | {"fine": b"x"}
    assert contents(download(files | {"fine": b"x"})) == expected


@pytest.mark.parametrize(("limit", "value"), [("MOST_FILES", 2), ("LARGEST_ARCHIVE", 2000)])
def test_a_download_past_a_limit_is_refused(download, monkeypatch, limit, value):
    monkeypatch.setattr(module, limit, value)
    with pytest.raises(CoursekitError, match="past the limit"):
        collect(download(dict.fromkeys("abc", bytes(1000))))


def test_a_zip_is_never_unpacked(tmp_path):
    (tmp_path / "in").mkdir()
    source = tmp_path / "in" / "class.zip"
    source.write_bytes(zipped({"../outside.ipynb": b"a"}))
    assert contents(source) == {"../outside.ipynb": b"a"}
    assert list(tmp_path.rglob("*.*")) == [source]


@pytest.mark.parametrize(
    ("stored", "name"),
    [
        ("Müller.ipynb".encode(), "Müller.ipynb"),
        ("Mu\N{COMBINING DIAERESIS}ller/李.ipynb".encode(), "Müller/李.ipynb"),
        ("Müller.ipynb".encode("cp437"), "Müller.ipynb"),
    ],
)
def test_a_name_that_does_not_give_its_encoding(tmp_path, stored, name):
    stand_in = "x" * len(stored)
    (tmp_path / "class.zip").write_bytes(
        zipped({stand_in: b"a"}).replace(stand_in.encode(), stored)
    )
    assert contents(tmp_path / "class.zip") == {name: b"a"}


def test_backslashes_separate_folders(tmp_path):
    files = {"ann\\": b"", "ann\\a.ipynb": b"a", "ann\\.ipynb_checkpoints\\a.ipynb": b"old"}
    (tmp_path / "class.zip").write_bytes(zipped(files))
    expected = {"ann/a.ipynb": b"a", "ann/.ipynb_checkpoints/a.ipynb": "ignored"}
    assert contents(tmp_path / "class.zip") == expected


def test_a_damaged_or_oddly_packed_member_is_unreadable(tmp_path):
    source = tmp_path / "class.zip"
    source.write_bytes(zipped({"a": b"first", "b": b"second"}, 0).replace(b"first", b"worst"))
    assert contents(source) == {"a": "unreadable", "b": b"second"}
    source.write_bytes(zipped({"a": b"first"}, ZIP_BZIP2))
    assert contents(source) == {"a": "unreadable"}


@pytest.mark.skipif(sys.platform != "linux", reason="Needs links, pipes and names of any bytes.")
def test_links_pipes_and_undecodable_names(tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9")).write_bytes(b"a")
    (tmp_path / "loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "pipe")
    assert contents(tmp_path) == {"caf�": b"a", "loop": "unreadable", "pipe": "unreadable"}


def test_a_missing_empty_or_cut_download_is_refused(tmp_path):
    with pytest.raises(CoursekitError, match="holds no files"):
        collect(tmp_path)
    with pytest.raises(CoursekitError, match="no folder or zip"):
        collect(tmp_path / "class.zip")
    (tmp_path / "class.zip").write_bytes(zipped({"a": b"a"})[:-9])
    with pytest.raises(CoursekitError, match="Download it again"):
        collect(tmp_path / "class.zip")


def test_a_later_download_replaces_only_what_is_surely_the_same_hand_in(tmp_path):
    moodle = "Ann Lee_61_assignsubmission_file/hw1.ipynb"
    first, second = tmp_path / "first.zip", tmp_path / "second.zip"
    first.write_bytes(zipped({moodle: "draft", "hw1.ipynb": "Bob's", "cat.ipynb": "Cat's"}))
    second.write_bytes(zipped({moodle: "final", "hw1.ipynb": "Dan's", "cat.ipynb": "Cat's"}))
    assert {upload.name: upload.read() for upload in collect_all([first, second], [])} == {
        moodle: b"final",
        "cat.ipynb": b"Cat's",
        "hw1.ipynb": b"Bob's",
        "download 2/hw1.ipynb": b"Dan's",
    }
