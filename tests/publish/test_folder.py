"""An output folder touches only what it wrote, and changes all of that or none."""

import json
from pathlib import Path

import pytest

from coursekit import CoursekitError
from coursekit.publish.course import find_course
from coursekit.publish.destinations import destinations
from coursekit.publish.folder import RECORD, Folder
from tests.publish.courses import contents_of, text, write_lesson


def write(out, kept=(), **built):
    Folder(out, "students").replace(built, kept)
    return {name: content for name, content in contents_of(out).items() if name != RECORD}


def test_our_stale_files_go_and_other_peoples_stay(tmp_path):
    write(tmp_path, one={"a/old": b"1", "a/marked": b"2"}, two={"b/old": b"3"})
    (tmp_path / "a" / "theirs").write_bytes(b"mine")
    (tmp_path / "a" / "marked").write_bytes(b"2, with my notes")
    after = write(tmp_path, one={"a/new": b"4"})
    assert after == {"a/new": b"4", "a/theirs": b"mine", "a/marked": b"2, with my notes"}
    assert not (tmp_path / "b").exists()


def test_a_kept_lesson_stays_ours(tmp_path):
    write(tmp_path, one={"a": b"1", "data": b"x"}, two={"b": b"2", "data": b"x"})
    after = write(tmp_path, ["two"], one={"a": b"3", "data": b"y"})
    assert after == {"a": b"3", "b": b"2", "data": b"y"}
    assert write(tmp_path, one={"a": b"3"}) == {"a": b"3"}


@pytest.mark.parametrize("name", ["ours", "new"])
def test_a_file_that_we_did_not_write_is_never_overwritten(tmp_path, name):
    write(tmp_path, one={"ours": b"1", "other": b"1"})
    (tmp_path / name).write_bytes(b"the lecturer's")
    before = contents_of(tmp_path)
    with pytest.raises(CoursekitError, match=f"'{name}' did not come from"):
        write(tmp_path, one={"other": b"2", "ours": b"2", "new": b"2"})
    assert contents_of(tmp_path) == before


@pytest.mark.parametrize(
    ("step", "after"), [("write_bytes", 2), *[("rename", n) for n in range(6)]]
)
def test_a_full_disk_or_a_locked_file_leaves_the_last_output(tmp_path, monkeypatch, step, after):
    write(tmp_path, one={"a": b"1", "b": b"1"})
    before, real, calls = contents_of(tmp_path), getattr(Path, step), iter(range(99))

    def failing_once(*arguments):
        if next(calls) == after:
            raise OSError("refused")
        return real(*arguments)

    monkeypatch.setattr(Path, step, failing_once)
    with pytest.raises(CoursekitError, match="It is as it was"):
        write(tmp_path, one={"a": b"2", "c": b"2"})
    assert contents_of(tmp_path) == before


def test_a_damaged_record_deletes_nothing(tmp_path):
    out = tmp_path / "out"
    write(out, one={"a": b"1"})
    (tmp_path / "a").write_bytes(b"1")
    record = (out / RECORD).read_text(encoding="utf-8")
    for damaged in (record.replace('"a"', '"../a"'), record[:20], json.dumps([1])):
        (out / RECORD).write_text(damaged, encoding="utf-8")
        assert write(out, one={}) == {"a": b"1"}
        assert (tmp_path / "a").exists()


@pytest.mark.parametrize(
    ("out", "lecturer", "message"),
    [
        ("course", None, "holds the course's sources"),
        (".", None, "holds the course's sources"),
        ("course/notebooks/site", None, "holds the course's sources"),
        ("site", "course/solutions", "holds the course's sources"),
        ("course/notebooks/01-a.ipynb", None, "holds the course's sources"),
        ("file/site", None, "is a file"),
        ("site", "site", "would take the answers"),
        ("site", "site/private", "would take the answers"),
        ("site", "last-year/private", "would take the answers"),
        ("answers", None, "was built for the lecturer"),
    ],
)
def test_an_unfit_destination_is_refused(tmp_path, out, lecturer, message):
    lesson = write_lesson(tmp_path / "course", "01-a", text("# A"))
    (tmp_path / "file").touch()
    Folder(tmp_path / "last-year", "students").replace({}, [])
    Folder(tmp_path / "answers", "lecturer").replace({}, [])
    with pytest.raises(CoursekitError, match=message):
        destinations(
            find_course(tmp_path / "course"),
            [lesson],
            tmp_path / out,
            lecturer and tmp_path / lecturer,
        )
