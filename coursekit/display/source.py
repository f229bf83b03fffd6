"""`ck.source`: the library's own lines for a formula, at the end of the lesson that derives it."""

import inspect
import re
from dataclasses import dataclass
from importlib import import_module
from pkgutil import iter_modules

from coursekit import derivations
from coursekit.errors import CoursekitError, suggestion

# The end of a docstring that tells how to call the function, which is for `help` to show.
USAGE = re.compile(r'\n\n    Args:\n.*?(?=""")', re.DOTALL)


@dataclass(frozen=True, repr=False)
class Source:
    code: str

    def __repr__(self) -> str:
        return self.code

    def _repr_markdown_(self) -> str:
        return f"```python\n{self.code}\n```"


def source(name: str, *more: str) -> Source:
    '''Show the library's own code for a formula.

    Args:
        name, more: The names of one or more functions in `coursekit/derivations/`.

    Returns:
        Their code, each under its file's name, without the usage that `help` shows.

    Example:
        >>> ck.source("aic")
        # coursekit/derivations/likelihood_ratio.py
        def aic(deviance: float, parameters: int) -> float:
            """Akaike's criterion, D + 2m. On new data the deviance is about 2m higher."""
            return deviance + 2 * parameters
    '''
    known = {
        function.__name__: function
        for file in iter_modules(derivations.__path__)
        for function in vars(import_module(f"{derivations.__name__}.{file.name}")).values()
        if inspect.isfunction(function) and function.__module__.startswith(derivations.__name__)
    }
    parts, last = [], ""
    for wanted in (name, *more):
        if not isinstance(wanted, str) or wanted not in known:
            raise CoursekitError(f"There is no derivation {wanted!r}. {suggestion(wanted, known)}")
        file = f"# {known[wanted].__module__.replace('.', '/')}.py\n"
        code = USAGE.sub("", inspect.getsource(known[wanted]))
        parts.append(file * (file != last) + code.rstrip())
        last = file
    return Source("\n\n\n".join(parts))
