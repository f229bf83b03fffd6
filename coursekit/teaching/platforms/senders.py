"""Who sent a file, by what a platform wrote into its path.

Part of every name is the student's own choice, and can imitate the platform's part. So only the
start of a name is read, and only in the outermost folder or file that has one.
"""

from coursekit.teaching.platforms import known_platforms
from coursekit.teaching.platforms.platform import Platform, Sender

LONGEST_NAME = 255


def senders(path: str, platform: Platform | None = None) -> list[Sender]:
    """Every reading of a path, the likeliest first. Digits in a student's name can give several.

    Unless the `platform` is known, a name that anyone might choose, such as `ann_3_12_quiz`, has
    none.
    """
    for name in path.split("/"):
        if platform:
            readings = platform.senders(name[:LONGEST_NAME])
        else:
            readings = _from_any_platform(name[:LONGEST_NAME])
        if readings:
            return readings
    return []


def sender_of(path: str) -> Sender | None:
    """The likeliest sender of the file at a path within a download, if its name tells.

    >>> sender_of("van_der_berg_123_4567_hw.ipynb").number
    '123'
    """
    return next(iter(senders(path)), None)


def submission_of(path: str) -> str:
    """How the paths start of all the files that came with this one, or "" if that is not known.

    >>> submission_of("week 3/ann.zip/data/votes.csv")
    'week 3/ann.zip/'
    """
    folders = ""
    for name in path.split("/"):
        sender = sender_of(name)
        if sender:
            return folders + sender.prefix
        folders += f"{name}/"
    end = path.lower().rfind(".zip/")
    return path[: end + len(".zip/")] if end >= 0 else ""


def _from_any_platform(name: str) -> list[Sender]:
    readings = []
    for platform in known_platforms():
        readings += [sender for sender in platform.senders(name) if sender.is_distinctive]
    # The student's own part comes last, so the shortest reading is the least likely to be theirs.
    return sorted(readings, key=lambda sender: len(sender.prefix))
