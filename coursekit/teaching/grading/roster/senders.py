"""What a platform writes into a file's name: who sent it, and where its feedback must go.

Part of every name is the student's own choice, and can imitate the platform's part. So only the
start of a name is read, and only in the outermost folder or file that has one.
"""

import re
from typing import NamedTuple

MOODLE = re.compile(r"(?P<name>[^_]*)_(?P<number>[0-9]+)_assignsubmission_[a-z]+")
ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<number>anon_[0-9A-Za-z]{5})_(?P<file>[0-9]+)_")
# What follows the name. Text typed into Canvas, or a link, has no file number.
CANVAS = re.compile(
    r"(?=(?P<late>_LATE)?_(?P<number>[0-9]+)_(?:(?P<file>[0-9]+)_|(?:text|link)\.html$))"
)


class Sender(NamedTuple):
    platform: str
    name: str
    number: str
    late: bool = False
    upload: int = 0  # Canvas numbers files as they arrive.
    original: str = ""  # The folder or file that this was read from.

    @property
    def is_anonymous(self) -> bool:
        return self.number.startswith("anon_")


def senders(path: str, platform: str = "") -> list[Sender]:
    """Every reading of a path. There are several if a student's name or file has digits in it."""
    *folders, file = path.split("/")
    for part in (*folders, file):
        if platform != "Canvas" and (found := MOODLE.match(part)):
            return [Sender("Moodle", found["name"], found["number"], original=part)]
        if platform != "Moodle" and (readings := _from_canvas(part)):
            return readings
    return []


def _from_canvas(part: str) -> list[Sender]:
    if found := ANONYMOUS.match(part):
        return [
            Sender("Canvas", "", found["number"], bool(found["late"]), int(found["file"]), part)
        ]
    return [
        Sender("Canvas", name, each["number"], bool(each["late"]), int(each["file"] or 0), part)
        for each in CANVAS.finditer(part[:255])
        # Canvas leaves no capitals, spaces or punctuation in a name.
        if (name := part[: each.start()]) == name.lower() and not re.search(r"[ -/:-@]", name)
    ]
