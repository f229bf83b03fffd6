"""The PDFs, from one class of awkward names."""

import csv

import pytest
from pypdf import PdfReader

from coursekit.teaching.exams import build
from tests.exams.lecturer import Lecturer

pytestmark = pytest.mark.browser
NAMES = ["<script>alert(1)</script>", "=1+1", "../../Ó Briain $x$"]


@pytest.fixture(scope="module")
def exam(chromium, tmp_path_factory):
    with pytest.MonkeyPatch.context() as monkeypatch:
        lecturer = Lecturer(tmp_path_factory.mktemp("printed"), monkeypatch)
        monkeypatch.setattr(build, "BATCH", 3)
        roster = lecturer.roster(*((f"s{n}", name) for n, name in enumerate(NAMES)))
        said = lecturer.export(*roster, "--copies", "1", "--size", "letter", pdf=True)
    assert "too large" not in said and "cannot show" not in said
    return lecturer.folder / "exam"


def rows(exam):
    with (exam / "examiner/codes.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def texts(path):
    return [" ".join(page.extract_text().split()) for page in PdfReader(path).pages]


@pytest.mark.parametrize(
    ("whole", "each", "order"),
    [
        ("candidates/all-papers.pdf", "candidates/papers", list),
        ("examiner/all-schemes.pdf", "examiner/schemes", sorted),
    ],
)
def test_each_starts_a_sheet_and_has_its_code_on_every_numbered_page(exam, whole, each, order):
    together = []
    for code in order(row["code"] for row in rows(exam)):
        [path] = (exam / each).glob(f"*{code}.pdf")
        together += (pages := texts(path))
        assert pages and len(pages) % 2 == 0
        for number, text in enumerate(pages, start=1):
            assert code in text and f"Page {number} of {len(pages)}" in text
    assert texts(exam / whole) == together


def test_a_paper_has_its_size_picture_and_maths_and_nothing_of_the_scheme(exam):
    reader = PdfReader(exam / "candidates/all-papers.pdf")
    assert [round(side) for side in reader.pages[0].mediabox[2:]] == [612, 792]
    assert sum(len(page.images) for page in reader.pages) == 4
    assert b"MathJax" in (exam / "candidates/all-papers.pdf").read_bytes()
    text = " ".join(texts(exam / "candidates/all-papers.pdf"))
    assert text.count("End of the questions") == 4
    assert not [words for words in ("frac", "Subtracting", "Accept", "scheme") if words in text]


def test_names_stay_text(exam):
    for name, row in zip(NAMES, rows(exam), strict=False):
        [path] = (exam / "candidates/papers").glob(f"*{row['code']}.pdf")
        assert all(name in page for page in texts(path))
        assert path.stem.replace("-", "").isalnum()
    assert [row["name"] for row in rows(exam)] == [NAMES[0], "'=1+1", NAMES[2], ""]
