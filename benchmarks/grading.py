"""Grade a made-up class, beside nbgrader on a sample of it: `python benchmarks/grading.py`.

coursekit is timed as a whole command. nbgrader is timed without its start-up, which a large
class would spread thin.
"""

import csv
import random
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import typer
from nbformat import NotebookNode

from coursekit.exercises.cells import with_student
from coursekit.exercises.sets import QuestionSet, load_set
from coursekit.exercises.specimen import specimen


def timed(folder: Path, *command: str) -> float:
    start = time.perf_counter()
    done = subprocess.run([sys.executable, "-m", *command], cwd=folder, capture_output=True)
    if done.returncode:
        sys.exit(done.stderr.decode("utf-8", "replace"))
    return time.perf_counter() - start


def save(notebook: NotebookNode, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def scores(path: Path) -> list[float]:
    with path.open(encoding="utf-8-sig") as file:
        return [float(row["score"]) for row in csv.DictReader(file)]


def with_slips(questions: QuestionSet, student: str) -> NotebookNode:
    """A hand-in with a known mistake in about a third of its questions."""
    chance = random.Random(student)
    slips = {}
    for question in questions.questions:
        known = questions.problem(question.number, student).mistaken()
        if known and chance.random() < 1 / 3:
            part, _, value = chance.choice(known)
            slips[question.number] = {part: value}
    return specimen(questions, student, slips)


def nbgrader_seconds(folder: Path, questions: QuestionSet, students: list[str]) -> float:
    """For each notebook: the time for the sample less that for one, over the difference."""
    name, file = questions.name, questions.notebook.name
    timed(folder, "coursekit", "export", name, "--to", "nbgrader", "--out", ".")
    timed(folder, "nbgrader", "generate_assignment", name)
    for student in students:
        notebook = nbformat.read(folder / "source" / name / file, as_version=4)
        for cell in notebook.cells:
            if "open" in cell.metadata.get("tags", []):
                cell.source = with_student(cell.source, student)
        save(notebook, folder / "submitted" / student / name / file)
    autograde = ("nbgrader", "autograde", name, "--force")
    timed(folder, *autograde, "--student", students[0])  # to warm the caches
    one, every = timed(folder, *autograde, "--student", students[0]), timed(folder, *autograde)
    timed(folder, "nbgrader", "export")
    assert scores(folder / "grades.csv") == [questions.out_of] * len(students)
    return (every - one) / (len(students) - 1)


def main(name: str = "02-softmax", hand_ins: int = 300, sample: int = 10) -> None:
    """Print the seconds for each notebook, and how many times faster than nbgrader that is."""
    questions = load_set(name)
    students = [f"s{number:04}" for number in range(hand_ins)]
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        for student in students:
            save(with_slips(questions, student), folder / "class" / f"{student}.ipynb")
        for student in students[:sample]:
            save(specimen(questions, student), folder / "sample" / f"{student}.ipynb")
        peer = nbgrader_seconds(folder, questions, students[:sample])
        print(f"{name:<32}{'notebooks':>10}{'s each':>9}{'ratio':>8}{'goal':>6}")
        print(f"{'nbgrader autograde':<32}{sample:>10}{peer:>9.3f}{1:>8.1f}")

        races = [
            ("class", [], 50),
            ("sample", ["--rerun"], 1),
            ("sample", ["--rerun", "--jobs=1"], ""),
        ]
        for source, options, goal in races:
            seconds = timed(folder, "coursekit", "grade", source, "--out", "marks", *options)
            marks = scores(folder / "marks/grades.csv")
            assert marks == [questions.out_of] * sample if options else len(marks) == hand_ins
            shutil.rmtree(folder / "marks")
            label, each = " ".join(["grade", *options]), seconds / len(marks)
            print(f"{label:<32}{len(marks):>10}{each:>9.3f}{peer / each:>8.1f}{goal:>6}")


if __name__ == "__main__":
    typer.run(main)
