"""A progress bar that appears only when the work turns out to be long."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(items: Iterable[Item], doing: str) -> Iterable[Item]:
    return tqdm(items, desc=doing, delay=2, leave=False)
