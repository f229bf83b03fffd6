"""One file for each platform or grader. To add one, see docs/contributing/architecture.md."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from coursekit.teaching.platforms.platform import Platform


def known_platforms() -> list[Platform]:
    """One of each platform that a file in this folder defines."""
    _import_all()
    return [platform() for platform in Platform.__subclasses__()]


@cache  # Not on import, since the platforms that grade import the grader, which imports this.
def _import_all() -> None:
    for module in iter_modules(__path__):
        import_module(f"{__name__}.{module.name}")
