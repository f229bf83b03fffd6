"""All that a student may know about a question: plain data, with no answer in it."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import pandas as pd

from coursekit.exercises.saved.answers import Json, as_saved

LETTERS = "abcdefgh"

# A paragraph, a printout (text of several lines), or a table as rows of text under a header row.
Block: TypeAlias = str | list[list[str]]


@dataclass(frozen=True)
class Form:
    """What kind of value an answer is, as far as a student may be told."""

    numeric: bool = False
    shape: list[int] | None = None
    among: list[str] = field(default_factory=list)  # Of a label.
    kind: str = ""  # "written" or "plot", for an answer that a person marks.


@dataclass(frozen=True)
class Slot:
    """Where one answer goes."""

    name: str
    asks: str
    marks: int
    precision: str = ""
    options: list[str] = field(default_factory=list)  # Of a multiple-choice part.
    arguments: list[str] = field(default_factory=list)  # Of a function.
    trials: list[list[Json]] = field(default_factory=list)
    form: Form = field(default_factory=Form)

    @property
    def blank(self) -> str:
        """Its place in an answer cell that nobody has filled in."""
        if self.trials:
            return f"def {self.name}({', '.join(self.arguments)}):\n    return ..."
        if self.form.kind == "written":
            # Raw, so that a backslash stays one; and closed on a new line, so a quote may end it.
            return f'{self.name} = r"""\n\n"""'
        return f"{self.name} = ..."


@dataclass(frozen=True)
class Prompt:
    """One variant of a question, as it is put."""

    title: str
    shown: list[Block]
    given: dict[str, Json]
    slots: list[Slot]

    @cached_property
    def numbers(self) -> str:
        """A digest of the numbers, by which a grader knows that its key drew the same ones."""
        given = {name: as_saved(value) for name, value in self.given.items()}
        slots = [[slot.name, len(slot.options), as_saved(slot.trials)] for slot in self.slots]
        return digest(json.dumps([given, slots], sort_keys=True))


def as_block(block: Block | pd.DataFrame) -> Block:
    """A frame as rows of text, with the same number of decimals down each column."""
    if not isinstance(block, pd.DataFrame):
        return block
    columns = [[str(block.index.name or ""), *map(str, block.index)]]
    columns += [[str(name), *_aligned(column.tolist())] for name, column in block.items()]
    return [list(row) for row in zip(*columns, strict=True)]


def digest(text: str) -> str:
    """A short fingerprint of some text."""
    return hashlib.sha256(text.strip().encode("utf-8", "replace")).hexdigest()[:8]


def _aligned(values: Sequence[object]) -> list[str]:
    floats = [value for value in values if isinstance(value, float)]
    places = max((len(f"{x:.6f}".rstrip("0").partition(".")[2]) for x in floats), default=0)
    return [f"{x:z.{places}f}" if isinstance(x, float) else str(x) for x in values]
