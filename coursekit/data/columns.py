"""What a column means, judged from its own cells alone: numbers, labels, or a question."""

import re
import unicodedata
from collections import Counter
from typing import Any

import numpy as np
import pandas as pd

from coursekit.data.cells import DECIMAL_MARKS, GAPS, UNIT, Cell, is_number, label, number
from coursekit.data.labelled import ValueLabels
from coursekit.errors import CoursekitError, listing

DASHES = {"-", "--", "–", "—"}
GAPS_AMONG_NUMBERS = {gap.lower() for gap in GAPS} | DASHES | {"..", "missing"}
TEST_RESULT = re.compile(r"(?i)\d?\++|\+/?-|±|pos(itive)?|trace")  # beside these, - is negative
ABBREVIATION = re.compile(r"(?!(YES|NO|TRUE|FALSE)$)[A-Z]{2,5}")  # beside these, NA may be one
MONTH = re.compile(r"(0\d|1[012])\.(19|20)\d\d")
TICKS = {str(option) for option in range(1, 21)}  # a survey writes 1,2 for two ticked options
NO_ANSWER = re.compile(r"-\d+|[89]|77+|88+|9+[6-9]")  # the codes that surveys use for it
LONGEST_NUMBER = 15  # digits. A float would change a longer ID.


class CellColumn:
    """Cells, indexed by their lines in the file. `missing` holds the user's marks for a gap."""

    def __init__(self, cells: pd.Series, missing: list[str]) -> None:
        marked = [cell for cell in cells.unique() if missing and label(cell) in missing]
        self.name = cells.name
        self.missing = missing
        self.cells = cells.mask(cells.isin(marked), "")
        self.counts: Counter[Any] = Counter(self.cells.tolist())

        # What each distinct number is worth, with a decimal point and with a decimal comma.
        readings = {}
        for mark in DECIMAL_MARKS:
            readings[mark] = [number(cell, mark) for cell in self.counts]
        self.readings = pd.DataFrame(readings, list(self.counts), dtype=float).dropna(how="all")
        self.numbers = {cell: self.counts[cell] for cell in self.readings.index.tolist()}

        others = [cell for cell in self.counts if cell not in self.numbers]
        self.words = [cell for cell in others if label(cell).lower() not in GAPS_AMONG_NUMBERS]
        self.gaps = GAPS if any(map(TEST_RESULT.fullmatch, self.words)) else GAPS | DASHES

    def is_numeric(self) -> bool:
        """Whether numbers are the rule here, and are not IDs, months or codes such as 007 and 7."""
        if not self.numbers:
            return not self.words
        texts = [str(cell) for cell in self.numbers]
        whole = {text.removesuffix(".0") for text in texts}
        whole = {text for text in whole if text.isdecimal()}
        differ_in_zeros = len({text.lstrip("0") for text in whole}) < len(whole)
        are_ids = any(len(text) > LONGEST_NUMBER for text in whole)
        if differ_in_zeros or are_ids or all(map(MONTH.fullmatch, texts)):
            return False
        # Cells such as <0.5 and (1.2) are no sign that the column holds labels.
        words = [word for word in self.words if not is_number(word.strip("()<>≤≥~*- "))]
        cells_of_words = sum(self.counts[word] for word in words)
        return sum(self.numbers.values()) >= cells_of_words or len(self.numbers) > len(words)

    def as_text(self) -> pd.Series:
        return self._as_strings({cell: label(cell) for cell in self.counts if cell != ""})

    def as_labels(self, merge: bool) -> pd.Series:
        """With `merge`, labels that differ in case, spacing or a final stop take the usual form."""
        commonest_first = [cell for cell, _ in self.counts.most_common()]
        texts = {cell: label(cell) for cell in commonest_first}
        keys = {cell: _spelling_key(text) for cell, text in texts.items() if text not in self.gaps}
        if set(keys.values()) <= {"true", "false"}:
            truths = self.cells.map({cell: key == "true" for cell, key in keys.items()})
            return truths.astype("boolean" if truths.hasnans else "bool")
        if "NA" in self.counts and all(ABBREVIATION.fullmatch(texts[cell]) for cell in keys):
            advice = f"If it marks a missing value, pass {self._missing(['NA'])}."
            other = texts[next(iter(keys))]
            raise self._ask(["NA"], advice, or_text=f"it is a label like {other!r}")

        usual: dict[str, Cell] = {}
        for cell, key in keys.items():
            usual.setdefault(key, cell)
            if texts[cell] != texts[usual[key]] and not merge:
                advice = f"If they are one label, pass merge={[self.name]}."
                raise self._ask([usual[key], cell], advice, or_text="they are two")
        return self._as_strings({cell: texts[usual[key]] for cell, key in keys.items()})

    def as_categories(self, labels: ValueLabels, sure: bool) -> pd.Series:
        """Stata's or SPSS's value labels, listed by code. Codes alone do not make an order."""
        codes = sorted(self.counts.keys() - {""})
        bare = [code for code in codes if code not in labels.by_code]
        if bare and not sure:
            raise self._ask_about_bare_codes(codes, bare, labels)
        names = pd.Series({code: labels.by_code.get(code, label(code)) for code in codes})
        with_codes = names + " " + names.index.map(label)
        names = names.mask(names.duplicated(keep=False), with_codes)
        # Even on an ordinal scale, a code that stands apart is more likely "don't know".
        scale = sorted({*codes, *labels.by_code})
        on_scale = scale[scale.index(codes[0]) : scale.index(codes[-1]) + 1]
        is_ordered = labels.is_ordinal and _are_evenly_stepped(on_scale)
        return self.cells.map(names).astype(pd.CategoricalDtype(names.tolist(), is_ordered))

    def as_numbers(self, decimal: str | None, separator: str | None, sure: bool) -> pd.Series:
        """The values. Unless the user is `sure`, numbers that may be codes are asked about."""
        self._check_no_words()
        if not (sure or decimal == "," or separator in (";", " ")):
            self._check_not_ticks()
        values = self._values(decimal, separator)
        values = values[~values.isin([number(code, ".") for code in self.missing])]
        self._check_one_unit(values)
        if not sure:
            self._check_no_trailing_zeros(values)
        read = self.cells.map(values).astype(float)
        are_whole = read.abs().lt(2**53) & read.mod(1).eq(0)
        return read.astype("int64") if are_whole.all() else read

    def _as_strings(self, texts: dict[Cell, str]) -> pd.Series:
        """A cell with no text is a gap. In pandas 2, `astype` would turn that into "nan"."""
        return pd.Series(self.cells.map(texts).tolist(), self.cells.index, "str", self.name)

    def _values(self, decimal: str | None, separator: str | None) -> pd.Series:
        """The readings with the decimal mark that fits, if only one does or both agree."""
        point, comma = self.readings["."], self.readings[","]
        if point.hasnans and comma.hasnans:
            raise self._ask([comma.isna().idxmax(), point.isna().idxmax()], "Write them one way.")
        if decimal:
            misfits = self.readings[decimal].isna()
            if misfits.any():
                other = {self.name: "," if decimal == "." else "."}
                advice = f"Its decimal mark differs: pass decimal={other}."
                raise self._ask([misfits.idxmax()], advice)
            return self.readings[decimal]
        if point.hasnans or comma.hasnans:
            return comma if point.hasnans else point
        for cell in point.index[point != comma]:
            # Between commas, 1.234 is what it seems, though "1,234" may not be.
            if separator != "," or "," in cell:
                ways = []
                for mark in DECIMAL_MARKS:
                    value = label(self.readings[mark][cell])
                    ways.append(f"If it is {value}, pass decimal={ {self.name: mark} }.")
                raise self._ask([cell], " ".join(ways))
        return point

    def _check_no_words(self) -> None:
        if not self.words:
            return
        word, line = self.words[0], self.cells.index[0]
        advice = f"Correct it or, if it marks a missing value, pass {self._missing([word])}."
        if self.cells.iloc[0] == word and self.counts[word] == 1:
            heading = f"skip=[{line}] if it holds units or questions, or header={line} if names"
            advice = f"If the line is not a case, pass {heading}. If it is a case: {advice}"
        raise self._ask([word], f"The rest are numbers. {advice}", or_text="it is a label")

    def _check_not_ticks(self) -> None:
        lists = [text.split(",") for text in map(str, self.numbers) if "," in text]
        if lists and all(len(TICKS.intersection(each)) == len(each) for each in lists):
            advice = f"If it is a number, pass decimal={ {self.name: ','} }."
            raise self._ask([",".join(lists[0])], advice, or_text="it lists ticked options")

    def _check_one_unit(self, values: pd.Series) -> None:
        texts = [cell for cell in values.index.tolist() if isinstance(cell, str)]
        by_ending = {text.strip("-.,0123456789"): text for text in texts}
        by_unit = {tuple(re.findall(UNIT, ending)): text for ending, text in by_ending.items()}
        if len(by_unit) > 1:
            raise self._ask(list(by_unit.values())[:2], "Write all its numbers in one way.")

    def _check_no_trailing_zeros(self, values: pd.Series) -> None:
        """250.1 and 250.10 are two diagnoses."""
        repeated = values[values.duplicated(keep=False)]
        for _, equal in repeated.groupby(repeated):
            decimals = [cell for cell in equal.index if re.fullmatch(r"\d+[.,]\d+", str(cell))]
            if len(decimals) > 1:
                advice = f"If they are one number, pass numbers={[self.name]}."
                raise self._ask(decimals[:2], advice, or_text="they are two codes")

    def _ask_about_bare_codes(
        self, codes: list[Cell], bare: list[Cell], labels: ValueLabels
    ) -> CoursekitError:
        """A label may name an end of a scale, which is an answer, or may mean no answer."""
        named = {code: labels.by_code[code] for code in codes if code not in bare}
        shown = listing([f"{name} ({label(code)})" for code, name in named.items()], most=6)
        no_answer = [named[code] for code in _off_the_scale(codes, bare)]
        advice = f"It has no label, unlike {shown}. "
        if no_answer:
            advice += f"To read the codes, with {listing(no_answer)} as no answer, pass "
            advice += f"numbers={[self.name]}, {self._missing(no_answer)}."
        else:
            advice += f"To read the codes, pass numbers={[self.name]}, and list in `missing` any "
            advice += "label that means no answer."
        return self._ask(bare[:1], advice, or_text="each code is a category")

    def _missing(self, gaps: list[str]) -> str:
        return f"{gaps} in missing too" if self.missing else f"missing={ {self.name: gaps} }"

    def _ask(self, cells: list[Any], advice: str, or_text: str = "") -> CoursekitError:
        found = [f"{label(cell)!r} (line {self.cells.eq(cell).idxmax()})" for cell in cells]
        if or_text:
            gaps = sorted(self.gaps.intersection(self.counts) - {"", *cells})
            advice += f" If {or_text}, pass text={[self.name]}"
            advice += f", {self._missing(gaps)}." if gaps else "."
        both = "both " if len(cells) > 1 else ""
        return CoursekitError(f"Column {self.name!r} has {both}{' and '.join(found)}. {advice}")


def _spelling_key(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold().replace(" ", "").rstrip(".,;")


def _are_evenly_stepped(codes: list[Cell]) -> bool:
    if any(isinstance(code, str) for code in codes):
        return False
    return len(set(np.diff(np.array(codes, dtype=float)))) <= 1


def _off_the_scale(codes: list[Any], bare: list[Any]) -> list[Cell]:
    """The labelled codes, such as -1 and 99, that are usual for no answer and end no scale."""
    if any(isinstance(code, str) for code in codes):
        return []
    scale = [code for code in codes if code in bare or not NO_ANSWER.fullmatch(label(code))]
    low, high = min(scale), max(scale)
    off = []
    for code in codes:
        is_below = code < 0 <= low or code < 2 * low - high
        is_above = code > high + 1
        if code not in scale and (is_below or is_above):
            off.append(code)
    return off
