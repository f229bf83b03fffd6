"""What differs on Windows and macOS, imitated here."""

import _thread
import errno
import os
import runpy
import shlex
import shutil
import signal
import ssl
import stat
import subprocess
import sys
import sysconfig
import threading
import time
import venv
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from urllib.error import URLError

import pytest
import truststore
from nbformat import v4

from coursekit import CoursekitError
from coursekit.course import sites
from coursekit.course.execute import execute
from coursekit.errors import as_typed
from coursekit.folders import Folder
from coursekit.teaching.homework.first_draft import refuse_to_replace
from tests.course.sites import fetch, publish_quickly, write_module
from tests.grading.classroom import coursekit
from tests.lessons.course import ROOT


def test_the_systems_certificates_are_used_and_a_refusal_has_advice(monkeypatch):
    contexts = []

    def refuse(_request, timeout, context):
        contexts.append(context)
        raise URLError(ssl.SSLCertVerificationError("CERTIFICATE_VERIFY_FAILED"))

    monkeypatch.setattr(sites, "urlopen", refuse)
    refused = pytest.raises(CoursekitError, match=r"does not trust.*zip in your browser")
    with refused, sites.opened("https://course.invalid/", 5) as read:
        read("course.json", 10)
    assert isinstance(contexts[0], truststore.SSLContext)
    assert contexts[0].verify_mode == ssl.CERT_REQUIRED


def test_ctrl_c_stops_a_download_though_no_signal_ends_a_wait(monkeypatch, request):
    stopped, gave_up = threading.Event(), threading.Event()

    def stall(*_, **__):
        time.sleep(0.2)  # until the command is waiting
        _thread.interrupt_main()  # As on Windows, this only leaves word for the main thread.
        stopped.wait(10)
        gave_up.set()
        raise URLError("stalled")

    monkeypatch.setattr(sites, "urlopen", stall)
    # A shell starts a job in the background with Ctrl+C ignored.
    request.addfinalizer(partial(signal.signal, signal.SIGINT, signal.getsignal(signal.SIGINT)))
    signal.signal(signal.SIGINT, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt), sites.opened("https://course.invalid/", 60) as read:
        read("lesson.ipynb", 10)
    assert not gave_up.is_set()
    stopped.set()


def test_a_file_address_keeps_its_server(monkeypatch, tmp_path):
    assert sites.located(tmp_path.as_uri().replace("//", "//localhost", 1)) == str(tmp_path)
    monkeypatch.setattr(sites.Path, "resolve", lambda path: path)  # Windows would look it up.
    found = sites.located("file://server/share/my%20site/")
    assert found.replace("\\", "/").rstrip("/") == "//server/share/my site"


