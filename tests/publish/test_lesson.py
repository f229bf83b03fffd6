"""Reading a lesson's cells: its maths, its pictures and its links."""

import re

import pytest
from bs4 import BeautifulSoup
from nbformat import v4

from coursekit import CoursekitError
from coursekit.maths import label
from coursekit.page import Equations, as_html
from coursekit.teaching.publish.pages.headings import words_of
from tests.exercises.helpers import documented_set
from tests.publish.courses import code, showing, text


def formulas(lesson):
    """The symbols of each formula, run together."""
    html = lesson.maths.as_html(lesson.pieces[-1].html)
    return [re.sub("<.*?>", "", each) for each in re.findall("<math .*?</math>", html)]


def placed(tex, where):
    return {"prose": text(tex), "notes": text("Fine", notes=tex)}.get(where) or showing(where, tex)


PLACES = ["prose", "notes", "text/html", "text/latex", "text/markdown"]
BROKEN = [
    r"$\nosuchmacro x$",
    r"$\frac{a}{b$",
    r"$\left( a$",
    r"$a^b^c$",
    r"$$\begin{aligned} a &= b \end{align}$$",
]
UNPAIRED = [
    r"so $\alpha + b and on",
    r"$\alpha$ and \beta$",
    r"$$a = b",
    r"$$a = b$",
    r"\begin{aligned} a &= b",
    r"\frac{a}{b}",
]


@pytest.mark.parametrize("tex", BROKEN)
@pytest.mark.parametrize("where", PLACES)
def test_broken_maths_is_refused_with_its_notebook_and_cell(read, tex, where):
    with pytest.raises(CoursekitError, match=r"notebooks/07-mine.ipynb, cell 2 .* broken maths"):
        read(placed(tex, where))


@pytest.mark.parametrize("where", PLACES)
def test_tex_outside_a_formula_is_text_and_gets_a_remark(read, where):
    remarks = read(*(placed(tex, where) for tex in UNPAIRED)).remarks
    cells = [re.search(r"cell (\d) .* shown as typed", remark)[1] for remark in remarks]
    assert cells == list("234567")


@pytest.mark.parametrize(
    "words",
    ["Income is in $1000s.", "From $5 to $10.", "It costs 5$.", "@@0@@ is $3.", r"In C:\Users\me."],
)
def test_what_jupyterlab_shows_as_text_is_text(read, words):
    lesson = read(text(words))
    assert (words_of(lesson.pieces[-1].html), lesson.remarks) == (words, [])


@pytest.mark.parametrize("label", ["**Notice.**", "**Notice.** Two things:"])
def test_a_callout_holds_the_list_that_it_leads_into(read, label):
    html = read(text(f"{label}\n\n- one\n- two\n\nAfterwards.")).pieces[-1].html
    box = BeautifulSoup(html, "html.parser").select_one(".callout.notice")
    assert box.get_text().split()[-2:] == ["one", "two"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("$a_1 * b_1$ and $c_2 * d$", ["a1∗b1", "c2∗d"]),
        ("Then\n$$\na\n- b\n$$\nends.", ["a−b"]),
        ("> Quoted:\n> $$\n> a\n> $$", ["a"]),
        ("| x |\n|---|\n| $|a|$ |", ["|a|"]),
        ("<details><summary>$a$</summary>\n\n$b$\n\n</details>", ["a", "b"]),
        (r"\\(a\\) and \\[b\\] and \begin{align} c \end{align}", ["a", "b", "c"]),
        (r"$\newcommand{\mine}{z}$ $\mine$", ["", "z"]),
        (r"$$\text{if $a$} \\[2pt] b$$", ["if\xa0ab"]),
        (r"From \$5 to \$10, `heart$ca`, `$a$`", []),
        ("```r\nheart$ca + heart$sex\n```", []),
        ("In $1000s, as `heart$ca` is", []),
        ("It is $5 for each $x$ sold", ["x"]),
        (r"A 2$\times$3 table", ["×"]),
        ("| $P(a|b)$ | c |\n|--|--|\n| $\\|d\\|$ | $5 |", ["P(a|b)", "∥d∥"]),
        ("So $$a\n$$\nand $$\nb\n$$", ["a", "b"]),
        ("- item\n\n  $$\n  a\n  + b\n  $$", ["a+b"]),
        (r"So \begin{aligned} a_1 * b \\ c_1 * d \end{aligned}", ["a1∗bc1∗d"]),
        (r"\\(\{a\}\\) and \$b and \\$c", ["{a}"]),
        ("`x$y` then $a$ then `$`", ["a"]),
    ],
)
def test_maths_is_found_where_jupyter_finds_it(read, source, expected):
    assert formulas(read(text(source))) == expected


