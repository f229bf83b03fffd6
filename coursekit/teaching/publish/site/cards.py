"""What the front page says of each lesson and set. A site keeps these between builds."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path

from coursekit.exercises.saved.closed_set import QUESTIONS
from coursekit.folders import Files, Folder
from coursekit.teaching.markdown import notebook_html
from coursekit.teaching.publish.lessons.lesson import Lesson
from coursekit.teaching.publish.pages.headings import sections, words_of
from coursekit.teaching.publish.syllabus.course import CONTENTS
from coursekit.teaching.publish.syllabus.renumbering import title_of

SET_CARDS = "assets/sets/"


@dataclass(frozen=True)
class Card:
    """A lesson's."""

    stem: str
    number: str
    title: str
    opening: str
    minutes: int
    exercise_data: Sequence[str] = ()
    lecturers_copy: str | None = None  # its digest: "" if there is none, and None from release 0.1
    names: Mapping[str, str] = field(default_factory=dict)  # as order.py gives them
    has_notes: bool = True  # Up to release 0.2, the students' deck had the speaker's notes.

    @staticmethod
    def path(stem: str) -> str:
        return f"assets/lessons/{stem}/entry.json"

    @classmethod
    def of(cls, lesson: Lesson, exercises: Files) -> "Card":
        html = "".join(piece.html for piece in lesson.pieces)
        cells = (re.findall(r"(?s)<p>.*?</p>", piece.html) for piece in lesson.pieces)
        paragraphs = next(filter(None, cells), [])[: 1 if lesson.stem == CONTENTS else 2]
        opening = words_of(lesson.maths.as_mathml(" ".join(paragraphs)))
        core = takewhile(lambda section: not section.goes_further, sections(html))
        minutes = sum(section.minutes for section in core)
        data = [name for name in exercises if not name.endswith((".ipynb", QUESTIONS))]
        return cls(
            lesson.stem, lesson.number, lesson.title, opening, minutes, data, has_notes=False
        )

    @property
    def label(self) -> str:
        return self.title if self.number in ("", "0") else f"{self.number}. {self.title}"

    def saved(self) -> Files:
        return {self.path(self.stem): json.dumps(vars(self)).encode()}


def cards_in(site: Folder) -> dict[str, Card]:
    """Those of the lessons that earlier builds published."""
    saved = {stem: Card.path(stem) for stem in site.written if site.is_ours(Card.path(stem))}
    return {stem: Card(**json.loads(site.read(name))) for stem, name in saved.items()}


@dataclass(frozen=True)
class SetCard:
    """That of a homework, or of any other set that does not go out with a lesson."""

    name: str
    title: str
    files: Sequence[str]  # what goes with its notebook
    names: Mapping[str, str]
    extra_under: str = ""  # its heading, if it was published by its path, and so is in no syllabus

    @staticmethod
    def owner(name: str) -> str:
        return f"exercises/{name}"

    @staticmethod
    def path(name: str) -> str:
        return f"{SET_CARDS}{name}.json"

    def saved(self) -> Files:
        return {self.path(self.name): json.dumps(vars(self)).encode()}


def set_cards_in(site: Folder) -> dict[str, SetCard]:
    paths = (SetCard.path(owner.removeprefix(SetCard.owner(""))) for owner in site.written)
    cards = (SetCard(**json.loads(site.read(path))) for path in paths if site.is_ours(path))
    return {card.name: card for card in cards}


def plain_title(notebook: Path) -> str:
    """A notebook's heading as text."""
    return re.sub(r"\\[()]", "$", words_of(notebook_html(f"# {title_of(notebook)}")))
