"""The mark for tests that need a working bubblewrap."""

import os
import sys

import pytest

from coursekit.errors import CoursekitError
from coursekit.teaching.grading.rerun.sandbox import Sandbox


def _why_not():
    try:
        Sandbox().require_working()
    except CoursekitError as refusal:
        return str(refusal)
    return ""


_required = sys.platform == "linux" and bool(os.environ.get("CI"))
_reason = "" if _required else _why_not()
needs_sandbox = pytest.mark.skipif(bool(_reason), reason=_reason)
