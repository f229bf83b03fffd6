"""The commands work from a wheel and from a git URL, far from the checkout."""

import csv
import os
import re
import shutil
import subprocess
import sys
import zipfile
from importlib.metadata import version
from pathlib import Path

import pytest

from coursekit.teaching.publish.site.wheel import JUPYTER_SETTINGS, MODULES
from tests.jupyterlab import jupyter_folders, running_server
from tests.lessons.course import ROOT

pytestmark = pytest.mark.install

UV = [sys.executable, "-m", "uv", "--quiet"]
COURSE = ("notebooks", "exercises", "solutions")
LITTER = [
    "notebooks/.ipynb_checkpoints/02-softmax-checkpoint.ipynb",
    "solutions/__pycache__/02-softmax.key.pyc",
    "coursekit/.mypy_cache/cache.json",
]


def run(*command, cwd):
    env = os.environ | jupyter_folders(cwd) | {"PYTHONUTF8": "1"}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr


def files_in(folder):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {path.as_posix() for path in paths}


@pytest.fixture
def source(tmp_path):
    """A copy of the project with nothing in it that git would ignore."""
    source = tmp_path / "source"
    for name in ("coursekit", "docs", *COURSE):
        ignored = shutil.ignore_patterns(".*", "__pycache__")
        shutil.copytree(ROOT / name, source / name, ignore=ignored)
    for name in (*MODULES, "pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, source)
    return source


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    (tmp_path / "chez Zoé").mkdir()
    return tmp_path / "chez Zoé"


def install(address, home):
    """Install in a new environment, with only what is declared, and return the command."""
    scripts = home / "venv" / ("Scripts" if os.name == "nt" else "bin")
    shutil.copy(ROOT / "constraints.txt", home)
    run(*UV, "venv", "--no-project", "--python", sys.executable, "venv", cwd=home)
    options = ["--python=venv", "--constraint=constraints.txt"]
    run(*UV, "pip", "install", *options, f"coursekit[publish] @ {address}", cwd=home)
    return shutil.which("coursekit", path=scripts)


def check_commands(coursekit, home):
    with running_server(home, command=[coursekit]) as server:
        kernel = server.ask("api/kernelspecs")["kernelspecs"]["python3"]["spec"]["argv"][0]
        assert Path(kernel).is_relative_to(home / "venv")
        assert server.ask("api/contents/notebooks/02-softmax.ipynb")["content"]["cells"]
    work = server.folder
    assert not (work / "solutions").exists()

    (home / "hand-ins").mkdir()
    shutil.copy(work / "exercises/02-softmax.ipynb", home / "hand-ins/blank.ipynb")
    shutil.copy(ROOT / "solutions/02-softmax.ipynb", home / "hand-ins/solved.ipynb")
    run(coursekit, "grade", "hand-ins", "--out", "marks", cwd=home)
    with (home / "marks/grades.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = {row["file"]: row for row in csv.DictReader(file)}
    assert float(rows["blank.ipynb"]["score"]) == 0
    assert float(rows["solved.ipynb"]["score"]) == float(rows["solved.ipynb"]["out_of"]) > 0
    return work


def check_publishing(coursekit, home, work):
    run(coursekit, "publish", "2", "--no-pdf", "--out", home / "site", cwd=work)
    deck = (home / "site/slides/02-softmax.html").read_text(encoding="utf-8")
    films = re.findall(r'src="\.\./(assets/lessons/[^"]*\.js)"', deck)
    assert len(films) == 2
    assert all(b'"kind": "slider"' in (home / "site" / film).read_bytes() for film in films)


def test_from_a_wheel(source, home, pytestconfig):
    expected = {f"coursekit/{name}" for name in files_in(source / "coursekit")}
    expected |= {f"coursekit/_course/{f}/{name}" for f in COURSE for name in files_in(source / f)}
    for name in LITTER:
        (source / name).parent.mkdir()
        (source / name).touch()
    run(*UV, "build", "--wheel", "--python", sys.executable, cwd=source)
    (wheel,) = source.glob("dist/*.whl")
    with zipfile.ZipFile(wheel) as archive:
        shipped = {name for name in archive.namelist() if ".dist-info/" not in name}
    settings = f"coursekit-{version('coursekit')}.data/data/{JUPYTER_SETTINGS}"
    assert shipped == expected | {"coursekit/data/data.md", *MODULES, settings}
    coursekit = install(wheel.as_uri(), home)
    work = check_commands(coursekit, home)
    if pytestconfig.getoption("weekly"):
        check_publishing(coursekit, home, work)


@pytest.mark.weekly
def test_from_a_git_url(source, home):
    settings = ["user.name=Test", "user.email=test@example.org", "commit.gpgsign=false"]
    git = ["git", *(word for setting in settings for word in ("-c", setting))]
    for step in (["init"], ["add", "."], ["commit", "--message=Release"]):
        run(*git, *step, cwd=source)
    coursekit = install(f"git+{source.as_uri()}", home)
    work = check_commands(coursekit, home)
    check_publishing(coursekit, home, work)
