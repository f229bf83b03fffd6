"""The data files that go with a set: those that its key or its questions name."""

import ast
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import chdir, contextmanager
from pathlib import Path, PurePosixPath
from threading import RLock

FILE_NAME = re.compile(r".+\.[A-Za-z]\w{0,7}")
NEVER_DATA = (".ipynb", ".key.py")  # Another set's solutions, perhaps.

_CHANGING_FOLDER = RLock()  # The working folder is shared by all threads.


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


def _is_file(path: Path) -> bool:
    return os.path.isfile(path)  # noqa: PTH113 (Path.is_file raises if a name is too long)
