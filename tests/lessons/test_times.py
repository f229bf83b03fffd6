"""A lesson's times are the same wherever they are quoted."""

import re

from coursekit.course.files import read_notebook
from coursekit.course.sections import core_length
from tests.lessons.course import LESSONS, ROOT, cores_in, for_each, markdown, tagged

OPTIONAL = re.compile(r"(?s)<details><summary>(If you use R|Hint|Solution|Proof).*?</details>")


def lecture_minutes(text):
    return sum(map(int, re.findall(r"(?m)^## .*\((\d+) min\)$", text)))


def hours_alone(cells):
    """An estimate, to the nearest half hour.

    It allows 80 words a minute, plus 1 minute for a code cell, 2 for a formula, 3 for a question,
    5 for a hand calculation or an explorer, and 12 for a task.
    """
    prose = OPTIONAL.sub("", markdown(cells))
    code = [cell for cell in cells if cell.cell_type == "code"]
    minutes = len(re.sub(r"(?s)\$\$.*?\$\$", "", prose).split()) / 80 + prose.count("$$")
    minutes += 3 * prose.count("**Your turn.**") + sum(not tagged(c, "hide-input") for c in code)
    minutes += 5 * sum(tagged(c, "by-hand") or "ck.explore." in c.source for c in cells)
    minutes += 12 * sum(tagged(cell, "task") for cell in code)
    whole, half = divmod(round(minutes / 30), 2)
    return f"{whole}{'½' * half}"


def times(path):
    """The minutes of each core, the hours for them alone, and the minutes of going further."""
    cells = read_notebook(path).cells
    core, further = cells[: core_length(cells)], cells[core_length(cells) :]
    cores = markdown(core).split("**A good place for a break.**")
    return list(map(lecture_minutes, cores)), hours_alone(core), lecture_minutes(markdown(further))


@for_each(LESSONS)
def test_the_times(path):
    cores, alone, further = times(path)
    assert cores_in(path) == len(cores) <= (2 if path.name[:2] in ("03", "15") else 1)
    assert max(cores) <= 50
    hours = "1 hour" if alone == "1" else f"{alone} hours"
    line = (
        f"**Time.** {sum(cores)} minutes as a lecture; about {hours} on your own. "
        f"Going further takes {further} minutes more."
    )
    said = re.search(r"\*\*Time\.\*\*.*", markdown(read_notebook(path).cells))[0]
    assert said.replace("as two lectures", "as a lecture").startswith(line)


def test_the_contents_and_the_plans_quote_them():
    contents = markdown(read_notebook(ROOT / "notebooks" / "00-contents.ipynb").cells)
    plans = (ROOT / "docs" / "lectures.md").read_text(encoding="utf-8")
    for path in LESSONS:
        number = int(path.name[:2])
        cores, alone, further = times(path)
        minutes = re.escape(" + ".join(map(str, cores)))
        assert re.search(rf"(?m)^\| {number} \|.*\| {alone} \|", contents), path.name
        assert re.search(rf"(?m)^\| {number}\. .*\| {minutes} \| {further} \|", plans), path.name
