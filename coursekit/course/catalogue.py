"""A site's list of the files that students get, and the rules for what may be on it."""

import json
import re
import sys
import unicodedata
from dataclasses import asdict, dataclass
from functools import cache
from importlib.metadata import packages_distributions
from pathlib import PurePosixPath

from coursekit.errors import CoursekitError

CATALOGUE = "course.json"  # Not hidden, since web hosts and zip programs drop hidden files.
FORMAT = 2  # which may list an open set's key
MB = 1_000_000
MOST_FILES, MOST_BYTES, MOST_CATALOGUE_BYTES = 2000, 200 * MB, 2 * MB

# What leaves a folder, is hidden, or means something else on Windows.
BAD_PART = re.compile(
    r'(?is)|\..*|.*[. ]|.*[\\:*?"<>|\x00-\x1f\x7f].*|.*~\d(\..*)?'
    r"|(con|prn|aux|nul|(com|lpt)\d)(\..*)?"
)
ANSWERS = re.compile(r"(?i)solutions|.*\.key\.py")
OPEN_KEY = re.compile(r"exercises/[^/]+\.key\.py")
# What Jupyter, Python, coursekit or the system would obey without being asked.
START_UP = re.compile(
    r"(?i)__.*|(jupyter|ipython)\w*config.*|(site|user)customize.*|conftest\.py|matplotlibrc"
    r"|course\.toml|pyvenv\.cfg|desktop\.ini|.*\.(pth|py[cdw]|so|dll|exe|com|bat|cmd|lnk|\w+-info)"
)


@dataclass(frozen=True)
class Entry:
    path: str  # on the site
    source: str  # what the lecturer calls it, which stays the same when a course is reordered
    size: int
    sha256: str

    @property
    def name(self) -> str:
        return students_name(self.path)


@dataclass(frozen=True)
class Catalogue:
    title: str
    published: float  # when the list last changed, in seconds since 1970
    files: list[Entry]
    to_come: list[str]  # the sources of notebooks that are in the course, but not on the site

    def saved(self) -> bytes:
        # So that a student with an earlier release can follow any course that it would accept.
        version = FORMAT if any(OPEN_KEY.fullmatch(it.path) for it in self.files) else 1
        return json.dumps({"format": version, **asdict(self)}, indent=1).encode()


def students_name(path: str) -> str:
    """Where a file of the site goes in a student's folder."""
    return path.removeprefix("files/")


def read_catalogue(content: bytes) -> Catalogue:
    """Refuses the whole list if any of it is unfit."""
    try:
        saved = json.loads(content)
        is_newer = saved["format"] > FORMAT
        if not is_newer:
            files = [
                Entry(str(it["path"]), str(it["source"]), int(it["size"]), str(it["sha256"]))
                for it in saved["files"]
            ]
            to_come = list(map(str, saved["to_come"]))
            catalogue = Catalogue(str(saved["title"]), float(saved["published"]), files, to_come)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError) as error:
        raise CoursekitError(
            f"Its {CATALOGUE} is not one that coursekit wrote. If the site asks you to sign in, "
            "download its zip in your browser, and give that."
        ) from error
    if is_newer:
        raise CoursekitError("It needs a newer coursekit. Install the one that the site offers.")
    require_fit(catalogue.files)
    return catalogue


def require_fit(files: list[Entry]) -> None:
    if len(files) > MOST_FILES or sum(abs(entry.size) for entry in files) > MOST_BYTES:
        raise CoursekitError(
            f"A course may give students at most {MOST_FILES} files, and {MOST_BYTES // MB} MB."
        )
    spellings: dict[str, str] = {}
    for entry in files:
        fault = unfit(entry.path)
        if fault:
            raise CoursekitError(f"It lists {entry.path!r}, which {fault}.")
        if entry.size < 0 or not re.fullmatch(r"[0-9a-f]{64}", entry.sha256):
            raise CoursekitError(f"Its entry for {entry.path!r} is damaged.")
        folders = [f"{folder}/" for folder in PurePosixPath(entry.name).parents]
        for name in (entry.name, *folders):
            key = unicodedata.normalize("NFC", name.rstrip("/")).casefold()
            if key in spellings and (spellings[key] != name or name == entry.name):
                raise CoursekitError(
                    f"{spellings[key]!r} and {name!r} would be one name on Windows or macOS."
                )
            spellings[key] = name


def unfit(path: str) -> str:
    """Why a file of the site may not go into a student's folder; "" if it may."""
    parts = path.split("/")
    if len(path) > 200 or len(parts) > 10 or re.search(r"[\ud800-\udfff]", path):
        return "is too long or too deep for some systems"
    if any(map(BAD_PART.fullmatch, parts)):
        return "is hidden, lies outside the course, or is no file name on Windows"
    if len(parts) < 2 or parts[0] not in ("notebooks", "exercises", "files"):
        return "is no notebook or data of the course"
    if any(map(ANSWERS.fullmatch, parts)) and not OPEN_KEY.fullmatch(path):
        return "may hold answers"
    modules = {*parts[1:-1], PurePosixPath(path).stem} if path.lower().endswith(".py") else set()
    if any(map(START_UP.fullmatch, parts)) or any(m.lower() in _installed() for m in modules):
        return "would be run or obeyed without being opened"
    return ""


@cache
def _installed() -> set[str]:
    """Python looks in a notebook's folder first, so a file could stand in for one of these."""
    names = {*sys.stdlib_module_names, *packages_distributions(), "coursekit"}
    return {name.lower() for name in names}
