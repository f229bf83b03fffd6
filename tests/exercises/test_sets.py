"""What holds for every set of the course, in every variant."""

import json
import re
from pathlib import Path

import numpy as np
import pytest

from coursekit.course.files import read_notebook
from coursekit.course.shipped import shipped_course
from coursekit.exercises import Choice, Function, Number, Plot
from coursekit.exercises.marking import mark_set
from coursekit.exercises.questions.prompts import digest
from coursekit.exercises.saved.cells import OPEN, answer_number, code_of, with_student
from coursekit.exercises.saved.draw import VARIANTS
from coursekit.exercises.saved.draws_file import draws_path
from coursekit.exercises.saved.notebook import read_saved
from coursekit.exercises.sets import load_set, shipped_sets
from coursekit.teaching.homework.student_copy import blank_notebook, student_files
from tests.exercises.helpers import DOT, tagged, verdicts
from tests.exercises.slips.sweep import faults
from tests.sweeps import sampled

PINS = Path(__file__).with_name("pins")
PROJECT = "12c-project"  # Its students bring their own numbers.
# How many questions each set had before there were editions. Later ones have theirs from the start.
OLDER_THAN_EDITIONS = json.loads((PINS / "older-than-editions.json").read_text(encoding="utf-8"))
EXTRA_SETS = {
    *("04b-effects-and-regions", "12b-a-real-file", "revision-nominal", "revision-ordinal"),
    *("interpreting-a-fit", PROJECT),
}
MEND_THE_MARKING = (
    "Where a guess or a slip passes, put @sharpened(part) under @question, or rule those numbers "
    "out of a new question with draw.require. Where a slip is not named, add it to mistakes=."
)


@pytest.fixture(params=shipped_sets())
def questions(request):
    return load_set(request.param)


def by_hand(problem):
    """The answers of a student who rounds each as asked, and carries the rounded one forward."""
    answers = {}
    for part in problem.parts:
        value = part.worked(part.answer, answers)
        if isinstance(part, Number) and part.digits:
            value = np.vectorize(lambda x, p=part: float(f"{x:.{p.digits}g}"))(value)[()]
        elif isinstance(part, Number):
            value = np.round(value, part.places)
        answers[part.name] = value
    return answers


def at_best(problem):
    return ["recorded" if part.by_hand else "right" for part in problem.parts]


def assert_fair(problem):
    # A picture takes too long to draw for every variant, and nothing here would judge it.
    plots = {part.name: DOT for part in problem.parts if isinstance(part, Plot)}
    for answers in (problem.answers, by_hand(problem)):
        assert [v.status for v in verdicts(problem, **answers | plots).values()] == at_best(problem)
    slips = problem.mistaken()
    for name, mistake, value in slips:
        (part,) = (part for part in problem.parts if part.name == name)
        verdict = verdicts(problem, **{name: value})[name]
        if verdict.mistake == mistake:
            continue
        # The numbers were released before this mistake was listed, and may not tell it apart.
        others = [v for n, other, v in slips if n == name and other != mistake]
        if not part.agrees(value, problem.answers[name]):
            assert (verdict.score, verdict.mistake) == (0, None), (name, mistake, verdict.message)
            assert any(part.matches_slip(value, v) for v in others) or np.isnan(value).any(), (
                verdict
            )
    models = [part.answer for part in problem.parts if part.by_hand]
    words = " ".join(str(block) for block in [*problem.prompt.shown, *problem.working, *models])
    assert not re.search(r"\bnan\b|np\.(float|int)64|\d\.\d{9}", words), words


def fingerprint(problem):
    letters = [problem.answers[p.name] for p in problem.parts if isinstance(p, Choice)]
    return problem.prompt.numbers + "".join(letters)


def test_every_variant_is_fair_and_is_the_one_that_was_released(questions, sample):
    # One test, so that each variant is drawn only once however the tests are shared out.
    drawn = []
    for question in questions.questions:
        problems = [question.variant(variant) for variant in range(VARIANTS)]
        for variant, problem in sample(enumerate(problems), 15):
            assert_fair(problem)
            found = list(faults(questions.name, question.number, problem))
            assert not found, f"{question.seed}, variant {variant}: {found}. {MEND_THE_MARKING}"
        different = len({repr(problem.prompt) for problem in problems})
        is_varied = different == 1 if questions.name == PROJECT else different >= 20
        assert is_varied, f"{question.seed} has {different} versions. Draw from wider ranges."
        drawn.append(f"{question.seed} {digest(' '.join(map(fingerprint, problems)))}")
    pins = PINS / f"{questions.name}.txt"
    pinned = pins.read_text(encoding="utf-8").splitlines() if pins.exists() else []
    released, new = drawn[: len(pinned)], drawn[len(pinned) :]
    assert released == pinned, "Released numbers must not change. Add a question at the end."
    assert not new, "\n".join([f"Add this to {pins}:", *new])


