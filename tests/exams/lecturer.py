"""A lecturer with a set of their own, and an account of their own."""

import csv
import io
import re
from base64 import b64encode
from html import unescape

import nbformat
from nbformat import v4
from PIL import Image
from typer.testing import CliRunner

from coursekit.cli import app
from coursekit.teaching.exams import build
from coursekit.teaching.publish.pages.printing import CannotPrintError

KEY = """
import numpy as np
from scipy.special import chdtrc

from coursekit.exercises import Choice, Label, Mistake, Number, Problem, question

FOR_TOTAL = Mistake("Everyone counted as against", "Subtract those in favour.")


@question("A vote")
def vote(draw):
    voters, yes = draw.integer(800, 1200), draw.integer(200, 390)
    return Problem(
        given={"voters": voters, "yes": yes},
        shown=[f"Of {voters} voters, {yes} said <yes>. In code, use `q1.yes`."],
        parts=[
            Number("n_against", "How many said no.", voters - yes, places=0,
                   mistakes={FOR_TOTAL: voters}),
            Number("both_odds", "From `n_against`, both odds, as a list.",
                   lambda n_against: [yes / n_against, n_against / yes], marks=3,
                   labels=["yes", f"giveaway {voters - yes}"]),
            Choice("tie", "The logit in a tie.", "Zero", wrong={"One": "No.", "A half": "No."}),
        ],
        hints=["A hint."],
        working=[f"Subtracting leaves {voters - yes} against."],
    )


@question("A fit")
def fit(draw):
    return Problem(parts=[Number("slope", "The slope.", 1.0)], hints=[], working=[])


@question("A test")
def a_test(draw):
    statistic = draw.choice([3.1, 7.2, 12.5])
    return Problem(
        given={"statistic": statistic},
        shown=[f"G² = {statistic}, on 2 degrees of freedom."],
        parts=[
            Number("p", "Its p-value.", chdtrc(2, statistic), digits=2),
            Label("decision", "Reject or keep?", lambda p: "reject" if p < 0.05 else "keep",
                  among=["reject", "keep"]),
        ],
        hints=[],
        working=["Look it up."],
    )
"""
INTRODUCTION = """# The village

Everyone here is over 18. Allow 20 minutes. Question 3 is invented. Question 2 is not.

1. Bring a calculator. <!-- It is Zero. -->
2. Allow 5 minutes.

Type your ID between the quotes, and run the cell."""
OPENING = """import numpy as np
from scipy.stats import chi2
import coursekit as ck
from coursekit.exercises import open_set
sheet = open_set("village", student="example")"""
QUESTIONS = {
    "## 1. A vote\n\nThe odds are $\\frac{y}{n - y}$.\n\n![The bridge](attachment:image.png)": (
        "q1.check(n_against=q1.voters - q1.yes)"
    ),
    "## 2. A fit\n\nFit it.": "q2.check(slope=ck.logistic('y ~ x', ck.data.glass()))",
    "## 3. A test\n\nTest the vote of question 1.": "q3.check(p=chi2.sf(q3.statistic, 2))",
}


def no_browser(*_, **__):
    raise CannotPrintError("no browser would start")


class Lecturer:
    def __init__(self, folder, monkeypatch):
        self.folder, self.monkeypatch = folder, monkeypatch
        self.key = folder / "village.key.py"
        self.key.write_text(KEY, encoding="utf-8")
        self.write_notebook(QUESTIONS)
        monkeypatch.chdir(folder)
        self.log_in("lecturer")

    def log_in(self, account):
        self.monkeypatch.setattr("typer.get_app_dir", lambda _: self.folder / account)

    def write_notebook(self, questions):
        cells = [v4.new_markdown_cell(INTRODUCTION, metadata={"tags": ["on-paper"]})]
        cells += [v4.new_markdown_cell("Due Friday."), v4.new_code_cell(OPENING)]
        Image.new("RGB", (300, 100), "grey").save(picture := io.BytesIO(), "PNG")
        pasted = {"image.png": {"image/png": b64encode(picture.getvalue()).decode()}}
        for number, (text, solution) in enumerate(questions.items(), start=1):
            cells.append(v4.new_markdown_cell(text, attachments=pasted))
            cells += map(v4.new_code_cell, [f"q{number} = sheet.ask({number})", solution])
        nbformat.write(v4.new_notebook(cells=cells), self.folder / "village.ipynb")

    def edit_key(self, old, new):
        code = self.key.read_text(encoding="utf-8")
        assert old in code
        self.key.write_text(code.replace(old, new), encoding="utf-8")

    def roster(self, *rows):
        with (self.folder / "roster.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([("ID", "Name"), *rows])
        return "--roster", "roster.csv"

    def export(self, *options, sets=("village.key.py",), out="exam", pdf=False):
        """What the command said."""
        with self.monkeypatch.context() as patch:
            if not pdf:
                patch.setattr(build, "print_pages", no_browser)
            arguments = ["export", *sets, "--to", "paper", "--out", out, *options]
            result = CliRunner().invoke(app, arguments, catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    def read(self, name="candidates/all-papers.html", out="exam"):
        """The words of each paper or scheme, by its code."""
        html = (self.folder / out / name).read_text(encoding="utf-8")
        articles = re.findall(r'(?s)<article [^>]*?data-code="(.*?)"[^>]*>(.*?)</article>', html)
        texts = ((code, unescape(re.sub("<[^>]*>", " ", body))) for code, body in articles)
        return {code: " ".join(text.split()) for code, text in texts}

    def schemes(self, out="exam"):
        return self.read("examiner/all-schemes.html", out)

    def files(self, out="exam"):
        paths = (self.folder / out).rglob("*")
        return {p.relative_to(self.folder / out): p.read_bytes() for p in paths if p.is_file()}
