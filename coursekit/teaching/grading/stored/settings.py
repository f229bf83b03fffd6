"""How a marks folder was last graded, so that its name alone will grade it again."""

import json
import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Literal

from coursekit.errors import CoursekitError
from coursekit.folders import Files

SETTINGS = ".coursekit-settings"
FORMAT = 1


@dataclass(frozen=True)
class Settings:
    """The options of `grade` that last from one run to the next."""

    download: Path
    sets: list[str | Path] = field(default_factory=list)  # One of the course's, or a file.
    roster: Path | None = None
    column: str | None = None
    encoding: str | None = None
    due: str = ""
    late_penalty: str = ""
    no_platform_penalty: bool = False
    rerun: Literal["none", "needed", "all"] = "none"
    data: list[Path] = field(default_factory=list)
    timeout: int = 30
    memory: int = 2000
    earlier: list[Path] = field(default_factory=list)  # Downloads before this one, oldest first.

    @property
    def downloads(self) -> list[Path]:
        return [*self.earlier, self.download]

    def saved(self, folder: Path) -> Files:
        """Paths start from the folder, so that a whole course can be moved."""
        saved = {"format": FORMAT, **asdict(self)}
        text = json.dumps(saved, indent=1, default=lambda path: {"path": _from(folder, path)})
        return {SETTINGS: text.encode()}


def read_settings(folder: Path) -> Settings | None:
    """None if the folder has none."""
    if not (folder / SETTINGS).is_file():
        return None

    def with_paths(saved: dict[str, str]) -> object:
        if list(saved) == ["path"]:
            return Path(_from(Path.cwd(), folder.resolve() / saved["path"]))
        return saved

    with suppress(ValueError, TypeError, LookupError, AttributeError):
        saved = json.loads((folder / SETTINGS).read_bytes(), object_hook=with_paths)
        if saved.pop("format") == FORMAT:
            return replace(Settings(saved["download"]), **saved)
    raise CoursekitError(
        f"{folder / SETTINGS} is damaged, or from a later coursekit. Delete it, and give the "
        f"download and the other options again, with --out {folder}."
    )


def _from(start: Path, path: Path) -> str:
    try:
        return Path(os.path.relpath(path.resolve(), start.resolve())).as_posix()
    except ValueError:  # It is on another drive.
        return path.resolve().as_posix()
