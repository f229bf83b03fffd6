"""A saved answer outlives a run that never reached its cell.

With no kernel, Run All blanks every output and runs one cell at most. Autosave would then store a
set with no answers in it.
"""

from collections.abc import Mapping
from typing import Any

# The type of an answer's output, as in exercises/saved/records.py.
ANSWERS = "application/vnd.coursekit.answers+json"


def keep_saved_answers(new: Mapping[str, Any], saved: Mapping[str, Any]) -> None:
    """Give each blanked cell of a set its saved outputs again, if its code is the same."""
    outputs = (output for cell in saved["cells"] for output in cell.get("outputs", []))
    if not any(ANSWERS in output.get("data", {}) for output in outputs):
        return
    earlier = {_identity(cell): cell for cell in saved["cells"] if cell.get("outputs")}
    for cell in filter(_is_blanked, new["cells"]):
        if _identity(cell) in earlier:
            as_saved = earlier[_identity(cell)]
            cell.update(outputs=as_saved["outputs"], execution_count=as_saved["execution_count"])


def _is_blanked(cell: Mapping[str, Any]) -> bool:
    """Whether this is code that shows nothing, and has not run."""
    is_code = cell.get("cell_type") == "code"
    return is_code and not cell.get("outputs") and cell.get("execution_count") is None


def _identity(cell: Mapping[str, Any]) -> tuple[str | None, str]:
    return cell.get("id"), "".join(cell["source"])
