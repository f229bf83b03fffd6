"""Grade a made-up class, beside nbgrader on a sample of it: `python benchmarks/grading.py`.

The race with nbgrader is for the same work: run each notebook, mark it, and write its feedback and
a table of marks. Start-up is left out on both sides, since a large class would spread it thin.
Marking from saved answers runs nothing, so it races only itself, as whole commands.
"""

import csv
import json
import os
import random
import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_DEFLATED, ZipFile

import nbformat
import typer
from nbformat import NotebookNode

from coursekit.exercises.saved.cells import with_student
from coursekit.exercises.sets import QuestionSet, load_set
from tests.exercises.solved_copy import solved_copy


def timed(folder: Path, *command: str, checkout: Path | None = None) -> float:
    environment = os.environ | ({"PYTHONPATH": str(checkout.resolve())} if checkout else {})
    start = time.perf_counter()
    done = subprocess.run(
        [sys.executable, "-m", *command], cwd=folder, env=environment, capture_output=True
    )
    if done.returncode:
        sys.exit(done.stderr.decode("utf-8", "replace"))
    return time.perf_counter() - start


def processor_seconds(folder: Path, *command: str, checkout: Path | None) -> float:
    before = os.times()
    timed(folder, *command, checkout=checkout)
    after = os.times()
    return sum(after[2:4]) - sum(before[2:4])  # The children's user and system time.


def save(notebook: NotebookNode, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)


def scores(path: Path, column: str = "score") -> list[float]:
    with path.open(encoding="utf-8-sig") as file:
        return [float(row[column]) for row in csv.DictReader(file)]


def with_slips(questions: QuestionSet, student: str) -> NotebookNode:
    """A hand-in with a known mistake in about a third of its questions."""
    chance = random.Random(student)
    slips = {}
    for question in questions.questions:
        known = questions.problem(question.number, student).mistaken()
        if known and chance.random() < 1 / 3:
            part, _, value = chance.choice(known)
            slips[question.number] = {part: value}
    return solved_copy(questions, student, slips)


def by_nbgrader(folder: Path, questions: QuestionSet, students: list[str]) -> float:
    name, file = questions.name, questions.notebook.name
    timed(folder, "coursekit", "export", name, "--to", "nbgrader", "--out", ".")
    timed(folder, "nbgrader", "generate_assignment", name)
    for student in students:
        notebook = nbformat.read(folder / "source" / name / file, as_version=4)
        for cell in notebook.cells:
            if "open" in cell.metadata.get("tags", []):
                cell.source = with_student(cell.source, student)
        save(notebook, folder / "submitted" / student / name / file)
    steps = [("autograde", name), ("generate_feedback", name), ("export",)]
    seconds = sum(timed(folder, "nbgrader", *step) for step in steps)
    assert scores(folder / "grades.csv") == [questions.out_of] * len(students)
    assert len([*folder.glob("feedback/*/*/*.html")]) == len(students)
    return seconds


def by_rerun(*options: str) -> Callable[[Path, QuestionSet, list[str]], float]:
    def grade(folder: Path, questions: QuestionSet, students: list[str]) -> float:
        for student in students:
            save(solved_copy(questions, student), folder / "class" / f"{student}.ipynb")
        seconds = timed(folder, "coursekit", "grade", "class", "--rerun-all", *options)
        assert scores(folder / "grades/grades.csv") == [questions.out_of] * len(students)
        return seconds

    return grade


def race_nbgrader(questions: QuestionSet, sample: int) -> None:
    """For each notebook: the time for the sample less that for one, over the difference."""
    graders = {
        "nbgrader autograde, feedback, export": by_nbgrader,
        "grade --rerun-all --jobs=1": by_rerun("--jobs=1"),
        "grade --rerun-all": by_rerun(),
    }
    print(f"{questions.name:<40}{'notebooks':>10}{'s each':>9}{'times as fast':>15}")
    peer = 0.0
    for label, grader in graders.items():
        seconds = []
        for count in (1, 1, sample):  # The first warms the caches.
            with TemporaryDirectory() as scratch:
                students = [f"s{number:04}" for number in range(count)]
                seconds.append(grader(Path(scratch), questions, students))
        each = (seconds[2] - seconds[1]) / (sample - 1)
        peer = peer or each
        print(f"{label:<40}{sample:>10}{each:>9.3f}{peer / each:>15.1f}")


def canvas_class(folder: Path, questions: QuestionSet, size: int) -> None:
    """A download and a gradebook, as Canvas gives them."""
    lines = [
        f"Student,ID,SIS User ID,SIS Login ID,Section,{questions.name} (1)",
        f"Points Possible,,,,,{questions.out_of}",
    ]
    with ZipFile(folder / f"{size}.zip", "w", ZIP_DEFLATED) as archive:
        for number in range(1000, 1000 + size):
            student, name = f"s{number}", "".join("abcdefghij"[int(n)] for n in str(number))
            notebook = json.dumps(with_slips(questions, student), indent=1)
            archive.writestr(f"{name}_{number}_9{number}_{questions.name}.ipynb", notebook)
            lines.append(f"{name},{number},{student},{student},A,")
    (folder / f"{size}.csv").write_text("\n".join(lines), encoding="utf-8")


def race_itself(questions: QuestionSet, hand_ins: int, before: Path | None) -> None:
    """Each is the least processor time of three runs, and its ratio is to the line above."""
    races: list[tuple[str, int, bool, Path | None, str]] = [
        ("grade", hand_ins, False, None, "1" if before else ""),
        ("grade --roster", hand_ins, True, None, ""),
        ("grade --roster", 10 * hand_ins, True, None, "10"),
    ]
    races[:0] = [("grade, before", hand_ins, False, before, "")] if before else []
    print(f"{'From saved answers':<40}{'notebooks':>10}{'seconds':>9}{'ratio':>8}{'at most':>9}")
    with TemporaryDirectory() as scratch:
        folder, above = Path(scratch), 0.0
        for size in (hand_ins, 10 * hand_ins):
            canvas_class(folder, questions, size)
        for label, size, with_roster, checkout, goal in races:
            command = ["grade", f"{size}.zip", *["--roster", f"{size}.csv"] * with_roster]
            seconds = []
            for _ in range(3):
                start = "coursekit" if checkout else "coursekit_command"  # as each was run
                seconds.append(processor_seconds(folder, start, *command, checkout=checkout))
                marks = scores(folder / "grades/grades.csv")
                assert len(marks) == size
                if with_roster:
                    assert sorted(scores(folder / "grades/students.csv", "mark")) == sorted(marks)
                shutil.rmtree(folder / "grades")
            ratio, above = f"{min(seconds) / above:.2f}" if above else "", min(seconds)
            print(f"{label:<40}{size:>10}{above:>9.2f}{ratio:>8}{goal:>9}")


def main(
    name: str = "02-softmax", hand_ins: int = 300, sample: int = 10, before: Path | None = None
) -> None:
    """BEFORE is a checkout of an earlier coursekit to compare with. A SAMPLE of 0 skips reruns."""
    questions = load_set(name)
    race_itself(questions, hand_ins, before)
    if sample:
        print()
        race_nbgrader(questions, sample)


if __name__ == "__main__":
    typer.run(main)
