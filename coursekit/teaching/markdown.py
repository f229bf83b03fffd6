"""Markdown with maths as HTML, read the way JupyterLab reads it.

One parser finds the formulas. The caller says how each is to be set: as MathML, which needs no
script, or between delimiters, for MathJax.
"""

import re
from collections.abc import Callable, Sequence
from functools import cache
from html import escape, unescape
from typing import Any
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

Formula = Callable[[str, bool], str]  # The HTML for some TeX, given whether it is displayed.
Highlight = Callable[[str, str], str]  # The HTML for some code, given its language.

# What JupyterLab reads otherwise than the plug-ins do.
REAL_DOLLAR = re.compile(r"\\\\?\$|\$(?=[^$]*`|\d[^$]*\s\$[\w\\])")  # escaped, or a price
UNCLOSED = re.compile(r"(?s)\$\$(?!.*\$\$)")
OTHER_TEX = re.compile(
    r"""
    \\\\\( (?P<inline>.+?) \\\\\)
  | \\\\\[ (?P<display>.+?) \\\\\]
  | \\begin (?P<name>\{\w+\*?\}) .*? \\end (?P=name)
    """,
    re.VERBOSE | re.DOTALL,
)
TABLE = re.compile(r"(?m)^.*\n[ >]*\|?(?: *:?-+:? *\|)+.*(?:\n.+)*")
CODE_OR_FORMULA = re.compile(r"`.*?`|(?<!\\)\$([^$`\n]+)\$(?!\d)")


def as_mathml(tex: str, display: bool) -> str:
    """MathML, which a browser sets by itself. What cannot be converted is shown as it was typed."""
    as_typed = f"<code>{escape(tex)}</code>"
    layout = "block" if display else "inline"
    try:
        maths = convert_to_element(tex.replace("{aligned}", "{align*}"), display=layout)
    except Exception:  # The converter's errors have no class in common.
        return as_typed
    for element in maths.iter():
        element.attrib.pop("href", None)
        element.text = text = unescape(element.text or "")
        if element.tag == "mi" and text.startswith("\\"):  # a command that it does not know
            return as_typed
        if element.tag == "mi" and len(text) > 1:  # such as log, which needs a space after it
            element.tag = "mo"
            element.attrib |= {"lspace": "0.1em", "rspace": "0.15em"}
    return tostring(maths, encoding="unicode", method="html")


def for_mathjax(tex: str, display: bool) -> str:
    """The TeX between the delimiters that MathJax looks for by default."""
    return rf"\[{escape(tex)}\]" if display else rf"\({escape(tex)}\)"


def standalone_html(source: str, formula: Formula = as_mathml) -> str:
    """For a page that loads nothing. HTML stays text, and a link or picture keeps its words."""
    return _render(_standalone_parser(), source, formula)


def notebook_html(source: str, highlight: Highlight | None = None) -> str:
    """All that a notebook would show, with its formulas left for MathJax."""
    return _render(_notebook_parser(highlight), source, for_mathjax)


def _render(parser: MarkdownIt, source: str, formula: Formula) -> str:
    return str(parser.render(TABLE.sub(_escape_bars, source), {"formula": formula}))


@cache
def _notebook_parser(highlight: Highlight | None) -> MarkdownIt:
    if highlight is None:
        return _parser({})
    return _parser({"highlight": lambda code, language, _: highlight(code, language)})


@cache
def _standalone_parser() -> MarkdownIt:
    parser = _parser({"html": False})
    parser.add_render_rule("link_open", lambda *_: "")
    parser.add_render_rule("link_close", lambda *_: "")
    parser.add_render_rule("image", lambda _, tokens, at, *__: f"[{escape(tokens[at].content)}]")
    return parser


def _parser(options: dict[str, Any]) -> MarkdownIt:
    parser = MarkdownIt("commonmark", options).enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True)
    parser.use(amsmath_plugin)
    parser.inline.ruler.before("math_inline", "real_dollar", _real_dollar)
    parser.inline.ruler.before("math_inline", "other_tex", _other_tex)
    parser.block.ruler.push("display", _display_ends_paragraph, {"alt": ["paragraph"]})
    for kind in ("math_inline", "math_inline_double", "math_block", "amsmath"):
        parser.add_render_rule(kind, _set_formula)
    return parser


def _set_formula(
    _renderer: object, tokens: Sequence[Token], at: int, _options: object, env: dict[str, Formula]
) -> str:
    token = tokens[at]
    html = env["formula"](token.content, token.type != "math_inline")
    return f"<p>{html}</p>\n" if token.block else html


def _escape_bars(table: re.Match[str]) -> str:
    """The bar in $P(Y|x)$ does not end a table's cell."""
    return CODE_OR_FORMULA.sub(lambda it: it[0].replace("|", r"\|") if it[1] else it[0], table[0])


def _real_dollar(state: StateInline, silent: bool) -> bool:
    found = REAL_DOLLAR.match(state.src, state.pos) or UNCLOSED.match(state.src, state.pos)
    if not found:
        return False
    if not silent:
        # Delimiters in different elements do not pair.
        state.push("html_inline", "", 0).content = "$$" if found[0] == "$$" else "<span>$</span>"
    state.pos = found.end()
    return True


def _other_tex(state: StateInline, silent: bool) -> bool:
    found = OTHER_TEX.match(state.src, state.pos)
    if not found:
        return False
    if not silent:
        kind = "math_inline" if found["inline"] else "math_inline_double"
        state.push(kind, "math", 0).content = found["inline"] or found["display"] or found[0]
    state.pos = found.end()
    return True


def _display_ends_paragraph(state: StateBlock, line: int, _: int, silent: bool) -> bool:
    """Otherwise a row of the formula that starts with a minus sign would start a list."""
    opens = state.getLines(line, line + 1, 0, False).strip() == "$$"
    return silent and opens and state.getLines(state.line, line, 0, False).count("$$") % 2 == 0
