"""Every relative link in the README and the docs leads to a file, and to a heading that it has."""

import re
from pathlib import Path
from urllib.parse import urlsplit

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"(?ms)^```.*?^```$", "", page.read_text(encoding="utf-8"))


def anchors(page):
    """The names that GitHub gives to a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)$", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page):
    outside_code = re.sub(r"(`+).+?\1", "", prose(page))
    for link in re.findall(r'(?:\]\(|src=")([^)"\s]+)', outside_code):
        address = urlsplit(link)
        if address.scheme:
            continue
        target = page.parent / address.path if address.path else page
        if not target.exists() or (address.fragment and address.fragment not in anchors(target)):
            yield link


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_every_link_leads_somewhere(page):
    assert list(broken_links(page)) == []


def test_a_missing_file_or_heading_is_found(tmp_path):
    page = tmp_path / "page.md"
    text = '# A term\'s `total`\n[a](#a-terms-total) [b](#gone) [c](gone.md) <img src="gone.png">'
    page.write_text(text, encoding="utf-8")
    assert list(broken_links(page)) == ["#gone", "gone.md", "gone.png"]
