"""A hosted notebook gets coursekit without the packages that only some files need."""

from collections.abc import Iterator
from contextlib import contextmanager

from coursekit.errors import CoursekitError


@contextmanager
def needing(package: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError:
        raise CoursekitError(
            f"Reading it needs {package}. Run `%pip install {package}` in a cell and try again, "
            "or save the file as CSV."
        ) from None
