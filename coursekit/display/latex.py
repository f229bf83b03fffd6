"""A user's words as LaTeX that prints them as they are, with no package."""

import unicodedata

SPECIAL = {character: "\\" + character for character in "_$%&#{}"}
SPECIAL |= {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}"}
# Braces stop ligatures such as -- and !`, and keep [ and * from joining the \\ before them.
SPECIAL |= {character: "{" + character + "}" for character in "[]*-"} | {"`": "{}`"}

MATHS = {"<": "<", ">": ">", "|": "|", "−": "-", "′": "'", "″": "''", "∞": r"\infty"}
MATHS |= {"≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "×": r"\times", "√": r"\surd"}
for raised, lowered, plain in zip("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻", "₀₁₂₃₄₅₆₇₈₉₊₋", "0123456789+-", strict=True):
    MATHS |= {raised: f"^{plain}", lowered: f"_{plain}"}
for letter in "αβγδεζηθικμνξπρστυφχψω":
    MATHS[letter] = "\\" + unicodedata.name(letter).split()[-1].lower()
MATHS |= {"λ": r"\lambda", "ς": r"\varsigma", "ο": "o"}
for letter in "ΓΔΘΛΞΠΣΥΦΨΩ":
    MATHS[letter] = MATHS[letter.lower()].title()

# LaTeX's default font lacks these, so each is borrowed from its T1 encoding.
BORROWED = {"þ": "th", "Þ": "TH", "ð": "dh", "Ð": "DH", "đ": "dj", "Đ": "DJ", '"': "textquotedbl"}
BORROWED |= {"«": "guillemotleft", "»": "guillemotright", "„": "quotedblbase"}
OGONEKS = dict(zip("ąęįųĄĘĮŲ", "aeiuAEIU", strict=True))

ESCAPES = str.maketrans(
    SPECIAL
    | {sign: f"${code}$" for sign, code in MATHS.items()}
    | {sign: rf"\UseTextSymbol{{T1}}{{\{name}}}" for sign, name in BORROWED.items()}
    | {sign: rf"\UseTextAccent{{T1}}{{\k}}{{{base}}}" for sign, base in OGONEKS.items()}
    | {"\N{ZERO WIDTH SPACE}": ""}
)


def as_latex(words: str) -> str:
    """Other scripts are left as they are, for a document that has a font for them."""
    one_line = " ".join(words.split())
    return unicodedata.normalize("NFC", one_line).translate(ESCAPES)
