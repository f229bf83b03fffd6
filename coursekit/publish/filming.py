"""An IPython extension for the kernels that build a course: explorers hand over their frames."""

from base64 import b64encode

from IPython.core.interactiveshell import InteractiveShell

from coursekit.explorers.frame import Explorer
from coursekit.explorers.stage import png

FILM = "application/vnd.coursekit.film+json"
FAULT = "application/vnd.coursekit.fault"


def load_ipython_extension(shell: InteractiveShell) -> None:
    shell.config.InlineBackend.figure_formats = {"retina"}  # sharp on a projector and on paper
    assert shell.display_formatter
    shell.display_formatter.mimebundle_formatter.for_type(Explorer, _filmed)


def _filmed(explorer: Explorer) -> tuple[dict[str, object], dict[str, object]]:
    try:
        film = explorer.film()
        still, caption = explorer.render()
    except Exception as error:  # The kernel would report it as "NoneType: None".
        return {FAULT: f"{type(error).__name__}: {error}"}, {}
    reel = {
        "description": explorer.description,
        "caption": caption.html(),
        "tracks": [vars(track) for track in film.tracks],
        "backdrops": [_text(backdrop) for backdrop in film.backdrops],
        "frames": {
            ",".join(map(str, positions)): [f.backdrop, _text(f.overlay), f.caption.html()]
            for positions, f in film.frames.items()
        },
    }
    saved = {"image/png": _text(png(still)), "text/plain": repr(explorer)}
    return {FILM: reel, **saved}, {"image/png": {"alt": explorer.description}}


def _text(picture: bytes) -> str:
    return b64encode(picture).decode("ascii")
