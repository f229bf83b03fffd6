"""The words that a student reads: questions, verdicts and hints."""

import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape

import pandas as pd
from IPython.core.getipython import get_ipython
from IPython.display import display

from coursekit.exercises.marking import Marked, Verdict
from coursekit.exercises.panels import BAD, GOOD, NOTE, PLAIN, Panel, Printout, Prose
from coursekit.exercises.parts.by_hand import ByHand
from coursekit.exercises.parts.part import LETTERS, Slot
from coursekit.exercises.questions.prompts import Block, Prompt, as_block, digest
from coursekit.exercises.saved.answers import Json, Unusable
from coursekit.exercises.saved.records import MIME, Record
from coursekit.page import Page, Paragraph, Table, as_html

SIGNS = {
    "right": ("✓", GOOD),
    "followed": ("✓", GOOD),
    "wrong": ("✗", BAD),
    "unreadable": ("?", BAD),
    "blank": ("○", PLAIN),
    "recorded": ("✎", NOTE),
}


@dataclass(frozen=True, repr=False)
class Message:
    """One output of a cell. A record rides along unseen, and is saved with the notebook."""

    page: Page
    record: Record | None = None

    def bundle(self) -> dict[str, object]:
        """The output's data, by MIME type."""
        shown: dict[str, object] = {"text/plain": repr(self), "text/html": self.page._repr_html_()}
        return shown | {MIME: self.record.as_json()} if self.record else shown

    def show(self) -> None:
        """Display it, in a notebook or a terminal."""
        shell = get_ipython()
        if shell is None:
            print(self)
            return
        # These tell the newest of two checks, and a cell edited since it ran. They stay out of
        # the record, which is the same on every run.
        code = shell.history_manager.input_hist_raw[-1] if shell.history_manager else ""
        stamp = {"coursekit": {"time": time.time(), "code": code and digest(code)}}
        display(self.bundle(), raw=True, metadata=stamp if self.record else {})

    def __repr__(self) -> str:
        return self.page.text()


@dataclass(frozen=True)
class Link:
    """A sentence that ends with a link, if it has a label."""

    words: str
    label: str = ""
    address: str = ""

    def html(self) -> str:
        link = f' <a href="{escape(self.address)}">{as_html(self.label)}</a>.' if self.label else ""
        return f'<p style="margin:0.3em 0">{as_html(self.words)}{link}</p>'

    def text(self) -> str:
        return Paragraph(f"{self.words} {self.label}." if self.label else self.words).text()


def note(*blocks: str | pd.DataFrame, lead: str = "") -> Page:
    """Something to read that is no verdict, such as a hint."""
    heading = [Prose("", lead)] if lead else []
    return Page(Panel(NOTE, Page(*heading, *_blocks(blocks))))


def prompt_page(number: int, prompt: Prompt) -> Page:
    """A question with the student's numbers, and the list of what to hand in."""
    names = ", ".join(f"`q{number}.{name}`" for name in prompt.given)
    in_code = [Prose(f"In code: {names}.")] if names else []
    slots = (Panel(PLAIN, Page(*_slot(slot))) for slot in prompt.slots)
    return Page(*_blocks(prompt.shown), *in_code, *slots)


def verdicts_message(
    marked: Marked, record: Record, *footer: str, links: Mapping[str, Link] | None = None
) -> Message:
    """The outcome of a check. `links` has, for some parts, the section to read again."""
    parts = {part.name: part for part in marked.problem.parts}
    panels = []
    for verdict in marked.verdicts:
        part = parts[verdict.part]
        if verdict.status == "recorded" and isinstance(part, ByHand):
            compare = Prose("Compare yours with it, point by point.", "A model answer.")
            panels.append(_receipt(verdict.saved, part.slot(None)))
            panels.append(Panel(PLAIN, Page(compare, model_answer(part), scheme(part))))
        else:
            panels.append(_verdict(verdict, (links or {}).get(verdict.part)))
    return Message(Page(*panels, *map(Prose, footer)), record)


