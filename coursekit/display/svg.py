"""Figures as compact SVG, with real text, drawn by matplotlib's own renderer."""

# mypy: allow-untyped-calls

import re
from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from io import StringIO
from typing import Any

import matplotlib as mpl
import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import GraphicsContextBase, RendererBase
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import text_to_path
from matplotlib.transforms import Affine2D, Transform

POINTS = 72  # to an inch: SVG's unit, and so the dpi of any figure that is drawn here
PIXELS = 100  # to an inch, at a picture's natural size
# Lightness is turned over and hue is kept, so it suits any colour. view.css has the same.
DARK = "invert(0.93) hue-rotate(180deg)"
# Verdana is as wide as matplotlib's DejaVu Sans, and most other stand-ins are narrower.
ROOT_STYLE = "font-family:'DejaVu Sans',Verdana,sans-serif;white-space:pre;stroke-linejoin:round"
SETTINGS: dict[Any, Any] = {"svg.fonttype": "none", "svg.hashsalt": "", "svg.image_inline": True}
NO_METADATA = dict.fromkeys(["Creator", "Date", "Format", "Type"])
Size = tuple[float, float]

# A user's text cannot match these, because the renderer has escaped its < and >.
ID = re.compile(r'( id="|url\(#|href="#)([^")<>]+)(?=[^<>]*>)')
OUTLINE = re.compile(r' d="([^"<>]*)(?="[^<>]*>)')
TEXT_TAG = re.compile(r"<text [^>]*")
NEEDLESS_IN_TEXT = re.compile(
    r"""; font-family: 'DejaVu Sans'(?=[;"])| transform="rotate\(-?0 [^"]*"|(?<=\.\d\d)\d+"""
)
DECIMALS = re.compile(r"(\.\d)\d+")
NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f]")


class Renderer(RendererSVG):
    """Leaves out what makes a picture heavy, and slow to write."""

    def __init__(self, size: Size, file: StringIO, keep_text_inside: bool) -> None:
        super().__init__(*size, file, image_dpi=2 * POINTS, metadata=NO_METADATA)
        self._keep_text_inside = keep_text_inside
        self._scatters = 0

    def open_group(self, s: str, gid: str | None = None) -> None:
        pass

    def close_group(self, s: str) -> None:
        pass

    def get_text_width_height_descent(self, s: str, prop: FontProperties, ismath: Any) -> Any:
        return _measure(s, prop.copy(), ismath)

    def draw_text(
        self,
        gc: GraphicsContextBase,
        x: float,
        y: float,
        s: str,
        prop: FontProperties,
        angle: float,
        ismath: Any = False,
        mtext: Any = None,
    ) -> None:
        if self._keep_text_inside and angle == 0:
            inside = max(min(x, self.width - _measure(s, prop.copy(), ismath)[0] - 1), 1)
            x, mtext = inside, mtext if inside == x else None
        # Maths is drawn as outlines, since a reader will not have the fonts for its symbols.
        draw = RendererBase.draw_text if ismath else RendererSVG.draw_text
        draw(self, gc, x, y, NOT_XML.sub("", s), prop, angle, ismath, mtext)

    def draw_markers(
        self,
        gc: GraphicsContextBase,
        marker_path: Path,
        marker_trans: Transform,
        path: Path,
        trans: Transform,
        rgbFace: Any = None,
    ) -> None:
        """A scatter is one unseen line with a marker at each corner, not an element a point."""
        points = trans.transform(path.vertices)
        points = points[np.isfinite(points).all(axis=1)]
        if len(points) <= 1:
            for x, y in points:
                self.draw_path(gc, marker_path, marker_trans + Affine2D().translate(x, y), rgbFace)
            return
        shape, line = self.new_gc(), self.new_gc()
        shape.copy_properties(gc)
        shape.set_clip_rectangle(None)
        shape.set_clip_path(None)
        line.copy_properties(gc)
        line.set_linewidth(0)
        line.set_alpha(None)  # type: ignore[arg-type]
        self._scatters += 1
        name, margin = f"scatter{self._scatters}", 50  # The renderer trims at the picture's edge.
        fixed = {"markerUnits": "userSpaceOnUse", "overflow": "visible"}
        self.writer.start("marker", fixed, id=name, refX=str(margin), refY=str(margin))
        corner = Affine2D().translate(margin, self.height - margin)
        self.draw_path(shape, marker_path, marker_trans + corner, rgbFace)
        self.writer.end("marker")
        self.writer.start("g", style=f"marker: url(#{name})")
        self.draw_path(line, Path(points), Affine2D(), (0, 0, 0, 0))
        self.writer.end("g")


@lru_cache(maxsize=4096)
def _measure(text: str, font: FontProperties, is_maths: Any) -> tuple[float, float, float]:
    return text_to_path.get_text_width_height_descent(text, font, is_maths)


def size_of(figure: Figure) -> Size:
    width, height = figure.get_size_inches() * POINTS
    return round(float(width), 1), round(float(height), 1)


def layer(artists: Iterable[Artist], size: Size, name: str, keep_text_inside: bool = False) -> str:
    """The artists' elements, one on each line. Ids start `ck-id-` and the layer's name."""
    file, before = StringIO(), {key: mpl.rcParams[key] for key in SETTINGS}
    mpl.rcParams.update(SETTINGS)
    try:
        renderer = Renderer(size, file, keep_text_inside)
        preamble = file.tell()
        for artist in artists:
            artist.draw(renderer)
        renderer.finalize()
    finally:
        mpl.rcParams.update(before)
    lines = file.getvalue()[preamble:].removesuffix("</svg>\n")
    lines = OUTLINE.sub(lambda found: f' d="{_trimmed(found[1])}', lines)
    lines = TEXT_TAG.sub(lambda found: NEEDLESS_IN_TEXT.sub("", found[0]), lines)
    ids: dict[str, str] = {}

    def renamed(found: re.Match[str]) -> str:
        return found[1] + ids.setdefault(found[2], f"ck-id-{name}{len(ids)}")

    lines = ID.sub(renamed, lines)
    return re.sub(r"\n +", "\n", lines).strip()


def _trimmed(outline: str) -> str:
    """On one line, to one decimal place."""
    short = "".join(DECIMALS.split(outline)).replace(" \n", "").replace("\n", "")
    for command in "MLQC":
        short = short.replace(f"{command} ", command)
    return short


def document(elements: str, size: Size) -> str:
    """A whole picture, for a file or for a place in a page."""
    width, height = size
    return (
        '<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" '
        f'width="{in_pixels(width)}" height="{in_pixels(height)}" viewBox="0 0 {width} {height}" '
        f'style="{ROOT_STYLE}">\n{elements}\n</svg>'
    )


def in_pixels(points: float) -> int:
    return round(points * PIXELS / POINTS)


def still(picture: str, alt: str) -> str:
    """The picture as a notebook saves it.

    JupyterLab shows no SVG output in a notebook that it does not trust, but it does show an <img>.
    It tells the picture in an <img> which theme is on.
    """
    theme = f"<style>@media (prefers-color-scheme: dark) {{ :root {{ filter: {DARK} }} }}</style>"
    themed = picture.removesuffix("</svg>") + theme + "</svg>"
    address = f"data:image/svg+xml;base64,{b64encode(themed.encode()).decode('ascii')}"
    return f'<img class="ck-still" alt="{escape(alt)}" src="{address}">'
