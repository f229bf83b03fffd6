"""Keep what a notebook says of other lessons and sets true, in a course with its own numbers.

In a source, "lesson 5" always means the lesson whose file has that number.
"""

import copy
import os
import posixpath
import re
from itertools import groupby
from pathlib import Path
from urllib.parse import quote, unquote

from nbformat import NotebookNode

from coursekit.course.files import read_notebook
from coursekit.course.shipped import shipped_course
from coursekit.errors import CoursekitError, listing
from coursekit.exercises.questions.key_notebook import as_markdown
from coursekit.exercises.saved.cells import markdown_of, tags_of
from coursekit.exercises.sets import load_set
from coursekit.teaching.publish.pages.headings import NUMBERED
from coursekit.teaching.publish.syllabus.course import Course, key_beside, number_of
from coursekit.teaching.publish.syllabus.shortening import core_alone, without_sentences

GAP = r"(?:[ \xa0]|&nbsp;|[ ]?\n[> ]*)"
N = r"\d{1,2}[a-z]?(?![^\W_]|[.,]\d{3}|\.\d|%)"
TO = rf"(?:{GAP}(?:to|through){GAP}|{GAP}?[–-]{GAP}?)"
SPAN = rf"{N}(?:{TO}{N})?"
NUMBERS = rf"{SPAN}(?:,{GAP}?{SPAN})*(?:,?{GAP}(?:and|or|&){GAP}{SPAN})?"
# "Lesson 3 of the regression course" is somebody else's.
MENTION = (
    rf"\b(?P<word>(?i:lesson))(?>(?i:s){GAP}(?P<many>{NUMBERS})"
    rf"|{GAP}(?P<one>{N}(?:{GAP}or{GAP}{N}|–{N})?))(?!{GAP}of{GAP}(?!this|the{GAP}course))"
)
MARKDOWN = re.compile(
    r"(?P<fence>```(?s:.*?)```)|`[^`\n]+`"
    r"|(?P<title>(?m:^# (?P<kind>Lesson |Exercises )?)\d+[a-z]?(?=\s*[.:·—–]\s| *$| *\n))"
    r'|(?<!!)\[(?P<text>[^\[\]]*)\]\((?P<to><[^>]*>|[^)\s]*)(?: +"[^"]*")?\)'
    rf"|\]\([^)]*\)|<[a-z][^<>\n]*=[^<>\n]*>|https?://\S+|{MENTION}"
)
# A pointer is a sentence that links to a lesson, or that has one as its subject or its object.
POINTER = re.compile(
    rf"\]\((?!\.\./)[^)]*\.ipynb|^\(?(?:See{GAP})?(?i:lessons?){GAP}{NUMBERS}{GAP}|^See{GAP}(?i:lesson)"
)
ASIDE = re.compile(rf" \((?:see{GAP})?\[?(?i:lessons?){GAP}{NUMBERS}(?:\]\([^)]*\))?\)")
CODE = re.compile(r"""(?m)(^ *\"\"\"(?s:.*?)\"\"\"|#.*)|\"\"\"(?s:.*?)\"\"\"|"[^"\n]*"|'[^'\n]*'""")
ADDRESS = re.compile(
    r"""(?:(?<=\]\(<)[^>#\n]+|(?<=href=["'])[^"'#\n]+|(?:(?<=\]\()|(?<=\]: ))[^<)\s#]+)"""
    r"\.(?:ipynb|toml)"
)
NEIGHBOURS = {
    -1: re.compile(r"(?i)\blast time\b|\b(last|previous) (lesson|week)\b"),
    1: re.compile(r"(?i)\bnext (time|lesson|week)\b"),
}


