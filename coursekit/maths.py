"""Pieces of maths that are written once, and read both as LaTeX and as plain text."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass

# Set outside \text{}, where every LaTeX engine reads them the same way.
SPECIAL = {
    **{character: "\\" + character for character in "_$%&#{}"},
    "<": r"{\lt}",
    ">": r"{\gt}",
    "\\": r"{\backslash}",
    "^": r"{\wedge}",
    "~": r"{\sim}",
}


@dataclass(frozen=True)
class Maths:
    """One expression in both forms. Added strings must read the same in each, as `" = "` does."""

    tex: str
    text: str

    def __add__(self, other: "Maths | str") -> "Maths":
        other = Maths(other, other) if isinstance(other, str) else other
        return Maths(self.tex + other.tex, self.text + other.text)

    def __radd__(self, other: str) -> "Maths":
        return Maths(other, other) + self


NOTHING = Maths("", "")
TIMES = Maths(r" \times ", " × ")


def join(separator: Maths | str, pieces: Iterable[Maths]) -> Maths:
    first, *rest = pieces
    return sum((separator + piece for piece in rest), start=first)


def label(name: object) -> Maths:
    """A user's label or column name, which stays text whatever it contains."""
    text = str(name)
    pieces = re.split(f"([{re.escape(''.join(SPECIAL))}])", " ".join(text.splitlines()))
    return Maths("".join(SPECIAL.get(p, f"\\text{{{p}}}") for p in pieces if p), text)


def number_text(
    value: float, decimals: int = 4, figures: int = 0, *, minus: str = "-", missing: str = "none"
) -> str:
    """A number to so many decimals, with more where it needs them to keep so many figures."""
    if math.isnan(value):
        return missing
    if math.isinf(value):
        text = "∞" if value > 0 else "-∞"
    elif not figures:
        text = f"{value:z.{decimals}f}"
    elif value == 0:
        text = "0"
    elif 1e-5 <= abs(value) < 1e9:
        needed = figures - 1 - math.floor(math.log10(abs(value)))
        text = f"{value:.{max(decimals, needed)}f}"
    else:
        text = f"{value:.{figures - 1}e}"
    return text.replace("-", minus)


def number(value: float, decimals: int = 4, figures: int = 3) -> Maths:
    """The same, for an equation."""
    if math.isnan(value):
        return label("undetermined")
    text = number_text(value, decimals, figures)
    mantissa, _, exponent = text.partition("e")
    if exponent:
        return Maths(rf"{mantissa} \times 10^{{{int(exponent)}}}", text)
    return Maths(text.replace("∞", r"\infty"), text)


def bracketed(piece: Maths) -> Maths:
    """A factor or a subtracted term, in brackets if it starts with a minus sign."""
    return "(" + piece + ")" if piece.text.startswith("-") else piece


def fraction(top: Maths, bottom: Maths) -> Maths:
    above, below = (f"({side.text})" if " + " in side.text else side.text for side in (top, bottom))
    return Maths(rf"\frac{{{top.tex}}}{{{bottom.tex}}}", f"{above} / {below}")


def subscript(symbol: Maths, index: Maths) -> Maths:
    return Maths(f"{symbol.tex}_{{{index.tex}}}", f"{symbol.text}[{index.text}]")


def exp(power: Maths) -> Maths:
    return Maths(f"e^{{{power.tex}}}", f"exp({power.text})")


def log(argument: Maths) -> Maths:
    return Maths(rf"\log {argument.tex}", f"log({argument.text})")
