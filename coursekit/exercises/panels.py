"""The blocks that feedback is made of."""

import re
from base64 import b64encode
from dataclasses import dataclass

from coursekit.page import Page, Paragraph, as_html

# Only the bar is coloured, so the words keep the theme's own contrast.
GOOD, BAD, PLAIN, NOTE = "#009e73", "#d55e00", "#8a8a8a", "#3d8fd1"


@dataclass(frozen=True)
class Prose(Paragraph):
    """A paragraph in which `backticks` mark code, after an optional lead in bold."""

    lead: str = ""

    def html(self) -> str:
        lead = f"<strong>{as_html(self.lead)}</strong> " if self.lead else ""
        words = re.sub(r"`([^`]+)`", r"<code>\1</code>", as_html(self.words))
        return f'<p style="margin:0.3em 0">{lead}{words}</p>'

    def text(self) -> str:
        return Paragraph(f"{self.lead} {self.words}".strip()).text()


@dataclass(frozen=True)
class Printout:
    """Lines whose spacing matters."""

    lines: str

    def html(self) -> str:
        style = "margin:0.5em 0 0.5em 1em;white-space:pre;overflow-x:auto"
        return f'<pre style="{style}">{as_html(self.lines)}</pre>'

    def text(self) -> str:
        return self.lines


@dataclass(frozen=True)
class Quoted:
    """What somebody wrote, just as they wrote it."""

    words: str

    def html(self) -> str:
        style = "margin:0.4em 0;white-space:pre-wrap;overflow-wrap:anywhere"
        return f'<div dir="auto" style="{style}">{as_html(self.words)}</div>'

    def text(self) -> str:
        return self.words


@dataclass(frozen=True)
class Panel:
    """A page with a coloured bar down its side."""

    colour: str
    page: Page

    def html(self) -> str:
        style = f"border-left:4px solid {self.colour};padding:0.1em 0.8em;margin:0.4em 0"
        return f'<div style="{style}">{self.page.html()}</div>'

    def text(self) -> str:
        return self.page.text()


@dataclass(frozen=True)
class Picture:
    """A plot, as a PNG."""

    png: bytes

    def as_json(self) -> dict[str, str]:
        return {"png": b64encode(self.png).decode("ascii")}

    def html(self) -> str:
        source = f"data:image/png;base64,{self.as_json()['png']}"
        return f'<img alt="A plot" src="{source}" style="max-width:100%;background:white">'

    def text(self) -> str:
        return "[A plot]"
