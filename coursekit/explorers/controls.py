"""The three kinds of control that an explorer can declare, and the handles that drag them.

Each control has a `label`, a `default`, and a `reading(value)` as text. Slides hold a frame for
every combination of the controls' `stops`, among which the default is at the position `start`.
A control that is moved alone goes through its `fine_stops`, which include those.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import combinations, pairwise
from numbers import Real
from typing import Any

import numpy as np

from coursekit.display.style import number

Settings = Mapping[str, Any]
Point = tuple[float | None, float | None]
FINE = 15  # the fewest fine stops on a slider that has as many values


def _filled_in(stops: Sequence[int], last: int) -> list[int]:
    """Positions from 0 to `last`: the stops, and others that divide their gaps evenly."""
    if last < 1.5 * FINE:  # To leave out so few would only look ragged.
        return list(range(last + 1))
    pieces = dict.fromkeys(pairwise(sorted({0, *stops, last})), 1)
    widest = last / (FINE - 1)
    while True:
        start, end = max(pieces, key=lambda gap: (gap[1] - gap[0]) / pieces[gap])
        if sum(pieces.values()) >= FINE - 1 and (end - start) / pieces[start, end] <= 1.25 * widest:
            break
        pieces[start, end] += 1
    spread = (np.linspace(*gap, count + 1) for gap, count in pieces.items())
    return sorted({round(position) for position in np.concatenate([*spread])})


@dataclass(frozen=True)
class Slider:
    """A number in a range.

    Args:
        label: The words beside the control.
        low, high: Its two ends.
        step: The gap between its values. They are ints if `step` is one and `low` is whole.
        default: Where it starts.
        frames: How many evenly spread stops it has on slides and the site, or the stops
            themselves. The default is always a stop.

    Example:
        >>> from coursekit.explorers.controls import Slider
        >>> Slider("Slope, β", -2, 2, step=0.1, default=1.0).stops
        [-2.0, -1.0, 0.0, 1.0, 2.0]
        >>> Slider("Cases", 10, 500, step=10, default=50, frames=[10, 200]).stops
        [10, 50, 200]
    """

    label: str
    low: float
    high: float
    step: float
    default: float
    frames: int | Sequence[float] = 5

    @property
    def decimals(self) -> int:
        places = (Decimal(f"{x:.10g}").as_tuple().exponent for x in (self.step, self.low))
        return max(0, *(-int(place) for place in places))

    @property
    def stops(self) -> list[float]:
        if not isinstance(self.frames, int):
            return sorted({self.snap(value) for value in (*self.frames, self.default)})
        inner = list(np.linspace(self.low, self.high, self.frames)[1:-1])
        if inner and self.low < self.default < self.high:
            inner.remove(min(inner, key=lambda value: abs(value - self.default)))
        return sorted({self.snap(value) for value in (self.low, *inner, self.default, self.high)})

    @property
    def fine_stops(self) -> list[float]:
        steps = _filled_in([self.steps_to(stop) for stop in self.stops], self.last)
        return [self.snap(self.low + count * self.step) for count in steps]

    @property
    def start(self) -> int:
        return self.stops.index(self.snap(self.default))

    @property
    def last(self) -> int:
        """How many steps there are from one end to the other."""
        return int((self.high - self.low) / self.step + 1e-6)

    def steps_to(self, value: float) -> int:
        return round(min(max((value - self.low) / self.step, 0), self.last))

    def snap(self, value: float) -> float:
        """The nearest value that the slider can take, free of floating-point dust."""
        nearest = self.low + self.steps_to(value) * self.step
        if isinstance(self.step, int) and self.decimals == 0:
            return round(nearest)
        return round(float(nearest), self.decimals) + 0.0

    def reading(self, value: Any) -> str:
        return number(value, self.decimals)


@dataclass(frozen=True)
class Choice:
    """One of several options, shown as buttons, or as a menu if they are many.

    Args:
        label: The words beside the control.
        options: The values to choose from, each shown as its text.
        default: The option that it starts at.
        slider: Whether to put the options on a slider, as suits unevenly spaced numbers.
        frames: The options to stop at on slides and the site, with the default. None means all.

    Example:
        >>> from coursekit.explorers.controls import Choice
        >>> Choice("Link", ["logit", "probit"], default="logit").stops
        ['logit', 'probit']
        >>> Choice("Penalty", [0, 1, 10, 100], default=1, slider=True, frames=[100]).stops
        [1, 100]
    """

    label: str
    options: Sequence[object]
    default: object
    slider: bool = False
    frames: Sequence[object] | None = None

    @property
    def stops(self) -> list[object]:
        wanted = self.options if self.frames is None else [*self.frames, self.default]
        return [option for option in self.options if option in wanted]

    @property
    def fine_stops(self) -> list[object]:
        if not self.slider:
            return self.stops
        options = list(self.options)
        positions = [options.index(stop) for stop in self.stops]
        return [options[at] for at in _filled_in(positions, len(options) - 1)]

    @property
    def start(self) -> int:
        return self.stops.index(self.default)

    def snap(self, value: Any) -> object:
        """The option itself, or among numbers the nearest."""
        options: list[Any] = list(self.options)
        if isinstance(value, Real) and value not in options:
            inside = min(max(value, min(options)), max(options))
            return min(options, key=lambda option: abs(option - inside))
        return value

    def reading(self, value: Any) -> str:
        return str(value)


@dataclass(frozen=True)
class Ticks:
    """Any of several options, as a tuple in the options' order.

    Args:
        label: The words beside the control.
        options: The names that can be ticked.
        default: Those that are ticked at the start.
        frames: The subsets that slides and the site get, with the default. None means all.

    Example:
        >>> from coursekit.explorers.controls import Ticks
        >>> Ticks("Predictors", ["Mg", "Al"], default=("Mg",)).stops
        [(), ('Mg',), ('Al',), ('Mg', 'Al')]
    """

    label: str
    options: Sequence[str]
    default: tuple[str, ...]
    frames: Sequence[Sequence[str]] | None = None

    @property
    def stops(self) -> list[tuple[str, ...]]:
        if self.frames is None:
            sizes = range(len(self.options) + 1)
            return [subset for size in sizes for subset in combinations(self.options, size)]
        return list(dict.fromkeys(self.snap(ticked) for ticked in (*self.frames, self.default)))

    @property
    def fine_stops(self) -> list[tuple[str, ...]]:
        return self.stops

    @property
    def start(self) -> int:
        return self.stops.index(self.snap(self.default))

    def snap(self, ticked: Sequence[str]) -> tuple[str, ...]:
        return tuple(option for option in self.options if option in ticked)

    def reading(self, value: Any) -> str:
        return ", ".join(self.snap(value)) or "none"


Control = Slider | Choice | Ticks


@dataclass(frozen=True)
class Handle:
    """A place in a panel that can be dragged, to move the controls.

    Args:
        panel: The panel's position among the figure's axes, from 0.
        x, y: The names of the controls that are its coordinates. One alone makes a line across the
            panel, and a number holds that coordinate still.
        place: For any other place, `place(settings)` gives the point, or None to hide it.
        move: With `place`, `move(x, y, settings)` gives the settings that a drag to there changes.

    Example:
        >>> from coursekit.explorers.controls import Handle
        >>> Handle(0, x="mg", y="al").changes(3.5, 1.2, {"mg": 0, "al": 2})
        {'mg': 3.5, 'al': 1.2}
        >>> on_the_line = Handle(
        ...     0,
        ...     place=lambda settings: (2, 2 * settings["slope"]),
        ...     move=lambda x, y, settings: {"slope": y / 2},
        ... )
        >>> on_the_line.changes(2, 3, {"slope": 1})
        {'slope': 1.5}
    """

    panel: int
    x: str | float | None = None
    y: str | float | None = None
    place: Callable[[Settings], Point | None] | None = None
    move: Callable[[float, float, Settings], Settings] | None = None

    def point(self, settings: Settings) -> Point | None:
        if self.place:
            return self.place(settings)
        x, y = (settings[it] if isinstance(it, str) else it for it in (self.x, self.y))
        return x, y

    def is_free(self, way: str) -> bool:
        """Whether a drag along "x" or "y" does anything."""
        given = getattr(self, way)
        return given is None if self.move else isinstance(given, str)

    def changes(self, x: float, y: float, settings: Settings) -> Settings:
        if self.move:
            return self.move(x, y, settings)
        return {name: value for name, value in ((self.x, x), (self.y, y)) if isinstance(name, str)}
