"""Find the TeX in a piece of HTML, between the delimiters that JupyterLab knows."""

import re
from html import escape

from bs4 import BeautifulSoup
from bs4.element import NavigableString

from coursekit.errors import CoursekitError
from coursekit.publish.mathjax import Typesetter

# A `$` before a digit closes nothing, so "$5 to $10" is not a formula.
DOLLARS = r"""
    (?<!\\) \$\$ (?P<display> (?:\\.|[^\\$]|\$(?!\$))+? ) \$\$
  | (?<![\\$]) \$ (?P<inline> (?:\\.|[^\\$\n]|\n(?!\s*\n))+ ) \$ (?!\d)
  | (?P<environment> \\begin\{ (?P<name>[a-zA-Z]+\*?) \} .*? \\end\{ (?P=name) \} )
"""
FORMULA = re.compile(
    DOLLARS + r"| \\\[ (?P<brackets>.+?) \\\] | \\\( (?P<parentheses>.+?) \\\)",
    re.VERBOSE | re.DOTALL,
)
# What may not be left over. An output may hold a user's own dollar signs; prose escapes them.
COMMAND = r"\\[a-zA-Z]+\{"
STRAY_IN_PROSE = re.compile(rf"\$|{COMMAND}")
LOOKS_LIKE_TEX = r"(\\[a-zA-Z]|[_^]\{)"
STRAY_IN_OUTPUT = re.compile(rf"\$\$|\$.*{LOOKS_LIKE_TEX}|{LOOKS_LIKE_TEX}.*\$|\\[(\[]|{COMMAND}")
VERBATIM = ["code", "pre", "script", "style", "textarea", "svg"]


def typeset_within(soup: BeautifulSoup, maths: Typesetter, stray: re.Pattern[str]) -> None:
    """Replace each formula by its place-holder, and refuse TeX that belongs to none."""
    for text in soup.find_all(string=re.compile(r"[$\\]")):
        if type(text) is not NavigableString or text.find_parent(VERBATIM):
            continue
        if text in ("$", "\\") and text.parent and text.parent.name == "span":
            continue  # escaped
        is_data = text.find_parent("table", class_="dataframe")
        pieces, at = [], 0
        for formula in [*FORMULA.finditer(text), None]:
            between = text[at : formula.start() if formula else None]
            if not is_data and (found := stray.search(between)):
                raise _unbalanced(text[max(0, at + found.start() - 40) :])
            pieces.append(escape(between))
            if formula:
                pieces.append(_typeset(formula, maths))
                at = formula.end()
        text.replace_with(BeautifulSoup("".join(pieces), "html.parser"))


def _typeset(formula: re.Match[str], maths: Typesetter) -> str:
    display = formula["display"] or formula["environment"] or formula["brackets"]
    return maths.add(display or formula["inline"] or formula["parentheses"], bool(display))


def _unbalanced(text: str) -> CoursekitError:
    return CoursekitError(
        f"has broken maths. Its delimiters do not pair up, near: {' '.join(text[:120].split())}\n"
        r"Put each formula between $…$ or $$…$$, and write a real dollar sign as \$."
    )
