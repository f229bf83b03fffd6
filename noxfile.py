"""The tests on each supported Python and at both ends of the dependencies: `python run.py nox`."""

import re
import sys
from pathlib import Path

import nox

PYTHONS = ["3.11", "3.12", "3.13"]

nox.options.default_venv_backend = "uv"
nox.options.error_on_missing_interpreters = True


@nox.session(python=PYTHONS)
def pinned(session: nox.Session) -> None:
    """The versions in constraints.txt."""
    install_and_test(session, "--constraint=constraints.txt")


@nox.session(python=PYTHONS[0])
def lowest(session: nox.Session) -> None:
    """The floors that pyproject.toml declares."""
    install_and_test(session, "--resolution=lowest-direct")


@nox.session(python=PYTHONS[-1])
def newest(session: nox.Session) -> None:
    """The latest release of everything."""
    install_and_test(session, "--upgrade")


@nox.session(python=False, default=False)
def pins(session: nox.Session) -> None:
    """Bring constraints.txt into line with pyproject.toml. Add `-- --upgrade` for new versions."""
    file = Path("constraints.txt")
    session.run(
        *(sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--all-extras"),
        *("--universal", f"--python-version={PYTHONS[0]}", "--fork-strategy=fewest"),
        *("--no-header", "--no-annotate", "--quiet", f"--output-file={file}", *session.posargs),
    )
    # One pin a package, for every system. Where Pythons differ, the older version suits them all.
    versions: dict[str, str] = {}
    for name, version in re.findall(r"(?m)^(\S+)==(\S+)", file.read_text(encoding="utf-8")):
        versions.setdefault(name, version)
    lines = [f"{name}=={version}\n" for name, version in versions.items()]
    file.write_text("".join(lines), encoding="utf-8", newline="\n")


def install_and_test(session: nox.Session, versions: str) -> None:
    session.install(versions, "--editable", ".[test]")
    session.run("pytest", "--numprocesses=auto", "--maxprocesses=4", *session.posargs)
