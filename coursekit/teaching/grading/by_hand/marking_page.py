"""marking.html: all the answers to each question, and every file and student, for a person."""

import json
from base64 import b64encode
from collections.abc import Collection, Sequence
from contextlib import suppress
from hashlib import sha256

from coursekit.exercises.marking import Marked, Verdict
from coursekit.exercises.panels import Picture
from coursekit.exercises.parts.by_hand import ByHand
from coursekit.exercises.parts.part import Slot
from coursekit.exercises.questions.problems import Problem
from coursekit.exercises.saved.answers import Unusable
from coursekit.folders import Files
from coursekit.teaching.grading.by_hand.rulings import Case
from coursekit.teaching.grading.by_hand.same_work import answer_digests
from coursekit.teaching.grading.grades import Grade, Review
from coursekit.teaching.grading.reports.pages import page_names
from coursekit.teaching.grading.reports.rendering import (
    TEMPLATES,
    line_html,
    question_html,
    right_html,
    shown_html,
    working_html,
)

Data = dict[str, object]


def marking_files(
    grades: Sequence[Grade], cases: Sequence[Case], merged: Collection[str], command: str
) -> Files:
    """The page and its plots. `merged` names the page's edits that have been taken in."""
    view = View()
    for grade, page in zip(grades, page_names(grades), strict=True):
        if grade.marked:
            view.add(grade, page)
    data = {
        "sets": [view.sets[name] for name in sorted(view.sets)],
        "variants": view.variants,
        "html": list(view.html),
        "cases": [_case(case) for case in cases],
        "outOf": max((grade.out_of or 0 for grade in grades), default=0),
        "merged": sorted(merged),
        "command": command,
    }
    script = TEMPLATES.get_template("marking.js").render()
    page = TEMPLATES.get_template("marking.html").render(
        # With no "<" in it, nothing that a student wrote can end the element that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_digest=b64encode(sha256(script.encode("utf-8")).digest()).decode("ascii"),
    )
    return view.plots | {"marking.html": page.encode("utf-8", "replace")}


def _case(case: Case) -> Data:
    decisions = [row.decision.as_text() for row in case.rulings]
    return case._asdict() | {"rulings": decisions}


class View:
    """What the page's script reads. Markup is the key's alone, and each piece is listed once."""

    def __init__(self) -> None:
        self.sets: dict[str, Data] = {}
        self.variants: list[Data] = []
        self.html: dict[str, int] = {}
        self.plots: Files = {}
        self._hand_ins: dict[str, list[Data]] = {}
        self._places: dict[Problem, int] = {}

    def add(self, grade: Grade, page: str) -> None:
        name = grade.set_name
        if name not in self.sets:
            questions = [self._heading(grade, question) for question in grade.marked]
            self._hand_ins[name] = []
            self.sets[name] = {
                "name": name,
                "questions": questions,
                "handIns": self._hand_ins[name],
            }
        self._hand_ins[name].append(
            {
                "student": grade.student,
                "person": grade.person,
                "file": grade.file,
                "page": page,
                "identity": grade.identity,
                "flags": [flag for flag in grade.flags if flag not in grade.held],
                "questions": [self._question(grade, question) for question in grade.marked],
            }
        )

    def _heading(self, grade: Grade, question: Marked) -> Data:
        assert grade.questions
        text = self._listed(question_html(grade.questions, question.number))
        parts = question.problem.parts
        about = [{"name": part.name, "outOf": part.marks, "byHand": part.by_hand} for part in parts]
        return {"title": question.title, "text": text, "parts": about}

    def _question(self, grade: Grade, question: Marked) -> Data:
        parts = zip(question.verdicts, question.problem.prompt.slots, strict=True)
        texts = [question.unrecorded, grade.evidence.get(question.number)]
        if grade.output.get(question.number):
            texts.append(f"Its output:\n{grade.output[question.number]}")
        return {
            "variant": self._variant(question.problem),
            "also": "\n\n".join(filter(None, texts)),
            "stale": question.stale,
            "answers": [self._answer(grade, question, verdict, slot) for verdict, slot in parts],
        }

    def _answer(self, grade: Grade, question: Marked, verdict: Verdict, slot: Slot) -> Data:
        place = question.number, verdict.part
        review = grade.reviews.get(place) or Review(None, verdict, [])
        unaided = review.automatic
        answer: Data = {
            "digest": answer_digests(grade, question, verdict)[0],
            "automatic": None if unaided.waiting else unaided.score,
            "text": verdict.answer,
            "said": ""
            if verdict.status == "recorded" or question.stale
            else verdict.message[:1000],
        }
        if verdict.doubt:
            answer["held"] = verdict.doubt
        if verdict.doubt and isinstance(verdict.saved, str):
            answer["text"] = verdict.saved[:1000]  # Whole, and with the letter that they chose.
        if place in grade.elsewhere:
            answer["elsewhere"] = True
            answer["said"] = "Another of their files answers this, and is the one that counts."
        if slot.by_hand and verdict.saved is not None:
            with suppress(Unusable):
                work = slot.work(verdict.saved)
                answer |= {"plot": self._plot(work)} if slot.is_drawn else {"text": work.text()}
        if review.decisions:
            answer["decisions"] = [decision.as_text() for decision in review.decisions]
            answer["status"] = review.status
        return answer

    def _variant(self, problem: Problem) -> int:
        if problem not in self._places:
            self._places[problem] = len(self.variants)
            self.variants.append(
                {
                    "shown": self._listed(shown_html(problem)),
                    "working": self._listed(working_html(problem)),
                    "parts": [self._guide(problem, place) for place in range(len(problem.parts))],
                }
            )
        return self._places[problem]

    def _guide(self, problem: Problem, place: int) -> Data:
        part, slot = problem.parts[place], problem.prompt.slots[place]
        options = "".join(f"<li>{line_html(option)}</li>" for option in slot.options)
        asks = line_html(part.asks) + (f'<ol type="a">{options}</ol>' if options else "")
        if not isinstance(part, ByHand):
            return {
                "asks": self._listed(asks),
                "model": self._listed(right_html(problem, part.name)),
            }
        scheme = [(self._listed(line_html(point)), marks) for point, marks in part.scheme.items()]
        return {
            "asks": self._listed(asks),
            "scheme": scheme,
            "model": self._listed("".join(map(line_html, part.paragraphs))),
            "plot": self._plot(part.picture),
        }

    def _listed(self, html: str) -> int:
        return self.html.setdefault(html, len(self.html))

    def _plot(self, picture: object) -> str | None:
        """A file of its own, so that a large class's page still opens at once."""
        if not isinstance(picture, Picture):
            return None
        name = f"plots/{sha256(picture.png).hexdigest()[:16]}.png"
        self.plots[name] = picture.png
        return name
