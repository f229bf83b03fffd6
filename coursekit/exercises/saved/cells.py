"""Tell the cells of an exercise notebook apart by their code, which survives any editor."""

import re
from collections.abc import Mapping

from coursekit.exercises.questions.prompts import Prompt, digest

Cell = Mapping[str, object]

OPEN = re.compile(r"""open_set\(\s*["'](?P<name>[^"'\n]{1,200})["']""")
STUDENT = re.compile(
    r"""\bstudent\s*=\s*(?:(["'])(?P<text>(?:\\.|[^\\\n]){0,200}?)\1|(?P<digits>\d{1,50}))"""
)
ASK = re.compile(r"\bq(\d{1,3}) = sheet\.ask\(\1\)")
CHECK = re.compile(r"\bq(\d{1,3})\s*\.\s*check\s*\(")
WRITING = re.compile(r'""".*?"""', re.DOTALL)  # It may quote any code.
PROGRESS = re.compile(r"\Asheet\.progress\(\)\s*\Z")


def code_of(cell: object) -> str:
    """A code cell's source; "" for anything else."""
    return _source(cell, "code")


def markdown_of(cell: object) -> str:
    """A Markdown cell's source; "" for anything else."""
    return _source(cell, "markdown")


def tags_of(cell: Cell) -> list[object]:
    """The tags that its author gave a cell."""
    match cell:
        case {"metadata": {"tags": list(tags)}}:
            return tags
    return []


def answer_number(cell: Cell) -> int | None:
    """The question that a cell answers: the one it checks, or else the one it was made for."""
    check = CHECK.search(WRITING.sub("", code_of(cell)))
    if check:
        return int(check[1])
    match cell:
        case {"metadata": {"coursekit": {"question": int(number)}}}:
            return number
    return None


def edition_of(cell: Cell) -> str:
    """The edition of its question that an answer cell was made for. Running it changes nothing."""
    match cell:
        case {"metadata": {"coursekit": {"edition": str(edition)}}}:
            return edition
    return ""


def is_unedited(cell: Cell) -> bool:
    """Whether a Markdown cell is known to have the words that it was handed out with."""
    match cell:
        case {"metadata": {"coursekit": {"words": str(words)}}}:
            return words == digest(markdown_of(cell))
    return False


def blank_answer(number: int, prompt: Prompt) -> str:
    """The code of an answer cell that nobody has filled in."""
    blanks = [_set_apart(slot.blank) for slot in prompt.slots]
    code = "\n".join([*blanks, "", check_call(number, prompt)])
    return re.sub(r"\n{4,}", "\n\n\n", code).strip()


def check_call(number: int, prompt: Prompt) -> str:
    """The line that ends an answer cell."""
    arguments = [f"{slot.name}={slot.name}" for slot in prompt.slots]
    check = f"q{number}.check({', '.join(arguments)})"
    if len(check) <= 88:
        return check
    return "\n    ".join([f"q{number}.check(", *(f"{a}," for a in arguments)]) + "\n)"


def with_student(code: str, student: str) -> str:
    """An opening cell's code with another ID in it."""
    quoted = student.replace("\\", "\\\\").replace('"', '\\"')
    return STUDENT.sub(lambda _: f'student="{quoted}"', code)


def _set_apart(blank: str) -> str:
    return f"\n\n{blank}\n\n" if blank.startswith("def ") else blank


def _source(cell: object, wanted: str) -> str:
    match cell:
        case {"cell_type": kind, "source": str(source)} if kind == wanted:
            return source
        case {"cell_type": kind, "source": list(lines)} if kind == wanted:
            return "".join(line for line in lines if isinstance(line, str))
    return ""
