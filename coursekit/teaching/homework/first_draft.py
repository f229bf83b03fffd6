"""The homework file as `coursekit homework` writes it, for the lecturer to cut down."""

import json
import re
import textwrap
from collections.abc import Iterator, Mapping
from pathlib import Path

from coursekit.course.catalogue import BAD_PART
from coursekit.display.formatting import counted
from coursekit.errors import CoursekitError, as_typed, listing
from coursekit.exercises.kinds import KINDS, Study
from coursekit.exercises.kinds.common.kind import Unsuitable
from coursekit.exercises.kinds.homework_file.settings import FORMAT, Settings
from coursekit.exercises.questions.prompts import digest
from coursekit.exercises.saved.draws_file import DRAWS
from coursekit.exercises.sets import KEY
from coursekit.models.fit import Fit, sample_of

SEAL = "\n# By this mark, `coursekit homework` can tell whether the file has been edited: "
MOST_CODES = 7
NOTES = {"distributions": "needs z or χ²", "notebook": "needs Python"}
HANDS_OUT = "gives students the model's columns of every real row"


def refuse_to_replace(path: Path) -> None:
    """Refuse a place that is unfit for a set, or holds anything but an untouched first draft."""
    is_taken = path.stem.casefold() == "course" or BAD_PART.fullmatch(path.name)
    if is_taken or not re.fullmatch(r"\w[\w. -]*", path.stem):
        raise CoursekitError(f"A set cannot be called {path.stem!r}. Give a name such as quiz/hw1.")
    if path.with_name(path.stem + KEY).exists():
        obstacle = f"{path.with_name(path.stem + KEY)} is a set of that name"
    elif path.with_name(path.stem + DRAWS).exists():
        obstacle = f"{path} has been handed out, and grading needs it as it is"
    elif path.exists() and not _is_untouched(path.read_text("utf-8", errors="replace")):
        obstacle = f"{path} has been edited"
    else:
        return
    raise CoursekitError(f"Nothing was written: {obstacle}. Choose another name.")


def try_every_kind(study: Study) -> tuple[dict[str, int], dict[str, str]]:
    """The marks of each kind that suits a study, and the reason for each that its data rule out."""
    marks, reasons = {}, {}
    for name, kind in KINDS.items():
        if study.model not in kind.models:
            continue
        try:
            marks[name] = sum(part.marks for part in kind.example(study).parts)
        except Unsuitable as reason:
            reasons[name] = str(reason)
    if not marks:
        raise CoursekitError("\n".join(["No question suits this model.", *_left_out(reasons)]))
    return marks, reasons


def text(
    name: str,
    data: str,
    settings: Settings,
    study: Study,
    marks: Mapping[str, int],
    reasons: Mapping[str, str],
) -> str:
    """The file, with every question that suits the model."""
    top: dict[str, object] = {"format": FORMAT, "title": name, "data": data, "model": study.formula}
    if study.is_ordinal:
        top["order"] = study.categories
    else:
        top["baseline"] = study.categories[0]
    if settings.weights:
        top["weights"] = settings.weights
    lines = list(_assignments(top))
    lines += ['case = "case"    # What to call one row, such as "voter",']
    lines += ['cases = "cases"  # and several.']

    lines += ["", "# Delete or reorder these lines as you like. To add words of your own, write"]
    lines += ['# { marks = 4, title = "A heading", say = "An opening sentence." }', "[questions]"]
    for kind, worth in marks.items():
        line = f"{kind} = {{ marks = {worth} }}"
        if KINDS[kind].files:
            lines.append(f"# The next question {HANDS_OUT}. To set it, remove its #.")
            line = f"# {line}"
        note = NOTES.get(KINDS[kind].needs)
        lines.append(f"{line:42}# {KINDS[kind].title}" + (f" ({note})" if note else ""))
    for sentence in _left_out(reasons):
        printable = "".join(filter(str.isprintable, sentence))
        lines += textwrap.wrap(printable, 96, initial_indent="# ", subsequent_indent="#   ")

    lines += [
        "",
        '# What each variable is, to end the sentence "Here age is ...". Any may be empty.',
    ]
    lines += ["[words]", *_assignments(dict.fromkeys([study.outcome, *study.predictors], ""))]
    if settings.reading:
        lines += ["", "[reading]", *_assignments(settings.reading)]
    body = "\n".join(lines) + "\n"
    return f"{body}{SEAL}{digest(body)}\n"


def report(
    path: Path, fit: Fit, study: Study, marks: Mapping[str, int], reasons: Mapping[str, str]
) -> Iterator[str]:
    """What the command says when it has written the file."""
    if study.is_ordinal:
        model = f"proportional odds for {' < '.join(study.categories)}"
    elif study.model == "binary":
        model = f"logistic, for {study.categories[1]!r} against {study.categories[0]!r}"
    else:
        model = f"multinomial, with baseline {study.categories[0]!r} (if ordered, use --order)"
    yield f"The model is {model}. It is fitted to {study.n:,} cases."
    if fit.dropped:
        yield f"Rows left out for a gap in {listing(fit.dropped)}: {sample_of(fit).rows_dropped:,}."
    for name in (term.name for term in study.terms if term.form == "number"):
        if name in study.predictors and 2 < fit.data[name].nunique() <= MOST_CODES:
            yield f"{name!r} is taken as a number. If it holds codes, write it in C( )."
    yield from _left_out(reasons)
    turned_off = [name for name in marks if KINDS[name].files]
    for name in turned_off:
        yield f"{name} is turned off in the file, because it {HANDS_OUT}."
    count = counted(len(marks) - len(turned_off), "question")
    yield f"{path} lists {count}. Keep those you want. Then:"
    yield f"  coursekit publish {as_typed(path)} --out site"


def _left_out(reasons: Mapping[str, str]) -> Iterator[str]:
    for reason in dict.fromkeys(reasons.values()):
        names = ", ".join(name for name in reasons if reasons[name] == reason)
        yield f"Left out {names}: {reason}."


def _is_untouched(text: str) -> bool:
    body, _, seal = text.rpartition(SEAL)
    return seal.strip() == digest(body)


def _assignments(table: Mapping[str, object]) -> Iterator[str]:
    for name, value in table.items():
        key = name if re.fullmatch(r"[A-Za-z0-9_-]+", str(name)) else _toml(str(name))
        yield f"{key} = {_toml(value)}"


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return "{ " + ", ".join(_assignments(value)) + " }"
    if isinstance(value, list | tuple | set):
        return "[" + ", ".join(map(_toml, value)) + "]"
    # JSON spells a string, a number and a truth value as TOML does, but for one character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
