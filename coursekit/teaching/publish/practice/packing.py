"""Two hundred variants in little more room than their numbers take. packing.js undoes it.

Variants differ in a few figures. So they are turned sideways, into a column for each figure:

    {"same": value}                        the same for all
    {"each": [value, …]}                   one for each
    {"keys": [key, …], "parts": [column, …]}
    {"parts": [column, …]}                 lists of one length
    {"text": [column, …]}                  text, in pieces
    {"kinds": [kind, …], "parts": [column, …]}   a column for each kind, over its own variants
"""

import gzip
import json
import math
import re
from base64 import b64encode
from collections.abc import Hashable, Sequence
from typing import Any

FIGURE = re.compile(r"((?<![\w.])(?:[−+] |[−-])?\d+(?:\.\d+)?(?![\w.]\w))")


def packed(values: Sequence[Any]) -> dict[str, Any]:
    """One value for each variant, as a column."""
    if all(value == values[0] for value in values) and not isinstance(
        values[0], float | list | dict
    ):
        return {"same": values[0]}
    shapes = list(map(_shape, values))
    if len(kinds := list(dict.fromkeys(shapes))) > 1:
        groups = ([v for v, s in zip(values, shapes, strict=True) if s == kind] for kind in kinds)
        return {"kinds": list(map(kinds.index, shapes)), "parts": list(map(packed, groups))}
    match values[0]:
        case dict(first):
            return {"keys": list(first), "parts": [packed([v[k] for v in values]) for k in first]}
        case list():
            return {"parts": list(map(packed, zip(*values, strict=True)))}
        case str(first) if len(FIGURE.findall(first)) > 0 and not FIGURE.fullmatch(first):
            pieces = zip(*map(FIGURE.split, values), strict=True)
            return {"text": list(map(packed, pieces))}
    plain = list(map(_plain, values))
    return {"same": plain[0]} if len(set(plain)) == 1 else {"each": plain}


def compressed(data: object) -> str:
    """JSON as text that a page can hold."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    return b64encode(gzip.compress(text.encode(), mtime=0)).decode()


def _shape(value: object) -> Hashable:
    match value:
        case dict():
            return "dict", *value
        case list():
            return "list", len(value)
        case str() if not FIGURE.fullmatch(value):
            return "text", len(FIGURE.findall(value))
    return "single"


def _plain(value: object) -> object:
    if not isinstance(value, float):
        return value
    # JSON has no infinity. Ten figures are more than a record keeps, and alike on all processors.
    return float(f"{value:.10g}") if math.isfinite(value) else json.dumps(value)
