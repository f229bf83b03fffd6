"""The notebooks of the course folder that is being published."""

import re
from dataclasses import dataclass
from pathlib import Path

from coursekit.errors import CoursekitError, listing

CONTENTS = "00-contents"
# Drafts, the spare copies that `coursekit lab` makes, and those that Jupyter makes.
NOT_A_LESSON = re.compile(r"_.*|.*-fresh-\d+|.*-Copy\d+|Untitled\d*")


@dataclass(frozen=True)
class Course:
    folder: Path
    pages: list[Path]  # the lessons, and the contents if there is one
    passed_over: list[Path]

    def choose(self, names: list[str]) -> list[Path]:
        """The lessons with these numbers or names, and the contents. With no names, all."""
        chosen = {self._find(name) for name in names}
        return [page for page in self.pages if not names or page in chosen or page.stem == CONTENTS]

    def _find(self, name: str) -> Path:
        stem = Path(name).name.removesuffix(".ipynb")
        found = [page for page in self.pages if page.stem == stem] or [
            page for page in self.pages if number_of(page.stem) == stem.lstrip("0") != ""
        ]
        if len(found) != 1:
            stems = listing((page.stem for page in found or self.pages), most=20)
            problem = "Several lessons are numbered" if found else "There is no lesson"
            raise CoursekitError(f"{problem} {name!r}. Name one of {stems}.")
        return found[0]


def number_of(stem: str) -> str:
    """The number that a lesson's name starts with, such as "2" or "6b"; "" if it has none."""
    start = re.match(r"0*(\d+[a-z]?)(?![^\W_])", stem)
    return start[1] if start else ""


def in_order(stem: str) -> list[str]:
    """A sort key under which 9-… comes before 10-…."""
    return [part.zfill(9) if part.isdigit() else part for part in re.split(r"(\d+)", stem)]


def find_course(here: Path) -> Course:
    """The course in a folder, or around it if it is the course's notebooks/."""
    folder = here.parent if here.name == "notebooks" and not (here / "notebooks").is_dir() else here
    notebooks = sorted((folder / "notebooks").glob("[!.]*.ipynb"), key=lambda p: in_order(p.stem))
    pages = [path for path in notebooks if not NOT_A_LESSON.fullmatch(path.stem)]
    if all(page.stem == CONTENTS for page in pages):
        raise CoursekitError(
            f"There are no lessons in {folder / 'notebooks'}. Change to the course's folder: "
            "a clone, or the one that `coursekit lab` made."
        )
    return Course(folder, pages, [path for path in notebooks if path not in pages])
