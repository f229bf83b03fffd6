"""An output folder. It replaces and deletes only the files that it wrote, as it wrote them."""

import hashlib
import json
import os
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from coursekit.errors import CoursekitError, listing
from coursekit.publish.assets import Files
from coursekit.publish.swap import swap

RECORD = ".coursekit-publish.json"
SHARED = ""  # the owner of the files that belong to no one lesson


class Folder:
    """`audience` is "students" or "lecturer". A folder never passes from one to the other."""

    def __init__(self, path: Path, audience: str) -> None:
        self.path, self.audience = path, audience
        record = read_record(path)
        if record.audience not in (None, audience):
            raise CoursekitError(
                f"{path} was built for the {record.audience}. Name another folder."
            )
        self.written = record.written

    def files_of(self, owners: Collection[str]) -> set[str]:
        """The files of these lessons that an earlier build wrote, and that are still there."""
        names = (name for owner in owners for name in self.written.get(owner, {}))
        return {name for name in names if (self.path / name).is_file()}

    def read(self, name: str) -> bytes:
        return (self.path / name).read_bytes()

    def is_ours(self, name: str) -> bool:
        path = self.path / name
        digests = [files[name] for files in self.written.values() if name in files]
        return bool(digests) and path.is_file() and _digest(path.read_bytes()) in digests

    def refuse_to_overwrite(self, names: Iterable[str]) -> None:
        theirs = [n for n in names if os.path.lexists(self.path / n) and not self.is_ours(n)]
        if theirs:
            raise CoursekitError(
                f"Nothing was written: in {self.path}, {listing(sorted(theirs), most=5)} did not "
                "come from `coursekit publish`, or changed since. Move what you want to keep, "
                "or name another folder."
            )

    def replace(self, built: Mapping[str, Files], kept: Collection[str]) -> None:
        """Write each owner's new files. Of our old ones, only the `kept` owners' stay."""
        files = {name: content for part in built.values() for name, content in part.items()}
        self.refuse_to_overwrite(files)
        digests = {name: _digest(content) for name, content in files.items()}
        written = {
            owner: {name: digests.get(name, old) for name, old in self.written[owner].items()}
            for owner in kept
            if owner in self.written
        }
        for owner, part in built.items():
            written.setdefault(owner, {}).update({name: digests[name] for name in part})
        wanted = {name for part in written.values() for name in part}
        stale = [name for name in self.files_of(self.written) - wanted if self.is_ours(name)]
        record = {"audience": self.audience, "written": written}
        changed = {n: c for n, c in files.items() if not (self.is_ours(n) and self.read(n) == c)}
        try:
            swap(self.path, changed | {RECORD: json.dumps(record, indent=1).encode()}, stale)
        except OSError as error:
            raise CoursekitError(
                f"Cannot write to {self.path} ({error}). It is as it was. "
                "Make room, close any of its files that are open, or name another folder."
            ) from error
        self.written = written


class Record(NamedTuple):
    audience: str | None
    written: dict[str, dict[str, str]]  # for each owner, the digest of each of its files


def read_record(folder: Path) -> Record:
    try:
        record = json.loads((folder / RECORD).read_text(encoding="utf-8"))
        written = {
            owner: {name: digest for name, digest in files.items() if _is_inside(name)}
            for owner, files in record["written"].items()
        }
        return Record(record["audience"], written)
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        return Record(None, {})  # With no record, every file that is there is someone else's.


def _is_inside(name: str) -> bool:
    return not Path(name).anchor and ".." not in Path(name).parts


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
