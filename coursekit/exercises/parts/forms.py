"""Whether an answer has the form that its part asks for. Nothing here knows the right answer."""

from collections.abc import Sequence
from math import prod

import numpy as np

from coursekit.errors import listing
from coursekit.exercises.parts.label_reading import concluded, named
from coursekit.exercises.parts.plot import picture_in
from coursekit.exercises.parts.written import writing_in
from coursekit.exercises.questions.prompts import LETTERS, Slot
from coursekit.exercises.saved.answers import (
    Array,
    Json,
    Unusable,
    as_array,
    label_text,
    unlabelled,
)

COMMA = "Python wants a decimal point, not a comma."
TRUTH = {"1": "true", "0": "false"}  # A record keeps True and False as numbers.


def numbers_in(
    saved: Json,
    shape: Sequence[int] | None,
    labels: Sequence[object] = (),
    columns: Sequence[object] = (),
) -> Array:
    """A saved answer as numbers, in this shape if there is one."""
    value = as_array(_relabelled(saved, labels), labels, columns)
    if shape is not None and value.shape != tuple(size for size in shape if size != 1):
        sizes = f"This needs {shape_text(shape)}; you gave {shape_text(value.shape)}."
        commas = value.size == 2 * prod(shape) and _whole(value)
        raise Unusable(f"{sizes} {COMMA}" if commas else sizes)
    if np.isnan(value).any():
        raise Unusable(
            "That holds NaN, “not a number”. Look for 0/0, the log of a negative number, "
            "or a missing value."
        )
    return value if shape is None else value.reshape(shape)


def label_in(saved: Json, slot: Slot, sentences: bool = True) -> str:
    """The label that a saved answer names."""
    if isinstance(saved, dict) and "typed" in saved:
        saved, sentences = saved["typed"], False
    text, among = _text(saved), slot.form.among
    found = named(text, among, f"{slot.name} {slot.asks}") or named(TRUTH.get(text, ""), among)
    if found is None and sentences:
        found = concluded(text, among)
    if found is None:
        labels = listing([int(each) if each.isdecimal() else each for each in among], most=20)
        raise Unusable(f"Give just one of {labels}, with no other words.")
    return found


def letter_in(saved: Json, options: Sequence[str]) -> str:
    """The letter of the option that a saved answer names: by its letter, its text, or both."""
    text, letters = _text(saved), LETTERS[: len(options)]
    if found := named(text, letters):
        return found
    for letter, option in zip(letters, options, strict=False):
        spellings = (option, f"({letter}) {option}", f"{letter}) {option}", f"{letter}. {option}")
        if _squeezed(text) in map(_squeezed, spellings):
            return letter
    raise Unusable(f"Give one letter, in quotes. The letters are {listing(letters)}.")


def results_in(saved: Json, slot: Slot) -> list[Json]:
    """What a function returned on each of its trials."""
    results = saved.get("results") if isinstance(saved, dict) else None
    if not isinstance(results, list) or len(results) < len(slot.trials):
        raise Unusable(f"Hand in the function itself: `{slot.name}`, with no brackets.")
    return results


def as_understood(saved: Json, slot: Slot) -> Json:
    """Words as the label or letter that they name, so that rewording a key cannot alter it."""
    if saved is None or not (slot.options or slot.form.among):
        return saved
    try:
        found = letter_in(saved, slot.options) if slot.options else label_in(saved, slot, False)
    except Unusable as problem:
        # Words that were sent back must not pass later, as a sentence.
        refused = slot.form.among and not (isinstance(saved, dict) and "unusable" in saved)
        return {"unusable": str(problem), "typed": saved} if refused else saved
    return saved if label_text(found) == label_text(saved) else found


def misfit(saved: Json, slot: Slot) -> str | None:
    """Why an answer cannot be marked, if its form alone shows that."""
    try:
        if slot.form.kind:
            (picture_in if slot.form.kind == "plot" else writing_in)(saved)
        elif slot.trials:
            for result in results_in(saved, slot):
                as_array(result)
        elif slot.options:
            letter_in(saved, slot.options)
        elif slot.form.among:
            label_in(saved, slot)
        elif slot.form.numeric or slot.precision:
            numbers_in(saved, slot.form.shape)
        else:
            unlabelled(saved)
    except Unusable as problem:
        return str(problem)
    return None


def may_be_a_comma(saved: Json, slot: Slot) -> bool:
    """Whether two whole numbers stand where decimals are wanted, and nobody knows how many."""
    if not slot.precision or slot.form.shape is not None:
        return False
    value = as_array(saved)
    return value.shape == (2,) and _whole(value)


def shape_text(shape: Sequence[int]) -> str:
    """An array's shape in words."""
    if len(shape) > 1:
        return f"a {' × '.join(map(str, shape))} table"
    return f"{shape[0]} numbers" if shape and shape[0] != 1 else "one number"


def _relabelled(saved: Json, labels: Sequence[object]) -> Json:
    """A dict or Series whose labels are such as "type 2", under the labels that they name."""
    match saved:
        case {"labels": list(names), "values": values}:
            wanted = [label_text(label) for label in labels]
            return {"labels": [named(str(n), wanted) or n for n in names], "values": values}
    return saved


def _text(saved: Json) -> str:
    """A single word or number, however it was wrapped."""
    value = unlabelled(saved)
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return "" if isinstance(value, list) else str(value)


def _squeezed(text: str) -> str:
    return " ".join(label_text(text).replace("`", "").split()).strip("().")


def _whole(value: Array) -> bool:
    return bool((value == value.round()).all())
