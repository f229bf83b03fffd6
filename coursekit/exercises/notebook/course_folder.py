"""What a student's folder knows: the sections of its lessons, and the mistakes made so far."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from coursekit.course.sections import Section, read_sections
from coursekit.exercises.feedback import Link
from coursekit.exercises.marking import Marked

# A notebook keeps only the last check, in which a mistake has often been put right.
MISTAKES = ".coursekit/mistakes.jsonl"
COPY = re.compile(r"-((fresh|corrected|earlier)-|Copy)\d+$")


class Slip(NamedTuple):
    """A known mistake, made in one question."""

    seed: str
    name: str
    title: str


def slips_in(seed: str, marked: Marked) -> set[Slip]:
    mistakes = [verdict.mistake for verdict in marked.verdicts if verdict.mistake]
    return {Slip(seed, mistake.name, mistake.title) for mistake in mistakes}


@dataclass(frozen=True)
class CourseFolder:
    """A folder with notebooks/ and exercises/. Its links work from either."""

    path: Path

    @cached_property
    def sections(self) -> list[Section]:
        """In the course's order. Of a lesson's copies, the newest that has marks is used."""
        lessons: dict[str, list[Section]] = {}
        for file in sorted(self.path.glob("notebooks/[!._]*.ipynb"), key=_copies_last):
            with suppress(OSError, ValueError, LookupError, TypeError):  # no whole notebook
                name, sections = COPY.sub("", file.stem), read_sections(file)
                if not lessons.get(name) or "-corrected-" in file.stem:
                    lessons[name] = sections
        return [section for name in sorted(lessons) for section in lessons[name]]

    def section_for(self, seed: str) -> Section | None:
        """The last section that a question needs."""
        return next((each for each in self.sections if seed in each.questions), None)

    def need_of(self, seed: str) -> Link | None:
        """A line that says what a question needs, if a lesson lists it."""
        section = self.section_for(seed)
        if section is None:
            return None
        if section.is_cut:
            return Link(
                f"You can skip this question. It needs “{section.title}”, which is not in "
                "your course."
            )
        if section.is_core:
            return link_to(section, "This needs the lesson's core, as far as")
        return link_to(section, "This goes further than the lesson's core. It needs")

    def help_with(self, mistake: str, words: str) -> Link | None:
        """A link to the first section that puts right the mistake of this name."""
        found = [each for each in self.sections if mistake in each.mistakes and not each.is_cut]
        return link_to(found[0], words) if found else None

    def note(self, slips: set[Slip]) -> None:
        """Only a folder that `coursekit lab` made has a place for them."""
        new = sorted(slips - self.slips())
        if new:
            with suppress(OSError), (self.path / MISTAKES).open("a", encoding="utf-8") as file:
                file.writelines(f"{json.dumps(slip)}\n" for slip in new)

    def slips(self) -> set[Slip]:
        """Those that have been noted."""
        found = set()
        with suppress(OSError):
            for line in (self.path / MISTAKES).read_bytes().splitlines():
                with suppress(ValueError, TypeError):
                    found.add(Slip(*map(str, json.loads(line))))
        return found


def folder_around_set() -> CourseFolder | None:
    """That of the running notebook, if it is among a course's exercises."""
    here = Path.cwd()
    return CourseFolder(here.parent) if here.name == "exercises" else None


def link_to(section: Section, words: str) -> Link:
    # JupyterLab cannot find a heading that has a letter such as χ.
    place = f"cell-id={quote(section.cell_id)}" if section.cell_id else section.fragment
    address = f"../notebooks/{quote(section.lesson)}.ipynb#{place}"
    number = re.match(r"0*(\d+[a-z]?)\b", section.lesson)
    lesson = f"lesson {number[1]}" if number else section.lesson
    return Link(words, f"“{section.title}”, in {lesson}", address)


def _copies_last(file: Path) -> tuple[int, str]:
    return len(file.stem), file.stem
