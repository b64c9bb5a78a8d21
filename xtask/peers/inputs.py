"""What the peers share: the buffers of one case of `gpumat bench`, as NumPy arrays."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Array = NDArray[Any]
Size = tuple[int, int]
Pixel = tuple[str, int]
Call = Callable[[], object]

DEPTHS = {"u8": "uint8", "u16": "uint16", "i16": "int16", "f16": "float16", "f32": "float32"}


@cache
def scaled(path: Path, size: Size, pixel: Pixel) -> Array:
    depth, channels = pixel
    if pixel == ("uint8", 3):
        return np.array(Image.open(path).convert("RGB").resize(size, Image.Resampling.BILINEAR))
    rgb = Image.fromarray(scaled(path, size, ("uint8", 3)))
    return np.array(rgb.convert({1: "L", 3: "RGB", 4: "RGBA"}[channels]), depth)


@cache
def brighter_than_mean(path: Path, size: Size) -> Array:
    grey = scaled(path, size, ("uint8", 1))
    return np.array(grey > grey.mean(), np.uint8)


@cache
def nv12(path: Path, size: Size) -> Array:
    luma = scaled(path, size, ("uint8", 1))
    return np.vstack([luma, luma[::2]])


@cache
def noise(size: Size, channels: int) -> Array:
    shape = (size[1], size[0], channels)[: 2 + (channels > 1)]
    return np.random.default_rng(1).random(shape, np.float32)


@cache
def lens_maps(size: Size) -> list[Array]:
    width, height = size
    x, y = np.meshgrid(np.arange(width) - width / 2, np.arange(height) - height / 2)
    squared = (x * x + y * y) / width**2
    gain = 1 - 0.1 * squared + 0.02 * squared**2
    return [(width / 2 + x * gain).astype(np.float32), (height / 2 + y * gain).astype(np.float32)]


@cache
def lookup_table(channels: int) -> Array:
    return (7 * np.arange(256 * channels)).astype(np.uint8).reshape(1, 256, channels)


def rotation(size: Size) -> Array:
    """By 10 degrees about the centre, and 1.1 times as large."""
    x, y = size[0] / 2, size[1] / 2
    cos, sin = 1.1 * math.cos(math.radians(10)), 1.1 * math.sin(math.radians(10))
    return np.array([[cos, sin, x - cos * x - sin * y], [-sin, cos, y + sin * x - cos * y]])


def keystone(size: Size) -> Array:
    return np.array([[1, 0, 0], [0, 1, 0], [0.02 / size[0], 0.05 / size[1], 1]])


def regions(size: Size) -> list[tuple[slice, slice]]:
    """The rows and columns of 32 boxes of many sizes."""
    width, height = size
    boxes = []
    for index in range(32):
        x, y = index % 8 * width // 10, index // 8 * height // 6
        across, down = 1 + (16 + index) * width // 192, 1 + (48 - index) * height // 128
        boxes.append((slice(y, y + down), slice(x, x + across)))
    return boxes


class Inputs:
    """Made from a case's size and type, such as `1920x1080 d128` and `u8c3->f32c3`."""

    def __init__(self, scene: Path, size: str, types: str) -> None:
        sizes = [(int(width), int(height)) for width, height in re.findall(r"(\d+)x(\d+)", size)]
        pixels = [(DEPTHS[depth], int(n)) for depth, n in re.findall(r"(\w\d+)c(\d)", types)]
        disparities = re.search(r" d(\d+)", size)
        self.left, self.right = scene / "left.png", scene / "right.png"
        self.size, self.output_size = sizes[0], sizes[-1]
        self.type, self.output_type = pixels[0], pixels[-1]
        self.is_nv12 = types.startswith("nv12")
        self.disparities = int(disparities[1]) if disparities else 0
        # What the sets of buffers made so far read and write.
        self.bytes_made = 0

    def content(self, pixel: Pixel | None = None) -> Array:
        """The left image in the input's size, and by default its type. Callers share it."""
        return scaled(self.left, self.size, pixel or self.type)

    def copy(self, array: Array) -> Array:
        self.bytes_made += array.nbytes
        return array.copy()

    def image(self, pixel: Pixel | None = None) -> Array:
        """A new copy of the content."""
        return self.copy(self.content(pixel))

    def output(self, size: Size | None = None, pixel: Pixel | None = None) -> Array:
        """A new array, by default of the output's size and type."""
        (width, height), (depth, channels) = size or self.output_size, pixel or self.output_type
        array = np.ones((height, width, channels)[: 2 + (channels > 1)], depth)
        self.bytes_made += array.nbytes
        return array

    def leave_out_unread_rows(self, taps: int) -> None:
        """As in `gpumat bench`, a resize counts only the rows that its filter reads."""
        unread = max(0, self.size[1] - taps * self.output_size[1])
        self.bytes_made -= unread * self.content().strides[0]


# Makes one set of buffers, and gives the call on them. It raises NotImplementedError for a size or
# a type that the peer does not take.
Setup = Callable[[Inputs], Call]


@dataclass
class Peer:
    version: str
    # By their names in `gpumat bench --list`.
    cases: dict[str, Setup]
    # A GPU's: returns when all calls have finished.
    wait: Call | None = None
