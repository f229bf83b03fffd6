"""An explorer's frames, computed ahead for slides and web pages."""

import gzip
import json
import re
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import product
from typing import TYPE_CHECKING

import numpy as np

from coursekit.explorers.handles import grip
from coursekit.explorers.inputs import Track, filmed
from coursekit.explorers.picture import Picture
from coursekit.explorers.shots import Shot, shots

if TYPE_CHECKING:
    from coursekit.explorers.frame import Explorer

Frames = dict[Shot, Picture]
PATH = re.compile(r'<path d="([MLQCz\d. -]+)"(.*)')
COORDINATE = re.compile(r"[\d.-]+")


@dataclass(frozen=True)
class Film:
    description: str
    tracks: list[Track]
    handles: list[list[int]]  # the tracks that each one moves
    frames: Frames
    narrow_frames: Frames

    def script(self) -> str:
        """For explorer.js. It is a script because a page that is opened from disk may not fetch."""
        film = {
            "description": self.description,
            "tracks": [asdict(track) for track in self.tracks],
            "handles": self.handles,
            "shots": _packed(list(self.frames)),
            "captions": _packed([frame.caption.html() for frame in self.frames.values()]),
            "wide": _packed(_reel(self.frames.values())),
            "narrow": _packed(_reel(self.narrow_frames.values())),
        }
        return f"showFilm({json.dumps(film)});\n"


def record(explorer: "Explorer") -> Film:
    stops = {name: control.fine_stops for name, control in explorer.controls.items()}
    handles = [_tracks_moved(explorer, handle) for handle in range(len(explorer.handles))]
    wide: Frames = {}
    narrow: Frames = {}
    for shot in shots(list(explorer.controls.values()), handles, explorer.most_frames):
        settings = {name: stops[name][at] for name, at in zip(stops, shot, strict=True)}
        wide[shot] = explorer.picture(**settings)
        narrow[shot] = explorer.picture(True, **settings)
    tracks = [filmed(control) for control in explorer.controls.values()]
    return Film(explorer.description, tracks, handles, wide, narrow)


def _tracks_moved(explorer: "Explorer", handle: int) -> list[int]:
    controls = explorer.controls
    moved: set[str] = set()
    for values in product(*(control.stops for control in controls.values())):
        settings = dict(zip(controls, values, strict=True))
        if place := grip(explorer.handles[handle], explorer.stage(settings).panels, settings):
            moved.update(explorer.drag(handle, (place.x, place.y), settings))
    return [at for at, name in enumerate(controls) if name in moved]


def _reel(frames: Iterable[Picture]) -> dict[str, object]:
    """Frames have most of their elements in common, so each is kept once and named by number."""
    numbers: dict[str, int] = {}

    def number(part: str) -> int:
        return numbers.setdefault(part, len(numbers))

    listed = [
        [number(frame.scenery()), [*map(number, frame.marks.split("\n"))], frame.grips]
        for frame in frames
    ]
    return {**_as_changes(numbers), "frames": listed}


def _as_changes(parts: Iterable[str]) -> dict[str, object]:
    """A path becomes its shape's number, and how far each corner has moved since that shape's last.

    Each move is in tenths of a point, less that of the corner before. So the numbers are small and
    alike, and compress well.
    """
    shapes: dict[str, int] = {}
    latest: dict[str, np.ndarray] = {}
    packed: list[object] = []
    for part in parts:
        path = PATH.fullmatch(part)
        if not path:
            packed.append(part)
            continue
        outline, look = path.groups()
        shape = f'<path d="{COORDINATE.sub("0", outline)}"{look}'
        tenths = np.rint(10 * np.array(COORDINATE.findall(outline), dtype=float)).astype(int)
        changes = tenths - latest.get(shape, 0)
        changes[2:] = changes[2:] - changes[:-2]
        packed.append([shapes.setdefault(shape, len(shapes)), *changes.tolist()])
        latest[shape] = tenths
    return {"shapes": list(shapes), "parts": packed}


def _packed(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    return b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode("ascii")
