"""A set of questions, read from its key. A key is the lecturer's code, never a student's."""

import json
import re
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType

from coursekit.course.shipped import shipped_course
from coursekit.errors import CoursekitError, suggestion
from coursekit.exercises.questions import key_notebook
from coursekit.exercises.questions.data_files import (
    data_folder,
    files_mentioned,
    files_named,
    files_needed,
    names_in_code,
    working_in,
)
from coursekit.exercises.questions.places import in_their_places
from coursekit.exercises.questions.problems import Problem, Question, faults_of
from coursekit.exercises.questions.prompts import digest
from coursekit.exercises.questions.solved_notebook import sort_cells
from coursekit.exercises.saved.cells import Cell
from coursekit.exercises.saved.draw import variant_of
from coursekit.exercises.saved.draws_file import draws_path, read_draws
from coursekit.exercises.saved.records import Likeness, Record

KEY = ".key.py"
HOMEWORK = ".toml"


@dataclass(frozen=True, eq=False)
class QuestionSet:
    """The questions of NAME.key.py, and of the solved notebook NAME.ipynb if there is one."""

    name: str
    key: Path  # The file that its author edits.
    code: bytes  # The key as Python.
    title: str
    introduction: str
    questions: tuple[Question, ...]  # By the numbers that students have them under.
    folder: Path  # Where the names of its data files start from.
    written: tuple[Question, ...]  # As the key has them now.

    @property
    def is_rearranged(self) -> bool:
        """Whether its key has had a question moved, inserted or deleted since it went out."""
        return [each.name for each in self.questions] != [each.name for each in self.written]

    def as_written(self) -> "QuestionSet":
        """The set for a paper or a quiz, where no student has its questions' numbers yet."""
        return replace(self, questions=self.written) if self.is_rearranged else self

    @property
    def notebook(self) -> Path:
        """The solved notebook."""
        return self.key.with_name(f"{self.name}.ipynb")

    @property
    def has_notebook(self) -> bool:
        """Whether its author wrote one, whose numbers are those of its questions."""
        return self.key.name.endswith(KEY) and self.notebook.exists() and not self.is_rearranged

    @property
    def solved_cells(self) -> list[Cell]:
        """Its cells as plain JSON, which is far quicker to load than nbformat."""
        if not self.has_notebook:
            return key_notebook.solved_cells(
                self.name, self.title, self.introduction, self.questions
            )
        try:
            return _cells(self.notebook, _version(self.notebook))
        except (OSError, ValueError) as error:
            raise CoursekitError(
                f"The solved notebook {self.notebook} cannot be read ({error})."
            ) from error

    @property
    def key_data(self) -> dict[str, Path]:
        """The data files that the key names. That of a homework file reads none."""
        if self.key.suffix == HOMEWORK:
            return {}
        return files_named(_file_names(self.code), self.folder)

    @cached_property
    def data_digest(self) -> str:
        """Of those files, whatever their line endings. Empty if there are none."""
        lines = [path.read_bytes().splitlines() for path in self.key_data.values()]
        return digest(repr(lines)) if lines else ""

    @property
    def out_of(self) -> int:
        """The marks for the whole set."""
        return sum(question.marks for question in self.questions)

    @property
    def students_data(self) -> dict[str, Path]:
        """The files that the students' cells link to or read. Any other may hold answers."""
        return files_needed(self._students_cells(), self.key.parent)

    def mentioned_files(self, prompts: str) -> dict[str, Path]:
        """The files beside the key whose names students see, whether or not they get them."""
        return files_mentioned(self._students_cells(), prompts, self.key.parent)

    def _students_cells(self) -> list[Cell]:
        return [each.cell for each in sort_cells(self.solved_cells).kept]

    def problem(self, number: int, student: object, record: Record | None = None) -> Problem:
        """A question with one student's numbers: those of their record, if the key draws them."""
        question = self.questions[number - 1]
        variant = variant_of(student, question.seed)
        problem = question.variant(variant)
        if record is None:
            return problem
        alike = record.likeness(problem.prompt)
        # With nothing given in code, two draws may differ only in their words.
        if alike.numbers and (problem.prompt.given or alike.words):
            return problem

        def likeness(candidate: Problem) -> Likeness:
            return record.likeness(candidate.prompt)

        return max([problem, *question.other_draws(variant)], key=likeness)


