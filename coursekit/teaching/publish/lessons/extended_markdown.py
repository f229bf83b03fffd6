"""What writers bring from LaTeX and MyST, as Markdown that a page can show."""

import re
from collections.abc import Iterable

from nbformat import NotebookNode

from coursekit.exercises.saved.cells import markdown_of

CODE = re.compile(r"(?ms)^ *(?P<fence>`{3,}|~{3,}).*?^ *(?P=fence)|`[^`\n]+`")
END_OF_ROW = re.compile(r"\\\\|\$|\\end\{(?:equation|align|gather|multline)\*?\}")
LABEL = re.compile(r"\\label\{([^{}]*)\}")
TAG = re.compile(r"\\tag\*?\{([^{}]*)\}")
CODE_OR_COMMAND = re.compile(
    rf"{CODE.pattern}|\\(?P<command>label|eqref|ref)\{{(?P<name>[^{{}}]*)\}}"
)
BLOCK = re.compile(
    r"(?ms)^(?P<fence>`{3,}|:{3,}|~{3,}) *(?P<opening>[^\n]*)\n(?P<body>.*?)^(?P=fence) *$"
)
DIRECTIVE = re.compile(r"\{(?P<name>[\w:-]+)\} *(?P<argument>.*)")
OPTIONS = re.compile(r"\A(?::[\w-]+:.*\n)*")
ROLE = re.compile(r"(?<![\w`$}^_])\{[a-z:-]+\}`[^`\n]+`")
ADMONITIONS = {
    *("admonition", "attention", "caution", "danger", "error", "hint", "important", "note"),
    *("seealso", "tip", "warning"),
}


class ExtendedMarkdown:
    """One lesson's. `remarks` collects what is shown only as it was typed."""

    def __init__(self, cells: Iterable[NotebookNode]) -> None:
        self.remarks: list[str] = []
        self._numbers: dict[str, str] = {}  # of the labelled equations
        self._tags: dict[str, str] = {}  # of those that their writer has numbered
        prose = "\n".join(CODE.sub("", markdown_of(cell)) for cell in cells)
        for row in END_OF_ROW.split(prose):
            tag = TAG.search(row)
            for label in LABEL.findall(row):
                if tag:
                    self._tags[label] = tag[1]
                else:
                    self._numbers.setdefault(label, str(len(self._numbers) + 1))

    def plain(self, source: str) -> str:
        source = CODE_OR_COMMAND.sub(self._numbered, BLOCK.sub(self._block, source))
        for role in ROLE.findall(BLOCK.sub("", source)):
            self.remarks.append(f"has MyST's {role}, which is shown as typed.")
        return source

    def _numbered(self, found: re.Match[str]) -> str:
        """MathJax sets each formula alone, so it cannot look a label up."""
        command, name = found["command"], found["name"]
        if not command:
            return found[0]
        if command == "label":
            return rf"\qquad\text{{({self._numbers[name]})}}" if name in self._numbers else ""
        number = self._tags.get(name) or self._numbers.get(name)
        if not number:
            self.remarks.append(f"has {found[0]}, but no equation of this lesson has that label.")
            number = "?"
        return f"({number})" if command == "eqref" else number

    def _block(self, found: re.Match[str]) -> str:
        directive = DIRECTIVE.fullmatch(found["opening"])
        if directive and directive["name"] in ADMONITIONS:
            return self._quotation(directive, OPTIONS.sub("", found["body"]))
        if directive and directive["name"] == "math":
            return f"$$\n{OPTIONS.sub('', found['body']).strip()}\n$$"
        if directive or found["opening"] == "mermaid":
            self.remarks.append(f"has a {found['opening']} block, which is shown as typed.")
        return found[0]

    def _quotation(self, directive: re.Match[str], body: str) -> str:
        title = directive["argument"] or directive["name"].replace("seealso", "see also").title()
        text = f"**{title.strip()}**\n\n{BLOCK.sub(self._block, body)}"
        return "".join(f"> {line}\n" for line in text.splitlines())
