"""Make an exam's folder: papers for the candidates, and the rest for the examiner."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import ascii_uppercase

from coursekit.errors import CoursekitError, listing
from coursekit.folders import SHARED, Files, Folder
from coursekit.page import as_cell
from coursekit.teaching.exams.binding import bind
from coursekit.teaching.exams.marks_sheet import MARKS, marks_sheet
from coursekit.teaching.exams.pages import Cover, page
from coursekit.teaching.exams.papers import Candidate, Paper, fresh_paper, same_paper
from coursekit.teaching.exams.record import RECORD, Issued, Record, new_record, read_record
from coursekit.teaching.exams.selection import Section
from coursekit.teaching.exams.typesetting import Typeset, typeset
from coursekit.teaching.publish.pages.printing import (
    BROWSER_SETTING,
    CannotPrintError,
    browsers,
    print_pages,
)
from coursekit.teaching.writers import csv_bytes

PAPERS, SCHEMES = "candidates/all-papers", "examiner/all-schemes"
LIST = "examiner/codes.csv"
BATCH = 20  # Papers that the browser prints at once. Each batch carries its own fonts.
NO_PDFS = (
    "There are no PDFs: {}. Open the HTML in any browser and print it, with no margins, headers "
    f"or footers. For PDFs, install Chromium or Chrome, or set {BROWSER_SETTING} to its path."
)


def build(
    sections: Sequence[Section],
    candidates: Sequence[Candidate],
    cover: Cover,
    out: Path,
    replace: bool,
    versions: int = 0,
) -> list[str]:
    """Write the folder, and return what to tell the lecturer."""
    folder = Folder(out, ".coursekit/paper.json")
    browsers()  # A mistaken setting is refused before any work.
    earlier = read_record(folder)
    folder.require_room([f"{PAPERS}.pdf", f"{SCHEMES}.pdf", LIST])
    is_same = earlier and (earlier.title, earlier.sitting) == (cover.title, cover.sitting)
    if earlier and not (is_same or replace):
        raise _would_change(out, "a different title or sitting means different numbers")
    record = earlier if earlier and is_same else new_record(cover.title, cover.sitting)
    kept = None if replace else out
    drawn_for = [Candidate(version=letter) for letter in ascii_uppercase[:versions]]
    _refuse_other_versions(record, drawn_for, kept)
    drawn = _papers(record, sections, drawn_for or candidates, kept)
    papers = _shared_out(record, drawn, candidates) if versions and candidates else drawn
    text = typeset(sections)
    by_code = sorted(drawn, key=lambda paper: paper.code)
    try:
        files, remarks = _printed(papers, by_code, cover, sections, text)
    except CannotPrintError as error:
        remarks, text = [NO_PDFS.format(error)], text.self_contained()
        files = {
            f"{PAPERS}.html": page("papers.html", papers, cover, sections, text),
            f"{SCHEMES}.html": page("schemes.html", by_code, cover, sections, text),
        }
    sheet, on_the_sheet = marks_sheet(folder, papers)
    stale = folder.write({SHARED: files | sheet | {LIST: _codes(papers), RECORD: record.saved()}})
    whole = [out / name for name in files if name.startswith((PAPERS, SCHEMES))]
    return [
        *text.remarks,
        *_on_likeness(drawn),
        *remarks,
        *on_the_sheet,
        *stale.remarks(out),
        f"{len(papers)} paper{'s' * (len(papers) > 1)}, out of {papers[0].marks} marks: {whole[0]}",
        f"The mark schemes, in the order of their codes: {whole[1]}",
        f"Type the marks into {out / MARKS}, and give {out} to `coursekit total`.",
        f"Send only {out / 'candidates'} to be printed. Keep {out / 'examiner'} to yourself.",
    ]


def _papers(
    record: Record, sections: Sequence[Section], candidates: Sequence[Candidate], kept: Path | None
) -> list[Paper]:
    """Everyone's paper, noted in the record. Those in the `kept` folder may not change."""
    papers: list[Paper] = []
    taken: set[tuple[str, ...]] = set()
    absent = record.papers.keys() - {candidate.key for candidate in candidates}
    names_of_absent = {record.papers[key]["name"] for key in absent} - {""}
    for candidate in candidates:
        issued = record.papers.get(candidate.key)
        if kept and not issued and candidate.name in names_of_absent:
            raise _would_change(kept, f"{candidate.name!r} has another ID on this roster")
        paper = same_paper(record.seed, sections, candidate, issued["draws"]) if issued else None
        if not (issued and paper and paper.code == issued["code"]):
            if issued and kept:
                raise _would_change(kept, "the questions are not the ones that it was made from")
            paper = fresh_paper(record.seed, sections, candidate, taken)
        record.papers[candidate.key] = Issued(
            name=candidate.name, code=paper.code, draws=dict(paper.draws)
        )
        papers.append(paper)
        if candidate.copy or candidate.version:
            taken.add(paper.digests)
    return papers


