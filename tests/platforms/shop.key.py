"""A set with every kind of part that a quiz takes, some that it cannot, and awkward words."""

from coursekit.exercises import (
    Choice,
    Function,
    Label,
    Mistake,
    Number,
    Problem,
    Ticks,
    Written,
    question,
)

ODD = r"<b>a&amp;b</b> {1:NUMERICAL:=7} {#1} ~=%50% #x \} \# $$c$$ \(d\) (n) ]]> é & ~ &"
INTRODUCTION = "Prices are in dollars."
ADDED = Mistake("Added", f"You added. {ODD}")
SQUARED = Mistake("Squared", "You squared the first.")


@question("Prices / <i>costs</i>", text=r"Let $y = \frac{x}{7}$, where x < 99.", needs="calculator")
def prices(draw):
    x = draw.integer(11, 60)
    slips = {ADDED: [x + 2, x + 3], SQUARED: [x * x, 3 * x]}
    parts = [
        Number("times", "Twice and thrice x.", [2 * x, 3 * x], labels=[ODD, "b"], mistakes=slips),
        Number("y", "What is y?", x / 7, places=2, marks=2),
        Number("many", "A thousand times that.", lambda y: 1000 * y, places=1, also=-5),
        Number("tiny", "A millionth of y.", x / 7e6, digits=3),
    ]
    return Problem(shown=[f"x is {x}.", ODD], parts=parts, working=[f"Twice is {2 * x}. {ODD}"])


@question("Choices", text="Choose.", needs="calculator")
def choices(draw):
    x = draw.integer(1, 3)
    parts = [
        Choice("best", ODD, ODD, wrong={"=worse": f"No. {ODD}", "%100%worst": ADDED}),
        Label("size", "Is x big?", "big", among=["big", "small\x07"]),
        Ticks("even", "Which are even?", ["2", "4"], wrong={"3": "It is odd."}),
        Written("why", "Say why.", f"As {x} is. {ODD}", scheme={"Names the units": 2}),
    ]
    return Problem(shown=[f"x is {x}."], parts=parts)


@question("Code", text="Write it.", solution="def square(x):\n    return x * x")
def code(draw):
    return Problem(parts=[Function("square", "The square.", lambda x: x * x, trials=[(2,)])])


@question("Again", text="Use the function of question 3.", needs="calculator")
def again(draw):
    return Problem(parts=[Number("four", "Its value at 2.", 4)])


@question("Look", text="![A curve](curve.png)", needs="calculator")
def look(draw):
    return Problem(parts=[Number("top", "Its top.", 4)])
