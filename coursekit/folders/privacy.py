"""A site is uploaded whole, so no marks or answers may lie in it, whichever came first."""

from pathlib import Path

from coursekit.errors import CoursekitError
from coursekit.folders.record import read_record

SITE_RECORD = ".coursekit-publish.json"
HAND_OUT_RECORD = ".coursekit/exercises.json"


def require_private(
    path: Path, secrets: str, option: str = "--out", site: Path | None = None
) -> None:
    """Refuse a place inside a students' site, or inside the `site` that is yet to be written."""
    place = path.resolve()
    for above in (place, *place.parents):
        if above == site or read_record(above, SITE_RECORD).audience == "students":
            raise CoursekitError(
                f"An upload of {above} would take {secrets} in {path} with it. "
                f"Give {option} a folder outside it."
            )


def require_public(site: Path) -> None:
    """Refuse a site's folder if it holds what any command wrote for the lecturer alone."""
    records = [(path.parent, path.name) for path in site.rglob(".coursekit-*")]
    records += [(it.parents[1], f".coursekit/{it.name}") for it in site.rglob(".coursekit/*.json")]
    for folder, name in sorted(records):
        record = read_record(folder, name)
        if record.audience == "students" or name == HAND_OUT_RECORD:
            continue
        written = (folder / file for files in record.written.values() for file in files)
        private = next(filter(Path.exists, written), None)
        if private:
            raise CoursekitError(
                f"An upload of {site} would take {private} with it, which is not for students. "
                "Give --out a folder of its own."
            )
