"""A lesson has a core that fills one lecture and is whole, and marks that say what it teaches."""

import re
from collections import Counter
from importlib import import_module
from pathlib import Path
from urllib.parse import unquote

import pytest

from coursekit.course.files import read_notebook
from coursekit.course.sections import core_length, read_sections
from coursekit.exercises import kinds, mistakes
from coursekit.exercises.sets import load_set, shipped_sets
from tests.lessons.conventions import slide_type
from tests.lessons.course import LESSONS, PAGES, cores_in, for_each, markdown, report, tagged

MOST_WORDS = [4100, 3200, 5000, 3300, 4000, 3300, 3700, 3700]
MOST_WORDS += [3100, 3300, 3700, 3200, 4000, 4200, 4700, 3400]
NUMBERED = re.compile(r"(?m)^## (\d+)\. .* \(\d+ min\)$")
LIST_THE_MISTAKE = (
    'add it to "mistakes", under "teaches", in the lesson section that puts it right.'
)


def parts(path):
    cells = read_notebook(path).cells
    end = core_length(cells)
    return cells[:end], cells[end:]


@for_each(LESSONS)
def test_the_order_of_a_lesson(path):
    core, further = parts(path)
    *numbered, last = re.findall(r"(?m)^## .*", markdown(core))
    assert last == "## Summary"
    assert [heading for heading in numbered if not NUMBERED.match(heading)] == []
    assert f"(../exercises/{path.name})" in markdown(core)
    assert slide_type(further[0]) == "slide"
    assert NUMBERED.search(markdown(further))
    assert "\n## In the library" in markdown(further)
    numbers = [int(number) for number in NUMBERED.findall(markdown(core + further))]
    assert numbers == list(range(1, len(numbers) + 1))


@for_each(LESSONS)
def test_the_words(path):
    core, further = parts(path)
    assert len(markdown(core).split()) <= {1: 2700, 2: 5200}[cores_in(path)]
    assert len(markdown(core + further).split()) <= MOST_WORDS[int(path.name[:2]) - 1]


@for_each(LESSONS)
def test_the_core_has_a_task_and_an_explorer_and_one_task_is_of_judgement(path):
    core, further = parts(path)
    assert any(tagged(cell, "task") for cell in core)
    assert any(cell.cell_type == "code" and "ck.explore." in cell.source for cell in core)
    assert any(tagged(cell, "task") and tagged(cell, "judgement") for cell in core + further)


@for_each(LESSONS)
def test_the_core_does_not_point_into_what_is_cut(path):
    core, further = parts(path)
    text = markdown(core)
    headings = re.findall(r"(?m)^#+ +(.+)", markdown(further))
    cut = {re.sub(r"[`*]", "", heading).replace(" ", "-") for heading in headings}
    assert [anchor for anchor in cut if f"](#{anchor})" in text] == []
    without_times = re.sub(r"Going further takes \d+ minutes more\.", "", text)
    assert "Going further" not in without_times
    here = {int(number) for number in NUMBERED.findall(text)}
    named = {int(number) for number in re.findall(r"(?i)\bsection (\d+)\b(?!\.\d| of)", text)}
    assert named <= here, "Name only the core's own sections."


@for_each(LESSONS)
def test_the_number_of_slides(path):
    def ideas(cells):
        return sum((slide_type(cell) == "slide") - tagged(cell, "task") for cell in cells)

    core, further = parts(path)
    cores = cores_in(path)
    assert 10 <= ideas(core) <= 22 * cores, "A core has 10 to 22 slides, and one for each task."
    assert ideas(core + further) <= 12 + 22 * cores


@for_each(LESSONS)
def test_each_numbered_section_says_what_it_teaches(path):
    def faults(cell):
        taught = cell.metadata.get("teaches")
        if (taught is not None) != bool(NUMBERED.search(markdown([cell]))):
            yield "`teaches` belongs on each cell that opens a numbered section, and on no other"
        for kind, names in (taught or {}).items():
            if kind not in ("questions", "mistakes", "terms") or not isinstance(names, list):
                yield f"{kind} is not a list of questions, mistakes or terms"

    cells = read_notebook(path).cells
    report(f"{cell.source[:40]!r}: {fault}" for cell in cells for fault in faults(cell))


