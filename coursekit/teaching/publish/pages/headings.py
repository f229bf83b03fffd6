"""Headings such as "2. Three odds (10 min)", taken apart so that each part can be styled."""

import re
from dataclasses import dataclass

from bs4 import BeautifulSoup

from coursekit.course.sections import GOING_FURTHER

NUMBERED = r"(?:Lesson |Exercises )?\d+[a-z]?\s*[.:·—–]\s+"  # how a title starts
TITLE = re.compile(f"(<h1[^>]*>){NUMBERED}")
SECTION = re.compile(
    r'<h2 id="(?P<id>[^"]*)">(?:(?P<number>\d+)\.\s+)?(?P<words>.*?)'
    r"(?:\s*\((?P<minutes>\d+) min\))?</h2>"
)


@dataclass(frozen=True)
class Section:
    anchor: str  # escaped, as are the words
    number: str
    words: str
    minutes: int

    @property
    def goes_further(self) -> bool:
        return not self.number and f"## {self.words}" == GOING_FURTHER


def sections(html: str) -> list[Section]:
    return [
        Section(found["id"], found["number"] or "", found["words"], int(found["minutes"] or 0))
        for found in SECTION.finditer(html)
    ]


def with_styled_headings(html: str) -> str:
    """The same HTML, with its sections' numbers and times set apart. A title loses its number."""

    def section(found: re.Match[str]) -> str:
        number = f'<span class="number">{found["number"]}</span> ' if found["number"] else ""
        time = f' <span class="time">{found["minutes"]} min</span>' if found["minutes"] else ""
        return f'<h2 id="{found["id"]}">{number}<span>{found["words"]}</span>{time}</h2>'

    return SECTION.sub(section, TITLE.sub(r"\1", html))


def words_of(html: str) -> str:
    return " ".join(BeautifulSoup(html, "html.parser").get_text().split())
