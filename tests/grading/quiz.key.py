"""A lecturer's own small set, for the grading tests: 2 + 1 + 3 marks."""

from coursekit.exercises import Function, Mistake, Number, Problem, question

HALVED = Mistake("Halved, not doubled", "You divided by 2.")


@question("Double")
def double(draw):
    x = draw.integer(1000, 9999)
    parts = [Number("twice", "Twice x.", 2 * x, marks=2, mistakes={HALVED: x / 2})]
    return Problem(given={"x": x}, parts=parts, hints=["Add."], working=[f"Twice is {2 * x}."])


@question("Add one")
def add_one(draw):
    x = draw.integer(1000, 9999)
    parts = [Number("more", "One more than x.", x + 1)]
    return Problem(given={"x": x}, parts=parts, hints=["Count."], working=[f"It is {x + 1}."])


@question("Write a function")
def write_square(draw):
    trials = [(draw.integer(3, 9),), (-1,)]
    parts = [Function("square", "The square of x.", lambda x: x * x, trials=trials, marks=3)]
    return Problem(parts=parts, hints=["Multiply."], working=["Multiply x by itself."])
