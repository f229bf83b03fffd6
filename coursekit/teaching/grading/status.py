"""What the tables can say about a file, and about a student."""

from enum import StrEnum


class Status(StrEnum):
    """A file has one or more of these, and is `ok` when it has no other.

    Each is raised with a sentence that gives its reason, which the report and the feedback show.
    """

    OK = "ok"
    NO_ANSWERS = "no answers"
    AWAITS_MARKING = "awaits marking"
    CHANGED = "changed since marking"
    MARKED_TWICE = "marked twice"
    NEEDS_RERUN = "needs rerun"
    MISSING_ID = "missing ID"
    DUPLICATE_ID = "duplicate ID"
    OTHER_ID = "other ID"
    MIXED_IDS = "mixed IDs"
    OTHER_NUMBERS = "other numbers"
    NOT_ASKED = "not in their copy"
    FAILED_ON_RERUN = "failed on rerun"
    LOWER_ON_RERUN = "lower on rerun"
    NOT_REPRODUCED = "not reproduced"
    STOPPED = "stopped"
    UNKNOWN_SET = "unknown set"
    NEWER_FORMAT = "newer format"
    UNREADABLE = "unreadable"
    NOT_A_NOTEBOOK = "not a notebook"
    TOO_LARGE = "too large"
    MARKED_WHOLE = "marked as a whole"
    IGNORED = "ignored"


# A file with one of these may hold work that nobody has seen.
UNREAD = {Status.UNREADABLE, Status.TOO_LARGE, Status.NEWER_FORMAT}


class State(StrEnum):
    """Where a student stands on one piece of work."""

    MARKED = "marked"
    WAITING = "waiting"  # for a marker, a rerun, or the end of an extension
    UNSETTLED = "unsettled"
    MISSING = "missing"
    EXCUSED = "excused"


class Ungradable(Exception):
    """One file can't be marked. It gets a row that says why, and the batch goes on."""

    def __init__(self, status: Status, reason: str) -> None:
        super().__init__(reason)
        self.status = status
