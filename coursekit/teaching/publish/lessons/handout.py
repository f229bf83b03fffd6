"""Guided notes: the slides on paper, with a blank for whatever the class works out.

The students' copy must not give a blank's answer away. Words and pictures cannot be searched for
it, so those that follow a blank are left off. Numbers can, so each becomes a gap where it stands:
throughout the blank's section and, if it is too exact for chance, beyond. Prose on later slides
stays, and the site's slides have every answer, so a handout keeps no secrets.
"""

from bs4 import BeautifulSoup, Tag
from bs4.element import Comment

from coursekit.errors import CoursekitError
from coursekit.teaching.publish.lessons.gaps import (
    NUMBER,
    Answer,
    answers_in,
    gaps_in,
    is_too_exact_for_chance,
    with_gaps,
)
from coursekit.teaching.publish.lessons.lesson import Lesson, Piece
from coursekit.teaching.publish.lessons.slides import (
    Slide,
    slides_of,
    visible_html,
    with_answers_open,
)
from coursekit.teaching.publish.pages.assets import render
from coursekit.teaching.publish.pages.maths import GAP, Typesetter

LETTERS_TO_A_LINE, LINES_TO_A_PICTURE = 70, 7
FEWEST_LINES, MOST_LINES = 3, 16
BLANKS = ".answer:not(.answer .answer)"
PICTURES = "figure, :is(img, svg, video):not(figure *)"
AS_WRITTEN = ["on-handout", "number", "time"]  # The last two are parts of a section's heading.
OUTPUTS = f".output, .printout, {PICTURES}"


def handout(lesson: Lesson, filled: bool) -> str:
    """The students' copy or, filled in and with the speaker's notes, the lecturer's."""
    slides = slides_of(lesson)
    pages = [_on_paper(slide) for slide in slides]
    whole = [str(page) for page in pages]
    _leave_off_what_follows_a_blank(slides, pages)
    hidden = _answers_to_hide(slides, pages, lesson.maths)
    printed = []
    for slide, page, answers, with_working in zip(slides, pages, hidden, whole, strict=True):
        _leave_off_tables_with_no_answer(page, answers)
        if filled:
            printed.append((slide, with_working + _note_on_gaps(page, answers, lesson.maths)))
        else:
            _hide(page, answers, lesson.maths)
            printed.append((slide, str(page)))
    html = render("handout.html", lesson=lesson, slides=printed, filled=filled)
    return lesson.maths.as_html(html)


def _on_paper(slide: Slide) -> BeautifulSoup:
    page = with_answers_open("".join(map(_boxed, slide.pieces)))
    for unseen in [*page.select("script"), *page.find_all(string=_is_comment)]:
        unseen.extract()
    return page


def _is_comment(text: object) -> bool:
    return isinstance(text, Comment)


def _boxed(piece: Piece) -> str:
    box = "answer" if piece.by_hand else "on-handout" if piece.on_handout else None
    return f'<div class="{box}">{visible_html(piece)}</div>' if box else visible_html(piece)


def _leave_off_what_follows_a_blank(slides: list[Slide], pages: list[BeautifulSoup]) -> None:
    """That is the outputs and pictures in the rest of its section, and the rest of its slide.

    A table of numbers is only marked `data-after-blank`, since a few gaps may be enough.
    """
    is_after_blank = False
    for slide, page in zip(slides, pages, strict=True):
        is_after_blank = is_after_blank and slide.kind == "idea"
        for block in page.select(f"{BLANKS}, :is({OUTPUTS}):not(.answer *, .on-handout *)"):
            if block.css.match(BLANKS):
                is_after_blank = True
            elif is_after_blank and _is_table_of_numbers(block):
                block["data-after-blank"] = ""
            elif is_after_blank:
                block.replace_with(_see_the_slide())
        for last in page.select(BLANKS)[-1:]:
            for rest in [each for box in (last, *last.parents) for each in box.next_siblings]:
                if not (isinstance(rest, Tag) and rest.css.match(".on-handout, .on-handout *")):
                    rest.extract()


def _is_table_of_numbers(output: Tag) -> bool:
    rows, cells = output.select("tbody > tr"), output.select("td")
    words_in_tables = "".join(table.get_text() for table in output.select("table"))
    is_alone = output.get_text().split() == words_in_tables.split() and not output.select(PICTURES)
    return is_alone and len(rows) > 1 and all(NUMBER.fullmatch(it.text.strip()) for it in cells)