@pytest.mark.parametrize("name", ["$5", "$a$", "$$", "a_b", "<b>", r"\frac{a}", r"\(", "é{#%&"])
def test_a_users_label_stays_text(read, name):
    assert formulas(read(showing("text/html", f"<p>{as_html(name)}</p>"))) == []
    equation = Equations([(label(name), label("y"))]).html()
    assert len(formulas(read(showing("text/html", equation)))) == 1


def test_prices_in_an_output_stay_text(read):
    lesson = read(showing("text/html", "<p>From $5 to $10</p>"))
    assert "From $5 to $10" in lesson.pieces[-1].html


def test_a_missing_picture_is_refused(read):
    with pytest.raises(CoursekitError, match=r"cell 2 .* shows gone.png, which is not there"):
        read(text("![A plot](gone.png)"))


def test_a_picture_on_the_web_becomes_a_link(read):
    lesson = read(text("![A plot](https://example.invalid/a.png)"))
    assert '<a href="https://example.invalid/a.png">A plot</a>' in lesson.pieces[-1].html
    assert "needs the network" in lesson.remarks[0]


@pytest.mark.parametrize("name", ["solutions/a.ipynb", "exercises/a.key.py", ".coursekit/a.json"])
def test_a_link_does_not_publish_what_is_private(read, tmp_path, name):
    (tmp_path / name).parent.mkdir()
    (tmp_path / name).write_bytes(b"secret")
    lesson = read(text(f"[Here](../{name})"))
    assert b"secret" not in lesson.media.files.values()
    assert "<a>Here</a>" in lesson.pieces[-1].html
    assert "missing or private" in lesson.remarks[0]


@pytest.mark.parametrize("name", ["votes.ipynb", "votes.key.py"])
def test_nor_a_copy_of_a_solved_set_under_another_name(read, tmp_path, name):
    original = documented_set(tmp_path / "quiz").with_name(name)
    copy = original.rename(original.with_stem("old-Copy1"))
    lesson = read(text(f"[Here](../quiz/{copy.name})"))
    assert copy.read_bytes() not in lesson.media.files.values()
    assert "missing or private" in lesson.remarks[0]


def test_a_notes_cell_is_for_the_speaker_alone(read):
    piece = read(text("Pause here.", "notes")).pieces[-1]
    assert (piece.html, piece.notes.strip()) == ("", "<p>Pause here.</p>")


@pytest.mark.parametrize("cell", [text("Press Shift+Enter."), showing("text/plain", "Press it.")])
def test_a_cell_for_the_notebook_alone_is_left_out(read, cell):
    cell.metadata.tags = ["notebook-only"]
    assert read(cell).pieces == read().pieces


def test_a_web_wording_takes_its_cells_place_and_keeps_its_marks(read):
    cell = text("## Press Shift+Enter", "slide", notes="Wait.", web="## Read on, $x$")
    lesson = read(cell)
    piece = lesson.pieces[-1]
    assert (piece.mark, piece.notes.strip(), formulas(lesson)) == ("slide", "<p>Wait.</p>", ["x"])
    assert "Read on" in piece.html
    assert "Shift" not in piece.html
    assert cell.source == "## Press Shift+Enter"  # The notebook is offered as a download too.


