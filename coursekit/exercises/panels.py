"""The blocks that feedback is made of, and how a message reaches the notebook."""

import re
import time
from dataclasses import dataclass

from IPython.core.getipython import get_ipython
from IPython.display import display

from coursekit.exercises.questions.prompts import digest
from coursekit.exercises.saved.records import MIME, Record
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


@dataclass(frozen=True, repr=False)
class Message:
    """One output of a cell. A record rides along unseen, and is saved with the notebook."""

    page: Page
    record: Record | None = None

    def bundle(self) -> dict[str, object]:
        """The output's data, by MIME type."""
        shown: dict[str, object] = {"text/plain": repr(self), "text/html": self.page._repr_html_()}
        return shown | {MIME: self.record.as_json()} if self.record else shown

    def show(self) -> None:
        """Display it, in a notebook or a terminal."""
        shell = get_ipython()
        if shell is None:
            print(self)
            return
        # These tell the newest of two checks, and a cell edited since it ran. They stay out of
        # the record, which is the same on every run.
        code = shell.history_manager.input_hist_raw[-1] if shell.history_manager else ""
        stamp = {"coursekit": {"time": time.time(), "code": code and digest(code)}}
        display(self.bundle(), raw=True, metadata=stamp if self.record else {})

    def __repr__(self) -> str:
        return self.page.text()