def test_each_lesson_has_a_set_and_the_course_has_80_questions():
    course = shipped_course()
    lessons, blanks = (
        {path.stem for path in (course / folder).glob("*.ipynb")} - {"00-contents"}
        for folder in ("notebooks", "exercises")
    )
    assert blanks == lessons | EXTRA_SETS == set(shipped_sets())
    assert sum(len(load_set(name).questions) for name in shipped_sets()) >= 80


def test_each_question_has_hints_working_and_explanations(questions):
    for question in questions.questions:
        problem = question.variant(0)
        assert len(problem.hints) >= 2, f"Give {question.seed} at least two hints."
        assert problem.working, f"Give {question.seed} its working."
        for part in problem.parts:
            if isinstance(part, Choice):
                advice = f"Give {question.seed} two or more wrong options, each with its own reply."
                assert len(set(part.wrong.values())) == len(part.wrong) >= 2, advice
                assert part.answer not in part.wrong
            if isinstance(part, Function):
                advice = f"Give {question.seed} at least two trials, and an extreme case."
                assert len(part.trials) >= 2 and part.extremes, advice


@pytest.mark.parametrize("student", sampled(["", "ab1234", "20260042", "zoë", "s-77"], 2))
def test_each_solution_earns_full_marks_on_its_own(questions, student):
    solved = read_notebook(questions.notebook).cells
    (opening,) = (cell.source for cell in solved if OPEN.search(code_of(cell)))
    solutions = {answer_number(cell): cell.source for cell in solved}
    start = {}
    exec(with_student(opening, student), start)
    for number, ask in enumerate(tagged(blank_notebook(questions), "ask"), start=1):
        names = dict(start)
        exec(f"{ask.source}\n{solutions[number]}", names)
        marked = names[f"q{number}"].marked
        assert [verdict.status for verdict in marked.verdicts] == at_best(marked.problem), marked


def test_the_saved_solutions_grade_to_full_marks(questions):
    saved = read_saved(read_notebook(questions.notebook))
    marks = mark_set(questions, saved.student, saved.records)
    assert sum(marked.score + marked.waiting for marked in marks) == questions.out_of
    assert all(marked.solved for marked in marks)
    assert not any(marked.stale for marked in marks)


def test_the_blank_set_runs_and_earns_nothing(questions):
    names = {}
    for cell in blank_notebook(questions).cells:
        exec(code_of(cell), names)
    marks = names["sheet"].marks
    assert len(marks) == len(questions.questions)
    assert {verdict.status for marked in marks.values() for verdict in marked.verdicts} == {"blank"}


def test_the_exercises_have_not_drifted_from_the_solutions(questions):
    ((name, made),) = student_files(questions, closed=False).items()
    committed = (shipped_course() / "exercises" / name).read_text(encoding="utf-8")
    assert committed == made.decode("utf-8"), "Run `coursekit exercises`."


def test_the_exercises_hold_no_answer(questions):
    blank = read_notebook(shipped_course() / "exercises" / questions.notebook.name)
    text = "\n".join(cell.source for cell in blank.cells)
    assert not re.search(r"\*\*Why|\.letter\(|\.solution\(", text)
    assert not any(cell.get("outputs") for cell in blank.cells)
    for cell in tagged(blank, "answer"):
        work = cell.source.partition(f"q{answer_number(cell)}.check(")[0]
        assert re.fullmatch(
            r"(\w+ = (\.\.\.|r\"{3}\s+\"{3})|def \w+\([\w, ]*\):|return \.\.\.|\s)+", work
        )


def test_no_right_answer_has_changed_since_the_release(questions):
    noted = json.loads(draws_path(questions.key).read_text(encoding="utf-8"))
    corrected = [name for name, each in noted.items() if each["corrected"]]
    restore = f"Run `git restore solutions/{questions.name}.draws.json`, and make the set again."
    assert not corrected, f"Only a question that is not yet released may change. {restore}"
    older = list(noted)[: OLDER_THAN_EDITIONS.get(questions.name, 0)]
    assert [name for name, each in noted.items() if each["pinned"]] == older, restore