def test_a_web_wording_that_is_not_text_is_refused(read):
    with pytest.raises(CoursekitError, match=r"cell 2 .* one string of Markdown"):
        read(text("Press it.", web=True))


@pytest.mark.parametrize("page", ["run-it-yourself.html", "practice/02-softmax.html#q1"])
def test_a_link_can_lead_to_a_page_that_publishing_makes(read, page):
    lesson = read(text("Press it.", web=f"[Here](../{page})"))
    assert f'<a data-to="{page}">Here</a>' in lesson.pieces[-1].html
    assert lesson.remarks == []


@pytest.mark.parametrize("before", ["", "# For the check.\n", "# For the check.\nknown = 1\n"])
def test_a_task_is_shown_without_its_check(read, before):
    task = "# Fill it in.\nf = lambda x: ...\n"
    piece = read(code(f"{task}{before}ck.check(f, like=g, on=[1])", tags=["task"])).pieces[-1]
    assert BeautifulSoup(piece.code, "html.parser").get_text() == task.strip()


PLOTLY = "application/vnd.plotly.v1+json"
SCRIPTED = '<div id="plot"></div><style>a {}</style><script>require(["plotly"], draw)</script>'


@pytest.mark.parametrize(
    "cell",
    [
        showing(PLOTLY, {"data": []}),
        showing(PLOTLY, {"data": []}, more={"text/html": SCRIPTED}),
        showing("text/html", SCRIPTED, more={"text/plain": "alt.Chart(...)"}),
        showing("application/javascript", "draw()", more={"text/plain": "<Javascript>"}),
    ],
)
def test_what_only_a_notebook_can_draw_gets_a_line_and_a_remark(read, cell):
    lesson = read(cell)
    assert words_of(lesson.pieces[-1].html) == "Open the notebook to see what belongs here."
    assert "cell 2 (`shown`) shows" in lesson.remarks[0]


def test_labelled_equations_are_numbered_and_referred_to(read):
    lesson = read(
        text(r"See $\eqref{b}$, \eqref{a}, \ref{own} and `\eqref{a}`, but not $\eqref{none}$."),
        text(r"\begin{align} x &= 1 \label{a} \\ y &= 2 \label{b} \end{align}"),
        text(r"$$z = 3 \tag{A} \label{own}$$"),
    )
    first, second, _ = (words_of(lesson.maths.as_mathml(it.html)) for it in lesson.pieces[1:])
    assert first == r"See (2), (1), A and \eqref{a}, but not (?)."
    assert second == "x=1(1)y=2(2)"
    [remark] = lesson.remarks
    assert r"has \eqref{none}, but no equation" in remark


@pytest.mark.parametrize("fence", ["```", ":::"])
def test_a_myst_note_is_a_box(read, fence):
    lesson = read(text(f"{fence}{{note}}\n:class: dropdown\nMind *this*.\n{fence}\nAfter."))
    box = BeautifulSoup(lesson.pieces[-1].html, "html.parser").blockquote
    assert (words_of(str(box)), box.em.text, lesson.remarks) == ("Note Mind this.", "this", [])


@pytest.mark.parametrize(
    "cell",
    [
        text("```{figure} a.png\nA caption\n```"),
        text("```mermaid\na --> b\n```"),
        text("See {ref}`odds`."),
        v4.new_raw_cell(r"\newpage"),
    ],
)
def test_what_is_not_rendered_gets_a_remark(read, cell):
    [remark] = read(cell).remarks
    assert "cell 2" in remark


def test_a_task_loses_what_is_there_only_for_its_check(read):
    task = "ages = [1]\n\n\ndef f(x):\n    return ...\n\n\ncases = [(1, 0)]\nck.check(f, on=cases)"
    shown = words_of(read(code(task, tags=["task"])).pieces[-1].code)
    assert shown == "ages = [1] def f(x): return ..."
