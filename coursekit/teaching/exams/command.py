"""`export --to paper`: from its options to an exam."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from coursekit.errors import CoursekitError
from coursekit.exercises.questions.calculator import introduction
from coursekit.teaching.exams.papers import Candidate
from coursekit.teaching.exams.selection import Section, select
from coursekit.teaching.platforms.rosters.reader import read_roster

MOST_PAPERS = 2000
MOST_VERSIONS = 26
LONGEST_LINE = 200
USUAL_RUBRIC = ["Answer all the questions.", "You may use a calculator, but no notes."]


@dataclass(frozen=True)
class Options:
    copies: int | None
    roster: Path | None
    encoding: str | None
    title: str | None
    sitting: str | None
    time: str | None
    rubric: list[str] | None
    size: str | None
    replace: bool
    versions: int | None = None


def export_papers(names: Sequence[str], out: Path, options: Options) -> list[str]:
    """Write the papers, and return what to tell the lecturer."""
    try:
        from coursekit.teaching.exams.build import build
        from coursekit.teaching.exams.pages import Cover
    except ModuleNotFoundError as missing:  # PackageNotFoundError is one too
        raise CoursekitError(
            f"Exam papers need the `publish` extra ({missing}). "
            'In your clone of coursekit, run `pip install ".[publish]"`.'
        ) from missing
    versions = options.versions or 0
    if versions > MOST_VERSIONS:
        raise CoursekitError(f"One exam can have {MOST_VERSIONS} versions at most.")
    candidates = _candidates(options.roster, options.encoding, options.copies or 0)
    if not (candidates or versions):
        raise CoursekitError("Say who the papers are for: --copies N, --roster FILE, or both.")
    sections, remarks = select(names)
    time = _line("--time", options.time)
    cover = Cover(
        title=_line("--title", options.title) or _title_of(sections),
        sitting=_line("--sitting", options.sitting),
        time=f"{time} minutes" if time.isdecimal() else time,
        rubric=[line for each in options.rubric or USUAL_RUBRIC for line in _lines(each)],
        size=options.size or "a4",
    )
    return [*remarks, *build(sections, candidates, cover, out, options.replace, versions)]


def _candidates(roster: Path | None, encoding: str | None, copies: int) -> list[Candidate]:
    named = []
    if roster:
        named = [Candidate(each.id, each.name) for each in read_roster(roster, encoding).students]
    if len(named) + copies > MOST_PAPERS:
        raise CoursekitError(f"One exam can have {MOST_PAPERS:,} papers at most.")
    by_key: dict[str, Candidate] = {}
    for candidate in named:
        first = by_key.setdefault(candidate.key, candidate)
        if first is not candidate:
            raise CoursekitError(
                f"In {roster}, {first.id!r} and {candidate.id!r} count as one ID. Change one."
            )
    return [*named, *(Candidate(copy=number) for number in range(1, copies + 1))]


def _line(option: str, text: str | None) -> str:
    if len(line := " ".join((text or "").split())) > LONGEST_LINE:
        raise CoursekitError(f"{option} can have {LONGEST_LINE} characters. Put more in --rubric.")
    return line


def _title_of(sections: Sequence[Section]) -> str:
    """A single set's own title, less any number before it."""
    source = sections[0].source
    if any(section.source.name != source.name for section in sections):
        return "Examination"
    if not source.has_notebook:
        return source.title
    heading = re.match(r"# (?:(?:Exercises \w+|Revision): )?([^$\n]+)$", introduction(source), re.M)
    return re.sub(r"[*`]", "", heading[1]).strip() if heading else "Examination"


def _lines(rubric: str) -> list[str]:
    """The instructions themselves, or the name of a text file that has one on each line."""
    if rubric.lower().endswith((".txt", ".md")):
        content = Path(rubric).read_bytes()
        try:
            rubric = content.decode(
                "utf-16" if content[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
            )
        except UnicodeError as error:
            raise CoursekitError(f"Save {rubric} as UTF-8 text, and try again.") from error
    return [re.sub(r"^[-*•] +", "", line.strip()) for line in rubric.splitlines() if line.strip()]
