"""The examples in the analyst's pages run, and print what the pages say."""

import re
from pathlib import Path

import coursekit as ck
from tests.analysis.examples import KINDS, fitted, simulated
from tests.docs.examples import run_examples

DOCS = Path(__file__).parents[2] / "docs"


def test_the_guide_runs(tmp_path):
    text = (DOCS / "analyst.md").read_text(encoding="utf-8")
    blocks = re.findall(r"```pycon\n(.*?)```", text, re.DOTALL)
    run_examples("\n".join(blocks), "analyst.md", tmp_path)


def test_every_call_in_the_table_from_r_runs():
    table = (DOCS / "from-r.md").read_text(encoding="utf-8").split("## ")[1]
    ours = [row.split("|")[2] for row in table.splitlines() if row.startswith("| `")]
    d = simulated(0)
    d["id"] = d.index // 3
    binary, fit, ordinal = (fitted(kind, "x + z + g", d) for kind in KINDS)
    names = {"ck": ck, "d": d, "new": d[:3], "fit": fit, "binary": binary, "ordinal": ordinal}
    assert ours
    for call in re.findall("`([^`]+)`", " ".join(ours)):
        assert eval(call, names) is not None, call
