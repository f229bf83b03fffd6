"""practice/NAME.html, from the files of a set that students are given."""

import json
import posixpath
import re
from codecs import BOM_UTF16_LE
from collections.abc import Collection, Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup
from py_mini_racer import MiniRacer

from coursekit.course.public import is_public_set
from coursekit.errors import CoursekitError, listing
from coursekit.exercises import marking, mistakes
from coursekit.exercises.questions.calculator import (
    needs,
    without_asides,
    without_instructions,
)
from coursekit.exercises.questions.problems import Need
from coursekit.exercises.questions.solved_notebook import sort_cells
from coursekit.exercises.saved.cells import ASK, OPEN, Cell, code_of, markdown_of
from coursekit.exercises.saved.closed_set import QUESTIONS, read_closed
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.sets import KEY, QuestionSet, load_set
from coursekit.folders import Files
from coursekit.teaching.publish.pages.assets import render
from coursekit.teaching.publish.pages.maths import Typesetter
from coursekit.teaching.publish.pages.prose import from_markdown
from coursekit.teaching.publish.practice.packing import compressed, packed
from coursekit.teaching.publish.practice.variants import Data, closed_variant, named, open_variant
from coursekit.teaching.publish.site.downloads import exercise_download
from coursekit.teaching.publish.syllabus.course import CONTENTS, Course

PUBLIC = "public.txt"  # In solutions/: a lecturer's sets whose answers may go on the site.
HERE = Path(__file__).parent
# These need no page around them. The page holds its own copy, which a later release cannot outdate.
LOGIC = ["packing", "draw", "distributions", "formulas", "answers", "marking", "handin"]
SCRIPTS = [*LOGIC, "question", "page"]
ADVICE = {
    "several": marking.SEVERAL_SLIPS,
    "followed": marking.FOLLOWED,
    "notFollowed": marking.NOT_FOLLOWED,
    "impossible": marking.IMPOSSIBLE,
    "sign": mistakes.WRONG_SIGN.advice,
    "order": mistakes.WRONG_ORDER.advice,
    "percentage": mistakes.PERCENTAGE.advice,
    "rounded": mistakes.ROUNDED_EARLY.advice,
}
SLIPS = [mistakes.WRONG_SIGN, mistakes.WRONG_ORDER, mistakes.PERCENTAGE, mistakes.ROUNDED_EARLY]


class Offered(NamedTuple):
    """A question of the set. One that needs the notebook has no variants."""

    seed: str
    title: str
    need: Need
    variants: list[Data]
    marks: int = 0

    @property
    def is_withdrawn(self) -> bool:
        return not (self.variants or self.marks)


def practice_page(
    course: Path, stem: str, files: Files, declared_open: QuestionSet | None = None
) -> tuple[Files, list[str]]:
    """The page for a set that goes out as these files, if it can have one; and any remarks."""
    source = f"exercises/{stem}.ipynb"
    cells = json.loads(files.get(source, b"{}")).get("cells", [])
    if not (opened := OPEN.search("\n".join(map(code_of, cells)))):
        return {}, []
    beside = tuple(name for name in files if name != source)
    try:
        closed = files.get(f"exercises/{stem}{QUESTIONS}")
        questions = closed or declared_open or _public_set(course, opened["name"])
        return _page(stem, opened["name"], questions, files[source], beside)
    except CoursekitError as reason:
        return {}, [f"{source} has no practice page: {reason}"]


def linked_pages(course: Course, lesson: str, sets: Collection[str]) -> tuple[Files, list[str]]:
    """The same, for the sets that a lesson links to."""
    if lesson == CONTENTS:  # Every build has the contents, so they leave a set to any lesson.
        others = b"".join(path.read_bytes() for path in course.lessons)
        sets = [name for name in sets if f"{name}.ipynb".encode() not in others]
    pages: Files = {}
    remarks: list[str] = []
    for name in sorted(sets):
        page, said = practice_page(course.folder, name, exercise_download(course.folder, name)[0])
        pages, remarks = pages | page, remarks + said
    return pages, remarks


@cache  # Several lessons may link to one set.
def _page(
    stem: str, name: str, questions: QuestionSet | bytes, blank: bytes, beside: tuple[str, ...]
) -> tuple[Files, list[str]]:
    offered = _closed(questions) if isinstance(questions, bytes) else _open(questions)
    if not any(question.variants for question in offered):
        return {}, []
    notebook, path = json.loads(blank), f"practice/{stem}.html"
    asked = ASK.findall("\n".join(map(code_of, notebook["cells"])))
    if asked != [str(number) for number in range(1, len(offered) + 1)]:
        raise CoursekitError("its questions are not its key's. Run `coursekit exercises`.")
    data = set_data(name, offered, isinstance(questions, bytes)) | {"notebook": notebook}
    # An open set goes out without its files, but the page may show a picture among them.
    shown = {} if isinstance(questions, bytes) else questions.students_data
    files = {f"exercises/{each}": file.read_bytes() for each, file in shown.items()}
    files[path] = _html(stem, offered, data, beside).encode()
    return files, [f"{path}: {remark}" for remark in _untraced(offered)]


def set_data(name: str, offered: list[Offered], closed: bool) -> Data:
    """What the page's script knows of the questions."""
    questions = [
        {"number": number, "seed": question.seed, "variants": packed(question.variants)}
        for number, question in enumerate(offered, start=1)
        if question.variants
    ]
    about = {"name": name, "closed": closed, "variants": VARIANTS}
    about["outOf"] = sum(question.marks for question in offered)
    return about | {"advice": ADVICE, "slips": list(map(named, SLIPS)), "questions": questions}


def script(names: list[str]) -> str:
    return "\n".join((HERE / f"{name}.js").read_text(encoding="utf-8") for name in names)


