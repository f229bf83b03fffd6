"""All that a student may know about a question: plain data, with no answer in it."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import pandas as pd

from coursekit.exercises.parts.part import Slot
from coursekit.exercises.saved.answers import Json, as_saved

# A paragraph, a printout (text of several lines), or a table as rows of text under a header row.
Block: TypeAlias = str | list[list[str]]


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
        return self.numbers_with({})

    def numbers_with(self, options: Mapping[str, Sequence[str]]) -> str:
        """The same, if these parts had these options."""
        given = {name: as_saved(value) for name, value in self.given.items()}
        slots = [
            [slot.name, len(options.get(slot.name, slot.options)), as_saved(slot.tried_on)]
            for slot in self.slots
        ]
        return digest(json.dumps([given, slots], sort_keys=True))

    @cached_property
    def words(self) -> str:
        """All that there is to read in it."""
        return self.words_with({})

    def words_with(self, options: Mapping[str, Sequence[str]]) -> str:
        """The same, with its options in these orders."""
        texts = [each if isinstance(each, str) else _cells_of(each) for each in self.shown]
        for slot in self.slots:
            order = options.get(slot.name, ())
            texts += [
                slot.asks,
                *(order if sorted(order) == sorted(slot.options) else slot.options),
            ]
        return " ".join(texts)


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


def _cells_of(table: list[list[str]]) -> str:
    return " ".join(cell for row in table for cell in row)


def _aligned(values: Sequence[object]) -> list[str]:
    floats = [value for value in values if isinstance(value, float)]
    places = max((len(f"{x:.6f}".rstrip("0").partition(".")[2]) for x in floats), default=0)
    return [f"{x:z.{places}f}" if isinstance(x, float) else str(x) for x in values]
