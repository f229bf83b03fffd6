"""How results are shown. Importing this registers their pages; only `plot` loads matplotlib."""

from coursekit.display import comparison, summary, working

__all__ = ["comparison", "summary", "working"]
