"""A question keeps the number that it was handed out with, wherever its key has it now.

Students' notebooks ask for a question by its number and save their answers under it, and so do the
lecturer's decisions. The file of draws lists the questions' names in the order that went out.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from coursekit.exercises.questions.problems import Problem, Question
from coursekit.exercises.saved.draw import Draw
from coursekit.exercises.saved.draws_file import Kept

WITHDRAWN = "Withdrawn"
NOTICE = "This question has been withdrawn, and does not count."


class Withdrawn(Question):
    """What holds the number of a deleted question. It has no parts, and so no marks."""

    def variant(self, variant: int) -> Problem:
        return self.pose(Draw(self.seed))

    def other_draws(self, variant: int) -> list[Problem]:
        return []

    def draws(self) -> Kept:
        """Those of the deleted question, so that it can be put back."""
        assert self.kept
        return self.kept

    @property
    def has_changed(self) -> bool:
        return False


def in_their_places(
    written: Sequence[Question], set_name: str, draws: Mapping[str, Kept]
) -> list[Question]:
    """The questions that have gone out, in that order, and then any new ones."""
    by_name = {question.name: question for question in written}
    # Before release 0.3 there were no editions, and the file's order meant nothing.
    names = [name for name, kept in draws.items() if kept.edition.name]
    names += [name for name in by_name if name not in names]
    while names[-1] not in by_name:
        names.pop()
    placed = []
    for number, name in enumerate(names, start=1):
        question = by_name.get(name) or _withdrawn(f"{set_name}/{name}", draws[name])
        placed.append(replace(question, number=number))
    return placed


def _withdrawn(seed: str, kept: Kept) -> Withdrawn:
    problem = Problem(shown=[NOTICE], parts=[])
    problem.title = WITHDRAWN
    return Withdrawn(WITHDRAWN, lambda _: problem, needs="notebook", seed=seed, kept=kept)
