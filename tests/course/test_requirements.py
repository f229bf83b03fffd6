"""pyproject.toml declares what the code imports, and constraints.txt pins it."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.lessons.course import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
GROUPS = {"always": PROJECT["dependencies"], **PROJECT["optional-dependencies"]}


def requirements(*groups):
    declared = [Requirement(line) for group in groups for line in GROUPS[group]]
    return {canonicalize_name(each.name): each for each in declared if each.name != "coursekit"}


def third_party_imports(path):
    modules = set()
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            modules |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add(node.module.partition(".")[0])
    ours = {"benchmarks", "coursekit", "tests", *(file.stem for file in path.parent.iterdir())}
    return modules - sys.stdlib_module_names - ours


@pytest.mark.parametrize("folder", ["coursekit", "solutions", "tests", "benchmarks"])
def test_every_import_is_declared(folder):
    providers = packages_distributions()
    undeclared = []
    for path in (ROOT / folder).rglob("*.py"):
        groups = ["always"]
        if path.is_relative_to(ROOT / "coursekit" / "publish"):
            groups += ["publish"]
        if folder in ("tests", "benchmarks"):
            groups += ["publish", "test"]
        for module in third_party_imports(path):
            if (
                requirements(*groups)
                .keys()
                .isdisjoint(map(canonicalize_name, providers.get(module, [])))
            ):
                undeclared.append(f"{module} in {path.relative_to(ROOT)}")
    assert undeclared == []


def test_every_requirement_is_pinned_by_name_and_number():
    lines = (ROOT / "constraints.txt").read_text(encoding="utf-8").splitlines()
    assert [line for line in lines if not re.fullmatch(r"[\w.-]+==[\w.]+", line)] == []
    pins = dict(line.split("==") for line in lines)
    for name, requirement in requirements(*GROUPS).items():
        assert pins.get(name, "0") in requirement.specifier, f"{name}: python run.py nox -s pins"
