"""A folder that a command writes. It replaces and removes only what it wrote, as it wrote it."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import NamedTuple

from coursekit.errors import CoursekitError, listing
from coursekit.folders.locks import lock
from coursekit.folders.record import SHARED, Manifest, digest, file_digest, read_record
from coursekit.folders.transaction import PREFIX, recover, transaction

Files = dict[str, bytes]  # by their path in the folder, with forward slashes
GIVEN_UP = "/"  # an owner that no write keeps
NOWHERE = ".coursekit-nowhere"  # where a file lies once it has been renamed away


class Stale(NamedTuple):
    """The files that an earlier run wrote, and that are no longer wanted."""

    removed: list[str]
    edited: list[str]  # The user has changed these, so they stay.

    def remarks(self, folder: Path) -> list[str]:
        doings = {"Removed from": self.removed, "Out of date, but edited, so left in": self.edited}
        return [f"{did} {folder}: {listing(names, 5)}." for did, names in doings.items() if names]


class Folder:
    """Opening a folder first undoes any write to it that was cut short.

    `record` names the file in it that lists what was written, under each file's owner: a lesson,
    a set, or `SHARED`. A folder never passes from one `audience` to another. `advice` ends each
    refusal.
    """

    def __init__(
        self,
        path: Path,
        record: str | None = None,
        audience: str | None = None,
        advice: str = "choose another --out",
    ) -> None:
        self.path, self.record, self.audience, self.advice = path, record, audience, advice
        with self._explaining():
            self._refuse_files_as_folders([path])
            if record:
                lock(path, record)
            recover(path)
        saved = read_record(path, record) if record else Manifest(None, {})
        if saved.audience not in (None, audience):
            raise CoursekitError(f"{path} was built for the {saved.audience}. Name another folder.")
        self.written = saved.written
        self._amended: dict[str, tuple[bytes, bytes]] = {}
        self._renamed_from: dict[str, str] = {}

    def place_of(self, name: str) -> Path:
        """Where a file lies now. It moves to a new name only with the next write."""
        return self.path / self._renamed_from.get(name, name)

    def files_of(self, owners: Collection[str]) -> set[str]:
        """The files of these owners that an earlier run wrote, and that are still there."""
        names = (name for owner in owners for name in self.written.get(owner, {}))
        return {name for name in names if self.place_of(name).is_file()}

    def has(self, name: str) -> bool:
        return os.path.lexists(self.place_of(name))

    def read(self, name: str) -> bytes:
        return self.place_of(name).read_bytes()

    def holds(self, name: str, content: bytes) -> bool:
        return file_digest(self.place_of(name)) == digest(content)

    def is_ours(self, name: str) -> bool:
        """Whether a file is as an earlier run left it."""
        digests = [files[name] for files in self.written.values() if name in files]
        return bool(digests) and file_digest(self.place_of(name)) in digests

    def claim(self, name: str, content: bytes) -> None:
        """Count a file as ours for as long as it has this content."""
        self.written.setdefault(SHARED, {})[name] = digest(content)

    def amend(self, name: str, as_read: bytes, new: bytes) -> None:
        """Have the next write also change a file that stays the user's, if it is still as read."""
        self._amended[name] = as_read, new

    def give_up(self, name: str) -> None:
        """Have the next write remove a shared file, though it keeps the others."""
        self.written.setdefault(GIVEN_UP, {})[name] = self.written[SHARED].pop(name)

    def rename(self, moves: Mapping[str, str]) -> None:
        """Have the next write rename files, whoever changed them last. Their record goes too."""
        moved = {new: old for old, new in moves.items() if self.has(old)}
        self.require_room(moved.keys() - moves.keys())
        self._renamed_from = dict.fromkeys(moved.values(), NOWHERE) | moved
        for owner, files in self.written.items():
            staying = {name: was for name, was in files.items() if name not in moves}
            moving = {moves[name]: was for name, was in files.items() if name in moves}
            self.written[owner] = staying | moving

    def require_room(self, names: Collection[str]) -> None:
        """Refuse if these files could not be written. Call it early, before any slow work."""
        with self._explaining():
            self._refuse_files_as_folders({(self.path / name).parent for name in names})
            changed = [name for name in names if not self.is_ours(name)]
            changed += [it for it, (was, _) in self._amended.items() if not self.holds(it, was)]
            theirs = sorted(filter(self.has, changed))
        if theirs:
            raise CoursekitError(
                f"Nothing was written: in {self.path}, {listing(theirs, 5)} did not come from this "
                f"command, or you have edited it since. Move it away, or {self.advice}."
            )

    def write(self, built: Mapping[str, Files], kept: Collection[str] = ()) -> Stale:
        """Write each owner's new files. Of our old ones, only the `kept` owners' stay."""
        with self.writing(built, kept) as stale:
            return stale

    @contextmanager
    def writing(self, built: Mapping[str, Files], kept: Collection[str] = ()) -> Iterator[Stale]:
        """`write`, but undone if the block fails. That lets two folders change together."""
        files = {name: content for part in built.values() for name, content in part.items()}
        self.require_room(files)
        with self._explaining():
            written, stale = self._after(built, kept)
            files |= {name: new for name, (_, new) in self._amended.items()}
            if self.record:
                files[self.record] = Manifest(self.audience, written).saved()
            renamed = {it: self.read(it) if self.has(it) else None for it in self._renamed_from}
            wanted = renamed | dict.fromkeys(stale.removed) | files
            changes = {name: new for name, new in wanted.items() if self._differs(name, new)}
            with transaction(self.path, changes) if changes else nullcontext():
                yield stale
        self.written, self._amended, self._renamed_from = written, {}, {}

    def _differs(self, name: str, content: bytes | None) -> bool:
        return file_digest(self.path / name) != (None if content is None else digest(content))

    def _after(
        self, built: Mapping[str, Files], kept: Collection[str]
    ) -> tuple[dict[str, dict[str, str]], Stale]:
        """What the record will list, and what that leaves stale."""
        old = {name: was for part in self.written.values() for name, was in part.items()}
        new = {name: digest(content) for part in built.values() for name, content in part.items()}
        written = {
            owner: {name: new.get(name, was) for name, was in part.items()}
            for owner, part in self.written.items()
            if owner in kept
        }
        for owner, files in built.items():
            written.setdefault(owner, {}).update({name: new[name] for name in files})
        stale = Stale([], [])
        for name in sorted(self.files_of(self.written).difference(*written.values())):
            if self.is_ours(name):
                stale.removed.append(name)
            else:
                stale.edited.append(name)
                written.setdefault(SHARED, {})[name] = old[name]
        return written, stale

    def _refuse_files_as_folders(self, folders: Iterable[Path]) -> None:
        for folder in folders:
            nearest = next(path for path in (folder, *folder.parents) if path.exists())
            if not nearest.is_dir():
                raise CoursekitError(
                    f"{nearest} is a file, not a folder. Move it away, or {self.advice}."
                )

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if isinstance(error, PermissionError) and error.filename2:
                # It came from a rename. Windows refuses one while Excel, say, has the file open.
                ends = [Path(error.filename), Path(error.filename2)]
                file = ends[0] if ends[1].name.startswith(PREFIX) else ends[1]
                raise CoursekitError(
                    f"Nothing was written: {file} is open in another program, or is read-only. "
                    "Close it or make it writable, and run this again."
                ) from error
            raise CoursekitError(
                f"Nothing was written to {self.path}: {error.strerror or error}. Check that it can "
                f"be written to, has room, and has no file open elsewhere, or {self.advice}."
            ) from error
