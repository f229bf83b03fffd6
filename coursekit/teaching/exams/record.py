"""What makes an exam's papers the same each time, and yet secret.

Students have coursekit and the course's keys, so anything that followed from the command alone,
they could print too. Each exam's seed comes from a secret that only the lecturer's account has.
"""

import json
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import TypedDict

import typer

from coursekit.errors import CoursekitError
from coursekit.folders import Folder
from coursekit.teaching.exams.papers import hashed

RECORD = "examiner/exam.json"


class Issued(TypedDict):
    name: str
    code: str
    draws: dict[str, int]


@dataclass
class Record:
    """An exam, and every paper that has been made for it, by its candidate's key."""

    title: str
    sitting: str
    seed: str
    papers: dict[str, Issued] = field(default_factory=dict)
    format: int = 1

    def saved(self) -> bytes:
        return json.dumps(asdict(self), indent=1, sort_keys=True).encode() + b"\n"


def new_record(title: str, sitting: str) -> Record:
    return Record(title, sitting, hashed(_secret(), title, sitting)[:32])


def read_record(folder: Folder) -> Record | None:
    """The exam that is in a folder already. It carries its seed, so the folder can be moved."""
    if not folder.has(RECORD):
        return None
    try:
        record = Record(**json.loads(content := folder.read(RECORD)))
        is_whole = all(each.keys() == Issued.__required_keys__ for each in record.papers.values())
        if record.format == 1 and is_whole:
            folder.claim(RECORD, content)  # It may have come without the folder's hidden list.
            return record
    except (ValueError, TypeError, LookupError, AttributeError):
        pass
    raise CoursekitError(
        f"{folder.path / RECORD} is damaged, or from a later coursekit. Restore it, or choose "
        "another --out."
    )


def _secret() -> str:
    path = Path(typer.get_app_dir("coursekit")) / "exam-secret"
    if not path.exists() or not path.stat().st_size:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(mode=0o600)
        path.write_text(secrets.token_hex(16) + "\n", encoding="utf-8")
    return path.read_bytes().strip().hex()
