"""A progress bar that appears only when the work turns out to be long."""

import sys
from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], doing: str, count: int | None = None) -> Iterable[Item]:
    # A notebook paints stderr red, as for an error. Elsewhere stdout is kept for results.
    in_notebook = type(sys.stderr).__module__.startswith("ipykernel")
    if not (in_notebook or sys.stderr.isatty()):
        return items
    stream = sys.stdout if in_notebook else sys.stderr
    return tqdm(items, desc=doing, total=count, delay=2, leave=False, file=stream)
