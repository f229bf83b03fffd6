"""Turn a file's bytes into text, or ask which encoding it has."""

import codecs
import re
from collections import defaultdict
from contextlib import suppress

from coursekit.data.refusals import UnclearEncoding
from coursekit.errors import CoursekitError

WESTERN = "cp1252"
CODE_PAGES = [WESTERN, "cp1250", "cp1251", "cp1253", "cp1254", "cp1257", "cp850", "mac_roman"]
CODE_PAGES += ["iso8859-2", "cp852"]
ASCII = frozenset(range(128))
WIDE = ["utf-16-le", "utf-16-be"]
# Most files are Western, so that reading needs only this share of the best one's score.
LEAST_SHARE = 0.6
# A few signs such as µ and ³ score next to nothing in any page, so it gets a start there too.
FEW_SIGNS, HEAD_START = 4, 0.003
# Turkish and Baltic letters read as these, and then score well as Icelandic.
ICELANDIC = re.compile("[ðþýÐÞÝ]")


def decode(raw: bytes, encoding: str | None) -> str:
    try:
        return raw.decode(encoding or _encoding_of(raw))
    except (UnicodeError, LookupError) as error:
        raise CoursekitError(f"It cannot be read as {encoding or 'text'}: {error}.") from None


def _encoding_of(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if b"\0" in raw[:100]:
        likeliest = next(iter(_scores(raw, ["utf-8", *WIDE, WESTERN])), None)
        if likeliest in WIDE:
            return likeliest
    if re.search(b"[\1-\6]", raw[:100]):
        raise CoursekitError("It is not text. Unzip it, or save it as CSV or as Excel (.xlsx).")
    if _fits(raw, "utf-8"):
        return "utf-8"

    # Numbers and plain words are the same in every code page, and would drown the evidence.
    words = dict.fromkeys(re.findall(b"[a-zA-Z\x80-\xff]+", raw))
    accented = [word for word in words if not word.isascii()]
    sample = b" ".join(accented)
    scores = _scores(sample, CODE_PAGES)
    readings = _readings(sample)
    if _is_western(sample, readings, scores):
        return WESTERN

    # On a few words the best score is too often the wrong one to be taken unseen.
    shown = b", ".join(_telling(accented))
    choices = sorted(readings.values(), key=lambda pages: _best(pages, scores), reverse=True)
    raise UnclearEncoding({pages[0]: shown.decode(pages[0]) for pages in choices})


def _readings(sample: bytes) -> dict[str, list[str]]:
    """Each text that the bytes could be, and the code pages that read them so."""
    readings = defaultdict(list)
    for page in CODE_PAGES:
        if _fits(sample, page):
            readings[sample.decode(page)].append(page)
    return readings


def _best(pages: list[str], scores: dict[str, float]) -> float:
    return max(scores.get(page, 0) for page in pages)


def _scores(raw: bytes, encodings: list[str]) -> dict[str, float]:
    """How well each encoding reads, the best first. With no scores, the user is asked."""
    try:
        from chardet import DEFAULT_MAX_BYTES, detect_all
    except ImportError:  # a hosted notebook has no chardet, or one from before version 7
        return {}
    guesses = detect_all(
        raw[:DEFAULT_MAX_BYTES], ignore_threshold=True, include_encodings=encodings
    )
    scores = {}
    for guess in guesses:
        if guess["encoding"]:
            name = codecs.lookup(guess["encoding"]).name.replace("mac-", "mac_")
            scores[name] = guess["confidence"]
    return scores


def _is_western(sample: bytes, readings: dict[str, list[str]], scores: dict[str, float]) -> bool:
    is_partly_utf8 = not sample.decode("utf-8", "ignore").isascii()
    if not scores or is_partly_utf8 or not _fits(sample, WESTERN):
        return False
    reading = sample.decode(WESTERN)
    score = _best(readings[reading], scores)
    if len(set(sample) - ASCII) <= FEW_SIGNS:
        score += HEAD_START
    is_likely = score >= LEAST_SHARE * max(scores.values())
    return is_likely and not ICELANDIC.search(reading)


def _telling(words: list[bytes]) -> list[bytes]:
    """A few words, each with a letter that those before it lack."""
    seen = set(ASCII)
    telling = []
    for word in words:
        if not seen.issuperset(word):
            seen.update(word)
            telling.append(word[:30])
    return telling[:8]


def _fits(raw: bytes, encoding: str) -> bool:
    with suppress(UnicodeError):
        raw.decode(encoding)
        return True
    return False
