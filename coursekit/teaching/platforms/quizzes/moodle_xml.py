"""A quiz in Moodle's XML format: a category for each question, which holds its versions.

The parts that mark themselves are the blanks of one cloze question. A written part is an essay
question, in a category of its own. By default Moodle shows a question's general feedback as soon as
an attempt ends, and no import can alter that, so the worked solutions go in only if asked for.
"""

import math
import re
from collections.abc import Iterator
from xml.etree.ElementTree import Element

from coursekit.display.formatting import counted
from coursekit.page import as_html
from coursekit.teaching.platforms.quizzes.answers import Box, Range
from coursekit.teaching.platforms.quizzes.quiz import (
    Quiz,
    QuizPart,
    QuizQuestion,
    Version,
)
from coursekit.teaching.platforms.quizzes.xml import tag, xml_bytes

MOST_PLACES = 12  # Moodle adds 1e-14 to every tolerance.
LONGEST_TITLE = 150  # A name may have 255 characters.
TEXT = re.compile(r"(^|>)([^<>]*[^<>\s][^<>]*)")
LIKE_A_BLANK = re.compile(r"\{(?=#|\d*:)")
# Moodle decodes a blank's entities once it has parsed it.
IN_A_BLANK = str.maketrans({"&": "&amp;"} | {each: f"&#{ord(each)};" for each in "{}#~\\"})
IN_A_NAME = str.maketrans("<>", "＜＞")  # It would drop what looks like a tag.


def moodle_xml(quiz: Quiz) -> bytes:
    """The file for Question bank > Import."""
    elements = []
    if quiz.introduction:
        text = _html("questiontext", _unfiltered(quiz.introduction))
        elements += [_category(quiz.name), _question("description", "Introduction", text)]
    for question in quiz.questions:
        elements += _categories(quiz, question)
    return xml_bytes(tag("quiz", *elements))


def _categories(quiz: Quiz, question: QuizQuestion) -> Iterator[Element]:
    """A random question is worth 1 until the lecturer sets it, so each name has the marks."""
    title = f"{question.number:02}. {question.title[:LONGEST_TITLE]}"
    parts = question.versions[0].parts
    automatic = sum(part.marks for part in parts if not part.guide)
    if automatic:
        yield _category(quiz.name, f"{title} ({counted(automatic, 'mark')})")
        for count, version in enumerate(question.versions, start=1):
            yield _cloze(f"{title}, version {count}", version, quiz.solutions)
    for place, part in enumerate(parts):
        if part.guide:
            name = f"{title}, written part {place + 1}"
            yield _category(quiz.name, f"{name} ({counted(part.marks, 'mark')})")
            for count, version in enumerate(question.versions, start=1):
                yield _essay(f"{name}, version {count}", version, place, quiz.solutions)


def _category(*names: str) -> Element:
    path = [name.translate(IN_A_NAME).replace("/", "//") for name in names]
    text = tag("text", "/".join(["$course$", "top", *path]))
    return tag("question", tag("category", text), type="category")


def _question(kind: str, name: str, *content: Element) -> Element:
    return tag("question", tag("name", tag("text", name.translate(IN_A_NAME))), *content, type=kind)


def _html(name: str, html: str) -> Element:
    return tag(name, tag("text", html), format="html")


def _essay(name: str, version: Version, place: int, solutions: bool) -> Element:
    part = version.parts[place]
    return _question(
        "essay",
        name,
        _html("questiontext", _unfiltered(version.asking_only(place))),
        _html("generalfeedback", _unfiltered(version.working + part.guide) if solutions else ""),
        tag("defaultgrade", str(part.marks)),
        tag("responseformat", "plain"),
        tag("responsefieldlines", "10"),
        _html("graderinfo", _unfiltered(part.guide)),
    )


def _cloze(name: str, version: Version, solutions: bool) -> Element:
    parts = [part for part in version.parts if not part.guide]
    text = _around_blanks(version.text)
    for part, weight in zip(parts, _weights(parts), strict=True):
        text += _around_blanks(part.html)
        if part.options:
            text += f"<div>{_choice_blank(part, weight)}</div>"
        for box in part.boxes:
            text += _labelled_blank(box.within_places(MOST_PLACES), weight)
    working = _html("generalfeedback", _unfiltered(version.working) if solutions else "")
    return _question("cloze", name, _html("questiontext", text), working)


def _weights(parts: list[QuizPart]) -> list[int]:
    """For each blank of each part. They must be whole, and a part's blanks share its marks."""
    blanks = [len(part.boxes) or 1 for part in parts]
    counts = list(zip(parts, blanks, strict=True))
    scale = math.lcm(*(count // math.gcd(count, part.marks) for part, count in counts))
    return [part.marks * scale // count for part, count in counts]


def _labelled_blank(box: Box, weight: int) -> str:
    def within(each: Range) -> str:
        return f"{each.value:.12g}:{each.tolerance:.6g}"

    answers = [f"={within(each)}" for each in box.right]
    answers += [f"%0%{within(each)}#{_in_a_blank(each.feedback)}" for each in box.slips]
    label = _around_blanks(f"{as_html(box.label)}: ") if box.label else ""
    return f"<p>{label}{{{weight}:NUMERICAL:{'~'.join(answers)}}} {box.scaling}</p>"


def _choice_blank(part: QuizPart, weight: int) -> str:
    # One wrong tick undoes all the right ones, or ticking every option would earn something.
    kind, wrong = ("MULTIRESPONSE", "%-100%") if part.several else ("MULTICHOICE_V", "%0%")
    answers = []
    for option in part.options:
        answer = ("=" if option.is_right else wrong) + _in_a_blank(option.html)
        answers.append(f"{answer}#{_in_a_blank(option.feedback)}" if option.feedback else answer)
    return f"{{{weight}:{kind}:{'~'.join(answers)}}}"


def _unfiltered(html: str) -> str:
    """Otherwise Moodle's filters would make a picture of `(n)`, and links of a glossary's words."""
    return TEXT.sub(r'\1<span class="nolink">\2</span>', html)


def _around_blanks(html: str) -> str:
    return LIKE_A_BLANK.sub("&#123;", _unfiltered(html))


def _in_a_blank(html: str) -> str:
    return _unfiltered(html).translate(IN_A_BLANK)
