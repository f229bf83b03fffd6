"""The examples in the analyst's pages run, and print what the pages say."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest

import coursekit as ck
from tests.analysis.examples import KINDS, fitted, simulated
from tests.docs.examples import run_examples

DOCS = Path(__file__).parents[2] / "docs"


def run_page(name, folder):
    text = (DOCS / name).read_text(encoding="utf-8")
    blocks = re.findall(r"```pycon\n(.*?)```", text, re.DOTALL)
    run_examples("\n".join(blocks), name, folder)


def test_the_guide_runs(tmp_path):
    run_page("analyst.md", tmp_path)


def test_every_call_in_the_table_from_r_runs():
    table = (DOCS / "from-r.md").read_text(encoding="utf-8").split("## ")[1]
    ours = [row.split("|")[2] for row in table.splitlines() if row.startswith("| `")]
    d = simulated(0)
    binary, fit, ordinal = (fitted(kind, "x + z + g", d) for kind in KINDS)
    names = {"ck": ck, "d": d, "new": d[:3], "fit": fit, "binary": binary, "ordinal": ordinal}
    assert ours
    for call in re.findall("`([^`]+)`", " ".join(ours)):
        assert eval(call, names) is not None, call


def test_the_two_analyses_run(tmp_path):
    page = DOCS / "analyses.md"
    (script,) = re.findall(r"Rscript -e '(.*)'", page.read_text(encoding="utf-8"))
    rscript = shutil.which("Rscript")
    if not rscript or subprocess.run([rscript, "-e", script], cwd=tmp_path, check=False).returncode:
        pytest.skip("The data come from R's carData package.")
    run_page(page.name, tmp_path)
