"""What one cell can mean: a gap, a number or a label."""

import re
import unicodedata

from coursekit.data.grid import Cell

# "None" is not here, because it is a level in None, Mild, Severe.
GAPS = frozenset(
    {"", "?", ".", "NA", "N/A", "n/a", "n.a.", "N.A.", "#N/A", "<NA>", "NaN", "nan", "NULL", "null"}
)
DASHES = frozenset({"-", "--", "–", "—"})
GAPS_AMONG_NUMBERS = frozenset({gap.lower() for gap in GAPS} | DASHES | {"..", "missing"})
CURRENCIES = "$€£¥₹"


def _grammar(point: str, group: str) -> re.Pattern[str]:
    whole = rf"[1-9]\d{{0,2}}(?:[{group}\s'’]\d{{3}})+|\d+"
    digits = rf"(?:{whole})(?:[{point}]\d*)?|[{point}]\d+"
    return re.compile(rf"[-+]?(?:(?:{digits})(?:e[-+]?\d+)?|inf(?:inity)?)", re.IGNORECASE)


GRAMMAR = {".": _grammar(".", ","), ",": _grammar(",", ".")}
TO_PYTHON = {
    ".": str.maketrans("", "", ", '’"),
    ",": str.maketrans(",", ".", ". '’"),
}


def number(cell: Cell, decimal: str) -> float | None:
    """The cell's value if `decimal` is the decimal mark, or None. 12% is 0.12, and £12 is 12."""
    if not isinstance(cell, str):
        return cell
    sign = unit(cell)
    text = " ".join(cell.replace("−", "-").replace(sign, "", 1).split())
    if not GRAMMAR[decimal].fullmatch(text):
        return None
    return float(text.translate(TO_PYTHON[decimal])) / (100 if sign == "%" else 1)


def unit(cell: Cell) -> str:
    """The currency or per cent sign at either end of a cell, if it has one."""
    ends = cell.lstrip("-−")[:1] + cell[-1:] if isinstance(cell, str) else ""
    return next((sign for sign in ends if sign in CURRENCIES + "%"), "")


def is_number(cell: Cell) -> bool:
    """Whether the cell is a number with one decimal mark or the other."""
    return number(cell, ".") is not None or number(cell, ",") is not None


def label(cell: Cell) -> str:
    """The cell as text, without the differences that cannot be seen on a screen."""
    if not isinstance(cell, str):
        return repr(cell).removesuffix(".0")
    visible = re.sub("[\u00ad\u200b\ufeff]", "", cell)
    return " ".join(unicodedata.normalize("NFC", visible).split())


def likeness(text: str) -> str:
    """What labels have in common if they differ only in case, spacing or a final stop."""
    return unicodedata.normalize("NFKC", text).casefold().replace(" ", "").rstrip(".,;")
