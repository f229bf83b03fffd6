"""Typeset with MathJax while building: broken maths is caught here, and pages need no script."""

import re
from collections.abc import Callable
from html import escape
from pathlib import Path

from bs4 import BeautifulSoup
from bs4.element import NavigableString
from py_mini_racer import MiniRacer

from coursekit.errors import CoursekitError
from coursekit.teaching.publish.pages.assets import MATHJAX

MATHJAX_PARTS = (
    "startup",
    "core",
    "adaptors/liteDOM",
    "input/tex-full",
    "output/chtml",
    "output/chtml/fonts/tex",
    "a11y/assistive-mml",
)
# The delimiters that JupyterLab knows. "$5 to $10" is not a formula, though "2$\times$3" has one.
FORMULA = re.compile(
    r"""
    (?<!\\) \$\$ (?P<display> (?:\\.|[^\\$]|\$(?!\$))+? ) \$\$
  | (?<![\\$]) \$ (?P<command>(?=\\))? (?P<inline> (?:\\.|[^\\$\n]|\n(?!\s*\n))+ )
        \$ (?(command)|(?!\d))
  | (?P<environment> \\begin\{ (?P<name>[a-zA-Z]+\*?) \} .*? \\end\{ (?P=name) \} )
  | \\\[ (?P<brackets>.+?) \\\]
  | \\\( (?P<parentheses>.+?) \\\)
    """,
    re.VERBOSE | re.DOTALL,
)
LIKE_TEX = r"(\\[a-zA-Z]|[_^]\{)"
STRAY_TEX = re.compile(rf"\$\$|\$.*{LIKE_TEX}|{LIKE_TEX}.*\$|\\[(\[]|\\[a-zA-Z]+\{{")
VERBATIM = ["code", "pre", "script", "style", "textarea", "svg"]
PLACEHOLDER = re.compile(r'<span data-formula="(\d+)"></span>')
GAP = r"{\rule[-0.15em]{2.6em}{0.04em}}"  # a line to write a number on


class Typesetter:
    """One lesson's formulas. A macro defined in one of them holds in those that follow.

    Typeset maths is bulky, so a page is put together with a short placeholder for each formula.
    `remarks` collects the text that looks like TeX, but lies in no formula.
    """

    def __init__(self, engine: MiniRacer) -> None:
        self._engine = engine
        self._sources: list[tuple[str, bool]] = []
        self._typeset: list[str] = []
        self.remarks: list[str] = []
        parts = (MATHJAX / f"{part}.js" for part in MATHJAX_PARTS)
        for script in [Path(__file__).with_name("mathjax.js"), *parts]:
            engine.eval(script.read_text(encoding="utf-8"))
        engine.eval("start()")
        self.add(GAP, display=False)  # so that the stylesheet has its rules

    def add(self, tex: str, display: bool) -> str:
        """Typeset a formula, and return its placeholder."""
        result = self._engine.call("typeset", tex, display)
        if "error" in result:
            raise CoursekitError(f"has broken maths. {result['error']}, in: {tex.strip()[:200]}")
        kind = "maths display" if display else "maths"
        self._sources.append((tex, display))
        self._typeset.append(f'<span class="{kind}">{result["html"]}</span>')
        return f'<span data-formula="{len(self._typeset) - 1}"></span>'

    def add_all(self, soup: BeautifulSoup) -> None:
        """Replace each formula in some HTML by its placeholder."""
        for text in soup.find_all(string=re.compile(r"[$\\]")):
            if type(text) is not NavigableString or text.find_parent(VERBATIM):
                continue
            html, at = "", 0
            for formula in FORMULA.finditer(text):
                display = formula["display"] or formula["environment"] or formula["brackets"]
                tex = display or formula["inline"] or formula["parentheses"]
                html += escape(text[at : formula.start()]) + self.add(tex, bool(display))
                at = formula.end()
            is_data = text.find_parent("table", class_="dataframe")
            rest = FORMULA.sub("…", text)
            if not is_data and STRAY_TEX.search(rest):
                near = " ".join(rest.split())[:120]
                self.remarks.append(f"has TeX outside any $…$, which is shown as typed: {near}")
            text.replace_with(BeautifulSoup(html + escape(text[at:]), "html.parser"))

    def rewrite(self, html: str, change: Callable[[str], str]) -> str:
        """The HTML, with the TeX of each of its formulas changed."""

        def rewritten(placeholder: re.Match[str]) -> str:
            tex, display = self._sources[int(placeholder[1])]
            changed = change(tex)
            if changed == tex:
                return placeholder[0]
            return self.add(re.sub(r"\\label\{.*?\}", "", changed), display)  # A label is set once.

        return PLACEHOLDER.sub(rewritten, html)

    def as_html(self, html: str) -> str:
        return PLACEHOLDER.sub(lambda found: self._typeset[int(found[1])], html)

    def as_mathml(self, html: str) -> str:
        """For places that have none of our styles, such as the speaker's window."""
        drawn = r"(?s)<mjx-container.*?(<math .*?</math>).*?</mjx-container>"
        return re.sub(drawn, r"\1", self.as_html(html))

    def as_tex(self, html: str) -> str:
        return PLACEHOLDER.sub(lambda found: f"${escape(self._sources[int(found[1])][0])}$", html)

    def stylesheet(self) -> str:
        """The rules for just the symbols that have been typeset."""
        return str(self._engine.call("stylesheet"))
