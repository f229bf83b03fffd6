"""A closed set: every variant's prompts as data, so that a hand-out needs no key."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path

from coursekit.errors import CoursekitError
from coursekit.exercises.draw import VARIANTS, variant_of
from coursekit.exercises.prompts import Prompt, Slot
from coursekit.exercises.records import FORMAT
from coursekit.exercises.sets import QuestionSet

QUESTIONS = ".questions.json"


def closed_questions(questions: QuestionSet, students: Iterable[str] | None = None) -> str:
    """The text of NAME.questions.json, for any ID or only for these."""
    ids = None if students is None else list(students)
    listed = []
    for question in questions.questions:
        variants = range(VARIANTS) if ids is None else [variant_of(s, question.seed) for s in ids]
        prompts = {variant: asdict(question.variant(variant).prompt) for variant in variants}
        listed.append({"seed": question.seed, "variants": prompts})
    return json.dumps({"format": FORMAT, "questions": listed}, ensure_ascii=False)


def closed_prompts(path: Path, student: str) -> list[Prompt]:
    """One student's prompts, from such a file."""
    try:
        listed = json.loads(path.read_text(encoding="utf-8"))["questions"]
        own = [each["variants"][str(variant_of(student, each["seed"]))] for each in listed]
        return [Prompt(**p | {"slots": [Slot(**slot) for slot in p["slots"]]}) for p in own]
    except (ValueError, LookupError, TypeError) as error:
        raise CoursekitError(f"{path.name} is damaged. Download it again.") from error