def _refuse_other_versions(record: Record, versions: list[Candidate], kept: Path | None) -> None:
    had = {key for key in record.papers if key.startswith("version ")}
    if record.papers and had != {version.key for version in versions}:
        if kept:
            raise _would_change(kept, "it was made with another --versions")
        record.papers.clear()


def _shared_out(record: Record, versions: list[Paper], people: Sequence[Candidate]) -> list[Paper]:
    """The versions in turn. Whoever has a seat keeps it, however the roster changes."""
    codes = {key: each["code"] for key, each in record.papers.items() if not each["draws"]}
    seats = {key: int(code.rpartition("-")[2]) for key, code in codes.items()}
    papers = []
    for person in people:
        seat = seats.setdefault(person.key, len(seats) + 1)
        version = versions[(seat - 1) % len(versions)]
        papers.append(Paper(record.seed, person, version.problems, {}, version, seat))
        record.papers[person.key] = Issued(name=person.name, code=papers[-1].code, draws={})
    return papers


def _would_change(out: Path, cause: str) -> CoursekitError:
    return CoursekitError(
        f"Nothing was written: {out} holds an exam whose papers would change, since {cause}. "
        "For another exam, choose another --out. If those papers will not be sat, add --replace."
    )


def _printed(
    papers: list[Paper],
    by_code: list[Paper],
    cover: Cover,
    sections: Sequence[Section],
    text: Typeset,
) -> tuple[Files, list[str]]:
    pages = {
        f"{kind}-{start}.html": page(
            f"{kind}.html", each[start : start + BATCH], cover, sections, text
        )
        for kind, each in [("papers", papers), ("schemes", by_code)]
        for start in range(0, len(each), BATCH)
    }
    printed = print_pages(pages | text.fonts(), list(pages), pdf=True)
    labels = {paper.code: f"{paper.code}  {paper.candidate.label}" for paper in [*papers, *by_code]}
    all_papers, own_papers = bind(
        cover.title, [printed[name].pdf for name in pages if name.startswith("papers")], labels
    )
    all_schemes, own_schemes = bind(
        f"Mark scheme: {cover.title}",
        [printed[name].pdf for name in pages if name.startswith("schemes")],
        labels,
    )
    files = {f"{PAPERS}.pdf": all_papers, f"{SCHEMES}.pdf": all_schemes}
    files |= {f"candidates/papers/{_stem(each)}.pdf": own_papers[each.code] for each in papers}
    files |= {f"examiner/schemes/{code}.pdf": pdf for code, pdf in own_schemes.items()}
    return files, list(dict.fromkeys(line for name in pages for line in printed[name].overfull))


def _stem(paper: Paper) -> str:
    """A name that is safe on every system. The code keeps it apart from any other."""
    who = paper.candidate
    words = f"copy {who.copy:03}" if who.copy else who.label
    return "-".join([*re.findall(r"[^\W_]+", words[:40]), paper.code])


def _codes(papers: Sequence[Paper]) -> bytes:
    rows: list[list[object]] = [["code", "student", "name", "copy", "out_of"]]
    for paper in papers:
        who = paper.candidate
        rows.append([paper.code, as_cell(who.id), as_cell(who.name), who.copy or "", paper.marks])
    return csv_bytes(rows)


def _on_likeness(papers: Sequence[Paper]) -> Iterator[str]:
    """Remarks on where the questions have too few versions to go round."""
    for number, versions in enumerate(zip(*(paper.digests for paper in papers), strict=True), 1):
        if (count := len(set(versions))) <= len(papers) / 2:
            has = f"has only {count} versions among" if count > 1 else "is the same on all"
            yield f"Question {number} {has} the {len(papers)} papers."
    alike = defaultdict(list)
    for paper in papers:
        alike[paper.digests].append(paper.candidate.label)
    if groups := [" = ".join(labels) for labels in alike.values() if len(labels) > 1]:
        yield (
            f"These have the same numbers throughout: {listing(groups, 6)}. Seat them apart, or "
            "add a question."
        )
