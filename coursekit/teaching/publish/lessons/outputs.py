"""A code cell's outputs as HTML."""

import json
import re
from base64 import b64decode
from html import escape
from io import BytesIO

from bs4 import BeautifulSoup
from nbformat import NotebookNode
from PIL import Image

from coursekit.teaching.publish.lessons.kernel_extension import FILM, LABELS
from coursekit.teaching.publish.lessons.media import Media
from coursekit.teaching.publish.pages.assets import render
from coursekit.teaching.publish.pages.maths import Typesetter
from coursekit.teaching.publish.pages.prose import from_markdown
from coursekit_jupyter import WIDGET_VIEW

PICTURES = {"image/svg+xml": ".svg", "image/png": ".png", "image/jpeg": ".jpg", "image/gif": ".gif"}
MARKUP = ("text/html", "text/markdown", "text/latex")
NO_ALT = "A figure drawn by the lesson's code"
COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*m")
SEEN_WITHOUT_WORDS = "img, svg, video, audio, iframe, object, embed, table, hr, [data-formula]"
IN_THE_NOTEBOOK = '<p class="aside">Open the notebook to see what belongs here.</p>'


def outputs_html(cell: NotebookNode, maths: Typesetter, media: Media) -> str:
    alt = cell.metadata.get("alt", "")
    outputs = [_output_html(output, alt, maths, media) for output in cell.outputs]
    # A plotting library may first load its scripts, in outputs of their own.
    return re.sub(f"({re.escape(IN_THE_NOTEBOOK)})+", IN_THE_NOTEBOOK, "".join(outputs))


def _output_html(output: NotebookNode, alt: str, maths: Typesetter, media: Media) -> str:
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
    markup = [kind for kind in MARKUP if kind in shown and not _is_drawn_by_script(shown[kind])]
    if markup:
        soup = _markup(markup[0], shown[markup[0]], maths)
        media.gather(soup, {})
        return f'<div class="output">{soup}</div>'
    pictures = [kind for kind in PICTURES if kind in shown]
    if pictures:
        return _picture(output, pictures[0], alt, media)
    if WIDGET_VIEW in shown:
        media.remarks.append("shows a widget, which needs a kernel. Only explorers move here.")
        return '<p class="aside">Open the notebook to use the controls that belong here.</p>'
    if "application/json" in shown:
        return _printout(json.dumps(shown["application/json"], indent=2, ensure_ascii=False))
    unshown = sorted(shown.keys() - {"text/plain", LABELS})
    if unshown:
        media.remarks.append(
            f"shows {unshown[0]} that only a notebook can draw, so a line stands in its place. "
            "To publish a figure, have the cell show it as a PNG or an SVG."
        )
        return IN_THE_NOTEBOOK
    return _printout(shown.get("text/plain", ""))


def _is_drawn_by_script(html: str) -> bool:
    """As Plotly's, Altair's and Bokeh's figures are. Their scripts need the network."""
    if "<script" not in html:
        return False
    soup = BeautifulSoup(html, "html.parser")
    return not (soup.get_text().strip() or soup.select(SEEN_WITHOUT_WORDS))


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
