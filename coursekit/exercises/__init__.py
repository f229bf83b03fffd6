"""Exercises that check themselves: `open_set` for a student, and the rest for writing a key."""

from coursekit.exercises.mistakes import Mistake
from coursekit.exercises.notebook.sheet import open_set
from coursekit.exercises.parts.by_hand import Plot, Written
from coursekit.exercises.parts.choice import Choice
from coursekit.exercises.parts.function import Function
from coursekit.exercises.parts.part import Label, Number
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
    "Written",
    "listed",
    "open_set",
    "question",
    "summed",
]
