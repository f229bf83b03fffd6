"""A quiz in QTI 1.2, as Canvas reads it.

An item takes one answer, and a group draws one of its items for each student. So each part is a
group, whose every item repeats the question with numbers of its own.
"""

from collections.abc import Iterator
from hashlib import sha256
from xml.etree.ElementTree import Element

from coursekit.page import as_html
from coursekit.teaching.platforms.quizzes.answers import Box
from coursekit.teaching.platforms.quizzes.quiz import Quiz, QuizPart, QuizQuestion, Version
from coursekit.teaching.platforms.quizzes.xml import tag, xml_bytes
from coursekit.teaching.writers import zip_bytes

MOST_PLACES = 4  # Canvas rounds what a student types.
LONGEST_TITLE = 150
RESPONSE = "response1"
WORKING = "general_fb"  # Canvas knows the feedback for every answer by this name.
QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
MANIFEST = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
SETTINGS = "http://canvas.instructure.com/xsd/cccv1p0"
SETTINGS_TYPE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"


def qti_zip(quiz: Quiz) -> bytes:
    """The package for Import Course Content."""
    # Canvas takes an import for an update of whatever it has under the same identifier.
    ident = "q" + sha256(ascii(quiz).encode()).hexdigest()[:24]
    groups = []
    for question in quiz.questions:
        for place in range(len(question.versions[0].parts)):
            groups.append(_group(f"{ident}_{question.number}_{place + 1}", question, place))
    sections = tag("section", *groups, ident="root_section")
    assessment = tag("assessment", sections, ident=ident, title=quiz.name)
    items, settings = f"{ident}/{ident}.xml", f"{ident}/assessment_meta.xml"
    files = {
        "imsmanifest.xml": _manifest(ident, items, settings),
        items: tag("questestinterop", assessment, xmlns=QTI),
        settings: _settings(ident, quiz),
    }
    return zip_bytes({name: xml_bytes(root) for name, root in files.items()})


def _manifest(ident: str, items: str, settings: str) -> Element:
    dependency = tag("dependency", identifierref=f"{ident}_meta")
    resources = [
        tag(
            "resource", tag("file", href=items), dependency, identifier=ident, type="imsqti_xmlv1p2"
        ),
        tag(
            "resource",
            tag("file", href=settings),
            identifier=f"{ident}_meta",
            type=SETTINGS_TYPE,
            href=settings,
        ),
    ]
    metadata = tag("metadata", tag("schema", "IMS Content"), tag("schemaversion", "1.1.3"))
    content = [metadata, tag("organizations"), tag("resources", *resources)]
    return tag("manifest", *content, identifier=f"{ident}_manifest", xmlns=MANIFEST)


def _settings(ident: str, quiz: Quiz) -> Element:
    settings = {
        "title": quiz.name,
        "description": quiz.introduction,
        "quiz_type": "assignment",
        "points_possible": str(quiz.marks),
        "shuffle_answers": "false",  # The worked solutions name options by letter.
        "hide_results": "always",  # Or the first to finish could pass the solutions on.
        "allowed_attempts": "1",
        "available": "false",
    }
    elements = [tag(name, value) for name, value in settings.items()]
    return tag("quiz", *elements, identifier=ident, xmlns=SETTINGS)


def _group(ident: str, question: QuizQuestion, place: int) -> Element:
    title = f"{question.number}. {question.title[:LONGEST_TITLE]}, part {place + 1}"
    marks = tag("points_per_item", str(question.versions[0].parts[place].marks))
    selection = tag("selection", tag("selection_number", "1"), tag("selection_extension", marks))
    items = []
    for count, version in enumerate(question.versions, start=1):
        content = _item_content(version, place, count)
        items.append(tag("item", *content, ident=f"{ident}_{count}", title=f"{title}, {count}"))
    return tag("section", tag("selection_ordering", selection), *items, ident=ident, title=title)


