"""Imports point one way, and `import coursekit` stays light."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

import coursekit

PACKAGE = Path(coursekit.__file__).parent
LAYERS = [
    *["errors", "derivations", "maths", "page", "progress", "tasks", "folders", "data", "course"],
    *["models", "analysis", "display", "explorers", "exercises", "teaching"],
    "cli",
]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_a_layer_imports_only_earlier_ones(layer):
    files = [*PACKAGE.glob(f"{layer}.py"), *PACKAGE.glob(f"{layer}/**/*.py")]
    later = tuple(f"coursekit.{name}." for name in LAYERS[LAYERS.index(layer) + 1 :])
    assert files
    assert not [
        (f.name, name) for f in files for name in imported(f) if f"{name}.".startswith(later)
    ]


def test_importing_the_library_loads_no_drawing_code():
    script = "import sys, coursekit; print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"