class References:
    """Rewords one notebook, and keeps note of what it refers to."""

    def __init__(self, course: Course, path: Path) -> None:
        self.course, self.path = course, path
        self.set = course.set_at(path)
        self.source = f"{'exercises' if self.set else 'notebooks'}/{path.name}"
        self.referred_to = {
            self.source
        }  # each lesson and set, by its source: "notebooks/NAME.ipynb"
        self.remarks: list[str] = []

    def notebook(self, notebook: NotebookNode) -> NotebookNode:
        """A copy in the course's numbers. Its links still lead to the sources."""
        if not self.course.syllabus:
            return notebook
        if self.course.cores_only and not self.set:
            notebook = core_alone(notebook)
        notebook, is_titled = copy.deepcopy(notebook), False
        for position, cell in enumerate(notebook.cells, start=1):
            self._remark_on(cell, position)
            if cell.cell_type == "code":
                cell.source = self._code(cell.source)
            else:
                cell.source = self.markdown(cell.source, has_title=not is_titled)
                is_titled = is_titled or bool(re.search(r"(?m)^# ", cell.source))
            for key in ("notes", "alt", "web"):
                if isinstance(cell.metadata.get(key), str):
                    cell.metadata[key] = self.markdown(cell.metadata[key])
        return notebook

    def markdown(self, text: str, has_title: bool = False) -> str:
        def reworded(found: re.Match[str]) -> str:
            if found["fence"]:
                return self._code(found[0])
            if found["title"]:
                return self._title(found) if has_title or found["kind"] else found[0]
            if found["to"]:
                return self._link(found)
            return self._mention(found) if found["word"] else found[0]

        if not self.course.syllabus:
            return text
        return MARKDOWN.sub(reworded, self.without_pointers(text))

    def without_pointers(self, text: str) -> str:
        """Less the brackets and the sentences that point to what the course leaves out."""
        text = ASIDE.sub(lambda it: "" if self._leads_outside(it[0]) else it[0], text)
        return without_sentences(text, self._is_needless)

    def _is_needless(self, sentence: str) -> bool:
        """Whether this is a pointer to what the course leaves out. A question's words all stay."""
        is_pointer = POINTER.search(sentence) and not self.set
        return bool(is_pointer) and self._leads_outside(sentence)

    def _leads_outside(self, words: str) -> bool:
        """Whether they refer to something that is left out, and to no set that is to be done."""
        trial = References(self.course, self.path)
        trial.referred_to.clear()
        for found in MARKDOWN.finditer(words):
            if found["to"]:
                trial._link(found)
            elif found["word"]:
                trial._mention(found)
        self.referred_to |= trial.referred_to
        paths = {self.course.folder / source for source in trial.referred_to}
        omitted = set(filter(self.course.leaves_out, paths))
        return bool(omitted) and not any(map(self.course.set_at, paths - omitted))

    def relinked(self, notebook: NotebookNode) -> NotebookNode:
        """A copy whose links lead to the files that students get."""

        def address(found: re.Match[str]) -> str:
            source = self._source_at(found[0])
            if not source or self.course.leaves_out(self.course.folder / source):
                return found[0]
            start = posixpath.dirname(self.source)
            return quote(posixpath.relpath(self.course.given_as(source), start))

        if not self.course.syllabus:
            return notebook
        notebook = copy.deepcopy(notebook)
        for cell in notebook.cells:
            if cell.cell_type == "markdown":
                cell.source = ADDRESS.sub(address, cell.source)
        return notebook

    def numbers(self, written: str) -> tuple[list[int], list[Path]] | None:
        """For "3 to 5, 8": their numbers here, and those omitted. None if any is unknown."""
        lessons: list[Path] = []
        for first, last in re.findall(rf"({N})(?:{TO}({N}))?", written):
            ends = [int(re.sub(r"\D", "", end)) for end in (first, last or first)]
            between = map(str, range(ends[0] + 1, ends[1] + last[-1:].isalpha()))
            if not all(self._numbered(end) for end in (first, last or first)):
                return None
            lessons += filter(None, map(self._numbered, [first, *between, last or first]))
        lessons = list(dict.fromkeys(lessons))
        self.referred_to |= {f"notebooks/{lesson.name}" for lesson in lessons}
        kept = (int(self.course.number(it.stem)) for it in lessons if it in self.course.lessons)
        return sorted(kept), [it for it in lessons if it not in self.course.lessons]

    def _numbered(self, number: str) -> Path | None:
        """A lecturer's own lesson may have taken the place, and the number, of an omitted one."""
        kept, omitted = (
            [lesson for lesson in lessons if number_of(lesson.stem) == number.lstrip("0")]
            for lessons in (self.course.lessons, self.course.omitted)
        )
        if len(kept) > 1:
            raise CoursekitError(
                f"{self.source} says 'lesson {number}', and {listing(it.stem for it in kept)} both "
                f"have that number. Give one of them another, such as {number}b."
            )
        return next(iter(kept + omitted), None)

    def _mention(self, found: re.Match[str]) -> str:
        written = found["many"] or found["one"]
        numbers = self.numbers(written)
        if not numbers:
            return found[0]
        kept, omitted = numbers
        joint = "or" if re.search(r"\bor\b", written) else "and"
        if not omitted and len(kept) == 1:
            return found[0].removesuffix(written) + str(kept[0])
        parts = [f"lesson{'s' * (len(kept) > 1)} {spans(kept, joint)}"] if kept else []
        words = f" {joint} ".join(parts + [_omitted(omitted, joint)] * bool(omitted))
        return _in_place_of(found["word"], words)

    def _title(self, found: re.Match[str]) -> str:
        kind = found["kind"] or ""
        if not self.set:
            return (
                found[0]
                if kind == "Exercises "
                else f"# {kind}{self.course.number(self.path.stem)}"
            )
        if not self.course.lesson_of(self.set):
            return found[0]
        number = self.course.set_number(self.set)
        return f"# {kind}{number}" if number else "# Exercises"

    def _link(self, found: re.Match[str]) -> str:
        text, end = found["text"], found[0].removeprefix(f"[{found['text']}")
        source = self._source_at(found["to"].strip("<>").partition("#")[0])
        if not source:
            return f"[{self.markdown(text)}{end}"
        self.referred_to.add(source)
        path, is_set = self.course.folder / source, source.startswith("exercises/")
        own = re.fullmatch(rf"((?i:lesson|exercises|set){GAP})?{number_of(path.stem) or N}", text)
        if self.course.leaves_out(path):
            if own:
                return _in_place_of(text, "an omitted set" if is_set else _omitted([path]))
            words = self.markdown(text)
            return words if words != text else f"{text} (not in this course)"
        number = self.course.set_number(path.stem) if is_set else self.course.number(path.stem)
        if own and number:
            return f"[{own[1] or ''}{number}{end}"
        if own and is_set and self.course.lesson_of(path.stem):
            return f"[{_in_place_of(text, 'the exercises')} “{title_of(path)}”{end}"
        return f"[{self.markdown(text)}{end}"

    def _source_at(self, address: str) -> str | None:
        path = Path(os.path.normpath(self.path.parent / unquote(address)))
        if self.course.set_at(path):
            return f"exercises/{path.stem}.ipynb"
        is_known = path in self.course.lessons or self.course.leaves_out(path)
        return f"{path.parent.name}/{path.name}" if is_known else None

    def _code(self, code: str) -> str:
        """Only comments and docstrings. Any other string may be a value in the data."""
        return CODE.sub(lambda it: re.sub(MENTION, self._mention, it[0]) if it[1] else it[0], code)

    def _remark_on(self, cell: NotebookNode, position: int) -> None:
        """On what cannot be reworded."""
        where = f"{self.source}, cell {position}"
        outputs = cell.get("outputs", [])
        shown = "\n".join(
            str(it.get("text") or it.get("data", {}).get("text/plain")) for it in outputs
        )
        for found in re.finditer(MENTION, shown):
            if self._mention(found) != found[0]:
                self.remarks.append(f"{where} prints {found[0]!r}. An output is not renumbered.")
        if self.path not in self.course.lessons:
            return
        for step, words in NEIGHBOURS.items():
            said = words.search(f"{cell.source}\n{cell.metadata.get('notes')}")
            if said and self._has_new_neighbour(step):
                self.remarks.append(
                    f"{where} says {said[0]!r}, which is now another lesson, or none."
                )

    def _has_new_neighbour(self, step: int) -> bool:
        number = number_of(self.path.stem)
        was = self._numbered(str(int(number) + step)) if number.isdigit() else None
        now = int(self.course.number(self.path.stem)) + step
        return was is not None and self.course.number(was.stem) != str(now)


