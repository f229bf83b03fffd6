"""Where each student's feedback goes in the zip that their platform takes back."""

import re
from hashlib import sha256
from typing import NamedTuple

from coursekit.teaching.grading.roster.outcome import Outcome
from coursekit.teaching.platforms.platform import Platform
from coursekit.teaching.platforms.rosters.people import Student


class Address(NamedTuple):
    name: str
    platform: Platform | None = None

    def file(self, page: bytes) -> bytes:
        """What to put there, given the feedback as a web page."""
        return self.platform.feedback_file(self.name, page) if self.platform else page


def address(outcome: Outcome, platform: Platform | None) -> Address | None:
    """None if it could not reach them and them alone. `platform` is where the roster came from."""
    claims = [work.claim for work in outcome.counted]
    senders = [claim.sender for claim in claims if claim.sender]
    if len({sender.number for sender in senders}) > 1 or any(claim.moved for claim in claims):
        return None
    if senders:
        sender = senders[0]
        name = sender.platform.feedback_name(sender)
        if name:
            return Address(name, sender.platform)
    if platform is None:
        return Address(_plain_name(outcome.student))
    name = platform.feedback_name_without_file(outcome.student)
    return Address(name, platform) if name else None


def _plain_name(student: Student) -> str:
    safe = re.sub(r"[^\w@.-]+", "-", student.id)[:80]
    if safe != student.id:  # IDs that differ only in punctuation must not share a file.
        safe += "-" + sha256(student.id.encode()).hexdigest()[:6]
    return f"feedback-{safe}.html"