def own_questions(path):
    sets = [load_set(name) for name in shipped_sets() if name[:2] == path.name[:2]]
    return [question for each in sets for question in each.questions]


@for_each(LESSONS)
def test_every_question_of_its_sets_is_listed_once(path):
    listed = Counter(seed for section in read_sections(path) for seed in section.questions)
    own = Counter({seed: count for seed, count in listed.items() if seed[:2].isdigit()})
    advice = f'In {path.name}, list each under "teaches", in the last section that it needs.'
    assert own == Counter(question.seed for question in own_questions(path)), advice


def mistakes_named_in(file):
    titles = re.findall(r'Mistake\(\s*"([^"]+)"', file.read_text(encoding="utf-8"))
    return {mistakes.Mistake(title, "").name for title in titles}


@pytest.fixture(scope="module")
def known_mistakes():
    names = {each.name for each in vars(mistakes).values() if isinstance(each, mistakes.Mistake)}
    keys = [load_set(name).key for name in shipped_sets()]
    for path in [*keys, *Path(kinds.__file__).parent.rglob("*.py")]:
        names |= mistakes_named_in(path)
    for module in Path(mistakes.__file__).parent.glob("[!_]*.py"):
        found = vars(import_module(f"{mistakes.__name__}.{module.stem}")).values()
        names |= {each.name for each in found if isinstance(each, mistakes.Mistake)}
    return names


@for_each(LESSONS)
def test_the_mistakes_that_it_lists_exist(path, known_mistakes):
    listed = {name for section in read_sections(path) for name in section.mistakes}
    if unknown := listed - known_mistakes:
        problems = [each.variant(v) for each in own_questions(path) for v in range(8)]
        unknown -= {slip.name for problem in problems for _, slip, _ in problem.mistaken()}
    assert not unknown, f'No mistake has these names. Correct them under "teaches" in {path.name}.'


@pytest.fixture(scope="module")
def untaught(known_mistakes):
    taught = {name for path in LESSONS for each in read_sections(path) for name in each.mistakes}
    of_any_subject = [it for it in vars(mistakes).values() if isinstance(it, mistakes.Mistake)]
    return known_mistakes - taught - {each.name for each in of_any_subject}


def test_every_mistake_of_the_subject_leads_to_a_section(untaught):
    report(f"{name}: {LIST_THE_MISTAKE}" for name in sorted(untaught))


@pytest.mark.parametrize("name", shipped_sets())
def test_every_mistake_of_a_set_leads_to_a_section(name, untaught):
    """The same for one set, so that `-k` with its name finds a new mistake."""
    own = untaught & mistakes_named_in(load_set(name).key)
    report(f"{mistake}: {LIST_THE_MISTAKE}" for mistake in sorted(own))


@for_each(LESSONS)
def test_the_formulas_for_the_sheet(path):
    marked = [cell for cell in read_notebook(path).cells if "formula" in cell.metadata]
    assert 2 <= len(marked) <= 4
    for cell in marked:
        assert isinstance(cell.metadata.formula, str)
        assert markdown([cell]).count("$$") == 2, f"{cell.metadata.formula} needs one equation."


def test_the_glossary_leads_to_the_section_that_first_defines_each_term():
    homes = {}
    for path in LESSONS:
        for section in read_sections(path):
            for term in section.terms:
                homes.setdefault(term, f"{path.name}#{section.anchor}")
    contents = markdown(read_notebook(PAGES[0]).cells)
    rows = re.findall(r"(?m)^\| \*\*(.*?)\*\* \|.*\]\((.*)\) \|$", contents)
    assert {term: unquote(address) for term, address in rows} == homes
    assert len(contents.split()) <= 3000
