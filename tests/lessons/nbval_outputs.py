"""A plugin for the pytest that runs nbval: it saves the fresh outputs, in fresh.ipynb."""

from pathlib import Path

import nbformat


def pytest_sessionfinish(session):
    for item in session.items:
        item.cell.outputs = nbformat.from_dict(item.test_outputs or [])
    notebook = session.items[0].parent.nb
    Path("fresh.ipynb").write_text(nbformat.writes(notebook), encoding="utf-8")
