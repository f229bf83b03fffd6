from coursekit.exercises import Choice, Function, Label, Number, Plot, Problem, Written, question


@question("Every kind")
def every_kind(draw):
    x = draw.integer(2, 90)
    parts = [
        Number("count", "Twice x.", 2 * x, places=0),
        Number("pair", "A third of x, and a seventh.", [x / 3, x / 7]),
        Label("side", "Is x odd or even?", "odd" if x % 2 else "even", among=["odd", "even"]),
        Choice("sign", "What is x?", "Positive", wrong={"Negative": "It is above 0."}),
        Function("square", "The square.", lambda y: y**2, trials=[(3,), (-2,)]),
        Written("why", "Say why.", "Because.", scheme={"Says so": 1}),
        Plot("bars", "Draw it.", "A bar.", scheme={"Draws it": 1}),
    ]
    return Problem(given={"x": x}, shown=[f"x is {x}."], parts=parts, hints=[], working=[])
