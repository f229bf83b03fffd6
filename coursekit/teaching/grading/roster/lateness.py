"""How late a student's work was, and what that costs.

Only the platform and the lecturer can say when work came in. The times in a notebook are by the
student's own clock, and are never used.
"""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import NamedTuple

from coursekit.errors import CoursekitError
from coursekit.teaching.grading.stored.decisions_csv import Decision
from coursekit.teaching.platforms.platform import Sender
from coursekit.teaching.platforms.rosters.people import Student

PENALTY = re.compile(r"(?P<percent>\d{1,3}(?:\.\d+)?) ?%(?P<daily> ?(?:/|a |per )day)?")
NO_TIME = (
    "The platform calls their work late, but does not say when it came. Give the days late, "
    "which is 0 for work within its extension."
)


class Lateness(NamedTuple):
    is_late: bool
    days: int | None = None  # Each that was begun counts. None if it is not known.
    doubt: str = ""  # Why the penalty can't be worked out, if it can't.


@dataclass(frozen=True)
class LatePolicy:
    """By default nothing is due, and nothing is deducted."""

    due: datetime | None = None
    percent: float = 0  # Of the marks on offer.
    is_daily: bool = False

    def lateness(self, student: Student, senders: Sequence[Sender], ruling: Decision) -> Lateness:
        """`senders` are those of the files that count."""
        if ruling.days_late:
            return Lateness(int(ruling.days_late) > 0, int(ruling.days_late))
        # The date of the platform's own extension is only in its words, but its flag allows for it.
        deadline = extension(ruling) or (None if student.extension else self.due)
        sent = sent_at(student, senders)
        if deadline and sent:
            delay = sent.replace(second=0) - deadline
            days = max(math.ceil(delay / timedelta(days=1)), 0)
            return Lateness(days > 0, days)
        if not (student.late or any(sender.late for sender in senders)):
            return Lateness(False)
        needs_time = self.percent and (self.is_daily or ruling.extended_to)
        return Lateness(not ruling.extended_to, doubt=NO_TIME if needs_time else "")

    def penalty(self, lateness: Lateness, earned: float, out_of: float) -> float:
        """The marks to take off. They never bring a mark below 0."""
        if not lateness.is_late:
            return 0
        times = (lateness.days or 0) if self.is_daily else 1
        return min(round(times * self.percent / 100 * out_of, 6), earned)

    def note(self, student: Student, ruling: Decision, lateness: Lateness, penalty: float) -> str:
        """For the student's feedback. Lateness that costs nothing is left to the platform."""
        sentences = []
        if self.due:
            sentences.append(f"It was due on {_date(self.due)}.")
        extended = extension(ruling)
        if extended:
            sentences.append(f"You had an extension until {_date(extended)}.")
        elif student.extension and (self.due or self.percent):
            sentences.append("You had an extension.")
        if lateness.is_late and self.percent:
            rate = f"{self.percent:g}% of the marks on offer{' a day' if self.is_daily else ''}"
            sentences.append(f"It came {how_late(lateness)}. At {rate}, that costs {penalty:g}.")
        return " ".join(sentences)


def read_policy(due: str, penalty: str) -> LatePolicy:
    """From the command's options, either of which may be empty."""
    found = PENALTY.fullmatch(penalty.strip() or "0%")
    if not found or float(found["percent"]) > 100:
        raise CoursekitError(
            f"--late-penalty should be a share of the marks on offer, such as 10% or 10%/day, not "
            f"{penalty!r}."
        )
    deadline = datetime.fromisoformat(due) if due else None
    return LatePolicy(deadline, float(found["percent"]), bool(found["daily"]))


def sent_at(student: Student, senders: Sequence[Sender]) -> datetime | None:
    times = [student.submitted_at, *(sender.sent_at for sender in senders)]
    return max(filter(None, times), default=None)


def extension(ruling: Decision) -> datetime | None:
    return datetime.fromisoformat(ruling.extended_to) if ruling.extended_to else None


def how_late(lateness: Lateness) -> str:
    if not lateness.days:
        return "late"
    return "1 day late" if lateness.days == 1 else f"{lateness.days} days late"


def _date(moment: datetime) -> str:
    return f"{moment.day} {moment:%B %Y} at {moment:%H:%M}"
