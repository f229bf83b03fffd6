"""A shorter course: a lesson's core alone, and prose without its pointers to dropped lessons."""

import copy
import re
from collections.abc import Callable

from nbformat import NotebookNode

from coursekit.course.sections import CUT, core_length, sections_of

FURTHER_TIME = re.compile(r" ?Going further takes \d+ minutes more\.")
# What a sentence is made of. A full stop in a link, a formula or code does not end it.
WORDS = r"(?:\[[^\[\]]*\]\([^)\s]*\)|\$[^$\n]+\$|`[^`\n]+`|[.?!](?![\"”)*]*(?:\s|$))|[^.?!$`])"
SENTENCE = re.compile(rf"(?:{WORDS}|[$`])*+(?:[.?!][\"”)*]*\s*|$)")
BLOCK_START = re.compile(r"(?m)(\n[ >]*\n|^[ >]*(?:[-*]|\d+\.) +|^> (?=\*\*)|^#+ .*\n)")
NOT_PROSE = re.compile(r"(?m)\$\$|^[ >]*[|#]|</?(details|summary)")


def core_alone(notebook: NotebookNode) -> NotebookNode:
    """A copy that ends where "Going further" began. Its first cell remembers what was cut."""
    end = core_length(notebook.cells)
    if end in (0, len(notebook.cells)):
        return notebook
    further = sections_of("", notebook.cells[end:])
    notebook = copy.deepcopy(notebook)
    del notebook.cells[end:]
    notebook.cells[0].metadata[CUT] = {it.heading: {"questions": [*it.questions]} for it in further}
    for cell in notebook.cells:
        cell.source = FURTHER_TIME.sub("", cell.source)
        if isinstance(cell.metadata.get("web"), str):
            cell.metadata.web = FURTHER_TIME.sub("", cell.metadata.web)
    return notebook


def without_sentences(text: str, is_needless: Callable[[str], bool]) -> str:
    """Markdown, less some whole sentences of its paragraphs and lists."""
    pieces = re.split(r"(?s)(```.*?```)", text)
    pieces[::2] = [_prose_without(piece, is_needless) for piece in pieces[::2]]
    shorter = "".join(pieces)
    return text if shorter == text else shorter.strip()


def _prose_without(prose: str, is_needless: Callable[[str], bool]) -> str:
    pieces = ["", *BLOCK_START.split(prose)]
    kept = ""
    for start, block in zip(pieces[::2], pieces[1::2], strict=True):
        sentences = [block] if NOT_PROSE.search(block) else SENTENCE.findall(block)
        left = [each for each in sentences if not (_can_go(each) and is_needless(each))]
        if left == sentences:
            kept += start + block
        elif "".join(left).strip():
            kept += start + "".join(left).rstrip() + block[len(block.rstrip()) :]
        elif start.startswith("#"):
            kept += start
    return kept


def _can_go(sentence: str) -> bool:
    """It is whole, is no question, and takes no half of an emphasis or a bracket with it."""
    is_statement = sentence.rstrip().endswith((".", ".)"))
    is_balanced = sentence.count("**") % 2 == 0 and sentence.count("(") == sentence.count(")")
    return is_statement and is_balanced and not NOT_PROSE.search(sentence)
