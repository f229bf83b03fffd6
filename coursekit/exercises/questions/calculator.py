"""Which questions can be answered away from the notebook: on the site, or on paper.

A question passes only if its solution is plain arithmetic on figures that the student can read.
Where that misjudges, its author settles it with a cell tag.
"""

import ast
import builtins
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

import numpy as np

from coursekit.exercises.questions.cell_code import python_of
from coursekit.exercises.questions.data_files import files_named, names_in_text
from coursekit.exercises.questions.problems import NEEDS, Need, Problem
from coursekit.exercises.questions.solved_notebook import sort_cells
from coursekit.exercises.saved.cells import ASK, CHECK, Cell, code_of, markdown_of, tags_of
from coursekit.exercises.sets import QuestionSet

ARITHMETIC = re.compile(
    r"(math|fractions)\..*"
    r"|numpy\.(?!load|genfrom|from|random|poly|linalg\.(?!inv|solve|det)).*"
    r"|scipy\.special\.(expit|logit|softmax|logsumexp|factorial|comb)"
    r"|coursekit\.softmax_from_logits"
)
DISTRIBUTIONS = re.compile(
    r"scipy\.stats\.(norm|chi2)\.(cdf|sf|ppf|isf)|scipy\.special\.(ndtri?|chdtr[ci]?)"
)
FIGURE = re.compile(r"\d*\.?\d+(?:e[-+]?\d+)?")
ASIDE = re.compile(r"(?:^|(?<=[.?!])\s)In (?:code|Python),\s.*?\.(?=\s|$)", re.S | re.M)
ABOUT_THE_NOTEBOOK = re.compile(
    r"\brun (?:\w+ ){1,2}cells?\b|\bnotebook\b|student=|between the quotes|`q\d+\.", re.I
)
BUILTINS = set(vars(builtins)) - {"open", "input", "eval", "exec"}
VARIANTS_READ = 10  # A hidden number is not among the figures of so many variants by chance.
MOST_ENTRIES = 20


def needs(questions: QuestionSet) -> dict[int, Need]:
    """What a student needs for each question, by its number."""
    cells = questions.solved_cells
    found = sort_cells(cells)
    setup = [code_of(each.cell) for each in found.kept if each.role == "given"]
    judged: dict[int, Need] = {}
    for question in questions.questions:
        number = question.number
        problems = [question.variant(variant) for variant in range(VARIANTS_READ)]
        solution = _solution(cells, number)
        stating = [each for each in found.kept if each.question == number]
        tags = [tag for cell in [*(e.cell for e in stating), *solution] for tag in tags_of(cell)]
        has_code = any(each.role == "given" and code_of(each.cell).strip() for each in stating)
        text = text_of(questions, number)
        if any(slot.field is None for slot in problems[0].prompt.slots):
            judged[number] = "notebook"
        elif question.needs:
            judged[number] = question.needs
        elif tagged := [need for need in NEEDS if need in tags]:
            judged[number] = tagged[-1]
        elif has_code or _too_long(problems[0]) or _names_a_file(questions, text, problems[0]):
            judged[number] = "notebook"
        elif not (questions.has_notebook or question.solution):
            can_be_read = all(_can_be_read(set(each.given), text, each) for each in problems)
            judged[number] = "calculator" if can_be_read else "notebook"
        else:
            judged[number] = _of_solution(setup, solution, f"q{number}", text, problems)
        if judged[number] == "calculator" and any(part.table for part in problems[0].parts):
            judged[number] = "distributions"
    return judged


def text_of(questions: QuestionSet, number: int) -> str:
    """A question's Markdown, for a reader who has no notebook."""
    return without_asides(sort_cells(questions.solved_cells).text_of(number))


def introduction(questions: QuestionSet, tag: str = "") -> str:
    """The Markdown before question 1, likewise: all of it, or the cells that have a tag."""
    kept = sort_cells(questions.solved_cells).kept
    before = [each.cell for each in takewhile(lambda each: not each.question, kept)]
    texts = [markdown_of(cell) for cell in before if not tag or tag in tags_of(cell)]
    return without_instructions(without_asides("\n\n".join(texts)))


def without_asides(markdown: str) -> str:
    """Less any sentence that begins "In code," or "In Python,"."""
    return ASIDE.sub("", markdown)


def without_instructions(markdown: str) -> str:
    """Each paragraph, as far as its first sentence on how to work in the notebook."""
    paragraphs = re.split(r"\n\s*\n", markdown.strip())
    sentences = (re.split(r"(?<=[.?!])(?=\s)", paragraph) for paragraph in paragraphs)
    cut = (takewhile(lambda one: not ABOUT_THE_NOTEBOOK.search(one), each) for each in sentences)
    return "\n\n".join(filter(None, map("".join, cut)))


