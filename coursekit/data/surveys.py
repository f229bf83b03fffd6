"""The headings of exports from Qualtrics, SurveyMonkey and Google Forms."""

import re
from collections import Counter

from coursekit.data.cells import Cell, Rows

QUALTRICS_IMPORT_ID = re.compile(r"""\{["']ImportId""")
# A name, and what stands under it, where Qualtrics writes no row of import IDs.
QUALTRICS_PAIRS = {
    ("StartDate", "Start Date"),
    ("StartDate", "StartDate"),
    ("ResponseId", "Response ID"),
    ("ResponseID", "ResponseID"),
    ("V1", "ResponseID"),
}
SURVEY_MONKEY_IDS = ("Respondent ID", "RespondentID", "respondent_id")
SURVEY_MONKEY_ONLY_PART = ("", "Response", "Open-Ended Response")
DATE_AND_TIME = re.compile(r"\d+[-/.] ?\d+[-/.] ?\d+\D+\d+[:.]\d\d")


def flatten_headings(rows: Rows) -> bool:
    """If the rows are a survey's, leave them one line of distinct names, and say so."""
    lines = [line for line in rows if rows[line]][:100]
    top = [list(map(str, rows[line])) for line in lines]
    if len(top) < 2:
        return False
    names, second = top[:2]
    if len(top) > 2 and any(map(QUALTRICS_IMPORT_ID.match, top[2])):
        del rows[lines[1]], rows[lines[2]]
    elif QUALTRICS_PAIRS.intersection(zip(names, second, strict=False)):
        del rows[lines[1]]
    elif _is_survey_monkey(top):
        names = _with_parts(names, second)
        del rows[lines[1]]
    elif not _is_google_form(names, second):
        return False
    rows[lines[0]] = _numbered(names)
    return True


def _is_survey_monkey(top: list[list[str]]) -> bool:
    names, second = top[:2]
    says_response = [place for place, row in enumerate(top) if "Response" in row]
    return second[0] == "" and (names[0] in SURVEY_MONKEY_IDS or says_response == [1])


def _is_google_form(names: list[str], first_case: list[str]) -> bool:
    """Its first column is the time of the response, under a name in the form's language."""
    if len(names) < 3 or "" in names or DATE_AND_TIME.match(names[0]):
        return False
    return names[0] == "Timestamp" or bool(DATE_AND_TIME.match(first_case[0]))


def _with_parts(questions: list[str], parts: list[str]) -> list[str]:
    """SurveyMonkey writes a question once, over the first of its parts."""
    names = list(questions)
    question = ""
    for place, part in enumerate(parts[: len(names)]):
        question = questions[place] or question
        if part not in SURVEY_MONKEY_ONLY_PART:
            names[place] = f"{question}: {part}"
    return names


def _numbered(names: list[str]) -> list[Cell]:
    """A question that is asked twice is `Why?` and then `Why? (2)`."""
    times: Counter[str] = Counter()
    numbered: list[Cell] = []
    for name in names:
        times[name] += 1
        numbered.append(f"{name} ({times[name]})" if name and times[name] > 1 else name)
    return numbered
