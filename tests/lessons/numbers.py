"""Find the numbers in prose and in outputs, and say whether one is a rounding of another."""

import re
from dataclasses import dataclass

SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹−", "-0123456789-")
NUMBER = re.compile(
    r"""(?<![\d.])(?P<digits>(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?)(?!\.?\d)
    (?: e(?P<e>[-+]?\d+)
      | \s*(?:\\times|\\cdot|×)\s*10(?:\^\{?(?P<tex>[-−]?\d+)\}?|(?P<raised>[⁻⁰¹²³⁴-⁹]+)) )?
    (?P<percent>\$?(?:\\,|\s)?(?:\\?%|per\ ?cent\b))?""",
    re.VERBOSE,
)
# Addresses, HTML's own markup and LaTeX's lengths hold digits that no reader sees.
UNSEEN = re.compile(
    r"https?://\S+|\]\([^)\s]*\)|<style.*?</style>|</?[a-z]+(?: [^<>]*=[^<>]*)?>|<Figure size.*?>"
    r"|[\d.]+(?:em|ex|pt)\b",
    re.DOTALL,
)


@dataclass(frozen=True)
class Number:
    """A number as written. It has no sign, because in `2 - 0.5` the minus is not its own."""

    text: str
    value: float
    last_place: float
    percent: bool

    def rounds(self, exact):
        """Whether `exact` rounds to this. 25% is a rounding of both 0.251 and 25.1."""
        scales = (1, 100) if self.percent else (1,)
        slack = self.last_place / 2 * (1 + 1e-9)
        return any(abs(abs(exact) * scale - self.value) <= slack for scale in scales)


def numbers_in(text):
    for found in NUMBER.finditer(UNSEEN.sub(" ", text).replace("{,}", ",")):
        digits = found["digits"].replace(",", "")
        power = (found["e"] or found["tex"] or found["raised"] or "0").translate(SUPERSCRIPTS)
        percent = bool(found["percent"])
        yield Number(
            text=digits + (f"e{int(power)}" if int(power) else "") + "%" * percent,
            value=float(f"{digits}e{power}"),
            last_place=float(f"1e{int(power) - len(digits.partition('.')[2])}"),
            percent=percent,
        )


def printed_by(cell):
    for output in cell.get("outputs", []):
        texts = [text for kind, text in output.get("data", {}).items() if kind.startswith("text/")]
        for number in numbers_in(" ".join([output.get("text", ""), *texts])):
            yield number.value
            if number.percent:
                yield number.value / 100


def sections(cells):
    """The cells' positions, in runs that each start at a `##` heading."""
    runs = [[]]
    for index, cell in enumerate(cells):
        if cell.cell_type == "markdown" and re.search(r"(?m)^## ", cell.source):
            runs.append([])
        runs[-1].append(index)
    return runs


def unheld_numbers(cells):
    """Each cell's position, with the decimals and percentages in it that nothing vouches for."""
    for section in sections(cells):
        printed = {value for index in section for value in printed_by(cells[index])}
        for index in section:
            cell = cells[index]
            text = cell.source if cell.cell_type == "markdown" else ""
            listed = [*cell.metadata.get("quoted", {}), *cell.metadata.get("given", [])]
            excused = {number.text for item in listed for number in numbers_in(str(item))}
            unheld = [
                number.text
                for number in numbers_in(f"{text}\n{cell.metadata.get('notes', '')}")
                if ("." in number.text or number.percent)
                and number.text not in excused
                and not any(map(number.rounds, printed))
            ]
            if unheld:
                yield index, list(dict.fromkeys(unheld))
