"""Controls as view.js is told of them. It gives each one's value back as a position."""

from dataclasses import dataclass, field, replace
from typing import Any

from coursekit.explorers.controls import Choice, Control, Slider, Ticks

MOST_BUTTON_LETTERS = 60  # past this, a row of buttons becomes a menu
Position = int | str  # Ticks that are live have a pattern, such as "010".


@dataclass(frozen=True)
class Track:
    kind: str  # "slider", "buttons", "menu" or "ticks"
    label: str
    start: Position
    stops: list[str] = field(default_factory=list)  # how each position reads
    scale: dict[str, float] | None = None  # for a live slider, whose stops may be too many to list
    boxes: list[str] = field(default_factory=list)
    patterns: list[str] | None = None  # the boxes that are ticked at each stop
    rests: list[int] | None = None  # in a film, where it can stay while another control moves


def filmed(control: Control) -> Track:
    """A track of the control's fine stops alone."""
    stops, rests = control.fine_stops, rests_of(control)
    readings = [control.reading(stop) for stop in stops]
    track = Track(_kind(control), control.label, rests[control.start], readings, rests=rests)
    if isinstance(control, Ticks):
        patterns = [str(position_of(control, stop)) for stop in stops]
        return replace(track, boxes=list(control.options), patterns=patterns)
    return track


def rests_of(control: Control) -> list[int]:
    """Where its stops are among its fine stops."""
    fine: list[Any] = control.fine_stops
    return [fine.index(stop) for stop in control.stops]


def whole(control: Control) -> Track:
    """A track of every value that the control can take."""
    common = (_kind(control), control.label, position_of(control, control.default))
    match control:
        case Slider():
            names = ("low", "step", "last", "decimals")
            return Track(*common, scale={name: float(getattr(control, name)) for name in names})
        case Choice():
            return Track(*common, stops=[str(option) for option in control.options])
        case Ticks():
            return Track(*common, boxes=list(control.options))


def position_of(control: Control, value: Any) -> Position:
    """On the whole track."""
    match control:
        case Slider():
            return control.steps_to(value)
        case Choice():
            return list(control.options).index(value)
        case Ticks():
            return "".join("1" if option in value else "0" for option in control.options)


def value_at(control: Control, position: Any) -> object:
    match control:
        case Slider():
            return control.snap(control.low + position * control.step)
        case Choice():
            return list(control.options)[position]
        case Ticks():
            ticks = zip(control.options, position, strict=True)
            return tuple(option for option, tick in ticks if tick == "1")


def _kind(control: Control) -> str:
    if isinstance(control, Ticks):
        return "ticks"
    if isinstance(control, Slider) or control.slider:
        return "slider"
    letters = sum(len(str(option)) + 4 for option in control.options)
    return "buttons" if letters <= MOST_BUTTON_LETTERS else "menu"
