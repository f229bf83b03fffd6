"""Make an exam's folder: papers for the candidates, and the rest for the examiner."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from coursekit.errors import CoursekitError, listing
from coursekit.folders import SHARED, Files, Folder
from coursekit.page import as_cell
from coursekit.teaching.exams.binding import bind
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
    papers = _papers(record, sections, candidates, None if replace else out)
    text = typeset(sections)
    by_code = sorted(papers, key=lambda paper: paper.code)
    try:
        files, remarks = _printed(papers, by_code, cover, sections, text)
    except CannotPrintError as error:
        remarks, text = [NO_PDFS.format(error)], text.self_contained()
        files = {
            f"{PAPERS}.html": page("papers.html", papers, cover, sections, text),
            f"{SCHEMES}.html": page("schemes.html", by_code, cover, sections, text),
        }
    stale = folder.write({SHARED: files | {LIST: _codes(papers), RECORD: record.saved()}})
    whole = [out / name for name in files if name.startswith((PAPERS, SCHEMES))]
    return [
        *text.remarks,
        *_on_likeness(papers),
        *remarks,
        *stale.remarks(out),
        f"{len(papers)} paper{'s' * (len(papers) > 1)}, out of {papers[0].marks} marks: {whole[0]}",
        f"The mark schemes, in the order of their codes: {whole[1]}",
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
        if candidate.copy:
            taken.add(paper.versions)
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
        for start in range(0, len(papers), BATCH)
    }
    printed = print_pages(pages | text.fonts(), list(pages), pdf=True)
    labels = {paper.code: f"{paper.code}  {paper.candidate.label}" for paper in papers}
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
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["code", "student", "name", "copy", "out_of"])
    for paper in papers:
        who = paper.candidate
        writer.writerow(
            [paper.code, as_cell(who.id), as_cell(who.name), who.copy or "", paper.marks]
        )
    return table.getvalue().encode("utf-8-sig", "replace")


def _on_likeness(papers: Sequence[Paper]) -> Iterator[str]:
    """Remarks on where the questions have too few versions to go round."""
    for number, versions in enumerate(zip(*(paper.versions for paper in papers), strict=True), 1):
        if (count := len(set(versions))) <= len(papers) / 2:
            has = f"has only {count} versions among" if count > 1 else "is the same on all"
            yield f"Question {number} {has} the {len(papers)} papers."
    alike = defaultdict(list)
    for paper in papers:
        alike[paper.versions].append(paper.candidate.label)
    if groups := [" = ".join(labels) for labels in alike.values() if len(labels) > 1]:
        yield (
            f"These have the same numbers throughout: {listing(groups, 6)}. Seat them apart, or "
            "add a question."
        )
