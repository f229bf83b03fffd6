"""course.toml, in which a lecturer names a module, and chooses and orders its lessons and sets."""

import tomllib
from dataclasses import dataclass
from pathlib import Path

from coursekit.errors import CoursekitError, suggestion

SYLLABUS = "course.toml"
EXAMPLES = {
    "title": '"Categorical data"',
    "description": '"For second-year students."',
    "lessons": '[1, 2, "06-cumulative-logits"]',
    "cores_only": "true",
    "sets": '[1, "4b", "revision-nominal"]',
    "homework": '["homework/hw1"]',
    "open": '["homework/hw1"]',
}


@dataclass(frozen=True)
class Syllabus:
    """As it is written. A list that is not given is None."""

    title: str
    description: str
    lessons: list[str] | None
    sets: list[str] | None
    homework: list[str]
    open: list[str]
    cores_only: bool = False


def read_syllabus(folder: Path) -> Syllabus | None:
    path = folder / SYLLABUS
    if not path.is_file():
        # To pass over it would publish every lesson.
        for near in folder.iterdir():
            if near.name.lower() in (SYLLABUS, f"{SYLLABUS}.txt"):
                raise CoursekitError(f"Rename {near} to {SYLLABUS}, or move it away.")
        return None
    try:
        written = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except UnicodeDecodeError as error:
        raise CoursekitError(f"Save {path} again, as UTF-8 text.") from error
    except tomllib.TOMLDecodeError as error:
        raise CoursekitError(
            f"Cannot read {path}: {error}. Put words in straight quotes, and commas in a list, "
            f"as in: lessons = {EXAMPLES['lessons']}"
        ) from error
    for key, value in written.items():
        if key not in EXAMPLES:
            raise CoursekitError(f"{SYLLABUS} has no setting {key!r}. {suggestion(key, EXAMPLES)}")
        example = tomllib.loads(f"value = {EXAMPLES[key]}")["value"]
        items = value if isinstance(value, list) else []
        if type(value) is not type(example) or any(type(each) not in (str, int) for each in items):
            raise CoursekitError(f"In {SYLLABUS}, write {key} as in: {key} = {EXAMPLES[key]}")
    title, description = (
        " ".join(written.get(key, "").split()) for key in ("title", "description")
    )
    if not title:
        raise CoursekitError(f"{SYLLABUS} needs a line such as: title = {EXAMPLES['title']}")
    lists = {
        key: [str(each).strip() for each in value]
        for key, value in written.items()
        if isinstance(value, list)
    }
    homework, opened = lists.get("homework", []), lists.get("open", [])
    lessons, sets = lists.get("lessons"), lists.get("sets")
    cores_only = written.get("cores_only", False)
    return Syllabus(title, description, lessons, sets, homework, opened, cores_only)
