"""The files that are made from one lesson or one set, for students and for the lecturer."""

from dataclasses import dataclass, field, replace

from nbformat import NotebookNode

from coursekit.folders import Files
from coursekit.folders.record import digest
from coursekit.teaching.publish.lessons.handout import handout
from coursekit.teaching.publish.lessons.lesson import read_lesson
from coursekit.teaching.publish.lessons.notes import without_notes
from coursekit.teaching.publish.lessons.slides import deck
from coursekit.teaching.publish.practice.page import linked_pages
from coursekit.teaching.publish.site import downloads
from coursekit.teaching.publish.site.assembly import lesson_page
from coursekit.teaching.publish.site.cards import Card, SetCard, plain_title
from coursekit.teaching.publish.site.sets import set_download
from coursekit.teaching.publish.site.study import study_file
from coursekit.teaching.publish.syllabus.course import CONTENTS, Course
from coursekit.teaching.publish.syllabus.order import names_for
from coursekit.teaching.publish.syllabus.renumbering import References


@dataclass
class Materials:
    """Files are named by their sources, and get the course's numbers as they are written."""

    for_students: Files
    remarks: list[str]
    references: list[References]  # its own, and those of its sets
    card: Card | None = None  # a lesson's
    missing_notebooks: set[str] = field(default_factory=set)
    answers: Files = field(default_factory=dict)  # solutions, and the filled-in handout
    with_notes: Files = field(default_factory=dict)  # the lecturer's deck

    def students_files(self, course: Course) -> Files:
        return self._named(course, without_notes(self.for_students))

    def lecturers_files(self, course: Course) -> Files:
        return self._named(course, self.for_students | self.answers | self.with_notes)

    def answers_digest(self) -> str:
        parts = sorted(self.answers.items())
        return digest(b"".join(name.encode() + content for name, content in parts))

    def _named(self, course: Course, files: Files) -> Files:
        files = files | (self.card.saved() if self.card else {})
        return {course.given_as(name): content for name, content in files.items()}


def set_materials(course: Course, name: str) -> Materials:
    references = References(course, course.sets[name])
    files, remarks = set_download(references)
    if files:
        beside = [each for each in files if each != references.source]
        names = names_for(course, references.referred_to)
        heading = course.heading_of(name) if name in course.extras else ""
        files |= SetCard(name, plain_title(references.path), beside, names, heading).saved()
    return Materials(files, remarks, [references], answers=downloads.solutions(course.folder, name))


def lesson_materials(references: References, notebook: NotebookNode) -> Materials:
    course, path, stem = references.course, references.path, references.path.stem
    exercises: Files = {}
    remarks: list[str] = []
    cited = [references]
    for name in course.sets_of(stem):
        cited.append(References(course, course.set_path(name)))
        files, said = set_download(cited[-1])
        exercises |= files
        remarks += said
    with read_lesson(course, path, notebook) as lesson:
        media = lesson.media
        practice, said = linked_pages(course, stem, media.linked_sets)
        exercises |= practice
        remarks = lesson.remarks + remarks + said
        remarks += downloads.unpublished_data(path, notebook, media.files)
        names = names_for(course, {source for each in cited for source in each.referred_to})
        card = replace(Card.of(lesson, exercises), names=names)
        files = media.files | exercises
        files |= study_file(lesson, notebook)
        files |= downloads.lesson_download(path, references.relinked(notebook))
        files[f"lessons/{stem}.html"] = lesson_page(lesson, card).encode()
        made = Materials(files, remarks, cited, card, media.missing_notebooks)
        if stem == CONTENTS:
            return made
        files[f"slides/{stem}.html"] = deck(lesson, with_notes=False).encode()
        files[f"handouts/{stem}.html"] = handout(lesson, filled=False).encode()
        made.with_notes[f"slides/{stem}.html"] = deck(lesson, with_notes=True).encode()
        made.answers[f"handouts/{stem}-lecturer.html"] = handout(lesson, filled=True).encode()
    for name in (*course.sets_of(stem), *sorted(media.linked_sets)):
        made.answers |= downloads.solutions(course.folder, name)
    return made
