"""Follow a message's advice, as its reader would."""

import ast
import re

VALUE = r"\[.*?\]|\{.*?\}|'.*?'|\d+|True"


def ways_out(refusal):
    """The options that a message offers. Those joined by a comma are one way out."""
    calls = re.findall(rf"\w+=(?:{VALUE})(?:, \w+=(?:{VALUE}))?", str(refusal))
    keywords = (ast.parse(f"read({call})", mode="eval").body.keywords for call in calls)
    return [{each.arg: ast.literal_eval(each.value) for each in call} for call in keywords]


def values(table):
    return table.astype(object).where(table.notna(), None).to_dict("list")
