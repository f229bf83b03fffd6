"""The tests on each supported Python and at both ends of the dependencies: `python run.py nox`."""

import re
import sys
from collections import defaultdict
from itertools import product
from pathlib import Path

import nox

PYTHONS = ["3.11", "3.12", "3.13", "3.14"]
# uv's name for each system, and its sys_platform and platform_machine.
SYSTEMS = {
    "x86_64-unknown-linux-gnu": ("linux", "x86_64"),
    "aarch64-unknown-linux-gnu": ("linux", "aarch64"),
    "x86_64-apple-darwin": ("darwin", "x86_64"),
    "aarch64-apple-darwin": ("darwin", "arm64"),
    "x86_64-pc-windows-msvc": ("win32", "AMD64"),
    "aarch64-pc-windows-msvc": ("win32", "ARM64"),
}
# No release of these has a wheel there. docs/install.md lists them too.
NO_WHEELS = {
    ("aarch64-pc-windows-msvc", "3.11"): ["pyyaml", "statsmodels"],
    ("aarch64-pc-windows-msvc", "3.12"): ["statsmodels"],
}
PINS = Path("constraints.txt")
# Each hosted notebook's Python. Its packages are listed in tests/hosted/.
HOSTS = {"colab-2026.01": "3.12", "colab-2026.10": "3.13", "pyodide-314": "3.14"}
PIN = re.compile(r"(?m)^(\S+)==([\w.]+)")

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


@nox.session
@nox.parametrize(["host", "python"], list(HOSTS.items()), ids=list(HOSTS))
def hosted(session: nox.Session, host: str) -> None:
    """Every lesson and set, on the versions that a hosted notebook has."""
    its_own = f"--requirement=tests/hosted/{host}.txt"
    session.install(its_own)
    # The tests run outside, so that the stand-in gets only what a student's set-up cell installs.
    session.run(
        *(sys.executable, "-m", "pytest", "tests/hosted/in_a_stand_in.py"),
        env={"COURSEKIT_STAND_IN": session.bin},
        external=True,
    )
    # Then the library's own tests run inside it, for the tables that no lesson has.
    readers = ["chardet>=7.8", "openpyxl", "pyreadstat", "python-calamine"]
    session.install(its_own, *readers, "hypothesis", "pytest", "scikit-learn", "statsmodels")
    folders = [f"tests/{name}" for name in ("data", "models", "analysis", "display", "oracles")]
    session.run("pytest", "--noconftest", "-p", "tests.data.conftest", *folders, *session.posargs)


@nox.session(python=False)
def notebook(session: nox.Session) -> None:
    """Explorers and saved answers in Notebook 7."""
    session.run(sys.executable, "-m", "pytest", "tests/hosted/in_notebook_7.py", *session.posargs)


@nox.session
def hub(session: nox.Session) -> None:
    """A student's week on a real JupyterHub, on the loopback address. Its proxy needs npm."""
    session.install("jupyterhub", "jupyterlab", "notebook", "pip")
    proxy = Path(session.create_tmp()).resolve()
    session.run("npm", "install", f"--prefix={proxy}", "configurable-http-proxy", external=True)
    # The tests run outside, so that the hub gets only what a student's set-up cell installs.
    session.run(
        *(sys.executable, "-m", "pytest", "tests/hosted/in_jupyterhub.py", *session.posargs),
        env={
            "COURSEKIT_HUB": session.bin,
            "COURSEKIT_HUB_PROXY": str(proxy / "node_modules/.bin/configurable-http-proxy"),
        },
        external=True,
    )


@nox.session
def browsers(session: nox.Session) -> None:
    """The site and the marking page in WebKit and Firefox, on Linux.

    It needs xvfb-run, WebKitWebDriver, firefox and geckodriver on the PATH.
    """
    session.install(f"--constraint={PINS}", "--editable", ".[test]", "selenium")
    session.run(
        *("xvfb-run", "--auto-servernum", "--server-args=-screen 0 1400x1100x24"),
        *("pytest", "tests/browsers/in_webkit_and_firefox.py", *session.posargs),
        env={"SE_AVOID_STATS": "true", "SE_OFFLINE": "true"},  # Selenium sends and fetches nothing.
        external=True,
    )