def marks_so_far(score: float, out_of: int, waiting: int) -> str:
    """Marks so far. Those that wait for a person are set apart, so that they don't read as lost."""
    if not waiting:
        return f"{score} of {out_of}"
    rest = f"{score} of {out_of - waiting}, and " if waiting < out_of else ""
    return f"{rest}{waiting} still to be marked"


def marking_guide(marked: Marked) -> Message:
    """The scheme and model answer for each of a question's parts that a person marks."""
    parts = (part for part in marked.problem.parts if isinstance(part, ByHand))
    guides = (
        Page(Prose("", f"A model answer for {p.name}"), model_answer(p), scheme(p)) for p in parts
    )
    return Message(Page(*(Panel(PLAIN, guide) for guide in guides)))


def model_answer(part: ByHand) -> Page:
    """Its paragraphs, and its plot if it has one."""
    return Page(*map(Prose, part.paragraphs), *([part.picture] if part.picture else []))


def scheme(part: ByHand) -> Page:
    """The points that earn marks."""
    points = (Prose(point, f"[{marks:g}]") for point, marks in part.scheme.items())
    return Page(Prose("", f"Mark scheme, out of {part.marks}"), *points)


def receipt_message(record: Record, prompt: Prompt, *footer: str) -> Message:
    """What a check of a closed set shows: what was recorded, and any fault in its form."""
    slots = (slot for slot in prompt.slots if slot.name in record.answers)
    receipts = (_receipt(record.answers[slot.name], slot) for slot in slots)
    return Message(Page(*receipts, *map(Prose, footer)), record)


def verdicts_html(marked: Marked) -> str:
    """A question's verdicts, for a page outside the notebook."""
    return Page(*map(_verdict, marked.verdicts)).html()


def blocks_html(blocks: Sequence[Block | pd.DataFrame]) -> str:
    """A problem's numbers or its working, for a page outside the notebook."""
    return Page(*_blocks(blocks)).html()


def _blocks(blocks: Sequence[Block | pd.DataFrame]) -> Iterator[Prose | Printout | Table]:
    for block in map(as_block, blocks):
        if isinstance(block, str):
            yield Printout(block) if "\n" in block else Prose(block)
        else:
            yield Table(block[0], block[1:])


def _slot(slot: Slot) -> Iterator[Prose]:
    worth = f"{slot.marks} mark{'s' * (slot.marks != 1)}"
    yield Prose(
        f"{slot.asks} [{', '.join(filter(None, [slot.instruction, worth]))}]", f"{slot.name}:"
    )
    for letter, option in zip(LETTERS, slot.options, strict=False):
        yield Prose(option, f"({letter})")


def _verdict(verdict: Verdict, link: Link | None = None) -> Panel:
    sign, colour = SIGNS[verdict.status]
    said = Prose(verdict.message, f"{sign} {verdict.part}:")
    return Panel(colour, Page(said, link) if link else Page(said))


def unreadable_parts(answers: Mapping[str, Json], prompt: Prompt) -> str:
    """A remark on the answers that would earn nothing as they are written; "" if there are none."""
    names = []
    for slot in prompt.slots:
        try:
            if answers.get(slot.name) is not None:
                slot.read(answers[slot.name])
        except Unusable:
            names.append(slot.name)
    return f"Cannot be marked: {', '.join(names)}" if names else ""


def _receipt(answer: Json, slot: Slot) -> Panel:
    if answer is None:
        return Panel(NOTE, Page(Prose("Not answered yet.", f"{slot.name}:")))
    try:
        slot.read(answer)
    except Unusable as problem:
        sign, colour = SIGNS["unreadable"]
        refusal = Prose(f"This cannot be marked. {problem}", f"{sign} {slot.name}:")
        return Panel(colour, Page(refusal))
    if not slot.by_hand:
        return Panel(NOTE, Page(Prose(slot.receipt(answer), f"{slot.name}:")))
    sign, colour = SIGNS["recorded"]
    lead = Prose("Recorded, for a person to mark.", f"{sign} {slot.name}:")
    return Panel(colour, Page(lead, slot.work(answer)))
