"""What a question says away from its notebook: on paper, or in a quiz."""

import re
from collections.abc import Callable

from coursekit.exercises.parts.part import Part, Slot
from coursekit.exercises.questions.calculator import without_asides
from coursekit.exercises.questions.problems import Problem, Question

VARIANTS_COMPARED = 20
_KIND = r"(?:Python |numpy )?(?:list(?: of lists)?|array|tuple|Series|dict|DataFrame)"
_TYPED = rf"(?:as an? {_KIND}|in quotes)"
# A whole sentence on how to type the answer, or else that phrase in one.
HOW_TO_TYPE = re.compile(
    rf"\s*\b(?:Give|Type|Enter|Write|Put|Answer)(?: \w+){{0,2}} {_TYPED}\.(?=\s|$)"
    rf"| \({_TYPED}\)|, {_TYPED},|,? {_TYPED}\b(?! of)(?: such as `[^`]*`)?"
)
GIVEN_VALUE = re.compile(r"(?<=`)q\d+\.(?=\w)")
SENTENCE = re.compile(r"(?s)(?:\$[^$]+\$|`[^`]+`|.)+?(?:[.?!]\s+|\Z)")
NOT_PROSE = re.compile(r"(?m)^\s*(?:[-*+>|]\s|\d+[.)]\s|\$\$|```)|\|\s*:?-")
TIME_TO_ALLOW = re.compile(r"\bAllow (?:\S+ ){1,4}(?:minutes|hours?)\.")
# The course's introductions also say where a set belongs, and how to go about it.
ABOUT_THE_COURSE = re.compile(
    r"\.ipynb|\blessons? \d|\bPython\b|\bcalculator\b|\bThis paper\b|\bshows its marks\b"
)


def for_paper(text: str) -> str:
    """A question's words, with nothing on code or on typing an answer."""
    return GIVEN_VALUE.sub("", HOW_TO_TYPE.sub("", without_asides(text)))


def only_sentences(markdown: str, is_wanted: Callable[[str], bool]) -> str:
    """Lists, tables and displayed maths are kept whole."""
    return "\n\n".join(
        each if NOT_PROSE.search(each) else "".join(filter(is_wanted, SENTENCE.findall(each)))
        for each in markdown.split("\n\n")
    )


def slot_to_show(question: Question, problem: Problem, part: Part, said: str) -> Slot:
    """A part's slot, less any label that gives away what the words `said` leave to be found."""
    place = [each.name for each in problem.parts].index(part.name)
    others = [question.variant(each).prompt.slots[place] for each in range(VARIANTS_COMPARED)]
    return problem.prompt.slots[place].among_variants(others, said)
