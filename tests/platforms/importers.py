"""Stand-ins for the quiz importers of Moodle and Canvas, which score an answer as each would.

The rules were read from each platform's source, and share no code with coursekit.
"""

import html
import re
from dataclasses import dataclass, field
from decimal import Decimal
from html.parser import HTMLParser
from xml.etree import ElementTree
from zipfile import ZipFile

NUMBER = r"-?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][-+]?\d+)?"
SAFE_TAGS = {"div", "p", "span", "strong", "em", "code", "pre", "h4", "ul", "ol", "li", "sup", "br"}
SAFE_TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}


class Seen(HTMLParser):
    """HTML as a browser shows it. Each run of text is noted, and whether filters may alter it."""

    def __init__(self, source):
        super().__init__()
        self.runs, self.filtered, self.open = [], [], []
        self.feed(source)
        self.close()
        assert not self.open, source
        self.text = "".join(self.runs)
        # MathJax pairs delimiters only within one run.
        self.maths = re.findall(r"\\\(.*?\\\)|\\\[.*?\\\]|\$\$.*?\$\$", "\0".join(self.runs), re.S)
        self.maths = [each for each in self.maths if "\0" not in each]

    def handle_starttag(self, tag, attributes):
        assert tag in SAFE_TAGS
        self.open.append((tag, dict(attributes).get("class")))

    def handle_endtag(self, tag):
        assert self.open.pop()[0] == tag

    def handle_data(self, data):
        self.runs.append(data)
        if ("span", "nolink") not in self.open:
            self.filtered.append(data)


# Moodle: question/format/xml, question/type/multianswer and question/type/numerical.


@dataclass
class Blank:
    weight: int
    kind: str
    answers: list  # Each is a share of the marks, the answer, and its feedback.

    def score(self, response):
        """Its share of the marks and the feedback, for a number or the places of some options."""
        if self.kind == "NUMERICAL":
            for share, answer, feedback in self.answers:
                value, tolerance = map(float, answer.split(":"))
                if abs(response - value) <= tolerance + 1e-14 * max(1, abs(value)):
                    return share, Seen(feedback).text
            return 0, ""
        chosen = [self.answers[place] for place in response]
        assert self.kind == "MULTIRESPONSE" or len(chosen) == 1
        offered = sum(share for share, _, _ in self.answers if share > 0)
        scale = offered if self.kind == "MULTIRESPONSE" else 1
        total = sum(share / scale if share > 0 else share for share, _, _ in chosen)
        return min(max(total, 0), 1), " ".join(Seen(each[2]).text for each in chosen).strip()

    @property
    def options(self):
        return [Seen(answer).text for _, answer, _ in self.answers]


@dataclass
class MoodleQuestion:
    kind: str
    name: str
    html: str
    feedback: str
    blanks: list
    element: ElementTree.Element

    def share(self, responses):
        pairs = list(zip(self.blanks, responses, strict=True))
        earned = sum(blank.weight * blank.score(response)[0] for blank, response in pairs)
        return earned / sum(blank.weight for blank in self.blanks)


def moodle_import(path):
    """The questions in each category, by the category's path."""
    root, categories = ElementTree.parse(path).getroot(), {}
    assert root.tag == "quiz"
    for element in root.findall("question"):
        kind = element.get("type")
        if kind == "category":
            pieces = re.split(r"(?<!/)/(?!/)", element.findtext("category/text"))
            assert pieces[:2] == ["$course$", "top"]
            names = tuple(_name(piece.replace("//", "/")) for piece in pieces[2:])
            assert names not in categories
            questions = categories[names] = []
            continue
        assert kind in ("cloze", "essay", "description")
        assert element.find("questiontext").get("format") == "html"
        text, blanks = element.findtext("questiontext/text"), []
        if kind == "cloze":
            assert not re.search(r"\{#\d+\}", text)  # It would be taken for a blank's place.
            text, blanks = _without_blanks(text)
            assert blanks
        feedback = element.findtext("generalfeedback/text") or ""
        name = _name(element.findtext("name/text"))
        questions.append(MoodleQuestion(kind, name, text, feedback, blanks, element))
    return categories


def _name(text):
    assert len(text) <= 255
    return re.sub(r"<[^\s>][^>]*>?", "", text).strip()


def _without_blanks(text):
    blanks = []
    while start := re.search(r"\{(\d*):([A-Z_]+):", text):
        end = re.compile(r"(?<!\\)\}").search(text, start.end())
        answers = list(map(_answer, re.split(r"(?<!\\)~", text[start.end() : end.start()])))
        blank = Blank(int(start[1] or 1), start[2], answers)
        assert blank.kind in ("NUMERICAL", "MULTICHOICE_V", "MULTIRESPONSE")
        assert any(share == 1 for share, _, _ in answers)
        if blank.kind == "NUMERICAL":
            assert all(re.fullmatch(f"{NUMBER}:{NUMBER}", answer) for _, answer, _ in answers)
        else:
            assert len(answers) >= 2
        blanks.append(blank)
        text = text[: start.start()] + text[end.end() :]
    return text, blanks


