#!/usr/bin/env python3
"""Install coursekit in .venv, beside this file, and run it. Only Python is needed.

python run.py               open the course in JupyterLab
python run.py COMMAND ...   any coursekit command, such as lab, grade or publish
python run.py test ...      run the tests
python run.py check         run ruff and mypy
python run.py nox ...       test on other versions, or renew the pins
"""

from __future__ import annotations  # so that an old Python gets as far as being told

import hashlib
import io
import os
import re
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = str(VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python"))
OLDEST, NEWEST_PINNED = (3, 11), (3, 14)
EXTRAS = {"publish": "[publish]", "test": "[test]", "check": "[dev]", "nox": "[dev]"}
TOOLS = {
    "test": [["pytest", "--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]],
    "check": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"]],
    "nox": [["nox"]],
}


def install(extra: str) -> None:
    """Install once for each extra, and again if the requirements change or the folder moves."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    digest = hashlib.sha256(wanted + os.fsencode(ROOT)).hexdigest()[:16]
    done = VENV / f"installed-{digest}{extra}"
    if done.exists() and Path(PYTHON).exists():
        return
    print(f"Installing coursekit in {VENV}. This takes a few minutes, once.", flush=True)
    if not Path(PYTHON).exists():
        for old in [*VENV.glob("installed-*"), *VENV.glob("bin/python*")]:
            old.unlink()  # left by a Python that has since been removed
        step([sys.executable, "-m", "venv", "--without-pip", str(VENV)], "Check the folder.")
    link_relatively(VENV)  # in case the last installation was cut short
    step([PYTHON, "-m", "ensurepip"], "On Debian or Ubuntu: sudo apt install python3-venv")
    # A newer Python may have no ready-built packages at the pinned versions.
    pins = ["--constraint=constraints.txt"] if sys.version_info[:2] <= NEWEST_PINNED else []
    pip = [PYTHON, "-m", "pip", "install", "--disable-pip-version-check"]
    step([*pip, *pins, "--editable", f".{extra}"], "Put that right, and run this again.")
    link_relatively(VENV)
    done.touch()


def link_relatively(venv: Path) -> None:
    """Keep the clone's name out of the file by which the environment finds the clone.

    pip writes it in UTF-8, and Windows' Python 3.11 reads it in the system's code page. An accent
    in the path then hides coursekit, and some, such as Á, stop that Python from starting.
    """
    for pattern in ("Lib/site-packages", "lib/*/site-packages"):
        for link in venv.glob(f"{pattern}/*coursekit.pth"):
            link.write_text(os.path.relpath(venv.parent, link.parent), encoding="ascii")


def step(command: list[str], advice: str) -> None:
    """Run a command. If it fails, stop with the advice that fits what it said."""
    said = ""
    # With its output in a file, pip would trip over a letter that Windows' code page lacks.
    env = {**os.environ, "PYTHONIOENCODING": ":backslashreplace"}
    with subprocess.Popen(
        command, cwd=ROOT, env=env, stderr=subprocess.PIPE, text=True, errors="replace"
    ) as process:
        for line in process.stderr or ():
            print(line, end="", file=sys.stderr, flush=True)
            said += line
    if not process.returncode:
        return
    # Without a network pip also says that nothing matches, so look for this first.
    if re.search("connection broken|ConnectionError|Could not fetch URL|timed out", said):
        advice = "Check the network, and run this again."
    elif re.search("enable-long-paths|WinError 206", said):
        advice = (
            f"The path of {ROOT} is too long for Windows. Delete {VENV}, move the folder "
            "somewhere short, such as C:\\coursekit, and run this again."
        )
    elif "No space left" not in said and re.search(
        "No matching distribution|ResolutionImpossible|Failed to build|metadata-generation", said
    ):
        advice = (
            f"It seems that a package is not ready-built for Python {sys.version.split()[0]} on "
            f"{sysconfig.get_platform()}. Delete {VENV}, and run this with a 64-bit Python 3.13. "
            "docs/install.md lists the systems that have every package."
        )
    sys.exit(f"\nThe installation stopped, for the reason above. {advice}")


def hand_over(command: list[str]) -> None:
    """Let the command take this process's place, so that Ctrl+C is its to deal with."""
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command))


def main(arguments: list[str]) -> None:
    if sys.version_info < OLDEST:
        sys.exit(f"coursekit needs Python 3.11 or later, and this is {sys.version.split()[0]}.")
    if arguments[:1] in (["-h"], ["--help"]):
        print(__doc__)
        return
    if not arguments or arguments[0].startswith("-"):
        arguments = ["lab", *arguments]
    name, *options = arguments
    install(EXTRAS.get(name, ""))
    if name not in TOOLS:
        hand_over([PYTHON, "-P", "-m", "coursekit_command", *arguments])
    os.chdir(ROOT)
    *earlier, last = TOOLS[name]
    for tool in earlier:
        if status := subprocess.call([PYTHON, "-m", *tool]):
            sys.exit(status)
    hand_over([PYTHON, "-m", *last, *options])


if __name__ == "__main__":
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a name that the console lacks
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        sys.exit("\nStopped. Run this again to carry on.")
    except OSError as error:
        sys.exit(f"Cannot install or run coursekit in {ROOT}: {error}")
