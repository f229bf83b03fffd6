"""What the rest of coursekit may ask of a platform. Each answers only what applies to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from coursekit.exercises.sets import QuestionSet
    from coursekit.folders import Files, Folder
    from coursekit.teaching.platforms.quizzes.quiz import Quiz
    from coursekit.teaching.platforms.rosters.cells import Cells
    from coursekit.teaching.platforms.rosters.people import Student
    from coursekit.teaching.platforms.rosters.roster import Roster


@dataclass(frozen=True)
class Sender:
    """What a platform wrote into the name of a file or folder."""

    platform: "Platform"
    number: str  # The platform's own for the student, the same through all their tries.
    prefix: str  # How the names start of all that they handed in together.
    name: str = ""
    login: str = ""
    late: bool = False
    upload: int = 0  # Higher for a file that arrived later.
    sent_at: datetime | None = None  # By the platform's clock.
    is_anonymous: bool = False  # The number is a code that no roster has.
    is_distinctive: bool = True  # Nobody would choose such a name by chance.
    original: str = ""  # The whole name of the file or folder.


class Platform:
    """A place that hand-ins come from, or that marks and questions go to."""

    name: str
    roster_sign = ""  # A cell that only its rosters have, by which a damaged one is known.
    takes: Literal["assignment", "quiz", None] = None  # What `coursekit export` makes for it.

    def senders(self, name: str) -> list[Sender]:
        """Every way to read the start of one file's or folder's name, the likeliest first."""
        return []

    def roster(self, cells: "Cells", header: int) -> "Roster | None":
        """The class list whose headings are on line `header`, if it is this platform's."""
        return None

    def feedback_name(self, sender: Sender) -> str | None:
        """The path in a zip by which feedback reaches a sender, if the platform takes such zips."""
        return None

    def feedback_name_without_file(self, student: "Student") -> str | None:
        """The same for a student on its roster whose work came some other way."""
        return None

    def feedback_file(self, name: str, page: bytes) -> bytes:
        """What to put at that path, given the feedback as a web page."""
        return page

    def directions(self, marks: str, feedback: str) -> list[str]:
        """How to upload the files at these two paths."""
        return []

    def assignment_files(
        self, questions: "QuestionSet", closed: bool, data: Mapping[str, bytes], folder: "Folder"
    ) -> "Files":
        """If it takes an assignment, the files to write in the folder, with this extra `data`."""
        raise NotImplementedError

    def quiz_files(self, quiz: "Quiz") -> "Files":
        """If it takes a quiz, the files that it imports."""
        raise NotImplementedError

    def import_directions(self) -> list[str]:
        """What to do with an export."""
        return []
