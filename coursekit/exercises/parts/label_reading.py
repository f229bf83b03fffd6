"""Which label or option some words name. Words that deny it, or hedge, name none."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from coursekit.exercises.saved.answers import label_text


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Words that may stand around a label, beside those of the question itself.
FILLERS = _set("""
    a an the it its is are be s i we my say think choose pick answer only just = : , y add
    type class category level group row option choice letter number term variable species
    model predicted prediction predicts mostlikely mostprobable
""")
HEDGES = _set("""
    or either maybe perhaps likely probably possibly may might could guess unsure sure unless
    anything everything any all ? / |
""")
DENIALS = _set("""
    not no non none never neither nor without except excluding instead rather than other
    fail fails failed failing unable refuse decline hardly unlikely insufficient little too
    wrong false lack lacks avoid besides apart unlike ! ≠ ~ ¬
""")
BOUNDS = _set("< > ≤ ≥ above below over under before after about around atleast atmost upto vs &")
# "Evidence to reject" is a decision. "Reluctant to reject" is not.
RESOLVES = _set("evidence grounds reason enough choose chose decide decided have need is safe")

# The usual wordings of a test's decision, as they are after `_words`.
SUBJECT = r"(?:(?:i|we) )?(?:(?:would|should|must|can|do|does|did|will) )?"
NULLS = ("h 0", "ho", "null", "smaller", "reduced", "simpler")
LEVEL = r"(?: at (?:the )?[\d.]+(?: %)?(?: significance)?(?: level)?)?"
NOT = r"(?:not|(?:fail|fails|failed|unable|(?:no|not enough|insufficient) evidence) to)"
# What a question says is to be rejected or kept, as in "Do you reject or keep independence?".
ASKED_OF = re.compile(r"\b(?:reject|keep) (?!or\b|it\b)([^,?:;]+?)(?= or\b| at\b| [,?:;]|$)")
A_HYPOTHESIS = r"(?:the )?(?:(?:null )?(?:hypothesis|assumption|model) (?:of|that) )?"
REASON_AFTER = re.compile(r" (?:[,;:-] )?(?:since|because|as) | (?:[,;:] )?(?=p\b)")
REASON_BEFORE = re.compile(r" (?:[,;] )?(?:so|therefore|hence|thus) (?:, )?")
DECIDING = _set("reject rejected keep kept accept accepted retain retained but")


def named(text: str, labels: Sequence[str], asks: str = "", null: Sequence[str] = ()) -> str | None:
    """The one label that the text names, with nothing around it but harmless words."""
    for label in labels:
        if label_text(label) == label_text(text):
            return label
    words = _words(text)
    if decisions := _decisions(tuple(labels), asks, tuple(null)):
        decided = _without_reason(words)
        return next((label for pattern, label in decisions if _says(pattern, decided)), None)
    spelt = {label: _words(label) for label in labels}
    harmless = FILLERS.union(filter(str.isalpha, _words(asks))) - HEDGES - DENIALS - BOUNDS
    harmless = harmless.difference(["and", "but"], *spelt.values())
    found = [label for label, own in spelt.items() if _amid(own, words, harmless)]
    return found[0] if len(found) == 1 else None


def label_within(name: str, labels: Sequence[str]) -> str | None:
    """The one label in the name of an entry, as 2 is in "P(type 2)"."""
    for label in labels:
        if label_text(label) == label_text(name):
            return label
    found = [label for label in labels if _amid(_words(label), _words(name))]
    # "The blue bus" holds "bus" too.
    longest = max(found, key=len, default="")
    return longest if found and all(_amid(_words(e), _words(longest)) for e in found) else None


def concluded(text: str, labels: Sequence[str]) -> str | None:
    """The label that ends a sentence, such as "p is small, so reject", unless it is in doubt.

    This is for saved words that no check has read with `named`. Their writer cannot be asked again.
    """
    last = label_text(text).rpartition(" ")[2]
    label = next((each for each in labels if label_text(each) == last), None)
    if label is None:
        return None
    sentence = " ".join(_words(text.strip()[: -len(last)]))
    conclusion = re.split(r"\b(?:so|therefore|hence|thus)\b|[:→⇒]|[=-] >", sentence)[-1]
    *earlier, clause = (each.split() for each in re.split(r"[,;]|\b(?:but|and)\b", conclusion))
    # A comparison with a decimal, as in "p < 0.05", is a reason and not a bound on the answer.
    clause = re.sub(r"\S+ (?:\d*\.\d+|\d+ %)", "", " ".join(clause)).split()
    others = [_words(each) for each in labels if each != label]
    doubts = [
        HEDGES.intersection(sentence.split()),
        (DENIALS | BOUNDS).intersection(clause),
        clause[-1:] == ["to"] and RESOLVES.isdisjoint(clause[-2:]),
        any(_amid(other, clause) for other in others),
        any(_amid(o, each) and DENIALS.isdisjoint(each) for o in others for each in earlier),
    ]
    return None if any(doubts) else label


def _words(text: str) -> list[str]:
    """Words, numbers and signs, without case, quotes, brackets or a closing stop."""
    text = unicodedata.normalize("NFKC", text).casefold().replace("−", "-").rstrip(".! ")
    text = re.sub(r"\b(?:\w*n['’]t|cannot|(?:ca|wo|do|does|did|is|\w+ould)nt)\b", "not", text)
    text = re.sub(r"\b(?:at least|at most|up to|most likely|most probable)\b", _joined, text)
    text = re.sub(r"(?<=\w)-(?=\w)", " ", text)
    found = re.findall(r"-?\d*\.?\d+|[^\W\d_]+|[^\w\s.\"'`“”‘’()\[\]*]", text)
    return [word.removesuffix(".0") for word in found]


def _joined(phrase: re.Match[str]) -> str:
    return phrase[0].replace(" ", "")


def _amid(label: list[str], words: list[str], harmless: frozenset[str] | None = None) -> bool:
    """Whether a label is among the words, and the rest are harmless if that is asked."""
    return bool(label) and any(
        words[at : at + len(label)] == label
        and (harmless is None or harmless.issuperset(words[:at] + words[at + len(label) :]))
        for at in range(len(words))
    )


def _without_reason(words: list[str]) -> list[str]:
    """A decision less its reason, as in "keep, since p > 0.05", unless that too decides."""
    sentence = " ".join(words)
    *before, rest = REASON_BEFORE.split(sentence)
    decision, *after = REASON_AFTER.split(rest, maxsplit=1)
    reasons = " ".join([*before, *after]).split()
    return decision.split() if (DECIDING | HEDGES).isdisjoint(reasons) else words


@lru_cache(maxsize=1024)
def _decisions(
    labels: tuple[str, ...], asks: str, null: tuple[str, ...]
) -> list[tuple[re.Pattern[str], str]]:
    """Each label with its wordings, if the labels are the two decisions of a test."""
    if len(labels) != 2:
        return []
    names = "|".join(map(re.escape, [*NULLS, *_names_of_null(asks, null)]))
    it = rf"(?: (?:it|{A_HYPOTHESIS}(?:{names})(?: hypothesis| model| assumption)?)){{0,2}}{LEVEL}"
    rejects = re.compile(rf"{SUBJECT}(?:reject{it}|{it}(?: is)? ?rejected{LEVEL})")
    is_kept = rf"{it}(?: is)? ?(?:not rejected|kept){LEVEL}"
    keeps = re.compile(rf"{SUBJECT}(?:(?:keep|retain|accept|{NOT} reject){it}|{is_kept})")
    rejecting = [label for label in labels if _says(rejects, _words(label))]
    keeping = [label for label in labels if _says(keeps, _words(label))]
    return [(rejects, rejecting[0]), (keeps, keeping[0])] if rejecting and keeping else []


def _names_of_null(asks: str, null: Sequence[str]) -> list[str]:
    """What the key calls the null hypothesis, and what the question itself does."""
    phrases = [" ".join(_words(name)) for name in null]
    phrases += ASKED_OF.findall(" ".join(_words(asks)))
    names = []
    for phrase in phrases:
        name = re.sub(f"^{A_HYPOTHESIS}", "", phrase)
        names += [name, name.partition(" for ")[0]]
    return [name for name in names if name]


def _says(pattern: re.Pattern[str], words: list[str]) -> bool:
    # The null hypothesis starts with a space, and may start the sentence.
    return any(pattern.fullmatch(start + " ".join(words)) for start in ("", " "))
