"""What one cell says: a number, a label or a gap."""

import re
import unicodedata

Cell = str | float  # a float only where the file itself says that it is one
Rows = dict[int, list[Cell]]  # by line number. An empty row has no cells.

# "None" is not here, because it is a level in None, Mild, Severe.
GAPS = {"", "?", ".", "NA", "N/A", "n/a", "n.a.", "N.A.", "#N/A", "<NA>", "NaN", "nan"}
GAPS |= {"NULL", "null", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NULL!"}
DECIMAL_MARKS = (".", ",")
UNIT = "[$€£¥₹%]"
NUMBER = {
    point: re.compile(
        rf"([-+−]?({UNIT}\s?)?|{UNIT}\s?[-−])"  # a sign and a currency, in either order
        rf"((\d+|[1-9]\d?\d?([{group}\s'’]\d\d\d)+)([{point}]\d*)?([eE][-+]?\d+)?"
        rf"|[{point}]\d+([eE][-+]?\d+)?|(?i:inf(inity)?))(\s?{UNIT})?"
    )
    for point, group in [(".", ","), (",", ".")]
}
NOT_PYTHON = {point: re.compile(rf"[^-\w{point}]") for point in DECIMAL_MARKS}


def as_cell(value: object) -> Cell:
    """A value from a spreadsheet, or from Stata or SPSS."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    return str(value).strip()


def number(cell: Cell, decimal: str) -> float | None:
    """The cell's value if `decimal` is the decimal mark, or None. 12% is 0.12, and £12 is 12."""
    if not isinstance(cell, str):
        return cell
    if not NUMBER[decimal].fullmatch(cell):
        return None
    bare = NOT_PYTHON[decimal].sub("", cell.replace("−", "-"))
    value = float(bare.replace(",", "."))
    return value / 100 if "%" in cell else value


def is_number(cell: Cell) -> bool:
    return number(cell, ".") is not None or number(cell, ",") is not None


def label(cell: Cell) -> str:
    """The cell as text, without the differences that cannot be seen on a screen."""
    if not isinstance(cell, str):
        return repr(float(cell)).removesuffix(".0")
    visible = re.sub("[\u00ad\u200b]", "", cell)
    return " ".join(unicodedata.normalize("NFC", visible).split())
