"""Gradescope: the autograder that it is given, and what runs there."""

from collections.abc import Mapping

from coursekit.exercises.sets import QuestionSet
from coursekit.folders import Files, Folder
from coursekit.teaching.platforms.platform import Platform


class Gradescope(Platform):
    name = "Gradescope"
    takes = "assignment"

    def assignment_files(
        self, questions: QuestionSet, closed: bool, data: Mapping[str, bytes], folder: Folder
    ) -> Files:
        # Grading asks every platform about file names, and should not wait for nbformat to load.
        from coursekit.teaching.platforms.gradescope import bundle

        files = bundle.gradescope_files(questions, closed, data)
        bundle.claim_autograder(folder, questions)
        return files
