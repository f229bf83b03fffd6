"""A tiny course with one of everything, and the command as a lecturer runs it."""

import os
import subprocess
from base64 import b64encode
from io import BytesIO

import nbformat
from nbformat import v4
from PIL import Image

from coursekit.exercises.mistakes.logits import BASELINE_LEFT_OUT
from tests.jupyterlab import COURSEKIT

EXPLORER = """\
from coursekit.explorers.controls import Slider
from coursekit.explorers.frame import Explorer

def line(name):
    def backdrop(figure):
        figure.subplots().set(xlim=(0, 1), ylim=(-3, 3))

    def draw(ax, slope):
        ax.plot([0, 1], [0, slope], color="black")
        return f"The slope of {name} is {slope}."

    controls = {"slope": Slider("Slope", -2, 2, step=1, default=0)}
    return Explorer(description="A line.", controls=controls, backdrop=backdrop, draw=draw)
"""
DERIVATION = r"""### A derivation

$$
\begin{aligned}
a &= b \\
  &= \begin{pmatrix} 1 \\ 2 \end{pmatrix} \\
  &= d
\end{aligned}
$$

And so it ends."""
LABELLED = "import matplotlib.pyplot as plt\nplt.figure(figsize=(4, 1)).text(0, 0, {}); plt.plot();"
FOLDING = "<details><summary>Answer</summary>\n\nIt is quokka, $x^2$.\n\n</details>"


def text(source, mark=None, **metadata):
    return v4.new_markdown_cell(source, metadata=_marked(mark) | metadata)


def code(source, mark=None, **metadata):
    return v4.new_code_cell(source, metadata=_marked(mark) | metadata)


def showing(kind, content, mark=None, source="shown", more=None, **metadata):
    """A code cell that has been run."""
    cell = code(source, mark, **metadata)
    cell.outputs = [v4.new_output("display_data", {kind: content, **(more or {})})]
    return cell


def _marked(mark):
    return {"slideshow": {"slide_type": mark}} if mark else {}


def write_lesson(course, stem, *cells, folder="notebooks"):
    path = course / folder / f"{stem}.ipynb"
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(v4.new_notebook(cells=list(cells)), path)
    return path


def picture(colour):
    file = BytesIO()
    Image.new("RGB", (1600, 1200), colour).save(file, "png")
    return file.getvalue()


def write_tiny_course(course):
    write_lesson(
        course, "00-contents", text("# Tiny\n\nGo to [lines](01-lines.ipynb#A-derivation).")
    )
    write_lesson(
        course,
        "01-lines",
        text("# Lesson 1: Lines & slopes\n\nWhat is a line?", "slide", notes=r"Say $\pi$, wombat."),
        code(EXPLORER, "skip"),
        text("Long prose about a numbat.", "skip"),
        text("## 1. Moving (10 min)\n\n**Predict.** Which way?", "slide"),
        code('line("<b>$mine$</b>")', "-"),
        text(DERIVATION, "slide"),
        text(f"### A question\n\n**Your turn.** What is it?\n\n{FOLDING}", "slide"),
        text("### A sum\n\nWork it out.", "slide"),
        text("The working is echidna, $10 / 16 = 0.625$.", "-", tags=["by-hand"]),
        code('print("shown " + "output")  # hidden code', "fragment", tags=["hide-input"]),
        text("## 2. Later\n\nA picture of the working, and one of something else.", "slide"),
        code(LABELLED.format("0.625"), "-", tags=["hide-input"], alt="The sum."),
        code(LABELLED.format("0.999"), "-", tags=["hide-input"], alt="Something else."),
    )
    pasted = text("## Pictures\n\n![Red](my%20phot%C3%B3.png)\n\n![Blue](attachment:pasted.png)")
    pasted.attachments = {"pasted.png": {"image/png": b64encode(picture("blue")).decode()}}
    write_lesson(  # as a lecturer might, with no slide marks
        course,
        "2 my café #1",
        text("# My own\n\nSee [the data](open.csv).\n\n## Reading\n\nIt costs \\$5."),
        code('import pandas as pd\n\npd.read_csv("private.csv")'),
        code("import matplotlib.pyplot as plt\n\nplt.plot([1, 2]);", alt="A rising line."),
        pasted,
        text("## Too much\n\n" + "\n\n".join(f"Paragraph {n} goes on." for n in range(24))),
    )
    notebooks = course / "notebooks"
    (notebooks / "my photó.png").write_bytes(picture("red"))
    (notebooks / "open.csv").write_text("x\n1\n", encoding="utf-8")
    (notebooks / "private.csv").write_text("price\n$5 to $10\n$$\n", encoding="utf-8")
    write_lesson(course, "01-lines", text("The solution is platypus."), folder="solutions")
    (course / "solutions" / "01-lines.key.py").write_text("# platypus\n", encoding="utf-8")


def publish(course, *arguments, command=COURSEKIT, **environment):
    """The finished command. What it said on either stream is in `.stdout`."""
    return subprocess.run(
        [*command, "publish", *map(str, arguments)],
        cwd=course,
        env=os.environ | {"PYTHONIOENCODING": "utf-8"} | environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=3600,
    )


def contents_of(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def write_studied_lessons(course):
    """A lesson with a core and marks, for the shipped set 2; a second lesson; and a glossary."""
    glossary = (
        "## Glossary\n\n| Term | Meaning | Lesson |\n|---|---|---|\n"
        "| **Baseline** | The first category | [2](02-softmax.ipynb#1.-Three-odds-(10-min)) |\n"
        "| **Score** | The gradient | [2](02-softmax.ipynb#2.-Back-again-(5-min)) |"
    )
    write_lesson(course, "00-contents", text("# Studied\n\nA short course."), text(glossary))
    core = {
        "questions": ["02-softmax/logits_to_probabilities"],
        "mistakes": [BASELINE_LEFT_OUT.name],
    }
    further = {"questions": ["02-softmax/probabilities_to_logits"]}
    write_lesson(
        course,
        "02-softmax",
        text("# 2. Softmax\n\n**Time.** 10 minutes. Going further takes 5 minutes more.", "slide"),
        text(
            "## 1. Three odds (10 min)\n\nA score, a baseline, a baseline.", "slide", teaches=core
        ),
        text("## Summary\n\n$$o = e^\\eta$$", "slide", formula="Odds & <ends>"),
        text("## Going further\n\nThere is one more section.", "slide"),
        text("## 2. Back again (5 min)\n\nA wombat.", "slide", teaches=further),
        text("$$\\eta = \\log o$$", "-", formula="Logit"),
    )
    write_lesson(course, "03-tests", text("# 3. Tests\n\nA numbat."))
