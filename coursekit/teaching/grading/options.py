"""The settings for one run of `grade`: those that were typed, over those that were remembered."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from coursekit.errors import CoursekitError, listing
from coursekit.teaching.grading.stored.decisions_csv import read_deadline
from coursekit.teaching.grading.stored.marks_folder import RECORD
from coursekit.teaching.grading.stored.settings import Settings, read_settings

NEED_A_ROSTER = ("column", "encoding", "due", "late_penalty")


def settings_for(
    argument: Path, out: Path | None, options: Mapping[str, Any], replace_marks: bool
) -> tuple[Settings, Path, list[str]]:
    """The settings, the marks folder, and remarks. An option that was not given is None."""
    given = {name: value for name, value in options.items() if value is not None}
    if "due" in given:
        given["due"] = "" if given["due"] == "none" else read_deadline(given["due"], "--due")
    if given.get("late_penalty") == "none":
        given["late_penalty"] = ""
    if _is_marks_folder(argument, out):
        before, out = _remembered(argument, given), argument
        settings = replace(before, **given)
        remarks: list[str] = []
        if "download" in given:
            settings, remarks = _with_earlier(settings, before.downloads)
        _require_files(settings, out)
        remarks.append(f"Grading {' and '.join(map(str, settings.downloads))}.")
    elif "download" in given:
        raise CoursekitError(
            "--download goes with a marks folder: coursekit grade week1 --download …"
        )
    else:
        settings, out = Settings(argument, **given), out or Path("grades")
        remarks = _on_options_left_out(settings, out)
    if not settings.roster and (replace_marks or any(getattr(settings, n) for n in NEED_A_ROSTER)):
        raise CoursekitError(
            "--column, --replace-marks, --encoding, --due and --late-penalty need a --roster."
        )
    return settings, out, remarks


def _is_marks_folder(argument: Path, out: Path | None) -> bool:
    """A folder of hand-ins may hold its own results, so with --out it is taken for a download."""
    if out is None:
        return (argument / RECORD).is_file()
    before = read_settings(out) if out.resolve() == argument.resolve() else None
    return before is not None and before.download.resolve() != out.resolve()


def _remembered(folder: Path, given: Mapping[str, Any]) -> Settings:
    settings = read_settings(folder)
    if settings is None:
        raise CoursekitError(
            f"{folder} is a marks folder, but does not say how it was graded. Give the download "
            f"and the other options once more, with --out {folder}."
        )
    # A key is run as code, and a student could hand in a folder that poses as a marks folder.
    for source in [] if "sets" in given else settings.sets:
        if isinstance(source, Path) and folder.resolve() in source.resolve().parents:
            raise CoursekitError(
                f"{source} is inside {folder}. If it is yours, give it with --set."
            )
    return settings


def _with_earlier(settings: Settings, downloads: list[Path]) -> tuple[Settings, list[str]]:
    """A newer download may hold only the late work, or only each student's last attempt."""
    others = [path for path in downloads if path.resolve() != settings.download.resolve()]
    gone = [path for path in others if not path.exists()]
    remarks = [f"{path} has gone, so any work that only it held is left out." for path in gone]
    return replace(settings, earlier=[path for path in others if path not in gone]), remarks


def _require_files(settings: Settings, folder: Path) -> None:
    for earlier in settings.earlier:
        if not earlier.exists():
            raise CoursekitError(
                f"Grading {folder} needs the earlier download {earlier}. Put it back or, to go on "
                f"without it, add --download {settings.download}."
            )
    paths = [("--download", settings.download), ("--roster", settings.roster)]
    paths += [("--set", source) for source in settings.sets if isinstance(source, Path)]
    for option, path in paths:
        if path and not path.exists():
            raise CoursekitError(
                f"Grading {folder} needs {path}, which is not there. Say where it is with {option}."
            )


def _on_options_left_out(settings: Settings, out: Path) -> list[str]:
    before = read_settings(out)
    lost = []
    for name in ("roster", "due", "late_penalty"):
        if before and getattr(before, name) and not getattr(settings, name):
            lost.append(f"--{name.replace('_', '-')}")
    if not lost:
        return []
    return [f"{out} was last graded with {listing(lost)}, which this command leaves out."]
