"""The files that go with a set: those that it links to, or that its code reads.

A file that is only mentioned goes nowhere: "hand in report.pdf" may name the model answer.
"""

import ast
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import chdir, contextmanager
from html.parser import HTMLParser
from pathlib import Path, PurePosixPath
from threading import RLock
from urllib.parse import unquote, urlsplit

from coursekit.exercises.questions.cell_code import python_of
from coursekit.exercises.saved.cells import Cell, code_of, markdown_of

FILE_NAME = re.compile(r".+\.[A-Za-z]\w{0,7}")
NEVER_DATA = (".ipynb", ".key.py")  # Another set's solutions, perhaps.
READER = re.compile(r"(read|load)(_\w+)?|open|loadtxt|loadmat|genfromtxt|imread|ExcelFile|Image")
WRITING_MODE = re.compile(r"[bt]?[wax][bt+]*")

_CHANGING_FOLDER = RLock()  # The working folder is shared by all threads.


def files_needed(cells: Iterable[Cell], folder: Path) -> dict[str, Path]:
    """The files in a folder that these cells link to, show or read."""
    cells = list(cells)
    names = names_read(map(code_of, cells))
    for cell in cells:
        names |= _names_linked(markdown_of(cell))
    return files_named(names, folder)


def files_mentioned(cells: Iterable[Cell], prompts: str, folder: Path) -> dict[str, Path]:
    """The files in a folder whose names occur anywhere in these cells or prompts."""
    texts = [markdown_of(cell) or code_of(cell) for cell in cells]
    return files_named(names_in_text("\n".join([prompts, *texts])), folder)


def names_read(codes: Iterable[str]) -> set[str]:
    """The file names that these pieces of code pass to a reader, such as `pd.read_csv`."""
    names = set()
    variables: dict[str, str] = {}
    for code in codes:
        try:
            tree = python_of(code)
        except (SyntaxError, ValueError):
            continue
        for node in ast.walk(tree):
            match node:
                case ast.Assign(targets=[ast.Name(id=variable)], value=value):
                    variables[variable] = _path_in(value, variables)
                case ast.Call():
                    names |= _read_by(node, variables)
    return names


def names_in_code(code: bytes) -> set[str]:
    """The strings in a key that could name a file. Its comments name nothing."""
    strings = (node.value for node in ast.walk(ast.parse(code)) if isinstance(node, ast.Constant))
    return {each for each in strings if isinstance(each, str) and FILE_NAME.fullmatch(each)}


def names_in_text(text: str) -> set[str]:
    """The words, quotations and link targets that could name a file."""
    pieces = {*re.split(r"""\\?["'`()\n]""", text), *re.findall(r"[\w./-]*\w", text)}
    return set(filter(FILE_NAME.fullmatch, pieces))


def files_named(names: Iterable[str], folder: Path) -> dict[str, Path]:
    """Those of the names that are data files in this folder, or below it."""
    paths = sorted(map(PurePosixPath, names))
    return {
        str(path): folder / path
        for path in paths
        if not (path.anchor or ".." in path.parts or path.name.endswith(NEVER_DATA))
        and _is_file(folder / path)
    }


def data_folder(key: Path, names: set[str]) -> Path:
    """Where a key's file names start from: its own folder, unless only the working one has them."""
    for folder in (key.parent, Path.cwd()):
        if any(_is_file(folder / name) for name in names):
            return folder
    return key.parent


@contextmanager
def working_in(folder: Path) -> Iterator[None]:
    """Run a key's code in its data folder. Other threads must be using absolute paths."""
    with _CHANGING_FOLDER, chdir(folder):
        yield


def _read_by(call: ast.Call, variables: Mapping[str, str]) -> set[str]:
    arguments = [*call.args, *(keyword.value for keyword in call.keywords)]
    match call.func:
        case ast.Name(id=function):
            holders = arguments[:1]
        case ast.Attribute(value=owner, attr=function):
            holders = [owner, *arguments[:1]]  # as in Path("votes.csv").read_text()
        case _:
            return set()
    writes = any(WRITING_MODE.fullmatch(_path_in(each, variables)) for each in arguments)
    if not READER.fullmatch(function) or (function == "open" and writes):
        return set()
    return {_path_in(each, variables) for each in holders}


def _path_in(node: ast.expr, variables: Mapping[str, str]) -> str:
    """The path that an expression spells out, or "" if it would have to be run."""
    match node:
        case ast.Constant(value=str(text)):
            return text
        case ast.Name(id=variable):
            return variables.get(variable, "")
        case ast.Call(func=ast.Name(id="Path") | ast.Attribute(attr="Path"), args=parts):
            pass
        case ast.BinOp(op=ast.Div()):
            parts = [node.left, node.right]
        case _:
            return ""
    steps = [_path_in(part, variables) for part in parts]
    return "/".join(steps) if all(steps) else ""


def _names_linked(markdown: str) -> set[str]:
    from markdown_it import MarkdownIt  # A hosted notebook, which hands nothing out, may lack it.

    links = _Links()
    links.feed(MarkdownIt().render(markdown))
    addresses = map(urlsplit, links.addresses)
    return {unquote(each.path) for each in addresses if not (each.scheme or each.netloc)}


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.addresses: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.addresses += [value for name, value in attrs if value and name in ("href", "src")]


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises if a name is too long)
