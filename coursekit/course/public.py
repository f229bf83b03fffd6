"""Which of the files that came with coursekit are public, as public.toml declares.

A clone, and whatever was installed from one, may also hold a lecturer's own keys and data.
"""

import hashlib
import json
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from coursekit.course import shipped
from coursekit.errors import CoursekitError, listing

DECLARATION = "coursekit/course/public.toml"


def public_files() -> list[str]:
    """The files that any student may have, apart from code, by their paths in a clone."""
    names = [DECLARATION, *_declared()["files"]]
    for name in filter(is_public_set, _declared()["sets"]):
        names += [f"solutions/{name}{end}" for end in (".key.py", ".draws.json", ".ipynb")]
    return [name for name in names if shipped_file(name).is_file()]


def is_public_set(name: str) -> bool:
    """Whether this is one of the course's own sets, which no lecturer has made their own."""
    return name in _declared()["sets"] and _declared()["sets"][name] == _answers_digest(name)


def is_released(key: Path) -> bool:
    """Whether this is the very file of one of the course's own keys, however it has been edited."""
    name = key.name.partition(".")[0]
    return name in _declared()["sets"] and key.resolve() == shipped_file(f"solutions/{key.name}")


def declare_public(names: Iterable[str]) -> None:
    """Record that the course's own sets of these names are public as they now stand."""
    sets = _declared()["sets"]
    for name in names:
        if name not in sets:
            raise CoursekitError(f"{DECLARATION} has no set {name!r}. It has {listing(sets)}.")
        sets[name] = _answers_digest(name)
    path = shipped_file(DECLARATION)
    above, heading, _ = path.read_text(encoding="utf-8").partition("\n[sets]\n")
    lines = "".join(f'{name} = "{digest}"\n' for name, digest in sets.items())
    path.write_text(above + heading + lines, encoding="utf-8", newline="\n")


def installed_as(name: str) -> str:
    """Where a clone's file goes in a wheel, as in pyproject.toml."""
    folder, _, rest = name.partition("/")
    places = {"coursekit": name, "docs": f"coursekit/data/{rest}"}
    return places.get(folder, f"coursekit/_course/{name}")


def shipped_file(name: str) -> Path:
    """Where a clone's file lies in this installation."""
    root = shipped.PACKAGE.parent
    is_clone = shipped.shipped_course() == root
    return root / (name if is_clone else installed_as(name))


def _declared() -> dict[str, Any]:
    return tomllib.loads(shipped_file(DECLARATION).read_text(encoding="utf-8"))


def _answers_digest(name: str) -> str | None:
    """A digest of what was typed in a set's key and solved notebook, whatever they output."""
    solved = shipped_file(f"solutions/{name}.ipynb")
    try:
        typed = [shipped_file(f"solutions/{name}.key.py").read_text(encoding="utf-8")]
        if solved.is_file():
            typed += ["".join(cell["source"]) for cell in json.loads(solved.read_bytes())["cells"]]
    except (OSError, ValueError, LookupError):
        return None
    return hashlib.sha256(json.dumps(typed).encode()).hexdigest()[:16]
