"""What a student saw of a question: enough to know it again after its key has been edited."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from coursekit.exercises.questions.prompts import Prompt, digest
from coursekit.exercises.saved.answers import Json

FIGURE = re.compile(r"(?<![\w.])[−-]?\d+(?:\.\d+)?")


@dataclass(frozen=True)
class Seen:
    """A question's figures, apart from its wording, which a lecturer is free to change."""

    figures: str  # In order, with spaces between.
    wording: str  # A digest of everything else.
    options: Mapping[str, Sequence[str]]  # Of each multiple-choice part, in the order shown.

    def as_json(self) -> dict[str, Json]:
        """As it is saved in a record."""
        return {"figures": self.figures, "wording": self.wording, "options": self.options}

    def fits(self, now: "Seen") -> bool:
        """Whether the figures are the same. New wording may move, add or drop some."""
        if now.wording == self.wording:
            return now.figures == self.figures
        old, new = Counter(self.figures.split()), Counter(now.figures.split())
        return old <= new or new <= old

    def with_options(self, prompt: Prompt) -> Prompt:
        """The prompt with the options that the student had."""
        had = [(slot, list(self.options.get(slot.name, slot.options))) for slot in prompt.slots]
        if all(options == slot.options for slot, options in had):
            return prompt
        return replace(prompt, slots=[replace(slot, options=options) for slot, options in had])


def seen_in(prompt: Prompt) -> Seen:
    """What there is to see in a prompt."""
    texts = [b if isinstance(b, str) else " ".join(map(" ".join, b)) for b in prompt.shown]
    texts += [text for slot in prompt.slots for text in (slot.asks, *slot.options)]
    return _seen(texts, {slot.name: slot.options for slot in prompt.slots if slot.options})


def read_seen(saved: object) -> Seen | None:
    """The same from a record's JSON, if it is there and whole."""
    match saved:
        case {"figures": str(figures), "wording": str(wording), "options": dict(options)} if all(
            isinstance(texts, list) for texts in options.values()
        ):
            return Seen(figures, wording, {k: list(map(str, v)) for k, v in options.items()})
    return None


def seen_on_screen(printed: str) -> Seen | None:
    """The same from the text under an `ask` cell, for a record of release 0.1, which has none."""
    texts: list[str] = []
    options: dict[str, list[str]] = {}
    part = None
    for paragraph in (" ".join(each.split()) for each in printed.split("\n\n")):
        if slot := re.fullmatch(r"(\w+): (.*?) ?\[[^\[\]]*\d marks?\]", paragraph):
            part = slot[1]
            texts.append(slot[2])
        elif part and (option := re.fullmatch(r"\([a-h]\) (.*)", paragraph)):
            options.setdefault(part, []).append(option[1])
            texts.append(option[1])
        elif not paragraph.startswith("In code: "):
            texts.append(paragraph)
    return _seen(texts, options) if part else None


def _seen(texts: Iterable[str], options: Mapping[str, Sequence[str]]) -> Seen:
    return Seen(*_taken_apart(" ".join(texts)), options)


@lru_cache(maxsize=4096)  # A class shares a few hundred prompts.
def _taken_apart(text: str) -> tuple[str, str]:
    figures = (f"{float(each.replace('−', '-')):z.12g}" for each in FIGURE.findall(text))
    return " ".join(figures), digest(" ".join(FIGURE.sub("#", text).split()))
