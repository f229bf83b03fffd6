"""Which of an explorer's settings are filmed.

Every combination of fine stops would be far too many. So there is a frame for each combination of
the controls' stops, and from those, one slider or one handle moves finely while the others rest.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from math import prod

from coursekit.explorers.controls import Control
from coursekit.explorers.inputs import rests_of

FEW_FRAMES = 350  # An explorer with no more than this has them all, and nothing need rest.
MOST_FRAMES = 900
Shot = tuple[int, ...]  # each control's position among its fine stops


def shots(controls: Sequence[Control], handles: Sequence[Sequence[int]]) -> list[Shot]:
    """In order. `handles` has the positions of the controls that each handle moves."""
    fine = [range(len(control.fine_stops)) for control in controls]
    if prod(map(len, fine)) <= FEW_FRAMES:
        return list(product(*fine))

    rests = [rests_of(control) for control in controls]
    start = [rest[control.start] for rest, control in zip(rests, controls, strict=True)]
    each = range(len(controls))
    moves = {(at,) for at in each} | {tuple(moved) for moved in handles}
    # The ways to move, by how many of the resting controls are away from their defaults.
    rounds: dict[tuple[int, int], set[Shot]] = defaultdict(set)
    for moved in moves:
        for shot in product(*(fine[at] if at in moved else rests[at] for at in each)):
            away = sum(shot[at] != start[at] for at in each if at not in moved)
            rounds[len(moved), away].add(shot)

    chosen = set(product(*rests))
    for (_, away), more in sorted(rounds.items(), key=lambda it: (it[0][1] > 0, it[0])):
        if away == 0 or len(chosen | more) <= MOST_FRAMES:
            chosen |= more
    return sorted(chosen)