def _leave_off_tables_with_no_answer(page: BeautifulSoup, answers: list[Answer]) -> None:
    """Such a table may give the answer in a form that cannot be searched for."""
    for table in page.select("[data-after-blank]"):
        numbers = table.get_text(" ")
        if with_gaps(numbers, [each for each in answers if each.is_near]) == numbers:
            table.replace_with(_see_the_slide())


def _answers_to_hide(
    slides: list[Slide], pages: list[BeautifulSoup], maths: Typesetter
) -> list[list[Answer]]:
    """For each page. Each blank is emptied here, once its working has been read."""
    hidden: list[list[Answer]] = [[] for _ in pages]
    earlier = ""
    for at, page in enumerate(pages):
        section_ends = next(
            (end for end in range(at + 1, len(slides)) if slides[end].kind != "idea"), len(slides)
        )
        for blank in page.select(BLANKS):
            working = _text(str(blank), maths)
            question = _text(str(page).partition('<div class="answer">')[0], maths)
            blank.replace_with(_space_for(blank, maths))
            before, after = answers_in(working, question, earlier)
            far = [
                Answer(answer.number) for answer in after if is_too_exact_for_chance(answer.number)
            ]
            for other, answers in enumerate(hidden):
                answers += before if other < at else after if other < section_ends else far
        earlier += _text(str(page), maths)
    return hidden


def _text(html: str, maths: Typesetter) -> str:
    """The words and formulas, less the numbers and times of sections."""
    soup = BeautifulSoup(maths.as_tex(html), "html.parser")
    for label in soup.select("h2 > :is(.number, .time)"):
        label.extract()
    return soup.get_text(" ") + " "


def _hide(page: BeautifulSoup, answers: list[Answer], maths: Typesetter) -> None:
    for picture in page.select(f":is({PICTURES}):not(.on-handout *)"):
        descriptions = [str(each.get("alt", "")) for each in (picture, *picture.select("img"))]
        words = " ".join([str(picture.get("data-labels")), *descriptions])
        words += " " + _text(str(picture), maths)
        if with_gaps(words, answers) != words:
            picture.replace_with(_see_the_slide())
    for heading in page.select(":is(h1, h2, h3, h4, h5, h6)[id]"):
        del heading["id"]  # which repeats its words
    for text in page.find_all(string=True):
        if not (text.find_parent("style") or text.find_parent(class_=AS_WRITTEN)):
            gap = None if text.find_parent("pre") else "_____"  # Columns must stay in line.
            text.replace_with(with_gaps(str(text), answers, gap))
    for formula in page.select("[data-formula]:not(.on-handout *)"):
        try:
            html = maths.rewrite(str(formula), lambda tex: with_gaps(tex, answers, GAP))
        except CoursekitError:  # TeX needed the number itself, as in \hspace{1.25cm}.
            html = "_____"
        formula.replace_with(BeautifulSoup(html, "html.parser"))


def _note_on_gaps(page: BeautifulSoup, answers: list[Answer], maths: Typesetter) -> str:
    """So that the lecturer can read out a number that is missing, perhaps by chance."""
    for kept in page.select(".on-handout"):
        kept.extract()
    gaps = "; ".join(gaps_in(_text(str(page), maths), answers))
    return f'<p class="say">The students\' copy has gaps for {gaps}.</p>' if gaps else ""


def _see_the_slide() -> BeautifulSoup:
    return BeautifulSoup('<p class="aside">See the slide.</p>', "html.parser")


def _space_for(answer: Tag, maths: Typesetter) -> Tag:
    """Ruled lines, enough to write or draw it all by hand."""
    typeset = maths.as_html(str(answer))
    equations = max(typeset.count('class=" line"'), typeset.count('class="maths display"'))
    rows = len(answer.select("tr")) + sum(pre.text.count("\n") + 1 for pre in answer.select("pre"))
    letters = len(answer.get_text()) + typeset.count("<mjx-c ")
    lines = 1 + equations + rows + letters // LETTERS_TO_A_LINE
    lines += LINES_TO_A_PICTURE * len(answer.select(PICTURES))
    space = Tag(name="div", attrs={"class": "space"})
    space.extend([Tag(name="div") for _ in range(min(max(lines, FEWEST_LINES), MOST_LINES))])
    return space
