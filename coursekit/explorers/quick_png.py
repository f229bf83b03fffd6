"""A PNG file written as fast as it can be, for a slider in motion."""

import struct
import zlib

import numpy as np
from PIL.Image import Image


def quick_png(picture: Image) -> bytes:
    """An RGB picture with its rows unfiltered.

    Pillow always tries several filters on each row, which was the dearest part of a move, and
    saves nothing on flat colours.
    """
    width, height = picture.size
    rows = np.zeros((height, 1 + 3 * width), dtype=np.uint8)  # each starts with 0: "no filter"
    rows[:, 1:] = np.asarray(picture).reshape(height, -1)
    chunks = [
        b"IHDR" + struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0),  # 8 bits a channel, RGB
        b"IDAT" + zlib.compress(rows.data, level=1),
        b"IEND",
    ]
    return b"\x89PNG\r\n\x1a\n" + b"".join(
        struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
        for chunk in chunks
    )
