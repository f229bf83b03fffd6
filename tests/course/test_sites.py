"""A site gives the same course however it arrives, and a bad one gives nothing."""

import json
import shutil
import stat
import unicodedata
from contextlib import suppress
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile, ZipInfo

import pytest

from coursekit import CoursekitError
from coursekit.course.catalogue import CATALOGUE, MOST_BYTES, MOST_FILES, Catalogue, Entry
from coursekit.folders.record import digest
from tests.course.sites import fetch, publish_quickly, serving, write_module
from tests.course.test_lecturers_course import visible
from tests.publish.courses import contents_of, text, write_lesson


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    root = tmp_path_factory.mktemp("host")
    write_lesson(write_module(root / "course"), "04-café #1 100%", text("# Café"))
    publish_quickly(root / "course", root / "stat 3.02")
    fetch(root / "expected", root / "stat 3.02")
    assert "notebooks/04-café #1 100%.ipynb" in visible(root / "expected")
    return root / "stat 3.02"


def gives_the_course(source, site, work):
    fetch(work, source)
    return visible(work) == visible(site.with_name("expected"))


def zipped(path, files, method=ZIP_DEFLATED):
    with ZipFile(path, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


class Unflagged(ZipInfo):
    """A name as macOS and Windows write it, with no word of its encoding."""

    def _encodeFilenameFlags(self):
        return self.filename.encode(self.comment.decode()), self.flag_bits & ~0x800  # UTF-8


def unflagged(name, encoding):
    member = Unflagged(name)
    member.comment = encoding.encode()
    return member


ODD = b'{"nbformat": 4, "nbformat_minor": 4, "metadata": {}, "cells": [{"metadata": {}}]}'
NAMINGS = {
    "its contents": lambda name: name,
    "its folder": lambda name: f"week 3/site/{name}",
    "dotted": lambda name: f"./{name}",
    "macOS": lambda name: unflagged(unicodedata.normalize("NFD", f"site/{name}"), "utf-8"),
    "Windows": lambda name: unflagged(f"site/{name}".replace("/", "\\"), "cp437"),
}


@pytest.mark.parametrize("naming", NAMINGS)
def test_a_zip(site, tmp_path, naming):
    files = {NAMINGS[naming](name): it for name, it in contents_of(site).items() if name[0] != "."}
    junk = ["__MACOSX/._course.json", ".DS_Store", "answers/a.key.py", "notebooks/unlisted.txt"]
    archive = zipped(tmp_path / "site (1).ZIP", files | dict.fromkeys(junk, b"junk"))
    assert gives_the_course(archive, site, tmp_path / "work")


def test_a_folder(site, tmp_path):
    forms = [site / "index.html", (site / "lessons/01-odds.html").as_uri(), site.parent]
    for n, form in enumerate(forms):
        assert gives_the_course(form, site, tmp_path / str(n)), form


def test_an_address(site, tmp_path):
    shutil.make_archive(str(site.with_name("all")), "zip", site)
    ends = ["", "/", "/index.html", "/index.html?a=1#top", "/lessons/01-odds.html"]
    with serving(site.parent) as root:
        forms = [*(f"stat%203.02{end}" for end in ends), "stat 3.02", "all.zip?download=1"]
        for n, form in enumerate(forms):
            assert gives_the_course(root + form, site, tmp_path / str(n)), form
        with pytest.raises(CoursekitError, match="answered 404"):
            fetch(tmp_path / "work", root + "elsewhere")


def listing_of(*paths, content=b"x", size=1):
    entries = [Entry(path, path, size, digest(content)) for path in paths]
    return {CATALOGUE: Catalogue("Bad", 0, entries, []).saved()}


def refused(tmp_path, source, cause):
    before = contents_of(tmp_path)
    with pytest.raises(CoursekitError, match=cause):
        fetch(tmp_path / "deep" / "work", source)
    return contents_of(tmp_path) == before and not (tmp_path / "deep").exists()


@pytest.mark.parametrize(
    "paths",
    [
        *["../x", "/x", "files/../../x", "files//x", "files/C:/x", "notebooks/..\\..\\x"],
        *["files/.coursekit/copies.json", "notebooks/.hidden", "notebooks/nul.txt", "notebooks/a."],
        *["files/COURSE~1/copies.json", "notebooks/a\nb", "index.html", "notebooks/" + "x" * 300],
        *["files/jupyter_server_config.py", "notebooks/sitecustomize.py", "notebooks/a.pth"],
        *["notebooks/ipykernel_launcher.py", "notebooks/Random.py", "files/coursekit/a.py"],
        *["files/course.toml", "exercises/a.KEY.py", "files/solutions/a.ipynb"],
        *["notebooks/a notebooks/A", "notebooks/é notebooks/e\u0301", "files/a/b files/A/c"],
        *["notebooks/a notebooks/a/b", "notebooks/a files/notebooks/a"],
    ],
)
def test_a_name_that_could_do_harm(tmp_path, paths):
    archive = zipped(tmp_path / "bad.zip", listing_of(*paths.split(" ")))
    assert refused(tmp_path, archive, "It lists|would be one name")


def test_a_lecturers_own_module_may_travel(tmp_path):
    name = "notebooks/stat302_helpers.py"
    fetch(tmp_path / "work", zipped(tmp_path / "a.zip", listing_of(name) | {name: b"x"}))
    assert visible(tmp_path / "work") == {name: b"x"}


def test_a_bad_archive(tmp_path):
    name = "notebooks/a.csv"
    good, link = listing_of(name) | {name: b"x"}, ZipInfo("notebooks/b")
    link.external_attr = stat.S_IFLNK << 16
    newer = json.dumps({"format": 3})
    for files, cause in [
        (good | {"../x": b""}, "points outside"),
        (good | {"/x": b""}, "points outside"),
        (good | {link: b".."}, "is a link"),
        (good | {name: bytes(10_000_000)}, "not the one that was published"),
        (listing_of(name, size=MOST_BYTES + 1), "at most"),
        (listing_of(*(f"files/{n}" for n in range(MOST_FILES + 1))), "at most"),
        (listing_of(name), "lacks"),
        (listing_of("notebooks/a.ipynb") | {"notebooks/a.ipynb": b"x"}, "not a whole Jupyter"),
        (listing_of("files/a.ipynb", content=ODD, size=len(ODD)) | {"files/a.ipynb": ODD}, "whole"),
        ({CATALOGUE: b"<html>Sign in"}, "sign in"),
        ({CATALOGUE: b"[" * 100_000}, "not one that coursekit wrote"),
        ({CATALOGUE: newer}, "newer coursekit"),
        ({"index.html": b""}, "has no course.json"),
        ({f"{year}/{CATALOGUE}": b"" for year in (1, 2)}, "several sites"),
    ]:
        assert refused(tmp_path, zipped(tmp_path / "bad.zip", files), cause)
    assert refused(tmp_path, zipped(tmp_path / "bad.zip", good, ZIP_BZIP2), "unusual packing")
    (tmp_path / "cut.zip").write_bytes(zipped(tmp_path / "bad.zip", good).read_bytes()[:-30])
    assert refused(tmp_path, tmp_path / "cut.zip", "not a whole zip")
    assert refused(tmp_path, tmp_path / "nothing", "no such file")


@pytest.mark.parametrize("limit", ["MOST_ZIP_FILES", "MOST_ZIP_BYTES"])
def test_a_zip_past_a_limit_is_not_opened(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(f"coursekit.course.sites.{limit}", 2)
    monkeypatch.setattr("coursekit.course.sites.ZipFile", lambda _: pytest.fail("It was opened."))
    assert refused(tmp_path, zipped(tmp_path / "a.zip", dict.fromkeys("abc", b"")), "at most")


def test_a_link_in_a_folder(tmp_path):
    (tmp_path / "site").mkdir()
    (tmp_path / "private").mkdir()
    (tmp_path / "private/a").write_bytes(b"x")
    with suppress(OSError):
        (tmp_path / "site/notebooks").symlink_to(tmp_path / "private", target_is_directory=True)
    if not (tmp_path / "site/notebooks").is_symlink():
        pytest.skip("Windows lets only some users make a link.")
    (tmp_path / "site" / CATALOGUE).write_bytes(listing_of("notebooks/a")[CATALOGUE])
    assert refused(tmp_path, tmp_path / "site", "is a link")
