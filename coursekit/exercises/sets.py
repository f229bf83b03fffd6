"""A set of questions, read from its key. A key is the lecturer's code, never a student's."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from types import ModuleType

from coursekit.course.shipped import shipped_course
from coursekit.errors import CoursekitError, suggestion
from coursekit.exercises.draw import variant_of
from coursekit.exercises.problems import Problem, Question, faults_of

KEY = ".key.py"


@dataclass(frozen=True, eq=False)
class QuestionSet:
    """The questions of NAME.key.py, which go with the solved notebook NAME.ipynb."""

    name: str
    key: Path
    questions: tuple[Question, ...]

    @property
    def notebook(self) -> Path:
        """The solved notebook."""
        return self.key.with_name(f"{self.name}.ipynb")

    @property
    def out_of(self) -> int:
        """The marks for the whole set."""
        return sum(question.marks for question in self.questions)

    def problem(self, number: int, student: object) -> Problem:
        """A question with one student's numbers."""
        question = self.questions[number - 1]
        return question.variant(variant_of(student, question.seed))


def shipped_sets() -> list[str]:
    """The names of the course's own sets."""
    return sorted(key.name.removesuffix(KEY) for key in _shipped().glob(f"*{KEY}"))


def load_set(source: str | Path) -> QuestionSet:
    """One of the course's sets, by name; or anyone's, by the Path of its key or solved notebook."""
    if isinstance(source, str):
        if source not in (names := shipped_sets()):
            raise CoursekitError(f"There is no set called {source!r}. {suggestion(source, names)}")
        source = _shipped() / f"{source}{KEY}"
    name = source.name.removesuffix(KEY).removesuffix(".ipynb")
    key = source.resolve().parent / f"{name}{KEY}"
    if not key.is_file():
        raise CoursekitError(f"There is no {key}. A set is NAME.ipynb with NAME{KEY} beside it.")
    return _read(name, key, key.read_bytes())


def _shipped() -> Path:
    return shipped_course() / "solutions"


@cache  # By its code too, so that an author sees an edit without restarting the kernel.
def _read(name: str, key: Path, code: bytes) -> QuestionSet:
    names = vars(ModuleType(name)) | {"__file__": str(key)}
    with faults_of(key.name):
        exec(compile(code, key, "exec"), names)
    found = [(label, value) for label, value in names.items() if isinstance(value, Question)]
    if not found:
        raise CoursekitError(f"{key.name} has no questions. Mark each with @question(title).")
    questions = (
        replace(question, number=number, seed=f"{name}/{label}")
        for number, (label, question) in enumerate(found, start=1)
    )
    return QuestionSet(name, key, tuple(questions))
