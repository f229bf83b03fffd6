"""Which of an explorer's settings are filmed.

Every combination of fine stops would be far too many. So there is a frame for each combination of
the controls' stops, and from those, one slider or one handle moves finely while the others rest.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from coursekit.explorers.controls import Control
from coursekit.explorers.inputs import rests_of

Shot = tuple[int, ...]  # each control's position among its fine stops


def shots(controls: Sequence[Control], handles: Sequence[Sequence[int]], most: int) -> list[Shot]:
    """In order. `handles` has the positions of the controls that each handle moves.

    There are over `most` only if the stops, and each slider's move from the defaults, need more.
    """
    counts = [len(control.fine_stops) for control in controls]
    if prod(counts) <= most:
        return list(product(*map(range, counts)))

    drags = [moved for moved in handles if prod(counts[at] for at in moved) <= most]
    first_slides, *later_slides = _rounds(controls, [[at] for at in range(len(controls))])
    dragged = list(_rounds(controls, drags))
    chosen = set(product(*map(rests_of, controls))) | first_slides
    for more in (*dragged[:1], *later_slides, *dragged[1:]):
        if len(chosen | more) <= most:
            chosen |= more
    return sorted(chosen)


def _rounds(controls: Sequence[Control], moves: Sequence[Sequence[int]]) -> Iterator[set[Shot]]:
    """The moves' shots with the other controls at their defaults, then with one away, and so on."""
    fine = [range(len(control.fine_stops)) for control in controls]
    rests = [rests_of(control) for control in controls]
    start = [rest[control.start] for rest, control in zip(rests, controls, strict=True)]
    each = range(len(controls))
    rounds: dict[int, set[Shot]] = defaultdict(set)
    for moved in moves:
        for shot in product(*(fine[at] if at in moved else rests[at] for at in each)):
            away = sum(shot[at] != start[at] for at in each if at not in moved)
            rounds[away].add(shot)
    return (rounds[away] for away in sorted(rounds))
