"""marking.html: all the answers to each question, for a person to mark. See docs/marking.md."""

import json
from base64 import b64encode
from collections.abc import Sequence
from contextlib import suppress
from hashlib import sha256

from coursekit.exercises.marking import Marked, Verdict
from coursekit.exercises.panels import Picture
from coursekit.exercises.parts.by_hand import ByHand
from coursekit.exercises.parts.part import Slot
from coursekit.exercises.questions.problems import Problem
from coursekit.exercises.saved.answers import Unusable
from coursekit.teaching.grading.by_hand.identity import Owner, answer_print, owners_of
from coursekit.teaching.grading.grades import Grade, Reading
from coursekit.teaching.grading.reports.question_text import question_html
from coursekit.teaching.grading.reports.rendering import (
    TEMPLATES,
    line_html,
    scheme_html,
    shown_html,
    working_html,
)

Data = dict[str, object]


def marking_files(grades: Sequence[Grade], pages: Sequence[str]) -> dict[str, bytes]:
    """The page and its plots, by name. `pages` names each grade's feedback."""
    view = View()
    marked = [(grade, page) for grade, page in zip(grades, pages, strict=True) if grade.marked]
    for (grade, page), owner in zip(marked, owners_of([g for g, _ in marked]), strict=True):
        view.add(grade, owner, page)
    data = {
        "sets": [view.sets[name] for name in sorted(view.sets)],
        "variants": view.variants,
        "html": list(view.html),
        "merged": sorted({name for grade in grades for name in grade.saves}),
    }
    script = TEMPLATES.get_template("marking.js").render()
    page = TEMPLATES.get_template("marking.html").render(
        # With no "<" in it, nothing that a student wrote can end the element that holds it.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_digest=b64encode(sha256(script.encode("utf-8")).digest()).decode("ascii"),
    )
    return view.plots | {"marking.html": page.encode("utf-8", "replace")}


class View:
    """What the page's script reads. Markup is the key's alone, and each piece is listed once."""

    def __init__(self) -> None:
        self.sets: dict[str, dict[str, list[object] | str]] = {}
        self.variants: list[Data] = []
        self.html: dict[str, int] = {}
        self.plots: dict[str, bytes] = {}
        self._hand_ins: dict[str, list[object]] = {}
        self._places: dict[Problem, int] = {}

    def add(self, grade: Grade, owner: Owner, page: str) -> None:
        assert grade.questions
        if (name := grade.questions.name) not in self.sets:
            questions: list[object] = [
                {
                    "title": question.title,
                    "text": self._listed(question_html(grade.questions, question.number)),
                    "parts": [
                        {"name": part.name, "outOf": part.marks, "byHand": part.by_hand}
                        for part in question.problem.parts
                    ],
                }
                for question in grade.marked
            ]
            hand_ins = self._hand_ins[name] = []
            self.sets[name] = {"name": name, "questions": questions, "handIns": hand_ins}
        self._hand_ins[name].append(
            {
                "student": grade.student,
                "person": grade.person,
                "file": grade.file,
                "page": page,
                "owner": "-".join(owner),
                "flags": list(grade.flags),
                "questions": [self._question(grade, question) for question in grade.marked],
            }
        )

    def _question(self, grade: Grade, question: Marked) -> Data:
        parts = zip(question.verdicts, question.problem.prompt.slots, strict=True)
        return {
            "variant": self._variant(question.problem),
            "aside": question.aside,
            "unrun": question.number in grade.unrun,
            "answers": [self._answer(grade, question, *part) for part in parts],
        }

    def _answer(self, grade: Grade, question: Marked, verdict: Verdict, slot: Slot) -> Data:
        reading = grade.readings.get((question.number, verdict.part)) or Reading(None, verdict, [])
        unaided = reading.automatic
        answer: Data = {
            "print": answer_print(grade, question, verdict),
            "automatic": None if unaided.waiting else unaided.score,
            "text": verdict.answer,
            "said": "" if verdict.status == "recorded" else verdict.message[:1000],
        }
        if (question.number, verdict.part) in grade.elsewhere:
            answer["said"] = "Another of their files answers this, and is the one that counts."
        if slot.by_hand and verdict.saved is not None:
            with suppress(Unusable):
                work = slot.work(verdict.saved)
                is_plot = isinstance(work, Picture)
                answer |= {"plot": self._plot(work)} if is_plot else {"text": work.text()}
        if reading.decisions:
            answer |= {"decisions": reading.decisions, "status": reading.status}
        return answer

    def _variant(self, problem: Problem) -> int:
        if problem not in self._places:
            self._places[problem] = len(self.variants)
            parts = []
            for part, slot in zip(problem.parts, problem.prompt.slots, strict=True):
                options = "".join(f"<li>{line_html(option)}</li>" for option in slot.options)
                asks = line_html(part.asks) + (options and f'<ol type="a">{options}</ol>')
                about: Data = {"asks": self._listed(asks)}
                if isinstance(part, ByHand):
                    model = "".join(map(line_html, part.paragraphs))
                    about |= {"scheme": self._listed(scheme_html(part))}
                    about |= {"model": self._listed(model), "plot": self._plot(part.picture)}
                parts.append(about)
            shown, working = map(self._listed, (shown_html(problem), working_html(problem)))
            self.variants.append({"shown": shown, "working": working, "parts": parts})
        return self._places[problem]

    def _listed(self, html: str) -> int:
        return self.html.setdefault(html, len(self.html))

    def _plot(self, picture: object) -> str | None:
        """A file of its own, so that a large class's page still opens at once."""
        if not isinstance(picture, Picture):
            return None
        name = f"plots/{sha256(picture.png).hexdigest()[:16]}.png"
        self.plots[name] = picture.png
        return name
