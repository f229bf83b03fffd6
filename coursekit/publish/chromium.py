"""Find a browser that can print."""

import os
import shutil
from pathlib import Path

from coursekit.errors import CoursekitError

SETTING = "COURSEKIT_BROWSER"
ON_THE_PATH = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome")
MAC_APPS = ("Google Chrome", "Chromium", "Microsoft Edge")
WINDOWS_FOLDERS = ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA")
WINDOWS_PROGRAMS = (
    "Google/Chrome/Application/chrome.exe",
    "Chromium/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
)
# Keeps the browser's own traffic off the network.
QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def find_chromium() -> str | None:
    """The browser in the setting, or else the first on the PATH or in a usual place."""
    if setting := os.environ.get(SETTING):
        if found := shutil.which(setting):
            return found
        raise CoursekitError(f"{SETTING} is {setting!r}, which is not a program. Mend or unset it.")
    return next(filter(None, map(shutil.which, [*ON_THE_PATH, *usual_places()])), None)


def usual_places() -> list[str]:
    mac = [
        folder / f"{app}.app/Contents/MacOS/{app}"
        for app in MAC_APPS
        for folder in (Path("/Applications"), Path.home() / "Applications")
    ]
    windows = [
        Path(os.environ[folder], program)
        for program in WINDOWS_PROGRAMS
        for folder in WINDOWS_FOLDERS
        if folder in os.environ
    ]
    return [*map(str, mac + windows), "/opt/google/chrome/chrome", "/snap/bin/chromium"]