def _item_content(version: Version, place: int, count: int) -> Iterator[Element]:
    part, text = version.parts[place], version.asking_only(place)
    feedback = {WORKING: version.working + part.guide}
    if part.boxes:
        box = _most_telling(part.boxes, count).within_places(MOST_PLACES)
        text += _instruction(box)
        kind, response, rules = "numerical_question", _typed(fibtype="Decimal"), _in_range(box)
    elif part.options:
        kind = "multiple_answers_question" if part.several else "multiple_choice_question"
        response, rules = _chosen(part), _option_rules(part)
        for number, option in enumerate(part.options, start=1):
            feedback[f"{number}_fb"] = option.feedback
    else:
        kind, response, rules = "essay_question", _typed(), [_rule(tag("other"))]
    feedback = {name: html for name, html in feedback.items() if html}
    if WORKING in feedback:
        rules.insert(0, _showing(WORKING, tag("other")))

    fields = {"question_type": kind, "points_possible": str(part.marks)}
    yield tag("itemmetadata", tag("qtimetadata", *map(_field, fields, fields.values())))
    yield tag("presentation", _material(f"<div>{text}</div>"), response)
    score = tag("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    yield tag("resprocessing", tag("outcomes", score), *rules)
    for name, html in feedback.items():
        yield tag("itemfeedback", tag("flow_mat", _material(html)), ident=name)


def _most_telling(boxes: list[Box], count: int) -> Box:
    """Of a part's numbers, one that the fewest mistakes leave right. The versions take turns."""
    hard_to_guess = [box for box in boxes if box.right[0].value not in (0, 1)] or boxes
    fewest = min(len(box.missed) for box in hard_to_guess)
    choices = [box for box in hard_to_guess if len(box.missed) == fewest]
    return choices[(count - 1) % len(choices)]


def _instruction(box: Box) -> str:
    which = f"Of these, give only this one: <strong>{as_html(box.label)}</strong>."
    words = f"{which} {box.scaling}".strip() if box.label else box.scaling
    return f"<p>{words}</p>" if words else ""


def _field(label: str, entry: str) -> Element:
    return tag("qtimetadatafield", tag("fieldlabel", label), tag("fieldentry", entry))


def _material(html: str) -> Element:
    return tag("material", tag("mattext", html, texttype="text/html"))


def _typed(**kind: str) -> Element:
    blank = tag("render_fib", tag("response_label", ident="answer1"), **kind)
    return tag("response_str", blank, ident=RESPONSE, rcardinality="Single")


def _chosen(part: QuizPart) -> Element:
    labels = [
        tag("response_label", _material(option.html), ident=str(number))
        for number, option in enumerate(part.options, start=1)
    ]
    how_many = "Multiple" if part.several else "Single"
    return tag("response_lid", tag("render_choice", *labels), ident=RESPONSE, rcardinality=how_many)


def _in_range(box: Box) -> list[Element]:
    """Canvas takes every number that is listed for a right one, so no slip can be."""
    rules = []
    for right in box.right:
        exact = _compared("varequal", f"{right.value:.8f}")
        low = _compared("vargte", f"{right.value - right.tolerance:.8f}")
        high = _compared("varlte", f"{right.value + right.tolerance:.8f}")
        rules.append(_scoring(tag("or", exact, tag("and", low, high))))
    return rules


def _option_rules(part: QuizPart) -> list[Element]:
    """The feedback comes first, since Canvas goes by the last rule that it finds for an option."""
    rules, right, exactly = [], [], []
    for number, option in enumerate(part.options, start=1):
        is_chosen = _compared("varequal", str(number))
        if option.feedback:
            rules.append(_showing(f"{number}_fb", is_chosen))
        if option.is_right:
            right.append(_scoring(is_chosen))
        exactly.append(is_chosen if option.is_right else tag("not", is_chosen))
    return rules + ([_scoring(tag("and", *exactly))] if part.several else right)


def _compared(how: str, value: str) -> Element:
    return tag(how, value, respident=RESPONSE)


def _scoring(condition: Element) -> Element:
    return _rule(condition, tag("setvar", "100", action="Set", varname="SCORE"))


def _showing(feedback: str, condition: Element) -> Element:
    show = tag("displayfeedback", feedbacktype="Response", linkrefid=feedback)
    return _rule(condition, show, goes_on="Yes")


def _rule(condition: Element, *effects: Element, goes_on: str = "No") -> Element:
    return tag("respcondition", tag("conditionvar", condition), *effects, **{"continue": goes_on})
