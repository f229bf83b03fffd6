"""A code cell's outputs as HTML."""

import re
from base64 import b64decode
from html import escape
from io import BytesIO

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from PIL import Image

from coursekit.course.refresh import WIDGET_VIEW
from coursekit.teaching.publish.lessons.kernel_extension import FILM, LABELS
from coursekit.teaching.publish.lessons.media import Media
from coursekit.teaching.publish.pages.assets import render
from coursekit.teaching.publish.pages.maths import Typesetter
from coursekit.teaching.publish.pages.prose import from_markdown

PICTURES = {"image/svg+xml": ".svg", "image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif"}
MARKUP = ("text/html", "text/markdown", "text/latex")
NO_ALT = "A figure drawn by the lesson's code"
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")


def output_html(output: NotebookNode, alt: str, maths: Typesetter, media: Media) -> str:
    """The richest form of an output that works without a kernel."""
    if output.output_type == "error":
        return _printout(f"{output.ename}: {output.evalue}")
    if output.get("name") == "stderr":  # which may well name folders on the lecturer's machine
        media.remarks.append(f"gave a warning, which is left out: {output.text.strip()[:200]}")
        return ""
    if output.output_type == "stream":
        return _printout(output.text)
    shown = output.data
    if FILM in shown:
        return _filmed(shown[FILM], alt, shown[LABELS], media)
    if kind := next((kind for kind in MARKUP if kind in shown), None):
        soup = _markup(kind, shown[kind], maths)
        media.gather(soup, {})
        return f'<div class="output">{soup}</div>'
    if kind := next((kind for kind in PICTURES if kind in shown), None):
        return _picture(output, kind, alt, media)
    if WIDGET_VIEW in shown:
        media.remarks.append("shows a widget, which needs a kernel. Only explorers move here.")
        return '<p class="aside">Open the notebook to use the controls that belong here.</p>'
    return _printout(shown.get("text/plain", ""))


def _printout(text: str) -> str:
    text = escape(COLOUR_CODE.sub("", text).rstrip())
    kind = "printout aligned" if "  " in text else "printout"  # Wrapping would garble columns.
    return f'<pre class="{kind}">{text}</pre>' if text else ""


def _markup(kind: str, source: str, maths: Typesetter) -> BeautifulSoup:
    if kind == "text/markdown":
        return from_markdown(source, maths)
    is_html = kind == "text/html"
    soup = BeautifulSoup(source if is_html else f"<p>{escape(source)}</p>", "html.parser")
    for style in soup.select("style[scoped]"):  # pandas' own, which browsers apply to the page
        style.decompose()
    maths.add_all(soup)
    return soup


def _picture(output: NotebookNode, kind: str, alt: str, media: Media) -> str:
    about = output.metadata.get(kind, {})
    is_text = kind == "image/svg+xml"
    content = output.data[kind].encode() if is_text else b64decode(output.data[kind])
    size = None
    if not is_text:
        width, height = Image.open(BytesIO(content)).size
        scale = about.get("width", width) / width
        size = round(width * scale), round(height * scale)
    return render(
        "picture.html",
        src=media.keep(content, PICTURES[kind]),
        alt=alt or about.get("alt") or NO_ALT,
        labels=output.data.get(LABELS, ""),
        size=size,
    )


def _filmed(film: NotebookNode, alt: str, labels: str, media: Media) -> str:
    """An explorer, or a figure, which has a drawing and no more."""
    if "script" not in film:
        drawing = _drawing(film, alt or NO_ALT, media)
        return render("picture.html", drawing=drawing, labels=labels)
    return render(
        "explorer.html",
        film=film,
        drawing=_drawing(film, film["description"], media),
        labels=labels,
        script=media.keep(film["script"].encode(), ".js"),
    )


def _drawing(film: NotebookNode, alt: str, media: Media) -> str:
    def kept(picture: str) -> dict[str, str]:
        size = dict(re.findall(r' (width|height)="(\d+)"', picture.partition(">")[0]))
        return {"src": media.keep(picture.encode(), ".svg"), **size}

    wide, narrow = kept(film["wide"]), film["narrow"] and kept(film["narrow"])
    return render("drawing.html", wide=wide, narrow=narrow, alt=alt)
