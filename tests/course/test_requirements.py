"""pyproject.toml declares what the code imports, and constraints.txt pins it."""

import ast
import re
import runpy
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from coursekit.course.files import read_notebook
from coursekit.teaching.publish.site.run_it_yourself import NEEDED
from tests.lessons.course import ROOT, notebooks_in

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
GROUPS = {"always": PROJECT["dependencies"], **PROJECT["optional-dependencies"]}


def requirements(*groups):
    declared = [Requirement(line) for group in groups for line in GROUPS[group]]
    return {canonicalize_name(each.name): each for each in declared if each.name != "coursekit"}


def third_party_imports(path):
    modules, never_run = set(), set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            never_run.update(node.body)
        elif node in never_run:
            continue
        elif isinstance(node, ast.Import):
            modules |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add(node.module.partition(".")[0])
    ours = {"benchmarks", "coursekit", "coursekit_jupyter", "tests"}
    ours |= {file.stem for file in path.parent.iterdir()}
    return modules - sys.stdlib_module_names - ours


@pytest.mark.parametrize("folder", ["coursekit", "solutions", "tests", "benchmarks"])
def test_every_import_is_declared(folder):
    providers = packages_distributions()
    undeclared = []
    for path in (ROOT / folder).rglob("*.py"):
        groups = ["always"]
        if any(
            path.is_relative_to(ROOT / "coursekit/teaching" / each) for each in ("publish", "exams")
        ):
            groups += ["publish"]
        if folder in ("tests", "benchmarks"):
            groups += ["publish", "test"]
        modules = third_party_imports(path)
        if path.is_relative_to(ROOT / "tests/browsers"):
            modules.discard("selenium")  # Their nox session installs it.
        if path.name == "coursekit_held.py":
            modules -= {"nbgrader", "nbconvert"}  # Only nbgrader loads it, and brings both.
        for module in modules:
            if (
                requirements(*groups)
                .keys()
                .isdisjoint(map(canonicalize_name, providers.get(module, [])))
            ):
                undeclared.append(f"{module} in {path.relative_to(ROOT)}")
    assert undeclared == []


def imports_in(code):
    for node in ast.walk(ast.parse(code)):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def files_run_by(name):
    """Those of coursekit that importing a dotted name runs: each package's, and the module."""
    parts = name.split(".")
    places = (ROOT.joinpath(*parts[:end]) for end in range(1, len(parts) + 1))
    files = [file for at in places for file in (at / "__init__.py", at.with_suffix(".py"))]
    return [file for file in files if parts[0] == "coursekit" and file.is_file()]


def test_lessons_and_exercises_import_only_what_a_hosted_notebook_is_given():
    cells = [
        cell.source
        for path in notebooks_in("notebooks", "exercises", "solutions")
        for cell in read_notebook(path).cells
        if cell.cell_type == "code"
    ]
    # These are loaded by name, where no import statement shows it.
    package = ROOT / "coursekit"
    waiting = [*ROOT.glob("solutions/*.key.py"), *package.glob("models/families/*.py")]
    waiting += [*package.glob("explorers/**/*.py"), *package.glob("display/**/*.py")]
    users = {name: "a notebook" for code in cells for name in imports_in(code)}
    waiting += [file for name in users for file in files_run_by(name)]
    for path in waiting:
        for name in set(imports_in(path.read_text(encoding="utf-8"))) - users.keys():
            users[name] = path.relative_to(ROOT).as_posix()
            waiting += [file for file in files_run_by(name) if file not in waiting]

    brought_along = {"IPython", "traitlets", "cycler", "PIL"}  # by ipywidgets and matplotlib
    on_request = {
        "chardet",
        "markdown_it",
        "python_calamine",
        "pyreadstat",
    }  # The reader says how to install these.
    given = {"coursekit", *NEEDED, *brought_along, *on_request, *sys.stdlib_module_names}
    assert {name: by for name, by in users.items() if name.split(".")[0] not in given} == {}
    assert package / "exercises/notebook/kernel.py" in waiting


def test_every_requirement_is_pinned_by_name_and_number():
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+(; .+)?", line)] == []
    pins = [Requirement(line) for line in lines]
    here = [pin for pin in pins if not pin.marker or pin.marker.evaluate()]
    assert sorted(pin.name for pin in here) == sorted({pin.name for pin in pins})
    for name, requirement in requirements(*GROUPS).items():
        versions = [each.version for pin in pins if pin.name == name for each in pin.specifier]
        advice = f"{name}: python run.py nox -s pins"
        assert versions and all(map(requirement.specifier.contains, versions)), advice


def installer():
    return runpy.run_path(str(ROOT / "run.py"))


def test_the_installer_pins_every_python_that_the_pins_are_made_for():
    newest = ".".join(map(str, installer()["NEWEST_PINNED"]))
    assert re.search(rf'PYTHONS = \[.*"{newest}"\]', (ROOT / "noxfile.py").read_text("utf-8"))


@pytest.mark.parametrize(
    ("said", "advice"),
    [
        ("Retrying after connection broken by X. No matching distribution", "Check the network"),
        ("ERROR: No matching distribution found for turbohtml==1.16.5", "not ready-built"),
        ("ERROR: Failed to build installable wheels for some projects", "not ready-built"),
        ("HINT: see https://pip.pypa.io/warnings/enable-long-paths", "too long for Windows"),
        ("Failed to build: [WinError 206] The filename is too long", "too long for Windows"),
        ("Failed to build: No space left on device", "Try again"),
    ],
)
def test_the_installer_blames_what_went_wrong(said, advice, capsys):
    with pytest.raises(SystemExit, match=advice):
        installer()["step"]([sys.executable, "-c", f"raise SystemExit({said!r})"], "Try again.")
    assert said in capsys.readouterr().err
