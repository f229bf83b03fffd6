"""What a student saw of a question: enough to know it again after its key has been edited."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from coursekit.exercises.questions.prompts import Prompt, digest
from coursekit.exercises.saved.answers import Json

FIGURE = re.compile(r"(?<![\w.])[−-]?\d+(?:\.\d+)?")


@dataclass(frozen=True)
class AsShown:
    """A question's figures, apart from its wording, which a lecturer is free to change."""

    figures: str  # In order, with spaces between.
    wording: str  # A digest of everything else.
    options: Mapping[str, Sequence[str]]  # Of each part that has any, in the order shown.
    precision: Mapping[str, str] | None = None  # Of each part that states one. None before 0.3.

    def as_json(self) -> dict[str, Json]:
        """As it is saved in a record, under "seen"."""
        return dict(vars(self))

    def has_words(self, words: str) -> bool:
        return (self.figures, self.wording) == _taken_apart(words)

    def fits(self, now: "AsShown") -> bool:
        """Whether the figures are the same. New wording may move, add or drop some."""
        if now.wording == self.wording:
            return now.figures == self.figures
        old, new = Counter(self.figures.split()), Counter(now.figures.split())
        return old <= new or new <= old


def as_shown(prompt: Prompt, like: AsShown | None = None) -> AsShown:
    """What there is to see in a prompt. Its options may be put in the order of another's."""
    words = prompt.words_with(like.options) if like and like.options else prompt.words
    options = {slot.name: slot.options for slot in prompt.slots if slot.options}
    precision = {slot.name: slot.precision for slot in prompt.slots if slot.precision}
    return AsShown(*_taken_apart(words), options, precision)


def read_as_shown(saved: object) -> AsShown | None:
    """The same from a record's JSON, if it is there and whole."""
    match saved:
        case {"figures": str(figures), "wording": str(wording), "options": dict(options), **rest}:
            if not all(isinstance(texts, list) for texts in options.values()):
                return None
            options = {part: list(map(str, texts)) for part, texts in options.items()}
            stated = rest.get("precision")
            return AsShown(figures, wording, options, stated if isinstance(stated, dict) else None)
    return None


def shown_on_screen(printed: str) -> AsShown | None:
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
    return AsShown(*_taken_apart(" ".join(texts)), options) if part else None


@lru_cache(maxsize=4096)  # A class shares a few hundred prompts.
def _taken_apart(text: str) -> tuple[str, str]:
    figures = (f"{float(each.replace('−', '-')):z.12g}" for each in FIGURE.findall(text))
    return " ".join(figures), digest(" ".join(FIGURE.sub("#", text).split()))