def _answer(source):
    lead = re.match(r"=|%(-?\d+)%|", source)
    share = 1 if lead[0] == "=" else int(lead[1] or 0) / 100
    answer, *feedback = re.split(r"(?<![\\&])(?<!&amp;)#", source[lead.end() :], maxsplit=1)

    def decoded(text):
        return html.unescape(text).replace("\\}", "}").replace("\\#", "#")

    return share, decoded(answer), decoded("".join(feedback))


# Canvas: QTIMigrationTool, gems/plugins/qti_exporter and app/models/quizzes/quiz_question.


@dataclass
class Item:
    kind: str
    html: str
    feedback: str = ""
    ranges: list = field(default_factory=list)
    options: dict = field(default_factory=dict)  # By identifier: its HTML, rightness and comment.

    def score(self, response):
        if self.kind == "numerical_question":
            typed = Decimal(f"{response:.4f}")  # The page rounds what is typed.
            return int(any(abs(typed - exact) <= margin for exact, margin in self.ranges)), ""
        options = list(self.options.values())
        chosen = [options[place] for place in response]
        right = sum(option["right"] for option in chosen)
        comments = " ".join(Seen(option["comment"]).text for option in chosen).strip()
        if self.kind == "multiple_choice_question":
            assert len(chosen) == 1
            return right, comments
        offered = sum(option["right"] for option in options)
        return max(0, 2 * right - len(chosen)) / offered, comments


@dataclass
class Group:
    title: str
    points: float
    items: list


def canvas_import(path):
    """The quiz's settings, and its groups."""
    with ZipFile(path) as archive:
        files = {name: _parsed(archive.read(name)) for name in archive.namelist()}
    manifest = files["imsmanifest.xml"]
    assert {each.get("href") for each in manifest.iter("file")} == {*files} - {"imsmanifest.xml"}
    (items,) = manifest.findall("resources/resource[@type='imsqti_xmlv1p2']/file")
    assessment = files[items.get("href")].find("assessment")
    settings = files[f"{assessment.get('ident')}/assessment_meta.xml"]
    (described,) = [each for each in manifest.iter("resource") if each.get("href")]
    assert described.get("type").endswith("learning-application-resource")
    idents = [each.get("ident") for tag in ("item", "section") for each in assessment.iter(tag)]
    assert len(set(idents)) == len(idents)
    assert all(re.fullmatch(r"[A-Za-z_]\w*", each) for each in idents)  # Each names a file.
    groups = []
    for section in assessment.findall("section/section"):
        selection = section.find("selection_ordering/selection")
        assert selection.findtext("selection_number") == "1"
        points = float(selection.findtext("selection_extension/points_per_item"))
        groups.append(
            Group(section.get("title"), points, list(map(_item, section.findall("item"))))
        )
    return {each.tag: each.text for each in settings}, groups


def _parsed(content):
    root = ElementTree.fromstring(content)
    for element in root.iter():
        element.tag = element.tag.rpartition("}")[2]
    return root


def _item(element):
    fields = {each[0].text: each[1].text for each in element.iter("qtimetadatafield")}
    assert all(each.get("texttype") == "text/html" for each in element.iter("mattext"))
    assert all(len(each.text) <= 16 * 1024 for each in element.iter("mattext"))
    said = {each.get("ident"): each.findtext(".//mattext") for each in element.iter("itemfeedback")}
    assert {each.get("linkrefid") for each in element.iter("displayfeedback")} == {*said}
    item = Item(fields["question_type"], element.findtext("presentation/material/mattext"))
    item.feedback = "".join(text for name, text in said.items() if "general_" in name)
    for label in element.findall("presentation/response_lid/render_choice/response_label"):
        option = {"html": label.findtext(".//mattext"), "right": False, "comment": ""}
        item.options[label.get("ident")] = option
    for rule in element.iter("respcondition"):
        condition = rule.find("conditionvar")[0]
        if item.kind == "numerical_question" and condition.tag == "or":  # Even with no score.
            exact = Decimal(condition.findtext("varequal"))
            item.ranges.append((exact, Decimal(condition.findtext("and/varlte")) - exact))
        elif item.options and condition.tag == "and":
            for wanted in condition.findall("varequal"):
                item.options[wanted.text]["right"] = True
        elif item.options and condition.tag == "varequal":
            option, shown = item.options[condition.text], rule.find("displayfeedback")
            option["right"] = float(rule.findtext("setvar") or 0) > 0
            if shown is not None:
                option["comment"] = said[shown.get("linkrefid")]
    can_be_right = item.ranges or any(option["right"] for option in item.options.values())
    assert bool(can_be_right) != (item.kind == "essay_question")
    return item
