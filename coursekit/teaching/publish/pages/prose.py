"""A lesson's Markdown and code as HTML, with typeset maths and boxed callouts."""

import re

import pygments
from bs4 import BeautifulSoup
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from coursekit.teaching.markdown import notebook_html
from coursekit.teaching.publish.pages.maths import Typesetter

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


def from_markdown(source: str, maths: Typesetter) -> BeautifulSoup:
    soup = BeautifulSoup(notebook_html(source, highlighted), "html.parser")
    for heading in soup.select("h1, h2, h3, h4, h5, h6"):
        as_typed = re.sub(r"\\[()]", "$", heading.get_text())
        heading.attrs.setdefault("id", as_typed.replace(" ", "-"))  # as Jupyter's are
    maths.add_all(soup)
    _box_callouts(soup)
    return soup


def _box_callouts(soup: BeautifulSoup) -> None:
    """A box holds the callout's quotation, or else its paragraph and what that leads into."""
    for opening in soup.select("p > strong:first-child"):
        kind = CALLOUTS.get(opening.get_text().rstrip(".:"))
        box = opening.find_parent("blockquote") or opening.parent
        if not (kind and box and opening.previous_sibling is None):
            continue
        following = box.find_next_sibling()
        leads_into = "ul, ol" if opening.next_sibling else "ul, ol, p, table, pre"
        if box.name == "p" and following and following.css.match(leads_into):
            box = box.wrap(soup.new_tag("div"))
            box.append(following)
        box["class"] = f"callout {kind}"