def title_of(path: Path) -> str:
    """A lesson's or a set's heading, as Markdown, without its number."""
    key = key_beside(path)
    if key and not path.is_file():
        return as_markdown(load_set(key).title)
    for each in (path, shipped_course() / path.parent.name / path.name):
        for cell in read_notebook(each).cells if each.is_file() else []:
            heading = re.search(r"(?m)^# +(.+)", markdown_of(cell))
            if heading and "by-hand" not in tags_of(cell):
                return re.sub(f"^{NUMBERED}", "", heading[1].strip())
    return path.stem


def spans(numbers: list[int], joint: str = "") -> str:
    """Such as "1, 2 and 4 to 6"."""
    parts = []
    for _, pairs in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 and joint != "or" else run
    return _joined(parts, joint) if joint else ", ".join(parts)


def _omitted(lessons: list[Path], joint: str = "and") -> str:
    """Words that fit wherever "lesson 5" does, even before an apostrophe."""
    if len(lessons) > 3:
        return "several omitted lessons"
    titles = _joined([f"“{title_of(lesson)}”" for lesson in lessons], joint)
    return f"the omitted {titles} lesson{'s' * (len(lessons) > 1)}"


def _joined(parts: list[str], joint: str) -> str:
    return f" {joint} ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))


def _in_place_of(old: str, new: str) -> str:
    return new[0].upper() + new[1:] if old[0].isupper() else new
