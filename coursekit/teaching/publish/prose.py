"""Markdown and code as HTML, read the way JupyterLab reads them."""

import re
from html import escape

import pygments
from bs4 import BeautifulSoup
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import get_lexer_by_name
from pygments.util import ClassNotFound

from coursekit.teaching.publish.maths import Typesetter

CALLOUTS = {
    "Predict": "predict",
    "Notice": "notice",
    "Your turn": "your-turn",
    "A common mistake": "mistake",
}
# The plug-ins find the formulas. These are written back as they came, for the typesetter.
MATHS_TOKENS = {
    "math_inline": "${}$",
    "math_inline_double": "$${}$$",
    "math_block": "<p>$${}$$</p>\n",
    "amsmath": "<p>{}</p>\n",
}
# What JupyterLab reads otherwise than the plug-ins do.
REAL_DOLLAR = re.compile(r"\\\\?\$|\$(?=[^$]*`|\d[^$]*\s\$[\w\\])")  # escaped, or a price
OTHER_TEX = re.compile(r"(?s)\\\\\(.+?\\\\\)|\\\\\[.+?\\\\\]|\\begin(\{\w+\*?\}).*?\\end\1")
TABLE = re.compile(r"(?m)^.*\n[ >]*\|?(?: *:?-+:? *\|)+.*(?:\n.+)*")
CODE_OR_FORMULA = re.compile(r"`.*?`|(?<!\\)\$([^$`\n]+)\$(?!\d)")


def highlighted(code: str, language: str) -> str:
    try:
        lexer = get_lexer_by_name(language)
    except ClassNotFound:
        lexer = get_lexer_by_name("text")
    coloured = pygments.highlight(code, lexer, HtmlFormatter(nowrap=True)).rstrip()
    return f'<pre class="code"><code>{coloured}</code></pre>'


def from_markdown(source: str, maths: Typesetter) -> BeautifulSoup:
    soup = BeautifulSoup(MARKDOWN.render(TABLE.sub(_escape_bars, source)), "html.parser")
    for heading in soup.select("h1, h2, h3, h4, h5, h6"):
        heading.attrs.setdefault("id", heading.get_text().replace(" ", "-"))  # as Jupyter's are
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


def _escape_bars(table: re.Match[str]) -> str:
    """The bar in $P(Y|x)$ does not end a table's cell."""
    return CODE_OR_FORMULA.sub(lambda it: it[0].replace("|", r"\|") if it[1] else it[0], table[0])


def _as_in_jupyterlab(state: StateInline, silent: bool) -> bool:
    if found := REAL_DOLLAR.match(state.src, state.pos):
        html = "<span>$</span>"  # Delimiters in different elements do not pair.
    elif found := OTHER_TEX.match(state.src, state.pos):
        tex = found[0]
        html = escape(tex if found[1] else tex[1:-3] + tex[-2:])  # \\( is Markdown for \(
    else:
        return False
    if not silent:
        state.push("html_inline", "", 0).content = html
    state.pos = found.end()
    return True


def _display_ends_paragraph(state: StateBlock, line: int, _: int, silent: bool) -> bool:
    """Otherwise a row of the formula that starts with a minus sign would start a list."""
    opens = state.getLines(line, line + 1, 0, False).strip() == "$$"
    return silent and opens and state.getLines(state.line, line, 0, False).count("$$") % 2 == 0


def _markdown() -> MarkdownIt:
    options = {"highlight": lambda code, language, _: highlighted(code, language)}
    markdown = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    markdown.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    markdown.use(amsmath_plugin)
    markdown.inline.ruler.before("math_inline", "jupyterlab", _as_in_jupyterlab)
    markdown.block.ruler.push("display", _display_ends_paragraph, {"alt": ["paragraph"]})
    for kind in MATHS_TOKENS:
        markdown.add_render_rule(
            kind,
            lambda _, tokens, at, *__: MATHS_TOKENS[tokens[at].type].format(
                escape(tokens[at].content)
            ),
        )
    return markdown


MARKDOWN = _markdown()
