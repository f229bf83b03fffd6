"""A closed set: every variant's prompts as data, so that a hand-out needs no key."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

from coursekit.errors import CoursekitError
from coursekit.exercises.questions.calculator import Need, needs
from coursekit.exercises.questions.prompts import Form, Prompt, Slot
from coursekit.exercises.saved.draw import VARIANTS, variant_of
from coursekit.exercises.saved.records import FORMAT, Record
from coursekit.exercises.sets import QuestionSet

QUESTIONS = ".questions.json"


def closed_questions(
    questions: QuestionSet, student: str | None = None, records: Mapping[int, Record] | None = None
) -> str:
    """The text of NAME.questions.json: for any ID, or for one, with the numbers of its records."""
    listed = []
    # A practice page is made from this file alone, and must know which questions it can put.
    judged = needs(questions) if student is None and questions.notebook.is_file() else {}
    for question in questions.questions:
        if student is None:
            prompts = {variant: question.variant(variant).prompt for variant in range(VARIANTS)}
        else:
            record = (records or {}).get(question.number)
            problem = questions.problem(question.number, student, record)
            prompts = {variant_of(student, question.seed): problem.prompt}
        listed.append(
            {"seed": question.seed, "needs": judged.get(question.number), **_as_json(prompts)}
        )
    whole = {"format": FORMAT, "data": questions.data_digest, "questions": listed}
    return json.dumps(whole, ensure_ascii=False)


def closed_prompts(path: Path, student: str) -> tuple[list[Prompt], str]:
    """One student's prompts from such a file, and the digest of the data that it was made with."""
    with _unless_damaged(path.name):
        whole = json.loads(path.read_text(encoding="utf-8"))
        prompts = [_prompt(each, variant_of(student, each["seed"])) for each in whole["questions"]]
        return prompts, str(whole.get("data", ""))


def read_closed(content: bytes) -> list[tuple[str, Need, list[Prompt]]]:
    """Each question's seed, what it needs, and the prompt of every variant."""
    with _unless_damaged("its questions file"):
        listed = json.loads(content)["questions"]
        if all(each.get("needs") for each in listed):
            return [
                (each["seed"], each["needs"], [_prompt(each, v) for v in range(VARIANTS)])
                for each in listed
            ]
    raise CoursekitError("release 0.1 made it. Run `coursekit exercises --closed` again.")


@contextmanager
def _unless_damaged(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise CoursekitError(f"{name} is damaged. Download it again.") from error


def _prompt(question: Mapping[str, Any], variant: int) -> Prompt:
    prompt = question["variants"][str(variant)]
    forms = question.get("forms", {}).get(str(variant), {})
    slots = [Slot(**slot, form=Form(**forms.get(slot["name"], {}))) for slot in prompt["slots"]]
    return Prompt(**prompt | {"slots": slots})


def _as_json(prompts: Mapping[int, Prompt]) -> dict[str, object]:
    """The forms go beside the prompts, where release 0.1 passes over them."""
    variants = {variant: asdict(prompt) for variant, prompt in prompts.items()}
    forms = {
        variant: {slot["name"]: slot.pop("form") for slot in prompt["slots"]}
        for variant, prompt in variants.items()
    }
    for name in next(iter(forms.values())):
        # A length that differs from student to student may be part of the answer.
        if len({str(own[name]["shape"]) for own in forms.values()}) > 1:
            for own in forms.values():
                own[name]["shape"] = None
    return {"variants": variants, "forms": forms}
