"""What an explorer says about the picture that it has just drawn."""

from collections.abc import Sequence
from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Caption:
    """A sentence and, optionally, rows of arithmetic whose cells line up. All is plain text."""

    sentence: str
    working: Sequence[Sequence[str]] = ()

    def html(self) -> str:
        rows = "".join(
            "<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>"
            for row in self.working
        )
        table = f'<table class="ck-working">{rows}</table>' if rows else ""
        sentence = escape(self.sentence).replace(" = ", "&nbsp;=&nbsp;")
        return f'<p class="ck-sentence">{sentence}</p>{table}'