@nox.session(python=False, default=False)
def public(session: nox.Session) -> None:
    """Make your changes to some of the course's own sets public: `-- 02-softmax 11-separation`."""
    from coursekit.course.public import declare_public

    if not session.posargs:
        session.error("Name the sets whose answers every student may have.")
    declare_public(Path(name).name.partition(".")[0] for name in session.posargs)


@nox.session(python=False)
def wheels(session: nox.Session) -> None:
    """Fail unless every system can install the pins with no compiler."""
    pinned = read_pins()
    for system, python in product(SYSTEMS, PYTHONS):
        needed = resolve(session, {}, f"--constraint={PINS}", *wheels_for(system, python))
        if loose := needed.keys() - pinned.keys():
            session.error(f"{system} needs {sorted(loose)} with Python {python}. Renew the pins.")


@nox.session(python=False, default=False)
def pins(session: nox.Session) -> None:
    """Bring constraints.txt into line with pyproject.toml. Add `-- --upgrade` for new versions."""
    anywhere = ("--universal", f"--python-version={PYTHONS[0]}", "--fork-strategy=fewest")
    before = read_pins()
    usual = resolve(session, before, *anywhere, *session.posargs)
    # A system that has no wheel of the usual version keeps an older one.
    held: dict[str, dict[str, str]] = defaultdict(dict)
    for system in SYSTEMS:
        own = before | usual
        for python in PYTHONS:
            needed = resolve(session, own, *wheels_for(system, python))
            own |= needed
            for name, version in needed.items():
                if version != usual.setdefault(name, version):
                    held[name][system] = version
    lines = [line for name in sorted(usual) for line in pin_lines(name, usual[name], held[name])]
    PINS.write_text("\n".join(lines) + "\n", encoding="utf-8", newline="\n")
    session.notify("wheels")


def read_pins() -> dict[str, str]:
    """The usual version of each package, which is the last that the file gives."""
    return dict(re.findall(PIN, PINS.read_text(encoding="utf-8")))


def pin_lines(name: str, usual: str, held: dict[str, str]) -> list[str]:
    lines, elsewhere = [], []
    for system, version in held.items():
        os, chip = SYSTEMS[system]
        lines.append(f"{name}=={version}; sys_platform == '{os}' and platform_machine == '{chip}'")
        elsewhere.append(f"(sys_platform != '{os}' or platform_machine != '{chip}')")
    return [*lines, f"{name}=={usual}; {' and '.join(elsewhere)}".removesuffix("; ")]


def wheels_for(system: str, python: str) -> list[str]:
    target = [f"--python-platform={system}", f"--python-version={python}", "--only-binary=:all:"]
    return [*target, *(f"--no-binary={name}" for name in NO_WHEELS.get((system, python), []))]


def resolve(session: nox.Session, preferred: dict[str, str], *options: str) -> dict[str, str]:
    """The versions that uv picks for the project and its extras, the preferred ones if it can."""
    file = session.cache_dir / "resolved.txt"
    file.write_text("\n".join(map("==".join, preferred.items())), encoding="utf-8")
    session.run(
        *(sys.executable, "-m", "uv", "pip", "compile", "pyproject.toml", "--all-extras"),
        *("--quiet", f"--python={sys.executable}", f"--output-file={file}", *options),
    )
    # Where Pythons differ, the older version comes first, and suits them all.
    return dict(reversed(re.findall(PIN, file.read_text(encoding="utf-8"))))


def install_and_test(session: nox.Session, versions: str) -> None:
    session.install(versions, "--editable", ".[test]")
    session.run("pytest", "--weekly", "--numprocesses=auto", "--maxprocesses=4", *session.posargs)
