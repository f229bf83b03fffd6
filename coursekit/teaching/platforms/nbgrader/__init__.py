"""nbgrader: the assignment that it is given, and what runs in its test cells."""

from collections.abc import Mapping

from coursekit.exercises.sets import QuestionSet
from coursekit.folders import Files, Folder
from coursekit.teaching.platforms.platform import Platform


class Nbgrader(Platform):
    name = "nbgrader"
    takes = "assignment"

    def assignment_files(
        self, questions: QuestionSet, closed: bool, data: Mapping[str, bytes], folder: Folder
    ) -> Files:
        # Grading asks every platform about file names, and should not wait for nbformat to load.
        from coursekit.teaching.platforms.nbgrader.assignment import assignment

        return assignment(questions, closed, data)

    def import_directions(self) -> list[str]:
        return [
            "After autograding, look in the course's folder for held/, which lists any answers "
            "that you must mark yourself."
        ]
