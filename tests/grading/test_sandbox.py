"""The sandbox's guards, tried on files and a server that each test makes for itself."""

import json
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from coursekit.errors import CoursekitError
from coursekit.teaching.grading.rerun import limits, sandbox
from coursekit.teaching.grading.rerun.limits import Limits, run_cells
from coursekit.teaching.grading.rerun.sandbox import MB, Sandbox
from tests.grading.sandboxed import needs_sandbox

MIME = "application/x-test+json"


def python(code, box=None):
    command = (box or Sandbox()).python("-c", code)
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120)


def show(expression):
    return f"display({{{MIME!r}: {{'value': {expression}}}}}, raw=True)"


def run(*cells, **settings):
    return run_cells(cells, {}, MIME, Sandbox(), Limits(**settings))


def values(runs):
    return [record["value"] for cell in runs for record in cell.records]


@needs_sandbox
def test_a_server_on_this_machine_is_out_of_reach():
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = f"import socket; socket.create_connection({server.getsockname()}, timeout=20)"
        assert "ConnectionRefusedError" in python(code).stderr
        assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@needs_sandbox
def test_files_in_the_home_and_working_folders_are_out_of_sight(tmp_path, monkeypatch):
    marks = tmp_path / "marks.txt"
    marks.write_text("private", encoding="utf-8")
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # as an editable install does
    for path in (str(marks), "marks.txt", "~/marks.txt"):
        attempt = python(f"import os; open(os.path.expanduser({path!r}))")
        assert "FileNotFoundError" in attempt.stderr


@needs_sandbox
def test_environment_variables_stay_outside(monkeypatch):
    monkeypatch.setenv("MADE_BY_THIS_TEST", "private")
    seen = python("import os; print(dict(os.environ))").stdout
    assert "PYTHONPATH" in seen
    assert "MADE_BY_THIS_TEST" not in seen


@needs_sandbox
def test_a_checkout_and_a_venv_in_the_lecturers_folder_show_only_their_code(tmp_path):
    folder = tmp_path / "my cours é"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    shutil.copytree(sandbox.PACKAGE, folder / "coursekit", ignore=shutil.ignore_patterns("_course"))
    (folder / "exam.txt").write_text("private", encoding="utf-8")
    inside = (
        "import coursekit, json, os; "
        f"print(json.dumps([coursekit.__file__, os.listdir({str(folder)!r})]))"
    )
    outside = (
        f"import subprocess, sys; sys.path += {list(map(str, sandbox.libraries()))}; "
        "from coursekit.teaching.grading.rerun.sandbox import Sandbox; "
        f"subprocess.run(Sandbox().python('-c', {inside!r}))"
    )
    seen = subprocess.check_output([folder / "bin/python", "-c", outside], cwd=folder)
    package, names = json.loads(seen)
    assert Path(package).parent == folder / "coursekit"
    assert sorted(names) == ["coursekit", "lib"]


@needs_sandbox
def test_private_paths_among_the_libraries_are_covered(tmp_path, monkeypatch):
    library = tmp_path / "site-packages"
    (library / "class").mkdir(parents=True)
    for name in ("class/a.ipynb", "class.zip", "open.txt"):
        (library / name).write_text(name, encoding="utf-8")
    monkeypatch.syspath_prepend(library)
    box = Sandbox(private=[library / "class", library / "class.zip"])
    for name, seen in (("open.txt", "open.txt\n"), ("class/a.ipynb", ""), ("class.zip", "")):
        assert python(f"print(open({str(library / name)!r}).read())", box).stdout == seen


@needs_sandbox
def test_only_the_scratch_folder_can_be_written(tmp_path, monkeypatch):
    library, data = tmp_path / "site-packages", tmp_path / "data.csv"
    library.mkdir()
    data.write_text("x", encoding="utf-8")
    monkeypatch.syspath_prepend(library)
    box = Sandbox(shared={"data.csv": data})
    for path in (library / "new.py", tmp_path / "new.txt", "data.csv"):
        assert "Read-only file system" in python(f"open({str(path)!r}, 'w')", box).stderr
    assert python("open('mine', 'w'); print(open('data.csv').read())", box).stdout == "x\n"
    assert python("import os; print(os.listdir())").stdout == "[]\n"


