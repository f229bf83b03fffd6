"""NAME.draws.json: each question as it was handed out, so that an edit to its key can be told.

Which draws are fair depends on a question's tolerances and mistakes. So they are chosen once.
The entries are in the order in which the questions went out, which gives them their numbers.
A field may be added if a reader can do without it.
"""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coursekit.errors import CoursekitError
from coursekit.exercises.saved.draw import VARIANTS

DRAWS = ".draws.json"


@dataclass(frozen=True)
class Edition:
    """A question's right answers. When they change, it has a new edition."""

    name: str = ""  # Its answer cells carry this. It tells nothing of the answers.
    answers: Mapping[str, tuple[float, ...]] = field(default_factory=dict)  # Their fingerprints.
    corrected: bool = False  # Whether an earlier edition had other answers.
    pinned: bool = False  # Whether they are known to be older than editions, as the course's are.


@dataclass(frozen=True)
class Kept:
    """The draws that a question was handed out with."""

    ranges: str  # A digest of what the question draws from. Another means another question.
    starts: tuple[int, ...]  # For each variant.
    options: Mapping[str, int]  # How many each choice had, so that one more moves no right letter.
    shown: str  # A digest of every variant's numbers and right letters, as they last went out.
    edition: Edition  # Before 0.3 there was none, so it has no name.


def draws_path(key: Path) -> Path:
    """The file beside a key, or beside a homework's TOML file."""
    return key.with_name(key.stem.removesuffix(".key") + DRAWS)


def read_draws(key: Path, content: bytes) -> dict[str, Kept]:
    """Each question's draws, by the name of its function. An empty file has none."""
    try:
        return {name: _kept(each) for name, each in json.loads(content or "{}").items()}
    except (ValueError, LookupError, TypeError, AttributeError):
        raise CoursekitError(f"{draws_path(key)} is damaged. Restore it, or delete it.") from None


def draws_file(draws: Mapping[str, Kept]) -> bytes:
    """The file's content."""
    listed = {name: _as_json(each) for name, each in draws.items()}
    return (json.dumps(listed, indent=1) + "\n").encode("utf-8")


def _kept(saved: Mapping[str, Any]) -> Kept:
    starts = tuple(map(int, saved["starts"].split()))
    if len(starts) != VARIANTS:
        raise ValueError("There is not one for each variant.")
    options = {part: int(count) for part, count in saved.get("options", {}).items()}
    edition = Edition(
        name=saved.get("edition", ""),
        answers={part: _each_variant(text) for part, text in saved.get("answers", {}).items()},
        corrected=saved.get("corrected", False),
        pinned=saved.get("pinned", False),
    )
    return Kept(saved["ranges"], starts, options, saved.get("shown", ""), edition)


def _each_variant(text: str) -> tuple[float, ...]:
    values = tuple(map(float, text.split()))
    if len(values) not in (1, VARIANTS):
        raise ValueError("There is not one for each variant.")
    return values * (VARIANTS // len(values))


def _as_json(kept: Kept) -> dict[str, object]:
    return {
        "ranges": kept.ranges,
        "starts": " ".join(map(str, kept.starts)),
        "options": kept.options,
        "shown": kept.shown,
        "edition": kept.edition.name,
        "corrected": kept.edition.corrected,
        "pinned": kept.edition.pinned,
        "answers": {part: _as_text(values) for part, values in kept.edition.answers.items()},
    }


def _as_text(values: tuple[float, ...]) -> str:
    """One number stands for all the variants, if they share it."""
    written = values[:1] if len(set(values)) == 1 else values
    return " ".join(f"{value:.15g}" for value in written)