def _solution(cells: Sequence[Cell], number: int) -> Sequence[Cell]:
    """The cells from a question's `ask` to its check."""
    asks = [i for i, cell in enumerate(cells) if str(number) in ASK.findall(code_of(cell))]
    checks = [i for i, cell in enumerate(cells) if str(number) in CHECK.findall(code_of(cell))]
    return cells[asks[0] + 1 : checks[-1] + 1] if asks and checks else []


def _of_solution(
    setup: Sequence[str], solution: Sequence[Cell], own: str, text: str, problems: list[Problem]
) -> Need:
    try:
        before, code = _parsed(setup), _parsed([code_of(cell) for cell in solution])
    except SyntaxError:
        return "notebook"
    if not code.body or any(getattr(node, "value", None) is ... for node in ast.walk(code)):
        return "notebook"  # It is unsolved, so there is no telling.
    imported = dict(_imports(before)) | dict(_imports(code))
    data = _bound(before) - {"sheet"}
    used = set(_dotted_names(code))
    mentioned = set(re.findall(r"`(\w+(?:\.\w+)?)", _readable(text, problems[0])))
    roots = {name.partition(".")[0] for name in used}
    # A name from nowhere was made by another cell, and `open` reads a file.
    unknown = roots - _bound(code) - set(imported) - {own} - BUILTINS
    if unknown or data & (roots | {name.partition(".")[0] for name in mentioned}):
        return "notebook"
    given = {name.split(".")[1] for name in used | mentioned if name.startswith(f"{own}.")}
    if not all(_can_be_read(given, text, problem) for problem in problems):
        return "notebook"
    return max((_of_function(name, imported) for name in used), key=NEEDS.index)


def _of_function(name: str, imported: Mapping[str, str]) -> Need:
    root, dot, rest = name.partition(".")
    if root not in imported or ARITHMETIC.fullmatch(full := imported[root] + dot + rest):
        return "calculator"
    return "distributions" if DISTRIBUTIONS.fullmatch(full) else "notebook"


def _parsed(cells: Sequence[str]) -> ast.Module:
    statements = []
    for cell in cells:
        statements += python_of(cell).body
    return ast.Module(statements, type_ignores=[])


def _imports(code: ast.AST) -> Iterator[tuple[str, str]]:
    """Each imported name, with what it stands for."""
    for node in ast.walk(code):
        if isinstance(node, ast.Import):
            for each in node.names:
                package = each.name.partition(".")[0]
                yield (each.asname, each.name) if each.asname else (package, package)
        elif isinstance(node, ast.ImportFrom):
            yield from ((e.asname or e.name, f"{node.module}.{e.name}") for e in node.names)


def _bound(code: ast.AST) -> set[str]:
    names = set()
    for node in ast.walk(code):
        match node:
            case ast.Name(name, ast.Store()) | ast.arg(name) | ast.FunctionDef(name):
                names.add(name)
    return names


def _dotted_names(node: ast.AST) -> Iterator[str]:
    """Such as `np.linalg.inv` and `q1.counts.sum`, each at its full length."""
    if isinstance(node, ast.Name | ast.Attribute) and re.fullmatch(r"[\w.]+", ast.unparse(node)):
        yield ast.unparse(node)
    else:
        for child in ast.iter_child_nodes(node):
            yield from _dotted_names(child)


def _readable(text: str, problem: Problem) -> str:
    return f"{text} {problem.prompt.words}"


def _can_be_read(names: set[str], text: str, problem: Problem) -> bool:
    """Whether these given values are all there for a reader, unrounded, perhaps as percentages."""
    readable = _readable(text, problem)
    ungrouped = re.sub(r"(?<=\d),(?=\d{3}\b)", "", readable)
    figures = np.array(FIGURE.findall(f"{readable} {ungrouped}"), dtype=float)
    percentages = np.array(re.findall(r"(\d*\.?\d+) ?(?:%|per ?cent)", readable), dtype=float)
    figures = np.r_[figures, percentages / 100]
    given = (value for name, value in problem.prompt.given.items() if name in names)
    return all(
        np.isclose(abs(value), figures, rtol=1e-9, atol=0).any()
        if isinstance(value, int | float)
        else str(value) in readable
        for values in given
        for value in np.ravel(np.array(values, dtype=object))
    )


def _too_long(problem: Problem) -> bool:
    return any(np.size(np.asarray(answer)) > MOST_ENTRIES for answer in problem.answers.values())


def _names_a_file(questions: QuestionSet, text: str, problem: Problem) -> bool:
    words = re.sub(r"!\[.*?\]\(.*?\)|<img\b[^>]*>", "", _readable(text, problem))  # not pictures
    return bool(files_named(names_in_text(words), questions.key.parent))
