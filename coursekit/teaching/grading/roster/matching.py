"""Whose each file is. Where the evidence is thin or disagrees, that is a question, not a guess."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from coursekit.teaching.grading.by_hand.rulings import TWO_RULINGS, student_meant
from coursekit.teaching.grading.stored.decisions_csv import Row
from coursekit.teaching.platforms.platform import Platform, Sender
from coursekit.teaching.platforms.rosters.people import Directory, Student, id_key, words
from coursekit.teaching.platforms.senders import senders, submission_of


@dataclass(eq=False)
class Claim:
    """A file, the ID typed in it, and its student. With a `doubt`, that is only the likeliest."""

    file: str
    typed: str
    rulings: Sequence[Row] = ()
    sender: Sender | None = None
    student: Student | None = None
    doubt: str = ""
    other_id: bool = False  # The doubt is that the typed ID is someone else's.
    named: bool = False  # The file's name alone says who it is.
    counted: bool = False  # The lecturer has said that it counts.
    moved: bool = False  # They have given it to someone who is not known to be its sender.

    @property
    def origin(self) -> str:
        """The same for files that are known to have come together."""
        if self.sender:
            return self.sender.number
        return submission_of(self.file) or self.file

    def give_to(self, student: Student) -> None:
        """As the lecturer has decided."""
        if self.sender and not self.sender.is_anonymous:
            is_theirs = (
                student == self.student if self.named else _could_be(self.sender.name, student)
            )
            self.moved = not is_theirs or student.number not in ("", self.sender.number)
        self.student, self.doubt, self.counted = student, "", True


def identify(
    claims: Sequence[Claim], students: Sequence[Student], platform: Platform | None = None
) -> None:
    """Give each claim its student, or its doubt. `platform` is where the roster came from."""
    directory = Directory(students)
    if platform and any(senders(claim.file, platform) for claim in claims):
        numbered = {student.number: student for student in students}
        for claim in claims:
            _by_number(claim, platform, numbered, directory)
        _doubt_shared_ids(claims, directory)
    else:
        for claim in claims:
            _by_name_and_id(claim, directory)
        _doubt_loose_files(claims)


def follow_rulings(claims: Sequence[Claim], students: Sequence[Student]) -> list[Claim]:
    """The claims that are not to be ignored, with the doubt gone from any that are to count."""
    directory = Directory({*students, *(claim.student for claim in claims if claim.student)})
    kept = []
    for claim in claims:
        rulings = [row.decision.ruling for row in claim.rulings]
        if len(rulings) > 1:
            claim.doubt = TWO_RULINGS
        elif rulings == ["count"]:
            row = claim.rulings[0]
            plain = None if claim.doubt or row.decision.student else claim.student
            claim.give_to(plain or student_meant(row, directory))
        if rulings != ["ignore"]:
            kept.append(claim)
    return kept


def _by_number(
    claim: Claim, platform: Platform, numbered: dict[str, Student], directory: Directory
) -> None:
    """The platform knows who sent a file. The typed ID only confirms or disputes it."""
    readings, typed = senders(claim.file, platform), directory.answering_to(claim.typed)
    if not readings:
        claim.student = _only(typed)
        claim.doubt = f"Its name is not one that {platform.name} gives, so its sender is unknown."
        return
    claim.sender = first = readings[0]
    if first.is_anonymous:
        claim.student = Student(first.number, number=first.number)
        return
    listed = numbered.get(first.number)
    fits = [each for each in readings if numbered.get(each.number) in directory.called(each.name)]
    if listed and first not in fits and (listed in typed or _could_be(first.name, listed)):
        fits.append(first)
    if len(fits) == 1:
        claim.sender, claim.student, claim.named = fits[0], numbered[fits[0].number], True
        _doubt_other_id(claim, typed)
    elif fits:
        claim.doubt = f"Its name fits {_either({numbered[each.number] for each in fits})}."
    elif listed:
        claim.student = listed
        claim.doubt = f"It has the number of {listed}, but the name {first.name!r}."
    else:
        claim.doubt = f"Its sender, {first.name!r} (number {first.number}), is not on the roster."


def _by_name_and_id(claim: Claim, directory: Directory) -> None:
    """The roster has no numbers to match, so the typed ID decides, unless the name disputes it."""
    typed = directory.answering_to(claim.typed)
    readings = senders(claim.file)
    known = [each for each in readings if _answering_to(each, directory)]
    claim.sender = sender = next(iter(known or readings), None)
    named = _answering_to(sender, directory) if sender else _mentioned(claim.file, directory)
    claim.student = _only(named & typed) or _only(named or typed)
    claim.named = len(named) == 1
    if claim.student is None and (named or typed):
        claim.doubt = f"It could be from {_either(named or typed)}."
    elif claim.student is None:
        claim.doubt = "Neither its name nor a typed ID is on the roster."
    elif len({tuple(sorted(words(each.name or each.id))) for each in named}) > 1:
        claim.doubt = f"Its name fits {_either(named)}."
    elif not typed and not sender:
        claim.doubt = "Only its name says whose it is. No ID on the roster was typed in it."
    elif sender and not named and not _could_be(sender.name, claim.student):
        claim.doubt = f"It has the ID of {claim.student}, but was sent by {sender.name!r}."
    else:
        _doubt_other_id(claim, typed)


def _answering_to(sender: Sender, directory: Directory) -> set[Student]:
    return directory.with_id(sender.login) or directory.called(sender.name)


def _mentioned(path: str, directory: Directory) -> set[Student]:
    """Those whose ID or name is in the outermost folder or file that has any."""
    for part in path.split("/"):
        pieces = words(part.removesuffix(".ipynb"))
        # A short number is more often a week or a copy than an ID.
        ids = {each for each in (*pieces, *re.split(r"[\s_()]", part)) if len(id_key(each)) > 2}
        runs = {"".join(pieces[n : n + size]) for n in range(len(pieces)) for size in (1, 2, 3, 4)}
        by_id = set().union(*map(directory.with_id, ids))
        by_name = set().union(*map(directory.called, runs))
        if by_id or by_name:
            return by_id or by_name
    return set()


def _could_be(name: str, student: Student) -> bool:
    """Whether one name is within the other, as with a middle name, or there is none to compare."""
    theirs, given = words(student.name), words(name)
    # Under anonymous marking, a platform may call everyone Participant.
    is_hidden = "".join(given) == student.title
    return is_hidden or all(word in "".join(given) for word in theirs) or {*given} <= {*theirs}


def _doubt_other_id(claim: Claim, typed: set[Student]) -> None:
    if typed and claim.student not in typed:
        claim.doubt, claim.other_id = f"The ID typed in it belongs to {_either(typed)}.", True


def _doubt_shared_ids(claims: Sequence[Claim], directory: Directory) -> None:
    """The roster may not have the IDs that were typed, but two people can't both own one."""
    users = defaultdict(set)
    for claim in claims:
        if claim.student and claim.sender and id_key(claim.typed):
            users[id_key(claim.typed)].add(claim.student)
    for claim in claims:
        sharing = users.get(id_key(claim.typed), set())
        is_own = claim.student in directory.answering_to(claim.typed)
        if len(sharing) > 1 and not claim.doubt and not is_own:
            claim.doubt = f"The same ID was typed by {_either(sharing, 'and')}."
            claim.other_id = True