def test_printing_takes_no_file_type_from_the_system():
    script = """
import mimetypes
mimetypes.add_type("text/plain", ".css")
from coursekit.teaching.publish.pages.printing import FILE_TYPES
print(FILE_TYPES.guess_type("base.css")[0])"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "text/css"


def test_a_key_draws_off_the_screen(tmp_path, monkeypatch):
    monkeypatch.setenv("MPLBACKEND", "tkagg")
    key = tmp_path / "plots.key.py"
    key.write_text("import os\nraise SystemError(os.environ['MPLBACKEND'] + ' draws')", "utf-8")
    with pytest.raises(CoursekitError, match=r"\bagg draws"):
        coursekit("exercises", key, "--out", tmp_path / "out")
    assert os.environ["MPLBACKEND"] == "tkagg"


@pytest.mark.parametrize(
    ("path", "typed"),
    [
        (PureWindowsPath(r"quiz\contrôle.toml"), "quiz/contrôle.toml"),
        (PureWindowsPath(r"C:\My quiz\hw1.toml"), '"C:/My quiz/hw1.toml"'),
        (PureWindowsPath("Q&A(1)"), '"Q&A(1)"'),
        (PurePosixPath("O'Neil"), '"O\'Neil"'),
        (PurePosixPath("cost in $US"), "'cost in $US'"),
    ],
)
def test_a_path_in_an_offered_command_suits_cmd_too(path, typed):
    assert as_typed(path) == typed
    assert shlex.split(typed) == [path.as_posix()]


def test_the_installers_environment_finds_a_clone_whatever_the_code_page(tmp_path):
    clone = tmp_path / "Álvaro's course"
    venv.create(clone / ".venv")
    paths = sysconfig.get_paths("venv", vars={"base": clone / ".venv"})
    link = Path(paths["purelib"], "_coursekit.pth")
    link.write_text(str(clone), encoding="utf-8")  # as pip leaves it
    (clone / "in_the_clone.py").touch()
    runpy.run_path(str(ROOT / "run.py"))["link_relatively"](clone / ".venv")
    assert link.read_bytes().isascii()
    subprocess.run([Path(paths["scripts"], "python"), "-c", "import in_the_clone"], check=True)


def test_a_step_of_the_installer_can_print_a_letter_that_the_code_page_lacks(capfd):
    step = runpy.run_path(str(ROOT / "run.py"))["step"]
    step([sys.executable, "-c", "print(chr(0xD800))"], "It tripped.")  # Even UTF-8 lacks this.
    assert capfd.readouterr().out.strip() == r"\ud800"


@pytest.mark.filterwarnings("error:Proactor event loop")
def test_a_notebook_does_not_run_on_the_systems_default_loop(tmp_path, monkeypatch):
    monkeypatch.delattr("asyncio.events.new_event_loop")
    notebook = v4.new_notebook(cells=[v4.new_code_cell("print(6 * 7)")])
    (cell,) = execute(notebook, tmp_path / "a.ipynb").cells
    assert cell.outputs[0].text == "42\n"


@pytest.fixture
def read_only_as_on_windows(monkeypatch):
    """There such a file can be neither replaced nor deleted."""
    replace, unlink = Path.replace, Path.unlink

    def refuse(file, *names):
        if file.exists() and not file.stat().st_mode & stat.S_IWRITE:
            raise PermissionError(errno.EACCES, "Access is denied", *names)

    def careful_replace(old, new):
        refuse(new, str(old), None, str(new))
        return replace(old, new)

    def careful_unlink(file, **options):
        refuse(file, str(file))
        unlink(file, **options)

    monkeypatch.setattr(Path, "replace", careful_replace)
    monkeypatch.setattr(Path, "unlink", careful_unlink)


def test_a_read_only_file_is_named_and_blocks_no_later_run(tmp_path, read_only_as_on_windows):
    def write(content):
        Folder(tmp_path, ".record").write({"": {"first.csv": content, "marks.csv": content}})

    write(b"1")
    (tmp_path / "marks.csv").chmod(stat.S_IREAD)
    with pytest.raises(CoursekitError, match=r"marks\.csv is open in another program, or is read"):
        write(b"2")
    assert {path.name for path in tmp_path.iterdir()} == {".record", "first.csv", "marks.csv"}
    assert (tmp_path / "first.csv").read_bytes() == b"1"
    (tmp_path / "marks.csv").chmod(stat.S_IREAD | stat.S_IWRITE)
    write(b"2")
    assert (tmp_path / "marks.csv").read_bytes() == b"2"


@pytest.mark.parametrize("name", ["aux", "CON", "com1.resit"])
def test_a_set_cannot_have_the_name_of_a_windows_device(tmp_path, name):
    with pytest.raises(CoursekitError, match="A set cannot be called"):
        refuse_to_replace(tmp_path / f"{name}.toml")


@pytest.mark.skipif(not shutil.which("git"), reason="It needs git.")
def test_a_site_reaches_its_host_whole_through_git_for_windows(tmp_path):
    course, site = write_module(tmp_path / "course"), tmp_path / "site"
    (course / "notebooks/votes.csv").write_bytes(b"vote\r\nyes\r\n")  # as Excel saves it
    publish_quickly(course, site)
    lecturers, hosts = (["git", "-c", f"core.autocrlf={value}"] for value in ("true", "false"))
    subprocess.run([*lecturers, "init"], cwd=site, check=True)
    subprocess.run([*lecturers, "add", "."], cwd=site, check=True)
    subprocess.run([*hosts, "checkout-index", "--all", "--prefix=../host/"], cwd=site, check=True)
    fetch(tmp_path / "student", tmp_path / "host")
    assert (tmp_path / "student/notebooks/votes.csv").read_bytes() == b"vote\r\nyes\r\n"


def test_a_lecturers_own_git_settings_stay_in_the_site(tmp_path):
    own = tmp_path / "site/.gitattributes"
    own.parent.mkdir()
    own.write_bytes(b"*.pdf binary\n")
    publish_quickly(write_module(tmp_path / "course"), own.parent)
    assert own.read_bytes() == b"*.pdf binary\n"
