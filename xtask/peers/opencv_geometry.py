"""OpenCV's resize, remap and warps."""

from functools import partial

import cv2
import numpy as np
from inputs import Array, Call, Inputs, Setup


def resize(interpolation: int, inputs: Inputs) -> Call:
    src, dst = inputs.image(), inputs.output()
    # As in `gpumat bench`, only the rows that the filter reads count towards the rotation.
    taps = {cv2.INTER_NEAREST: 1, cv2.INTER_LINEAR: 2, cv2.INTER_CUBIC: 4}.get(interpolation)
    if taps is not None:
        inputs.bytes_made -= max(0, len(src) - taps * len(dst)) * src.strides[0]
    return partial(cv2.resize, src, inputs.output_size, dst, interpolation=interpolation)


def lens_maps(width: int, height: int) -> list[Array]:
    x, y = np.meshgrid(np.arange(width) - width / 2, np.arange(height) - height / 2)
    squared = (x * x + y * y) / width**2
    gain = 1 - 0.1 * squared + 0.02 * squared**2
    return [(width / 2 + x * gain).astype(np.float32), (height / 2 + y * gain).astype(np.float32)]


def remap(interpolation: int, inputs: Inputs) -> Call:
    x, y = map(inputs.keep, lens_maps(*inputs.size))
    return partial(cv2.remap, inputs.image(), x, y, interpolation, inputs.output())


def warp_affine(inputs: Inputs) -> Call:
    width, height = inputs.size
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), 10, 1.1)
    return partial(cv2.warpAffine, inputs.image(), matrix, inputs.size, inputs.output())


def warp_perspective(inputs: Inputs) -> Call:
    width, height = inputs.size
    matrix = np.array([[1, 0, 0], [0, 1, 0], [0.02 / width, 0.05 / height, 1]])
    return partial(cv2.warpPerspective, inputs.image(), matrix, inputs.size, inputs.output())


CASES: dict[str, Setup] = {
    "remap_nearest": partial(remap, cv2.INTER_NEAREST),
    "remap_linear": partial(remap, cv2.INTER_LINEAR),
    "remap_cubic": partial(remap, cv2.INTER_CUBIC),
    "resize_nearest": partial(resize, cv2.INTER_NEAREST),
    "resize_linear": partial(resize, cv2.INTER_LINEAR),
    "resize_cubic": partial(resize, cv2.INTER_CUBIC),
    "resize_area": partial(resize, cv2.INTER_AREA),
    "warp_affine_linear": warp_affine,
    "warp_perspective_linear": warp_perspective,
}