def _doubt_loose_files(claims: Sequence[Claim]) -> None:
    """Files that came apart, and share only a typed ID, may be two people's."""
    origins, owners = defaultdict(set), defaultdict(set)
    accounts: dict[Student, set[str]] = defaultdict(set)
    for claim in claims:
        if claim.student and not claim.doubt:
            origins[claim.student].add(claim.origin)
            owners[claim.origin].add(claim.student)
            accounts[claim.student] |= {claim.origin} if claim.sender else set()
    for claim in claims:
        owner = _only(owners[claim.origin])
        if owner and claim.doubt and not claim.typed:
            claim.student, claim.doubt = owner, ""  # It came with their notebook.
        if claim.doubt or not claim.student:
            continue
        if len(owners[claim.origin]) > 1 and claim.sender:
            claim.doubt = f"Its sender has work under {_either(owners[claim.origin], 'and')}."
        elif len(accounts[claim.student]) > 1:
            claim.doubt = "Two senders on the platform have this name or ID."
        elif len(origins[claim.student]) > 1 and not claim.named:
            claim.doubt = "Another file has the same ID, and may be from someone else."


def _only(students: set[Student]) -> Student | None:
    return next(iter(students)) if len(students) == 1 else None


def _either(students: set[Student], joint: str = "or") -> str:
    names = sorted(map(str, students))
    return f" {joint} ".join(names if len(names) < 5 else [*names[:3], f"{len(names) - 3} others"])
