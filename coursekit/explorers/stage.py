"""A kept figure: its backdrop is rendered once, and each move paints only what is new."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from io import BytesIO

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from coursekit.display import style


class Stage:
    def __init__(self, backdrop: Callable[[Figure], object]) -> None:
        with style.look():
            self.figure = Figure(figsize=style.WIDE)
            self._canvas = FigureCanvasAgg(self.figure)
            backdrop(self.figure)
            self._canvas.draw()  # type: ignore[no-untyped-call]
        # From here on nothing may shift, or the moving marks would miss the kept axes.
        self.figure.set_layout_engine("none")
        for ax in self.figure.axes:
            ax.set_autoscale_on(False)
        self._fixed = set(self._artists())
        self._pixels = self._canvas.copy_from_bbox(self.figure.bbox)  # type: ignore[no-untyped-call]
        self.backdrop = self._snapshot()

    @contextmanager
    def scene(self) -> Iterator[None]:
        """Whatever is drawn inside this block is taken away at its end."""
        try:
            with style.look():
                yield
        finally:
            for artist in self.moving():
                artist.remove()
            for ax in self.figure.axes:
                ax.containers.clear()

    def moving(self) -> list[Artist]:
        """What has been drawn on top of the backdrop, from back to front."""
        added = (artist for artist in self._artists() if artist not in self._fixed)
        return sorted(added, key=lambda artist: artist.get_zorder())

    def paint(self) -> Image.Image:
        self._canvas.restore_region(self._pixels)  # type: ignore[no-untyped-call]
        for artist in self.moving():
            self.figure.draw_artist(artist)
        return self._snapshot()

    def _artists(self) -> Iterator[Artist]:
        for parent in (self.figure, *self.figure.axes):
            yield from parent.get_children()

    def _snapshot(self) -> Image.Image:
        pixels = self._canvas.buffer_rgba()  # type: ignore[no-untyped-call]
        return Image.frombytes("RGB", self._canvas.get_width_height(), pixels, "raw", "RGBX")


def png(picture: Image.Image) -> bytes:
    """The picture as a small PNG file, to keep."""
    file = BytesIO()
    picture.save(file, "png", compress_level=9)
    return file.getvalue()
