"""One file for each model. docs/contributing/architecture.md shows how to add one."""

from collections.abc import Hashable
from importlib import import_module
from pkgutil import iter_modules

from coursekit.errors import CoursekitError, suggestion
from coursekit.models.families.ordinal import Ordinal

for module in iter_modules(__path__):
    import_module(f"{__name__}.{module.name}")


def ordinal_family(name: str, link: str, outcome: str, categories: list[Hashable]) -> Ordinal:
    """The family that `ck.ordinal(family=, link=)` names."""
    families = {family.name: family for family in Ordinal.__subclasses__()}
    if not isinstance(name, str) or name not in families:
        raise CoursekitError(f"There is no family {name!r}. {suggestion(name, sorted(families))}")
    links = {known.name: known for known in families[name].links}
    if not isinstance(link, str) or link not in links:
        raise CoursekitError(
            f"The {name} family has no link {link!r}. It takes {' or '.join(map(repr, links))}."
        )
    return families[name](outcome, categories, links[link])
