"""NAME.draws.json: the draws that a key was handed out with, so that editing it changes none.

Which draws are fair depends on a question's tolerances and mistakes. So they are chosen once.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from coursekit.errors import CoursekitError
from coursekit.exercises.questions.problems import Kept, Question
from coursekit.exercises.saved.draw import VARIANTS

DRAWS = ".draws.json"


def draws_path(key: Path) -> Path:
    """The file beside a key."""
    return key.with_name(key.name.removesuffix(".key.py") + DRAWS)


def read_draws(key: Path, content: bytes) -> dict[str, Kept]:
    """Each question's draws, by the name of its function. An empty file has none."""
    try:
        kept = {
            name: Kept(
                each["ranges"],
                tuple(map(int, each["starts"].split())),
                {part: int(count) for part, count in each.get("options", {}).items()},
                each.get("shown", ""),
            )
            for name, each in json.loads(content or "{}").items()
        }
        if all(len(each.starts) == VARIANTS for each in kept.values()):
            return kept
    except (ValueError, LookupError, TypeError, AttributeError):
        pass
    raise CoursekitError(f"{draws_path(key)} is damaged. Restore it, or delete it.")


def draws_of(questions: Sequence[Question]) -> dict[str, Kept]:
    """The draws that these questions set."""
    return {question.seed.rpartition("/")[2]: question.draws() for question in questions}


def altered(questions: Sequence[Question]) -> list[str]:
    """A remark on each question whose right answers may not be those of its last hand-out."""
    return [
        f"Question {question.number} has other numbers or letters than when it last went out. A "
        "student who has answered it, and takes the new copy, must answer it again."
        for question in questions
        if question.kept and question.kept.shown not in ("", question.shown)
    ]


def blurred(key: Path, questions: Sequence[Question]) -> list[str]:
    """A remark on each question that was edited until some of its draws became unfair."""
    remarks = []
    afresh = f"If no student has them yet, delete {draws_path(key)} and run this again."
    for question in questions:
        if question.has_added_options():
            remarks.append(
                f"Question {question.number} keeps its right letters, so its new options always "
                f"come last. {afresh}"
            )
        if flaws := [flaw for v in range(VARIANTS) if (flaw := question.variant(v).flaw())]:
            remarks.append(
                f"Question {question.number} keeps the numbers that it was handed out with, though "
                f"for {len(flaws)} of its {VARIANTS} variants they are unfair: {flaws[0]}. {afresh}"
            )
    return remarks


def draws_file(draws: Mapping[str, Kept]) -> bytes:
    """The file's content."""
    listed = {
        name: each._asdict() | {"starts": " ".join(map(str, each.starts))}
        for name, each in draws.items()
    }
    return (json.dumps(listed, indent=1) + "\n").encode("utf-8")
