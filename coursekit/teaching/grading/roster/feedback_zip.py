"""The zip of feedback, under the names by which each platform hands a file to its student."""

import io
import json
import re
from collections.abc import Mapping
from hashlib import sha256
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from coursekit.teaching.grading.roster.people import words
from coursekit.teaching.grading.roster.senders import Sender
from coursekit.teaching.grading.roster.standing import Standing

STYLES = {
    "mark": "float: right",
    "part": "margin: 1em 0; padding-left: 1em; border-left: 3px solid gray",
    "verdict": "font-weight: bold",
    "typed": "white-space: pre-wrap",
}


def address(standing: Standing, platform: str) -> str | None:
    """The name for a student's feedback, or None if it could not reach them and them alone."""
    student = standing.student
    claims = [work.claim for work in standing.counted]
    through = [claim.sender for claim in claims if claim.sender]
    if len({sender.number for sender in through}) > 1 or any(c.moved for c in claims):
        return None
    if not through and platform == "Moodle":
        through = [Sender(platform, " ".join(words(student.name)), student.number)]
    if not through:
        # IDs that differ only in punctuation must not share a file.
        safe = re.sub(r"[^\w@.-]+", "-", student.id)[:80]
        tag = "" if safe == student.id else f"-{sha256(student.id.encode()).hexdigest()[:6]}"
        return None if platform else f"feedback-{safe}{tag}.html"
    sender = through[0]
    if sender.platform == "Moodle":
        # Before 4.1, Moodle ends a folder's name with an underscore, and needs it back.
        joint = "/" if sender.original.endswith("_assignsubmission_file") else "_/"
        name = "".join(filter(str.isprintable, sender.name)).lstrip(".~")
        return f"{name}_{sender.number}_assignsubmission_file{joint}feedback.html"
    # Canvas takes the first two numbers in a name, and `anon` for a sign of anonymous marking.
    name = re.sub(r"[\W\d_]", "", sender.name)
    name = "" if sender.is_anonymous else f"{name if name not in ('', 'anon') else 'student'}_"
    ending = re.search(r"\.(ipynb|zip)$", sender.original.lower())
    who = f"{name}{'LATE_' * sender.late}{sender.number}_{sender.upload}"
    return f"{who}_feedback{ending[0] if ending else '.html'}"


def feedback_zip(pages: Mapping[str, bytes]) -> bytes:
    return _zipped({name: _fitted(name, page) for name, page in pages.items()})


def _fitted(name: str, page: bytes) -> bytes:
    """Canvas shows feedback under the name of the file that was handed in, whatever it is called
    here. So it has to be the same kind of file, or it would not open.
    """
    if name.endswith(".ipynb"):
        return _as_notebook(page)
    return _zipped({"feedback.html": page}) if name.endswith(".zip") else page


def _zipped(files: Mapping[str, bytes]) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            member = ZipInfo(name)  # It has a fixed date, so the same marks give the same zip.
            member.external_attr = 0o644 << 16
            archive.writestr(member, content, ZIP_DEFLATED)
    return buffer.getvalue()


def _as_notebook(page: bytes) -> bytes:
    """The page as a cell's output. JupyterLab drops a style sheet, but keeps simple styles."""
    body = page.decode().partition("<main>")[2].rpartition("</main>")[0]
    for kind, style in STYLES.items():
        body = re.sub(rf'(<\w+) (?=class="(?:[\w-]+ )*{kind}[ "])', rf'\1 style="{style}" ', body)
    body = body.replace('<ol type="a">', '<ol style="list-style-type: lower-alpha">')
    source = "# Your feedback is below. Don't run this cell, or it will be cleared."
    output = {"output_type": "display_data", "metadata": {}, "data": {"text/html": body}}
    cell = {"cell_type": "code", "execution_count": None, "source": source, "outputs": [output]}
    notebook = {
        "cells": [cell | {"metadata": {"editable": False}}],
        "metadata": {"kernelspec": {"name": "python3", "display_name": "Python 3"}},
        "nbformat": 4,
        "nbformat_minor": 4,
    }
    return json.dumps(notebook, ensure_ascii=False).encode()
