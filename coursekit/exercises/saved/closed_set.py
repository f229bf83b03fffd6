"""NAME.questions.json: every variant's prompts as data, so that a closed set needs no key."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from pathlib import Path
from typing import Any

from coursekit.errors import CoursekitError
from coursekit.exercises.parts.part import Slot, slot_class
from coursekit.exercises.questions.calculator import needs
from coursekit.exercises.questions.problems import Need
from coursekit.exercises.questions.prompts import Prompt
from coursekit.exercises.saved.draw import VARIANTS, variant_of
from coursekit.exercises.saved.records import Record
from coursekit.exercises.sets import QuestionSet

QUESTIONS = ".questions.json"
FORMAT = 2


def closed_questions(
    questions: QuestionSet, student: str | None = None, records: Mapping[int, Record] | None = None
) -> str:
    """The text of NAME.questions.json: for any ID, or for one, with the numbers of its records."""
    listed = []
    # A practice page is made from this file alone, and must know which questions it can put.
    needed = needs(questions) if student is None else {}
    for question in questions.questions:
        if student is None:
            prompts = {variant: question.variant(variant).prompt for variant in range(VARIANTS)}
        else:
            record = (records or {}).get(question.number)
            problem = questions.problem(question.number, student, record)
            prompts = {variant_of(student, question.seed): problem.prompt}
        need = needed.get(question.number)
        listed.append({"seed": question.seed, "needs": need, "variants": _as_json(prompts)})
    whole = {"format": FORMAT, "data": questions.data_digest, "questions": listed}
    return json.dumps(whole, ensure_ascii=False)


def closed_prompts(path: Path, student: str) -> tuple[list[Prompt], str]:
    """One student's prompts from such a file, and the digest of the data that it was made with."""
    with _opened(path.name, path.read_bytes()) as whole:
        prompts = [_prompt(each, variant_of(student, each["seed"])) for each in whole["questions"]]
        return prompts, str(whole.get("data", ""))


def read_closed(content: bytes) -> list[tuple[str, Need, list[Prompt]]]:
    """Each question's seed, what it needs, and the prompt of every variant."""
    with _opened("its questions file", content) as whole:
        if all(each.get("needs") for each in whole["questions"]):
            return [
                (each["seed"], each["needs"], [_prompt(each, v) for v in range(VARIANTS)])
                for each in whole["questions"]
            ]
    raise CoursekitError("release 0.1 made it. Run `coursekit exercises --closed` again.")


@contextmanager
def _opened(name: str, content: bytes) -> Iterator[dict[str, Any]]:
    try:
        whole = json.loads(content)
        if whole["format"] <= FORMAT:
            yield whole
            return
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise CoursekitError(f"{name} is damaged. Download it again.") from error
    except ImportError:
        pass  # It has a kind of part that came later.
    raise CoursekitError(f"A newer coursekit made {name}. Upgrade yours.")


def _as_json(prompts: Mapping[int, Prompt]) -> dict[int, object]:
    across_variants = list(zip(*(prompt.slots for prompt in prompts.values()), strict=True))
    variants: dict[int, object] = {}
    for variant, prompt in prompts.items():
        pairs = zip(prompt.slots, across_variants, strict=True)
        slots = [_slot_as_json(slot.among_variants(others, prompt.words)) for slot, others in pairs]
        put = {"title": prompt.title, "shown": prompt.shown, "given": prompt.given}
        variants[variant] = {**put, "slots": slots}
    return variants


def _slot_as_json(slot: Slot) -> dict[str, object]:
    return {"kind": slot.kind} | {each.name: getattr(slot, each.name) for each in fields(slot)}


def _prompt(question: Mapping[str, Any], variant: int) -> Prompt:
    prompt = question["variants"][str(variant)]
    forms = question.get("forms", {}).get(str(variant), {})
    slots = []
    for saved in prompt["slots"]:
        slot = dict(saved) if "kind" in saved else _from_format_1(saved, forms.get(saved["name"]))
        slots.append(slot_class(slot.pop("kind"))(**slot))
    return Prompt(prompt["title"], prompt["shown"], prompt["given"], slots)


def _from_format_1(slot: Mapping[str, Any], form: Mapping[str, Any] | None) -> dict[str, Any]:
    """There a slot's kind shows only in which fields are filled. Release 0.1 wrote no forms."""
    common = {key: slot[key] for key in ("name", "asks", "marks", "options", "precision")}
    if slot["trials"]:
        return common | {
            "kind": "function",
            "arguments": slot["arguments"],
            "trials": slot["trials"],
        }
    if slot["options"]:
        return common | {"kind": "choice"}
    if form is None:  # With no precision, it is a count or a label. An open list takes both.
        return common | (
            {"kind": "number"} if slot["precision"] else {"kind": "label", "among": []}
        )
    if form["kind"]:
        return common | {"kind": form["kind"]}
    if form["among"]:
        return common | {"kind": "label", "among": form["among"]}
    return common | {"kind": "number", "shape": form["shape"]}
