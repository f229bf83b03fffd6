"""Whatever stops a command, the user gets a message and no traceback."""

import errno
import io
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from coursekit.cli import main
from tests.grading.classroom import Classroom
from tests.jupyterlab import COURSEKIT, PATIENCE, jupyter_folders, wait_until
from tests.publish.courses import code, contents_of, publish, text, write_lesson
from tests.sweeps import sampled

COMMANDS = {
    "lab": ["lab", "--no-start"],
    "exercises": ["exercises", "quiz.key.py", "--out"],
    "export": ["export", "quiz.key.py", "--to", "nbgrader", "--out"],
    "grade": ["grade", "hand ins", "--set", "quiz.key.py", "--out"],
    "publish": ["publish", "--out"],
}
ENDLESS = "import os, time\nopen('../started', 'w').write(str(os.getpid()))\ntime.sleep(9999)"


@pytest.fixture
def coursekit(tmp_path, monkeypatch):
    """Runs a command in a lecturer's folder, and returns its exit status or its last words."""
    room = Classroom(tmp_path)
    room.hand_in("ann.ipynb", room.solved("ann"))
    write_lesson(room.folder, "01-a", text("# A"))
    monkeypatch.chdir(room.folder)
    for name, value in jupyter_folders(tmp_path).items():
        monkeypatch.setenv(name, value)

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["coursekit", *arguments])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code

    return run


@pytest.mark.parametrize(
    "command",
    [*COMMANDS.values(), ["refresh"], ["grade"], ["total"], ["publish", "--out=a", "--lecturer"]],
)
def test_a_name_that_is_too_long(coursekit, command):
    assert coursekit(*command, "x" * 300).startswith("coursekit: ")


@pytest.mark.parametrize("command", ["lab", "exercises", "export", "grade"])
def test_a_read_only_folder(coursekit, monkeypatch, command):
    def refuse(*_, **__):  # A folder's mode would not stop root.
        raise OSError(errno.EROFS, "Read-only file system")

    monkeypatch.setattr(Path, "write_text", refuse)
    assert "Read-only file system" in coursekit(*COMMANDS[command], "out")
    assert not Path("out").exists()


@pytest.mark.parametrize("command", ["lab", "exercises", "export", "grade"])
def test_a_console_that_lacks_a_letter(coursekit, monkeypatch, command):
    console = io.TextIOWrapper(io.BytesIO(), encoding="cp1252")
    monkeypatch.setattr(sys, "stdout", console)
    assert coursekit(*COMMANDS[command], "Łukasz") == 0
    assert rb"\u0141ukasz" in console.buffer.getvalue()


@pytest.mark.skipif(os.name == "nt", reason="It sends a Unix signal.")
@pytest.mark.parametrize("command", sampled([["refresh"], ["publish", "--out", "site"]], 1))
def test_ctrl_c_stops_the_kernel_and_changes_nothing(tmp_path, command):
    write_lesson(tmp_path, "01-a", text("# A"), code(ENDLESS))
    before, started = contents_of(tmp_path), tmp_path / "started"
    process = subprocess.Popen(
        [*COURSEKIT, *command], cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    try:
        wait_until(lambda: started.exists() and started.read_bytes())
        process.send_signal(signal.SIGINT)
        said = process.communicate(timeout=PATIENCE)[0].decode()
    finally:
        process.kill()
    assert (process.returncode, "Stopped" in said, "Traceback" in said) == (130, True, False), said
    assert not psutil.pid_exists(int(started.read_bytes()))
    started.unlink()
    assert contents_of(tmp_path) == before


# Each presses Ctrl+C itself, at a moment that no timer could hit.
MOMENTS = {
    "importing": """
sys.addaudithook(lambda event, what: event == "import" and what[0] == "pandas" and press())""",
    "starting a kernel": """
sys.addaudithook(
    lambda event, what: event == "subprocess.Popen" and "ipykernel" in str(what[1]) and press()
)""",
}


@pytest.mark.skipif(os.name == "nt", reason="It sends a Unix signal.")
@pytest.mark.parametrize("moment", MOMENTS)
def test_ctrl_c_is_one_line_at_an_awkward_moment(tmp_path, moment):
    write_lesson(tmp_path, "01-a", text("# A"), code(ENDLESS))
    script = f"""
import os, signal, sys, time
def press():
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(0.3)
{MOMENTS[moment]}
from coursekit_command import main
main()"""
    done = publish(tmp_path, "--out", "site", command=[sys.executable, "-c", script])
    assert (done.returncode, "Traceback" in done.stdout) == (130, False), done.stdout
    assert done.stdout.splitlines()[-1].startswith("coursekit: Stopped.")


def test_python_runs_the_package_as_the_command():
    done = subprocess.run([sys.executable, "-m", "coursekit", "--help"], capture_output=True)
    assert done.returncode == 0
    assert b"homework" in done.stdout
