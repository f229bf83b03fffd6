"""What a homework file says, checked as far as it can be without its data."""

import tomllib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from coursekit.errors import CoursekitError, suggestion
from coursekit.exercises.kinds import KINDS

FORMAT = 1

# The types that each setting may have, and how to say so.
Shape = tuple[tuple[type, ...], str]
TEXT: Shape = (str,), "text in quotes"
WHOLE: Shape = (int,), "a whole number"
LABEL: Shape = (str, int, float, bool), "a category's label"
TABLE: Shape = (dict,), "a table"
SEVERAL: Shape = (str, int, float, list), "one value, or a list of them"

SETTINGS = {
    **dict.fromkeys(["title", "data", "model", "weights", "case", "cases"], TEXT),
    **dict.fromkeys(["questions", "words", "reading"], TABLE),
    "format": WHOLE,
    "order": ((list,), "a list of the categories, lowest first"),
    "baseline": LABEL,
}
QUESTION = {"marks": WHOLE, "title": TEXT, "say": TEXT}
READING: dict[str, Shape] = {
    **dict.fromkeys(["text", "numbers", "merge", "skip", "keep"], SEVERAL),
    **dict.fromkeys(["sheet", "separator", "encoding"], TEXT),
    "missing": ((str, int, float, list, dict), "a list of marks, or a table of them by column"),
    "decimal": ((str, dict), '"." or ",", or a table of them by column'),
    "header": WHOLE,
    "row_names": ((bool, str), "true, or a name in quotes"),
}


class BadSetting(CoursekitError):
    """A fault in one setting. `keys` leads to it, as ("questions", "predict") does."""

    def __init__(self, cause: object, *keys: str) -> None:
        self.keys = keys
        super().__init__(str(cause))


@dataclass(frozen=True, kw_only=True)
class Settings:
    """A homework file's settings. See docs/homework.md."""

    data: str
    model: str
    title: str = ""
    order: list[object] = field(default_factory=list)
    baseline: object = None
    weights: str | None = None
    case: str = "case"
    cases: str = "cases"
    questions: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    words: Mapping[str, str] = field(default_factory=dict)
    reading: Mapping[str, Any] = field(default_factory=dict)


def text_of(path: Path) -> str:
    """A homework file's text."""
    try:
        return path.read_text(encoding="utf-8-sig")
    except FileNotFoundError:
        raise CoursekitError(f"There is no {path}. `coursekit homework` writes one.") from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise CoursekitError(f"{path.name}, line {line}: Save the file as UTF-8.") from None


def read_settings(text: str) -> Settings:
    """The settings in a homework file's text. Raises BadSetting."""
    try:
        written = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise BadSetting(
            f'{error}. Put text in straight quotes, as in "this", give each setting only once, '
            "and write a path with / and not \\."
        ) from None
    if isinstance(written.get("format"), int) and written["format"] > FORMAT:
        raise BadSetting("A later coursekit wrote this file. Upgrade coursekit.", "format")
    check(written, SETTINGS)
    check(written.get("reading", {}), READING, "reading")
    questions = written.get("questions", {})
    example = "a table such as { marks = 4 }, or { } for the usual marks"
    check(questions, dict.fromkeys(KINDS, ((dict,), example)), "questions")
    for name, options in questions.items():
        check(options, QUESTION, "questions", name)
    words = written.get("words", {})
    check(words, dict.fromkeys(words, TEXT), "words")

    for name, example in [("format", str(FORMAT)), ("data", '"votes.csv"'), ("model", '"y ~ x"')]:
        if name not in written:
            raise BadSetting(f"It needs a line such as {name} = {example}, above [questions].")
    if not questions:
        raise BadSetting("It lists no question under [questions].", "questions")
    if ("case" in written) != ("cases" in written):
        given = "case" if "case" in written else "cases"
        raise BadSetting("Give both case and cases: the word for one, and for several.", given)
    del written["format"]
    return Settings(**written)


def check(table: Mapping[str, object], shapes: Mapping[str, Shape], *keys: str) -> None:
    """Refuse a setting that is unknown, or whose value is of the wrong type."""
    for name, value in table.items():
        if name not in shapes:
            is_misplaced = keys and name in SETTINGS
            advice = "Move it above [questions]." if is_misplaced else suggestion(name, shapes)
            raise BadSetting(f"{name!r} means nothing here. {advice}", *keys, name)
        types, description = shapes[name]
        if type(value) not in types:
            raise BadSetting(f"{name} must be {description}.", *keys, name)


@contextmanager
def setting(*keys: str) -> Iterator[None]:
    """Lay any refusal at the door of this setting."""
    try:
        yield
    except BadSetting:
        raise
    except CoursekitError as refusal:
        raise BadSetting(refusal, *keys) from None


def line_of(text: str, keys: tuple[str, ...]) -> int | None:
    """The line that gives a setting: the first with which the file, cut off there, has it."""
    lines = text.split("\n")
    for count in range(1, len(lines) + 1 if keys else 0):
        try:
            found = tomllib.loads("\n".join(lines[:count]))
            for key in keys:
                found = found[key]
        except (tomllib.TOMLDecodeError, KeyError):
            continue
        return count
    return None
