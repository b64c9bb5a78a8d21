"""The buffers of one case of `gpumat bench`, as NumPy arrays."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Size = tuple[int, int]
Call = Callable[[], object]

DEPTHS = {"u8": "uint8", "u16": "uint16", "i16": "int16", "f16": "float16", "f32": "float32"}


@cache
def scaled(path: Path, size: Size, channels: int) -> Array:
    image = cv2.imread(str(path))
    if image is None:
        raise FileNotFoundError(path)
    code = {1: cv2.COLOR_BGR2GRAY, 3: cv2.COLOR_BGR2RGB, 4: cv2.COLOR_BGR2RGBA}[channels]
    return cv2.cvtColor(cv2.resize(image, size), code)


class Inputs:
    """Made from a case's size and type, such as `1920x1080 d128` and `u8c3->f32c3`."""

    def __init__(self, scene: Path, size: str, types: str) -> None:
        sizes = [(int(width), int(height)) for width, height in re.findall(r"(\d+)x(\d+)", size)]
        pixels = [(DEPTHS[depth], int(n)) for depth, n in re.findall(r"(\w\d+)c(\d)", types)]
        disparities = re.search(r" d(\d+)", size)
        self.scene, self.types = scene, types
        self.size, self.output_size = sizes[0], sizes[-1]
        self.type, self.output_type = pixels[0], pixels[-1]
        self.disparities = int(disparities[1]) if disparities else 0
        self.bytes_made = 0

    def keep(self, array: Array) -> Array:
        """Counts an array towards the bytes that rotate past the cache."""
        self.bytes_made += array.nbytes
        return array

    def image(self, side: str = "left", channels: int | None = None) -> Array:
        """A new copy of a side of the scene, in the input's size and type."""
        pixels = scaled(self.scene / f"{side}.png", self.size, channels or self.type[1])
        return self.keep(pixels.astype(self.type[0]))

    def output(self, size: Size | None = None, pixel: tuple[str, int] | None = None) -> Array:
        """A new array, by default of the output's size and type."""
        (width, height), (depth, channels) = size or self.output_size, pixel or self.output_type
        return self.keep(np.ones((height, width, channels)[: 2 + (channels > 1)], depth))


# Makes one set of buffers, and gives the call on them.
Setup = Callable[[Inputs], Call]
