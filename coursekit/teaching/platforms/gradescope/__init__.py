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

    def import_directions(self) -> list[str]:
        return [
            "Upload the zip as a programming assignment's autograder, on an Ubuntu image, and give "
            "students the files in for-students. Put their IDs on the roster, so that a borrowed "
            "notebook earns nothing. Gradescope cannot hold a mark: before you publish, search its "
            "export of submissions for 'held', and adjust those scores."
        ]
