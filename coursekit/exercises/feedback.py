"""The words that a student reads: questions, verdicts and hints."""

from collections.abc import Iterator, Sequence

import pandas as pd

from coursekit.exercises.marking import Marked, Verdict
from coursekit.exercises.panels import (
    BAD,
    GOOD,
    NOTE,
    PLAIN,
    Message,
    Panel,
    Printout,
    Prose,
    Quoted,
)
from coursekit.exercises.parts.by_hand import ByHand
from coursekit.exercises.parts.forms import COMMA, may_be_a_comma, misfit
from coursekit.exercises.parts.plot import Picture, picture_in
from coursekit.exercises.parts.written import writing_in
from coursekit.exercises.questions.prompts import LETTERS, Block, Prompt, Slot, as_block
from coursekit.exercises.saved.answers import Json, in_brief
from coursekit.exercises.saved.records import Record
from coursekit.page import Page, Table

SIGNS = {
    "right": ("✓", GOOD),
    "followed": ("✓", GOOD),
    "wrong": ("✗", BAD),
    "unreadable": ("?", BAD),
    "blank": ("○", PLAIN),
    "recorded": ("✎", NOTE),
}
KINDS = {"written": "in words, between the triple quotes", "plot": "a figure, or its axes"}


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


def verdicts_message(marked: Marked, record: Record, *footer: str) -> Message:
    """The outcome of a check."""
    parts = {part.name: part for part in marked.problem.parts}
    panels = []
    for verdict in marked.verdicts:
        part = parts[verdict.part]
        if verdict.status == "recorded" and isinstance(part, ByHand):
            compare = Prose("Compare yours with it, point by point.", "A model answer.")
            panels.append(_receipt(verdict.saved, part.slot(None)))
            panels.append(Panel(PLAIN, Page(compare, model_answer(part), scheme(part))))
        else:
            panels.append(_verdict(verdict))
    return Message(Page(*panels, *map(Prose, footer)), record)


def standing(score: float, out_of: int, waiting: int) -> str:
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


def as_handed_in(saved: Json, kind: str) -> Picture | Quoted:
    """A plot or a written answer, whole. Raises Unusable."""
    return picture_in(saved) if kind == "plot" else Quoted(writing_in(saved))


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
    form = "one letter, in quotes" if slot.options else KINDS.get(slot.form.kind, slot.precision)
    worth = f"{slot.marks} mark{'s' * (slot.marks != 1)}"
    yield Prose(f"{slot.asks} [{', '.join(filter(None, [form, worth]))}]", f"{slot.name}:")
    for letter, option in zip(LETTERS, slot.options, strict=False):
        yield Prose(option, f"({letter})")


def _verdict(verdict: Verdict) -> Panel:
    sign, colour = SIGNS[verdict.status]
    return Panel(colour, Page(Prose(verdict.message, f"{sign} {verdict.part}:")))


def _receipt(answer: Json, slot: Slot) -> Panel:
    sign, colour, words = "", NOTE, f"Recorded {in_brief(answer)}."
    if answer is None:
        words = "Not answered yet."
    elif fault := misfit(answer, slot):
        (sign, colour), words = SIGNS["unreadable"], f"This cannot be marked. {fault}"
    elif slot.form.kind:
        lead = Prose("Recorded, for a person to mark.", f"{SIGNS['recorded'][0]} {slot.name}:")
        return Panel(colour, Page(lead, as_handed_in(answer, slot.form.kind)))
    elif may_be_a_comma(answer, slot):
        words += f" That is two numbers. If you meant one: {COMMA}"
    return Panel(colour, Page(Prose(words, f"{sign} {slot.name}:".strip())))
