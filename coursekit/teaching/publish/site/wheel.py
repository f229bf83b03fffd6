"""coursekit as a wheel, for students to install. It is on no index, so the site carries it.

It holds the library's code, and the files that are declared public. Nothing else gets in.
"""

import hashlib
from base64 import urlsafe_b64encode
from collections.abc import Collection, Iterator
from importlib.metadata import distribution, version
from pathlib import Path

from coursekit.course.public import installed_as, public_files, shipped_file
from coursekit.course.shipped import PACKAGE
from coursekit.errors import listing
from coursekit.exercises.saved.closed_set import QUESTIONS
from coursekit.exercises.sets import KEY, shipped_sets
from coursekit.teaching.writers import zip_bytes

# These two are as in pyproject.toml.
MODULES = ("coursekit_command.py", "coursekit_jupyter.py")
JUPYTER_SETTINGS = "etc/jupyter/jupyter_server_config.d/coursekit.json"
TAG = "py3-none-any"
WHEEL = f"Wheel-Version: 1.0\nGenerator: coursekit\nRoot-Is-Purelib: true\nTag: {TAG}\n"


def wheel_name() -> str:
    return f"coursekit-{version('coursekit')}-{TAG}.whl"


def wheel() -> bytes:
    """The same bytes each time, from a clone or from an installed coursekit."""
    files = {installed_as(name): shipped_file(name).read_bytes() for name in public_files()}
    for path in (*filter(is_code, PACKAGE.rglob("*")), *map(PACKAGE.with_name, MODULES)):
        files[path.relative_to(PACKAGE.parent).as_posix()] = path.read_bytes()
    release = f"coursekit-{version('coursekit')}"
    files[f"{release}.data/data/{JUPYTER_SETTINGS}"] = files["coursekit/course/jupyter_server.json"]
    about = f"{release}.dist-info"
    files = dict(sorted(files.items())) | {f"{about}/{name}": text for name, text in _about()}
    record = [f"{name},sha256={_checksum(file)},{len(file)}\n" for name, file in files.items()]
    files[f"{about}/RECORD"] = "".join([*record, f"{about}/RECORD,,\n"]).encode()
    return zip_bytes(files)


def missed_in_wheel(published: Collection[str]) -> list[str]:
    """Remarks on what is left out that students may need, given the names of the site's files."""
    there = public_files()
    keys = [
        name + KEY
        for name in shipped_sets()
        if f"exercises/{name}.ipynb" in published
        and f"exercises/{name}{QUESTIONS}" not in published
        and f"exercises/{name}{KEY}" not in published
        and f"solutions/{name}{KEY}" not in there
    ]
    tables = sorted(path.name for path in PACKAGE.glob("data/*.csv"))
    data = [name for name in tables if f"coursekit/data/{name}" not in there]
    advice = [
        (keys, "Give students each key yourself, or make its set with `--closed`."),
        (data, "To offer a file, put it beside a lesson and link to it."),
    ]
    return [
        f"The wheel leaves out what you have added or changed: {listing(names, 6)}. {remedy}"
        for names, remedy in advice
        if names
    ]


def is_code(path: Path) -> bool:
    """Whether a file is a module of the library, or one of its scripts, styles or templates."""
    package, kinds = path.parent, {".py", ".js", ".css"}
    if package.name in ("static", "templates"):
        package, kinds = package.parent, {".js", ".css", ".html", ".svg"}
    is_plain = not (path.name.startswith(".") or path.name.endswith(KEY))
    return is_plain and path.suffix in kinds and (package / "__init__.py").is_file()


def _about() -> Iterator[tuple[str, bytes]]:
    installed = distribution("coursekit")
    fields, _, _readme = str(installed.read_text("METADATA")).partition("\n\n")
    yield "METADATA", f"{fields}\n\n".encode()
    yield "WHEEL", WHEEL.encode()
    for name in ("entry_points.txt", "licenses/LICENSE"):
        yield name, str(installed.read_text(name)).encode()


def _checksum(content: bytes) -> str:
    return urlsafe_b64encode(hashlib.sha256(content).digest()).rstrip(b"=").decode()
