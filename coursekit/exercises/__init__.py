"""Exercises that check themselves: `open_set` for a student, and the rest for writing a key."""

from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.notebook.overview import progress
from coursekit.exercises.notebook.sheet import open_set
from coursekit.exercises.parts.choice import Choice
from coursekit.exercises.parts.function import Function
from coursekit.exercises.parts.label import Label
from coursekit.exercises.parts.number import Number
from coursekit.exercises.parts.plot import Plot
from coursekit.exercises.parts.ticks import Ticks
from coursekit.exercises.parts.written import Written
from coursekit.exercises.questions.number_text import listed, summed
from coursekit.exercises.questions.problems import Problem, question
from coursekit.exercises.saved.draw import Draw

__all__ = [
    "Choice",
    "Draw",
    "Function",
    "Label",
    "Mistake",
    "Number",
    "Plot",
    "Problem",
    "Ticks",
    "Written",
    "listed",
    "open_set",
    "progress",
    "question",
    "summed",
]
