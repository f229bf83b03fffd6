"""The ipywidgets input for each kind of control."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import ipywidgets as widgets

from coursekit.explorers.controls import Choice, Control, Slider, Ticks

MOST_BUTTON_LETTERS = 60  # past this, a row of buttons becomes a menu


@dataclass(frozen=True)
class Input:
    view: widgets.Widget
    parts: list[widgets.Widget]  # the widgets whose `value` the user changes
    read: Callable[[], object]
    write: Callable[[Any], None]


def input_for(control: Control) -> Input:
    match control:
        case Slider():
            return _slider(control)
        case Choice():
            return _choice(control)
        case Ticks():
            return _ticks(control)


def _slider(control: Slider) -> Input:
    slider = widgets.FloatSlider(
        value=control.default,
        min=control.low,
        max=control.high,
        step=control.step,
        readout_format=f".{control.decimals}f",
        description=_literal(control.label),
    )
    return Input(
        slider,
        [slider],
        read=lambda: control.snap(slider.value),
        write=lambda value: slider.set_trait("value", value),
    )


def _choice(control: Choice) -> Input:
    options = list(control.options)
    labels = [str(option) for option in options]
    if control.slider:
        kind = widgets.SelectionSlider
    elif sum(len(label) + 4 for label in labels) <= MOST_BUTTON_LETTERS:
        kind = widgets.ToggleButtons
    else:
        kind = widgets.Dropdown
    chooser = kind(
        options=[(label, at) for at, label in enumerate(labels)],
        value=options.index(control.default),
        description=_literal(control.label),
    )
    return Input(
        chooser,
        [chooser],
        read=lambda: options[chooser.value],
        write=lambda value: chooser.set_trait("value", options.index(value)),
    )


def _ticks(control: Ticks) -> Input:
    boxes = {
        option: widgets.Checkbox(
            option in control.default, description=_literal(option), indent=False
        )
        for option in control.options
    }

    def write(ticked: tuple[str, ...]) -> None:
        for option, box in boxes.items():
            box.value = option in ticked

    row = widgets.HBox([widgets.Label(_literal(control.label)), *boxes.values()])
    return Input(
        row.add_class("ck-ticks"),
        list(boxes.values()),
        read=lambda: tuple(option for option, box in boxes.items() if box.value),
        write=write,
    )


def _literal(label: str) -> str:
    """Labels pass through MathJax, which would take `$5 to $9` for maths."""
    return label.replace("$", r"\$")
