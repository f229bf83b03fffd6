"""Guided notes: the slides on paper, with room for what the class works out."""

import re

from bs4 import BeautifulSoup, Tag

from coursekit.publish.lesson import Lesson, Piece
from coursekit.publish.mathjax import Typesetter
from coursekit.publish.slides import shown, slides_of, unfolded
from coursekit.publish.templating import fill

LETTERS_TO_A_LINE = 70
FEWEST_LINES, MOST_LINES = 3, 16


def handout(lesson: Lesson, filled: bool) -> str:
    """The students' copy or, filled in and with the speaker's notes, the lecturer's."""
    slides = [
        (slide, "".join(_on_paper(piece, filled, lesson.maths) for piece in slide.pieces))
        for slide in slides_of(lesson)
    ]
    return lesson.maths.fill(fill("handout.html", lesson=lesson, slides=slides, filled=filled))


def _on_paper(piece: Piece, filled: bool, maths: Typesetter) -> str:
    soup = unfolded(shown(piece))
    for script in soup.select("script"):
        script.decompose()
    if piece.by_hand:
        working = soup.new_tag("div", attrs={"class": "answer"})
        working.extend([b for b in list(soup.contents) if not re.match(r"<h\d", str(b))])
        soup.append(working)
    if not filled:
        for answer in soup.select(".answer:not(.answer .answer)"):
            answer.replace_with(_space_for(answer, maths))
    return str(soup)


def _space_for(answer: Tag, maths: Typesetter) -> BeautifulSoup:
    """Ruled lines, enough to write it all by hand."""
    typeset = maths.fill(str(answer))
    equations = max(typeset.count('class=" line"'), typeset.count('class="maths display"'))
    rows = len(answer.select("tr")) + sum(pre.text.count("\n") + 1 for pre in answer.select("pre"))
    letters = len(answer.get_text()) + typeset.count("<mjx-c ")
    lines = 1 + equations + rows + letters // LETTERS_TO_A_LINE
    rules = "<div></div>" * min(max(lines, FEWEST_LINES), MOST_LINES)
    return BeautifulSoup(f'<div class="space">{rules}</div>', "html.parser")
