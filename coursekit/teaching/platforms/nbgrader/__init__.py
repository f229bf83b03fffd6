"""nbgrader: the assignment that it is given, and what runs in its test cells."""

from collections.abc import Mapping

from coursekit.exercises.sets import QuestionSet
from coursekit.folders import SHARED, Files, Folder
from coursekit.teaching.platforms.platform import Platform


class Nbgrader(Platform):
    name = "nbgrader"
    takes = "assignment"

    def assignment_files(
        self, questions: QuestionSet, closed: bool, data: Mapping[str, bytes], folder: Folder
    ) -> Files:
        # Grading asks every platform about file names, and should not wait for nbformat to load.
        from coursekit.teaching.platforms.nbgrader.assignment import SETTINGS, assignment

        # The settings are the whole course's, and no other set needs them as they were.
        for name in filter(folder.is_ours, SETTINGS):
            folder.claim(name, folder.read(name))
            for owner in folder.written.keys() - {SHARED}:
                folder.written[owner].pop(name, None)
        return assignment(questions, closed, data)
