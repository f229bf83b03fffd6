"""The zip that Gradescope builds an autograder from."""

import json
import re
import sys
import zlib
from collections.abc import Mapping
from contextlib import suppress
from importlib.metadata import requires, version
from pathlib import Path
from zipfile import BadZipFile, ZipFile

from coursekit.exercises.saved.draws_file import draws_file, draws_path
from coursekit.exercises.sets import KEY, QuestionSet
from coursekit.folders import Files, Folder
from coursekit.teaching.grading.rerun.sandbox import PACKAGE
from coursekit.teaching.homework.keeping import draws_of
from coursekit.teaching.homework.student_copy import key_files, student_files
from coursekit.teaching.writers import zip_bytes

SCRIPTS = ("setup.sh", "run_autograder")
AUTOGRADER = "-autograder.zip"


def gradescope_files(questions: QuestionSet, closed: bool, data: Mapping[str, bytes]) -> Files:
    """The autograder, and beside it the files to give the students."""
    for_students = student_files(questions, closed, data)
    return {
        questions.name + AUTOGRADER: zip_bytes(_bundle(questions, closed, data), SCRIPTS),
        **{f"for-students/{name}": content for name, content in for_students.items()},
        **_outline(questions),
    }


def _outline(questions: QuestionSet) -> dict[str, bytes]:
    """What to type into Gradescope for the parts that a person marks. No zip can set that up."""
    parts = []
    for question in questions.questions:
        parts += [(question, part) for part in question.variant(0).parts if part.by_hand]
    if not parts:
        return {}
    lines = [
        "Enable manual grading in the assignment's settings. Then give its outline these points.",
        "",
        f"{questions.out_of - sum(part.marks for _, part in parts):>4}  Autograder",
        *(f"{part.marks:>4}  {q.number}. {q.title}: {part.name}" for q, part in parts),
        "",
        "Each student's answers, mark schemes and model answers are in their autograder results.",
    ]
    return {f"{questions.name}-manual-grading.txt": "\n".join([*lines, ""]).encode("utf-8")}


def claim_autograder(folder: Folder, questions: QuestionSet) -> None:
    """Release 0.1 kept no record. Its zip is unedited if zipping the members gives it again."""
    name = questions.name + AUTOGRADER
    if questions.name not in folder.written:
        with suppress(OSError, BadZipFile, zlib.error), ZipFile(folder.path / name) as archive:
            members = {each: archive.read(each) for each in archive.namelist()}
            folder.claim(name, zip_bytes(members, SCRIPTS))


def _bundle(questions: QuestionSet, closed: bool, data: Mapping[str, bytes]) -> dict[str, bytes]:
    own = key_files(questions, data)
    # It says how each question went out, by which an answer to one that has changed is known.
    own[draws_path(questions.key).name] = draws_file(draws_of(questions.questions))
    if questions.has_notebook:
        own[questions.notebook.name] = questions.notebook.read_bytes()
    texts = {
        # Read as text, the scripts lose any carriage returns that a Windows checkout gave them.
        **{name: Path(__file__).with_name(name).read_text(encoding="utf-8") for name in SCRIPTS},
        "python-version": f"{sys.version_info.major}.{sys.version_info.minor}\n",
        "requirements.txt": _requirements(),
        "settings.json": json.dumps({"key": questions.name + KEY, "closed": closed}),
    }
    return {
        **{name: text.encode("utf-8") for name, text in texts.items()},
        **{f"set/{name}": content for name, content in own.items()},
        **_package(),
    }


def _package() -> dict[str, bytes]:
    """This very copy of coursekit, less the course. It is on no index, so it can't be fetched."""
    names = sorted(path.relative_to(PACKAGE) for path in PACKAGE.rglob("*") if path.is_file())
    return {
        f"coursekit/{name.as_posix()}": (PACKAGE / name).read_bytes()
        for name in names
        if not {"__pycache__", "_course"}.intersection(name.parts)
    }


def _requirements() -> str:
    """What coursekit depends on, at the versions installed here."""
    needed = (line for line in requires("coursekit") or [] if ";" not in line)
    names = (re.split(r"[^\w.-]", line)[0] for line in needed)
    return "".join(f"{name}=={version(name)}\n" for name in names)
