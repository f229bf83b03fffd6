"""How results are shown. Importing this registers their pages; only `plot` loads matplotlib."""

from coursekit.display import (
    assumptions,
    checking,
    comparison,
    contrast,
    effects,
    judging,
    report,
    summary,
    working,
)

__all__ = [
    "assumptions",
    "checking",
    "comparison",
    "contrast",
    "effects",
    "judging",
    "report",
    "summary",
    "working",
]
