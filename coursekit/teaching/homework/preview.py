"""One student's questions with their answers, as a page for the lecturer."""

from coursekit.exercises.feedback import blocks_html, model_answer, scheme
from coursekit.exercises.parts.by_hand import ByHand
from coursekit.exercises.parts.part import Part
from coursekit.exercises.questions.solved_notebook import sort_cells
from coursekit.exercises.sets import QuestionSet
from coursekit.teaching.markdown import standalone_html
from coursekit.teaching.writers import templates


def preview_page(questions: QuestionSet, student: str) -> bytes:
    cells = sort_cells(questions.solved_cells)
    asked = [
        (standalone_html(cells.text_of(each.number)), questions.problem(each.number, student))
        for each in questions.questions
    ]
    template = templates("coursekit.teaching.homework").get_template("preview.html")
    page = template.render(
        questions=questions, student=student, asked=asked, blocks=blocks_html, answer=_answer_html
    )
    return page.encode("utf-8", "replace")


def _answer_html(part: Part, right: object) -> str:
    if isinstance(part, ByHand):
        return model_answer(part).html() + scheme(part).html()
    ranges = part.ranges(right)
    return blocks_html([part.described(right), *([f"Accepted: {ranges}"] if ranges else [])])