def shipped_sets() -> list[str]:
    """The names of the course's own sets."""
    return sorted(key.name.removesuffix(KEY) for key in _shipped().glob(f"*{KEY}"))


def is_homework(path: Path) -> bool:
    """Whether a file is meant for a homework file, even if it has a fault."""
    if path.suffix != HOMEWORK or not path.is_file():
        return False
    return bool(re.search(rb"(?m)^\s*(\[\s*questions\b|model\s*=)", path.read_bytes()))


def sets_in(folder: Path) -> list[Path]:
    """The keys and the homework files in a folder."""
    visible = sorted(folder.glob("[!.]*"))
    return [path for path in visible if path.name.endswith(KEY) or is_homework(path)]


def load_set(source: str | Path) -> QuestionSet:
    """One of the course's sets, by name; or anyone's, by the Path of its key or homework file.

    The path may also be that of its solved notebook, or have no ending.
    """
    if isinstance(source, str):
        if source not in (names := shipped_sets()):
            raise CoursekitError(
                f"There is no set called {source!r}. {suggestion(source, names)} "
                f"For a set of your own, give the path of its NAME{KEY} or NAME{HOMEWORK}."
            )
        source = _shipped() / f"{source}{KEY}"
    name = source.name.removesuffix(KEY).removesuffix(".ipynb").removesuffix(HOMEWORK)
    key = source.resolve().parent / f"{name}{KEY}"
    homework = key.with_name(name + HOMEWORK)
    if source.suffix == HOMEWORK or (source.name == name and is_homework(homework)):
        # The kinds are written as any key is, so they import this package.
        from coursekit.exercises.kinds.homework_file.key import key_source

        if key.exists():
            raise CoursekitError(f"{homework} and {key.name} are two sets of one name. Move one.")
        return _read(name, homework, key_source(homework), _draws(homework), key.parent, ())
    if not key.is_file():
        raise CoursekitError(f"There is no {key}. A solved notebook needs its key beside it.")
    code = key.read_bytes()
    files = _file_names(code)
    folder = data_folder(key, files)
    data = tuple(map(_version, files_named(files, folder).values()))
    return _read(name, key, code, _draws(key), folder, data)


def _draws(key: Path) -> bytes:
    return draws_path(key).read_bytes() if draws_path(key).is_file() else b""


def _shipped() -> Path:
    return shipped_course() / "solutions"


def _version(path: Path) -> Hashable:
    facts = path.stat()
    return facts.st_mtime_ns, facts.st_size


@cache
def _cells(notebook: Path, _edit: Hashable) -> list[Cell]:
    return list(json.loads(notebook.read_bytes())["cells"])


@cache
def _file_names(code: bytes) -> set[str]:
    try:
        return names_in_code(code)
    except (SyntaxError, ValueError):
        return set()  # Running the key will report it.


@cache  # By its code and data too, so that an author sees an edit without restarting the kernel.
def _read(
    name: str, key: Path, code: bytes, draws: bytes, folder: Path, _data: Hashable
) -> QuestionSet:
    names = vars(ModuleType(name)) | {"__file__": str(key)}
    with faults_of(key.name), working_in(folder):
        exec(compile(code, key, "exec"), names)
    found = [(label, value) for label, value in names.items() if isinstance(value, Question)]
    if not found:
        raise CoursekitError(f"{key.name} has no questions. Mark each with @question(title).")
    kept = read_draws(key, draws)
    written = tuple(
        replace(
            question,
            number=number,
            seed=f"{name}/{label}",
            pose=working_in(folder)(question.pose),
            kept=kept.get(label),
        )
        for number, (label, question) in enumerate(found, start=1)
    )
    title, introduction = str(names.get("TITLE", name)), str(names.get("INTRODUCTION", ""))
    questions = tuple(in_their_places(written, name, kept))
    return QuestionSet(name, key, code, title, introduction, questions, folder, written)
