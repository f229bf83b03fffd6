"""Blackboard, which names a file `Title_login_attempt_2026-10-01-09-30-00_original`."""

import re
from datetime import datetime

from coursekit.teaching.platforms.platform import Platform, Sender

FILE = re.compile(r".*?_(?P<login>[^_]+)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})")


class Blackboard(Platform):
    name = "Blackboard"

    def senders(self, name: str) -> list[Sender]:
        found = FILE.match(name)
        if not found:
            return []
        try:
            sent_at = datetime.strptime(found["time"], "%Y-%m-%d-%H-%M-%S")
        except ValueError:
            return []
        login, upload = found["login"], int(found["time"].replace("-", ""))
        return [Sender(self, login, found[0], login=login, upload=upload, sent_at=sent_at)]
