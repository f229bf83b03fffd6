"""A question's Markdown as HTML, for a page that has no scripts and loads nothing."""

from collections.abc import Mapping
from functools import cache
from html import escape, unescape
from xml.etree.ElementTree import tostring

from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from coursekit.exercises.questions.solved_notebook import sort_cells
from coursekit.exercises.sets import QuestionSet


@cache
def question_html(questions: QuestionSet, number: int) -> str:
    """What the notebook says above a question's numbers, less its heading."""
    _, _, text = sort_cells(questions.solved_cells).text_of(number).lstrip().partition("\n")
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    markdown.use(dollarmath_plugin, allow_space=False, double_inline=True, renderer=_maths)
    # A link or a picture would lead nowhere from the page, so only its words are kept.
    markdown.add_render_rule("link_open", lambda *_: "")
    markdown.add_render_rule("link_close", lambda *_: "")
    markdown.add_render_rule("image", lambda _, tokens, i, *__: f"[{escape(tokens[i].content)}]")
    return str(markdown.render(text))


def _maths(tex: str, options: Mapping[str, object]) -> str:
    """MathML, which a browser sets by itself. What cannot be converted is shown as it was typed."""
    as_typed = f"<code>{escape(tex)}</code>"
    display = "block" if options["display_mode"] else "inline"
    try:
        maths = convert_to_element(tex.replace("{aligned}", "{align*}"), display=display)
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
