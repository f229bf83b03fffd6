"""The part of an exam that is the same on every paper, as HTML: text, maths and pictures."""

import mimetypes
import re
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path
from urllib.parse import unquote, urlsplit

from bs4 import Tag
from py_mini_racer import MiniRacer

from coursekit.errors import CoursekitError
from coursekit.exercises.questions.solved_notebook import sort_cells
from coursekit.exercises.sets import QuestionSet
from coursekit.folders import Files
from coursekit.teaching.exams.selection import Section
from coursekit.teaching.publish.pages.assets import MATHJAX, MONO, SANS
from coursekit.teaching.publish.pages.maths import Typesetter
from coursekit.teaching.publish.pages.prose import from_markdown

STYLES = Path(__file__).parent / "templates" / "exam.css"
FONTS = [SANS, MONO, MATHJAX / "output/chtml/fonts/woff-v2"]
FONT_ADDRESS = re.compile(r"""url\("[^"]*?([\w-]+\.(?:ttf|woff))"\)""")


@dataclass
class Typeset:
    """Each text is a list of blocks, between which a page may break."""

    introductions: list[list[str]] = field(default_factory=list)  # For each section.
    texts: dict[int, list[str]] = field(default_factory=dict)  # For each question.
    pictures: list[str] = field(default_factory=list)  # Held once, however many papers show them.
    stylesheet: str = ""
    remarks: list[str] = field(default_factory=list)

    def fonts(self) -> Files:
        """The files that the stylesheet names."""
        names = FONT_ADDRESS.findall(self.stylesheet)
        paths = (folder / name for name in names for folder in FONTS)
        return {path.name: path.read_bytes() for path in paths if path.exists()}

    def self_contained(self) -> "Typeset":
        """For a page that carries its fonts, and so is one file to send to a printer."""
        urls = {
            name: _data(font, f"font/{Path(name).suffix[1:]}")
            for name, font in self.fonts().items()
        }
        stylesheet = FONT_ADDRESS.sub(lambda found: f"url({urls[found[1]]})", self.stylesheet)
        return replace(self, stylesheet=stylesheet)


def typeset(sections: Sequence[Section]) -> Typeset:
    done = Typeset()

    def blocks(markdown: str, source: QuestionSet, number: int) -> list[str]:
        where = (f"Question {number}" if number else "The introduction") + f" of {source.name}"
        try:
            soup = from_markdown(markdown, maths)
            attached = _attachments(source, number)
            for image in soup.select("img[src]"):
                image["data-picture"] = str(len(done.pictures))
                done.pictures.append(_picture(str(image.attrs.pop("src")), source, attached))
        except CoursekitError as fault:
            raise CoursekitError(f"{where} {fault}") from fault
        for link in soup.select("a"):
            link.unwrap()
        done.remarks += [f"{where} {remark}" for remark in maths.remarks]
        maths.remarks.clear()
        pieces = (escape(each.text) if not isinstance(each, Tag) else str(each) for each in soup)
        return [maths.as_html(piece) for piece in pieces if piece.strip()]

    with MiniRacer() as engine:
        maths = Typesetter(engine)
        for section in sections:
            done.introductions.append(blocks(section.introduction, section.source, 0))
            for number, question in section.questions.items():
                done.texts[number] = blocks(section.text(number), section.source, question.number)
        styles = maths.stylesheet() + STYLES.read_text(encoding="utf-8")
    done.stylesheet = FONT_ADDRESS.sub(r'url("\1")', styles)
    return done


def _attachments(source: QuestionSet, number: int) -> dict[str, list[str]]:
    """A question's pasted pictures, in order under each name, for its cells may share one."""
    attached: dict[str, list[str]] = {}
    for each in sort_cells(source.solved_cells).kept:
        files = each.cell.get("attachments")
        if each.question == number and isinstance(files, dict):
            for name, forms in files.items():
                kind, encoded = next(iter(forms.items()))
                text = "".join(encoded)
                content = text.encode() if text.startswith("<") else b64decode(text)
                attached.setdefault(f"attachment:{name}", []).append(_data(content, kind))
    return attached


def _picture(address: str, source: QuestionSet, attached: dict[str, list[str]]) -> str:
    if address.startswith("data:"):
        return address
    if urlsplit(address).netloc:
        raise CoursekitError(f"shows {address}, which needs the network. Put it beside the key.")
    name = unquote(address)
    if same := attached.get(name):
        return same.pop(0) if len(same) > 1 else same[0]
    path = source.key.parent / name
    if not path.is_file():
        raise CoursekitError(f"shows {name}, which is not there. Put it beside the key.")
    return _data(path.read_bytes(), mimetypes.MimeTypes().guess_type(path)[0] or "")


def _data(content: bytes, kind: str) -> str:
    return f"data:{kind};base64,{b64encode(content).decode()}"
