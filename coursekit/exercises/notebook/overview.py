"""What a student has finished, which mistakes they repeat, and what to do next."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote

from coursekit.errors import CoursekitError
from coursekit.exercises.feedback import Link, Message
from coursekit.exercises.marking import mark_set
from coursekit.exercises.notebook.course_folder import COPY, CourseFolder, Slip, slips_in
from coursekit.exercises.saved.closed_set import QUESTIONS
from coursekit.exercises.saved.notebook import Saved, read_saved
from coursekit.exercises.sets import KEY, load_set
from coursekit.page import Block, Heading, Page, Paragraph, Table

FOLDERS = ("notebooks", "exercises")
MOST_MISTAKES = 5


@dataclass
class Work:
    """The work on one set, in all of its copies. Questions are known by their numbers."""

    file: Path  # The copy that was last worked in, from the course's folder.
    checked_at: float = 0
    is_begun: bool = False
    is_closed: bool = False
    core: set[int] = field(default_factory=set)
    further: set[int] = field(default_factory=set)
    done: set[int] = field(default_factory=set)
    slips: set[Slip] = field(default_factory=set)

    @property
    def is_finished(self) -> bool:
        return self.is_begun and self.core <= self.done

    def link(self, words: str) -> Link:
        name = self.file.as_posix()
        return Link(words, name, f"../{quote(name)}")


def progress(folder: str | Path | None = None) -> None:
    """Show what you have finished, which mistakes you repeat, and what to do next.

    It reads the sets that you have saved, and sends nothing anywhere.

    Args:
        folder: The folder that `coursekit lab` made. By default, the one that this notebook is in.

    Example:
        >>> from pathlib import Path
        >>> Path("my-course/exercises").mkdir(parents=True)
        >>> ck.exercises.progress("my-course")
        No answers are saved in this folder yet.
    """
    path = Path(folder or ".").expanduser().resolve()
    if path.name in FOLDERS:
        path = path.parent
    if not any((path / name).is_dir() for name in FOLDERS):
        raise CoursekitError(f"{path} holds no course. Name the folder that `coursekit lab` made.")
    Message(Page(*_overview(CourseFolder(path)))).show()


def _overview(folder: CourseFolder) -> Iterator[Block]:
    sets, faults = _work_in(folder)
    begun = [work for work in sets if work.is_begun]
    if begun:
        finished = sum(work.is_finished for work in sets)
        yield Heading(f"Sets finished: {finished} of {len(sets)}")
        yield Table(["Set", "Core questions", "Going further", ""], list(map(_row, begun)))
    else:
        yield Paragraph("No answers are saved in this folder yet.")
    yield from map(Paragraph, faults)
    waiting = [work for work in sets if work.is_closed and not work.is_begun]
    yield from (work.link("Homework that you have not begun here:") for work in waiting)
    yield from _repeated(folder, folder.slips().union(*(work.slips for work in sets)))
    if sets:
        yield Heading("Next")
        yield from _next_step(folder, sets)


def _work_in(folder: CourseFolder) -> tuple[list[Work], list[str]]:
    """Each set's work, in the course's order; and a line for each file that cannot be counted."""
    sets: dict[str, Work] = {}
    faults = []
    for file in sorted(folder.path.glob("exercises/[!.]*.ipynb"), key=_in_order):
        try:
            saved = read_saved(dict(json.loads(file.read_bytes())))
            if saved.set_name:
                is_closed = (file.parent / f"{saved.set_name}{QUESTIONS}").is_file()
                new = Work(file.relative_to(folder.path), is_closed=is_closed)
                _add(sets.setdefault(saved.set_name, new), folder, file, saved)
        except CoursekitError as fault:
            faults.append(f"{file.name} is not counted. {fault}")
        except (OSError, ValueError, TypeError):
            faults.append(f"{file.name} is not counted. It is not a whole notebook.")
    # An uploaded hand-in lands in whichever folder is on show.
    for file in [*folder.path.glob("[!.]*.ipynb"), *folder.path.glob("notebooks/[!.]*.ipynb")]:
        with suppress(CoursekitError, OSError, ValueError, TypeError):  # Most are not sets.
            saved = read_saved(dict(json.loads(file.read_bytes())))
            if saved.set_name and saved.set_name in sets:
                _add(sets[saved.set_name], folder, file, saved)
    return list(sets.values()), faults


def _in_order(file: Path) -> tuple[str, str]:
    """By the first number, so that 4 comes before 4b and 10. Sets that have none come last."""
    return re.sub(r"^\d+", lambda number: number[0].zfill(9), COPY.sub("", file.stem)), file.stem


def _add(work: Work, folder: CourseFolder, file: Path, saved: Saved) -> None:
    answered = {number for number, record in saved.records.items() if not record.blank}
    if not answered:
        return
    name = str(saved.set_name)
    if work.is_closed:
        work.core |= answered | {cell.question for cell in saved.answer_cells}
        work.done |= answered
    else:
        key = folder.path / "exercises" / f"{name}{KEY}"
        questions = load_set(key if key.is_file() else name)
        marks = mark_set(questions, saved.student, saved.records)
        for question, marked in zip(questions.questions, marks, strict=True):
            section = folder.section_for(question.seed)
            if section is None or section.is_core:
                work.core.add(question.number)
            elif not section.is_cut:
                work.further.add(question.number)
            if marked.solved:
                work.done.add(question.number)
            work.slips |= slips_in(question.seed, marked)
    if saved.checked_at >= work.checked_at:
        work.file, work.checked_at = file.relative_to(folder.path), saved.checked_at
    work.is_begun = True


def _row(work: Work) -> list[str]:
    def tally(numbers: set[int]) -> str:
        verb = "answered" if work.is_closed else "right"
        return f"{len(numbers & work.done)} of {len(numbers)} {verb}" if numbers else ""

    return [work.file.stem, tally(work.core), tally(work.further), "finished" * work.is_finished]


def _repeated(folder: CourseFolder, slips: set[Slip]) -> Iterator[Block]:
    counts = Counter((slip.name, slip.title) for slip in sorted(slips))
    repeated = [(mistake, n) for mistake, n in counts.most_common(MOST_MISTAKES) if n > 1]
    if repeated:
        yield Heading("Mistakes that you repeat")
    for (name, title), count in repeated:
        words = f"{title}, in {count} questions."
        yield folder.help_with(name, f"{words} See") or Paragraph(words)


def _next_step(folder: CourseFolder, sets: list[Work]) -> Iterator[Block]:
    """The first unfinished set, counting on from the one that was last worked in."""
    last = sets.index(max(sets, key=lambda work: work.checked_at))
    in_turn = sets[last:] + sets[:last]
    work = next((work for work in in_turn if not work.is_finished), None)
    further = next((work for work in in_turn if work.further - work.done), None)
    if work and work.is_begun:
        yield work.link(f"Go on with question {min(work.core - work.done)} of")
    elif work:
        lesson = folder.path / "notebooks" / work.file.name
        if lesson.is_file():
            address = f"../notebooks/{quote(lesson.name)}"
            yield Link("Read the core of", f"notebooks/{lesson.name}", address)
        yield work.link("Then do" if lesson.is_file() else "Begin")
    elif further:
        yield further.link(f"Go further, with question {min(further.further - further.done)} of")
    else:
        yield Paragraph("Every question is done. For fresh numbers, open a set with another ID.")
