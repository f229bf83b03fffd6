"""Typeset with MathJax while building: broken maths is caught here, and pages need no script."""

import re
from pathlib import Path

from py_mini_racer import MiniRacer

from coursekit.errors import CoursekitError
from coursekit.publish.assets import MATHJAX

PARTS = (
    "startup",
    "core",
    "adaptors/liteDOM",
    "input/tex-full",
    "output/chtml",
    "output/chtml/fonts/tex",
    "a11y/assistive-mml",
)
PLACE = re.compile(r'<span data-formula="(\d+)"></span>')


class Typesetter:
    """One lesson's formulas. A macro defined in one of them holds in those that follow.

    Typeset maths is bulky, so a page is put together with a short place-holder for each formula.
    """

    def __init__(self, engine: MiniRacer) -> None:
        self._engine = engine
        self._formulas: list[str] = []
        for script in [Path(__file__).with_suffix(".js"), *(MATHJAX / f"{p}.js" for p in PARTS)]:
            engine.eval(script.read_text(encoding="utf-8"))
        engine.eval("start()")

    def add(self, tex: str, display: bool) -> str:
        """Typeset a formula, and return its place-holder."""
        result = self._engine.call("typeset", tex, display)
        if "error" in result:
            raise CoursekitError(f"has broken maths. {result['error']}, in: {tex.strip()[:200]}")
        kind = "maths display" if display else "maths"
        self._formulas.append(f'<span class="{kind}">{result["html"]}</span>')
        return f'<span data-formula="{len(self._formulas) - 1}"></span>'

    def fill(self, html: str) -> str:
        return PLACE.sub(lambda place: self._formulas[int(place[1])], html)

    def fill_plainly(self, html: str) -> str:
        """With bare MathML, for the speaker's window, which has none of our styles."""
        return re.sub(
            r"(?s)<mjx-container.*?(<math .*?</math>).*?</mjx-container>", r"\1", self.fill(html)
        )

    def stylesheet(self) -> str:
        """The rules for just the symbols that have been typeset."""
        return str(self._engine.call("stylesheet"))
