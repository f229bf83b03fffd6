"""Markdown and code as HTML, read the way JupyterLab reads them."""

import re
from html import escape

import pygments
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from coursekit.publish.mathjax import Typesetter
from coursekit.publish.tex import DOLLARS, STRAY_IN_PROSE, typeset_within

CODE = r"(?P<code> (?P<fence>`{3,}|~{3,}) .*? (?P=fence) | (?P<ticks>`+) [^`]+? (?P=ticks) )"
PROTECTED = re.compile(
    rf"{CODE} | (?P<dollar>\\\\?\$) | {DOLLARS} | \\\\\( .+? \\\\\) | \\\\\[ .+? \\\\\]",
    re.VERBOSE | re.DOTALL,
)
CALLOUTS = {
    "Predict": "predict",
    "Notice": "notice",
    "Your turn": "your-turn",
    "A common mistake": "mistake",
}


def highlighted(code: str, language: str) -> str:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = get_lexer_by_name("text")
    coloured = pygments.highlight(code, lexer, HtmlFormatter(nowrap=True)).rstrip()
    return f'<pre class="code"><code>{coloured}</code></pre>'


MARKDOWN = MarkdownIt(
    "commonmark", {"highlight": lambda code, language, _: highlighted(code, language)}
).enable(["table", "strikethrough"])


def from_markdown(source: str, maths: Typesetter) -> BeautifulSoup:
    soup = BeautifulSoup(_render_around_tex(source), "html.parser")
    for heading in soup.select("h1, h2, h3, h4, h5, h6"):
        heading.attrs.setdefault("id", heading.get_text().replace(" ", "-"))  # as Jupyter's are
    typeset_within(soup, maths, STRAY_IN_PROSE)
    for opening in soup.select("p > strong:first-child"):
        kind = CALLOUTS.get(opening.get_text().rstrip(".:"))
        box = opening.find_parent("blockquote") or opening.parent
        if kind and box and opening.previous_sibling is None:
            box["class"] = f"callout {kind}"
    return soup


def _render_around_tex(source: str) -> str:
    """Markdown would eat TeX's backslashes, stars and underscores, so they are put aside."""
    aside: list[str] = []

    def put_aside(match: re.Match[str]) -> str:
        if match["code"]:
            return match[0]
        tex = match[0]
        if tex.startswith("\\\\"):  # Markdown doubles the backslashes of \( \) and \[ \]
            tex = tex[1:-3] + tex[-2:]
        if source[source.rfind("\n", 0, match.start()) + 1 :].lstrip().startswith(">"):
            tex = re.sub(r"\n *>", "\n", tex)
        aside.append("<span>$</span>" if match["dollar"] else escape(tex))
        return f"@@{len(aside) - 1}@@"

    html = MARKDOWN.render(PROTECTED.sub(put_aside, source))
    return re.sub(r"@@(\d+)@@", lambda mark: aside[int(mark[1])], html)
