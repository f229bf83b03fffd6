"""Hand in each slip and each trivial guess, and list what the marking gets wrong."""

import re
from types import SimpleNamespace

import numpy as np

from coursekit.exercises import Function, Label, Number
from coursekit.exercises.marking import mark
from coursekit.exercises.mistakes import PERCENTAGE, WRONG_ORDER, WRONG_SIGN
from coursekit.exercises.saved.records import recorded
from tests.exercises.slips import HONEST, SLIPS

TRUE_OF_THE_NUMBER = (WRONG_SIGN, WRONG_ORDER, PERCENTAGE)  # However it was reached.
FIGURE = re.compile(r"[-−]?\d+(?:\.\d+)?")


def as_asked(part, value):
    """A value as a student types it, to the precision that the part asks for."""
    if not isinstance(part, Number):
        return value
    if part.digits:
        return np.vectorize(lambda x: float(f"{x:.{part.digits}g}"))(value)[()]
    return np.round(value, part.places)


def slips_of(name, number, problem):
    """Each slip that gives a number or a label: its part, its name and where it leads."""
    found = {}
    if ways := SLIPS.get((name.partition("-")[0], number)) or SLIPS.get((name, number)):
        given = {key: np.array(value)[()] for key, value in problem.prompt.given.items()}
        with np.errstate(all="ignore"):
            found = ways(SimpleNamespace(**given), SimpleNamespace(**problem.answers))
    for part in problem.parts:
        for slip, value in found.pop(part.name, {}).items():
            if slip.startswith(HONEST) and callable(value):
                yield part, slip, value(max(4, part.places + 1))
            elif not isinstance(part, Number) or np.isfinite(value).all():
                yield part, slip, value
        if isinstance(part, Label) and "reject" in part.among:
            (opposite,) = set(part.among) - {problem.answers[part.name]}
            yield part, "decision reversed", opposite
    assert not found, f"{name} {number} has no such parts: {list(found)}"


def guesses_at(problem):
    """For each number, the trivial guesses that are nearest to its answer, from either side."""
    prompt = problem.prompt
    words = " ".join([str(prompt.shown), *(slot.asks for slot in prompt.slots)])
    figures = [float(figure.replace("−", "-")) for figure in FIGURE.findall(words)]
    figures = np.array([0, 1, 0.5, 0.05, *figures])
    arrays = [np.array(value) for value in prompt.given.values()]
    for part in problem.parts:
        if isinstance(part, Function):
            yield part, lambda *values: 1
        if not isinstance(part, Number):
            continue
        right = problem.answers[part.name]
        below, above = (
            figures[figures < right.mean() - 1e-9],
            figures[figures > right.mean() + 1e-9],
        )
        for nearest in [*np.sort(below)[-1:], *np.sort(above)[:1]]:
            yield part, np.full(right.shape, nearest)[()]
        if right.ndim:
            yield part, np.full(right.shape, 1 / right.size)
            alike = [each for each in arrays if each.shape == right.shape]
            yield from ((part, each) for each in alike if each.dtype.kind in "if")


def is_the_answer(problem, part, value):
    right = problem.answers[part.name]
    if not isinstance(part, Number):
        return value == right
    return bool(np.all(abs(value - right) <= 1e-9 * abs(right) + 1e-12 * (not part.digits)))


def verdict_on(problem, part, value):
    record = recorded("set", "id", 1, problem.prompt, {part.name: value})
    return mark(1, problem, record).verdicts[problem.parts.index(part)]


def passes(problem, part, value):
    """With no earlier answer to follow from. It is far quicker than marking the question."""
    if isinstance(part, Function):
        return verdict_on(problem, part, value).score > 0
    rights = [problem.answers[part.name]]
    if part.also is not None:
        rights.append(part.worked(part.also, problem.answers))
    return any(part.agrees(value, right) for right in rights)


def faults(name, number, problem, diagnose=True):
    """What is wrong with the marking of one variant: each fault's part, slip and kind."""
    for part, guess in guesses_at(problem):
        if not is_the_answer(problem, part, guess) and passes(problem, part, guess):
            yield part.name, "a guess", "passes"
    for part, slip, value in slips_of(name, number, problem):
        typed = as_asked(part, value)
        if slip.startswith(HONEST):
            if not passes(problem, part, typed):
                yield part.name, slip, "is marked wrong"
        elif is_the_answer(problem, part, value):
            continue
        elif passes(problem, part, typed):
            yield part.name, slip, "passes"
        elif diagnose and (fault := misdiagnosis(slip, verdict_on(problem, part, typed))):
            yield part.name, slip, fault


def misdiagnosis(slip, verdict):
    if "More than one slip" in verdict.message or verdict.mistake in TRUE_OF_THE_NUMBER:
        return None
    if verdict.mistake is None:
        return "is not named"
    if not re.search(slip.partition(":")[0], verdict.mistake.title, re.IGNORECASE):
        return f"is called “{verdict.mistake.title}”"
    return None