def _public_set(course: Path, name: str) -> QuestionSet:
    """The set that a student's notebook would open, if its answers may be published."""
    handed_out, key = (course / folder / (name + KEY) for folder in ("exercises", "solutions"))
    if not handed_out.is_file() and is_public_set(name):
        return load_set(name)
    if name not in _lines_of(key.with_name(PUBLIC)):
        raise CoursekitError(
            "that would publish its answers. If you want one, list the solved set under "
            "`open` in course.toml, or give its path to `coursekit publish --open`."
        )
    questions = load_set(key)
    if handed_out.is_file() and handed_out.read_bytes() != key.read_bytes():
        raise CoursekitError("its key was edited after it went out. Run `coursekit exercises`.")
    return questions


def _lines_of(path: Path) -> list[str]:
    content = path.read_bytes() if path.is_file() else b""
    encoding = "utf-16" if content.startswith(BOM_UTF16_LE) else "utf-8-sig"  # as Windows saves
    return [line.strip() for line in content.decode(encoding, "replace").splitlines()]


def _open(questions: QuestionSet) -> list[Offered]:
    offered = []
    for question, need in zip(questions.questions, needs(questions).values(), strict=True):
        variants = [] if need == "notebook" else map(question.variant, range(VARIANTS))
        listed = list(map(open_variant, variants))
        offered.append(Offered(question.seed, question.title, need, listed, question.marks))
    return offered


def _closed(content: bytes) -> list[Offered]:
    """From the questions file alone. With no key at hand, no answer can reach the page."""
    offered = []
    for seed, need, prompts in read_closed(content):
        variants = [] if need == "notebook" else list(map(closed_variant, prompts))
        marks = sum(slot.marks for slot in prompts[0].slots)
        offered.append(Offered(seed, prompts[0].title, need, variants, marks))
    return offered


def _untraced(offered: list[Offered]) -> Iterator[str]:
    for number, question in enumerate(offered, start=1):
        parts = (part for variant in question.variants for part in variant["parts"])
        if names := sorted({p["name"] for p in parts if "uses" in (p.get("follows") or {})}):
            yield (
                f"the page cannot follow an earlier answer through to {listing(names)} in question "
                f"{number}. Where that matters, it tells the student that the grader will decide."
            )


def _html(stem: str, offered: list[Offered], data: Data, beside: tuple[str, ...]) -> str:
    # A hand-out's cells have lost their tags, and all that is in it is for students.
    cells = [cell | {"metadata": {"tags": ["question"]}} for cell in data["notebook"]["cells"]]
    with MiniRacer() as engine:
        maths = Typesetter(engine)
        sections: list[Data] = []
        for _, cell, number in sort_cells(cells).kept:
            if number and offered[number - 1].is_withdrawn:
                continue
            if not sections or sections[-1]["number"] != number:
                question = offered[number - 1]
                about = {"title": question.title, "need": question.need if number else None}
                sections.append({"number": number, "seed": question.seed, "html": "", **about})
            if (text := markdown_of(cell)) not in ("", "## Your progress"):
                text = text if sections[-1]["need"] == "notebook" else without_asides(text)
                text = text if number else without_instructions(text)
                sections[-1]["html"] += _prose(text, cell, maths)
        introduction = "" if sections[0]["number"] else sections.pop(0)["html"]
        heading = re.search(r"(?s)<h1.*?>(.*?)</h1>", introduction)
        words = BeautifulSoup(maths.as_mathml(heading[1]), "html.parser").text if heading else stem
        style = maths.stylesheet().replace("../../mathjax", "../assets/mathjax")
        asked = [{"number": it["number"], "seed": it["seed"]} for it in data["questions"]]
        page = render(
            "practice.html",
            stem=stem,
            title=words,
            heading=heading[1] if heading else None,
            introduction=introduction.replace(heading[0], "") if heading else introduction,
            sections=sections,
            closed=data["closed"],
            beside=beside,
            listing=listing,
            style=style + (HERE / "practice.css").read_text(encoding="utf-8"),
            script=script(SCRIPTS),
            about={"title": words, "closed": data["closed"], "questions": asked},
            data=compressed(data),
        )
        return maths.as_html(page)


def _prose(markdown: str, cell: Cell, maths: Typesetter) -> str:
    """Markdown from exercises/, with its links and pictures as they are from practice/."""
    try:
        soup = from_markdown(markdown, maths)
    except CoursekitError as fault:
        raise CoursekitError(f"it {fault}") from fault
    attached = cell.get("attachments")
    for picture in soup.select("img[src]"):
        address = str(picture["src"])
        name = unquote(address).removeprefix("attachment:")
        if isinstance(attached, Mapping) and name in attached:
            kind, content = next(iter(attached[name].items()))
            content = "".join(content)
            encoded = f",{quote(content)}" if content.startswith("<") else f";base64,{content}"
            picture["src"] = f"data:{kind}{encoded}"
        elif urlsplit(address).netloc:  # The page needs no network.
            picture.replace_with(soup.new_tag("a", href=address, string=address))
        elif not address.startswith("data:"):
            picture["src"] = f"../exercises/{address}"
    for link in soup.select("a[href]"):
        target = urlsplit(str(link["href"]))
        if target.path and not (target.scheme or target.netloc):
            path = posixpath.normpath(f"exercises/{quote(unquote(target.path))}")
            page = re.sub(r"^notebooks/(.*)\.ipynb$", r"lessons/\1.html", path)
            page = re.sub(r"^exercises/(.*)\.ipynb$", r"practice/\1.html", page)
            link.attrs = {"data-to": " ".join(dict.fromkeys([page, path]))}
    return str(soup)