@needs_sandbox
def test_the_scratch_folder_fills_up():
    attempt = python(f"open('big', 'wb').write(bytes({sandbox.SCRATCH_SIZE + MB}))")
    assert "No space left" in attempt.stderr


@needs_sandbox
def test_a_bad_cell_costs_only_itself():
    bad = {
        "1 / 0": "ZeroDivisionError",
        "def (": "SyntaxError",
        "exit()": "SystemExit",
        "import sys; sys.exit(1)": "SystemExit",
        "input()": "StdinNotImplementedError",
        "bytearray(3 * 2**30)": "MemoryError",
        "import os; os._exit(1)": "stopped Python",
    }
    cells = [cell for source in bad for cell in (source, f"n += 1; {show('n')}")]
    runs = run("n = 0", *cells, cell_seconds=120)
    assert values(runs) == [1, 2, 3, 4, 5, 6, 7]
    for cell, expected in zip(runs[1::2], bad.values(), strict=True):
        assert expected in cell.error


@needs_sandbox
def test_endless_loops_cost_only_themselves():
    deaf = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN)\nwhile True: pass"
    noisy = "while True: print('again' * 1000)"
    runs = run("a = 1", deaf, show("a"), f"b = 2\n{noisy}", show("a + b"), cell_seconds=4)
    assert values(runs) == [1, 3]
    assert "would not be interrupted" in runs[1].error
    assert "over 4 s" in runs[3].error


@needs_sandbox
def test_processes_share_one_memory_limit():
    hog = "import time; block = b'x' * 200 * 2**20; time.sleep(100)"
    three = (
        "import subprocess, sys\n"
        f"for p in [subprocess.Popen([sys.executable, '-c', {hog!r}]) for _ in range(3)]: p.wait()"
    )
    runs = run("a = 1", three, show("a"), memory=500 * MB, cell_seconds=90)
    assert "ran out of memory" in runs[1].error
    assert values(runs) == [1]


@needs_sandbox
def test_a_cell_may_start_only_so_many_processes(monkeypatch):
    monkeypatch.setattr(limits, "MOST_PROCESSES", 3)
    four = "import os; os.system('sleep 100 & sleep 100 & sleep 100 & sleep 100')"
    runs = run("a = 1", four, show("a"), cell_seconds=90)
    assert "stopped Python" in runs[1].error
    assert values(runs) == [1]


@needs_sandbox
def test_output_is_limited(monkeypatch):
    monkeypatch.setattr(limits, "MOST_OUTPUT", 50_000)
    runs = run(show("'x' * 10**6"), show("1"), show("'x' * 10**5"), show("2"))
    assert values(runs) == [1]
    assert len(runs) == 2


@needs_sandbox
def test_a_notebook_has_a_time_limit_as_a_whole(monkeypatch):
    monkeypatch.setattr(Limits, "notebook_seconds", 2)
    assert run("import time; time.sleep(100)", show("1"), cell_seconds=200) == []


def test_without_bubblewrap_it_refuses(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CoursekitError, match=r"bubblewrap is missing.*apt install bubblewrap"):
        Sandbox().require_working()


@pytest.mark.skipif(sys.platform == "win32", reason="The stand-in is a shell script.")
def test_with_a_bubblewrap_that_fails_it_refuses(tmp_path, monkeypatch):
    stand_in = tmp_path / "bwrap"
    stand_in.write_text("#!/bin/sh\necho no namespaces >&2; exit 1", encoding="utf-8")
    stand_in.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(CoursekitError, match=r"no namespaces.*grade without --rerun"):
        Sandbox().require_working()


@needs_sandbox
def test_a_sandbox_that_is_stopped_in_its_first_instants_leaves_nothing_behind():
    command = Sandbox().python("-c", "import time; time.sleep(600)")
    for instant in range(100):
        with subprocess.Popen(command, stdout=subprocess.PIPE, env={}) as process:
            time.sleep(instant * 3e-5)
            limits._stop(process)
            assert process.communicate(timeout=120)[0] == b""  # A survivor holds the pipe open.
