"""OpenCV's calls that move or convert values."""

from functools import partial

import cv2
import numpy as np
from inputs import Array, Call, Inputs, Setup, brighter_than_mean, lookup_table


def border(inputs: Inputs) -> Call:
    width, height = inputs.size
    src, dst = inputs.image(), inputs.output((width + 32, height + 32))
    return partial(cv2.copyMakeBorder, src, 16, 16, 16, 16, cv2.BORDER_REFLECT_101, dst)


def convert(inputs: Inputs) -> Call:
    """Python has no `Mat::convertTo`, so these are the nearest calls that do its work."""
    src, dst = inputs.image(), inputs.output()
    if dst.dtype == np.uint8:
        return partial(cv2.convertScaleAbs, src, dst, 0.75, 2)
    return partial(cv2.addWeighted, src, 0.75, src, 0, 2, dst, cv2.CV_32F)


def look_up(channels: int, inputs: Inputs) -> Call:
    return partial(cv2.LUT, inputs.image(), lookup_table(channels), inputs.output())


def masked_copy(inputs: Inputs) -> Call:
    mask = inputs.copy(brighter_than_mean(inputs.left, inputs.size))
    return partial(cv2.copyTo, inputs.image(), mask, inputs.output())


def planes(inputs: Inputs) -> list[Array]:
    return [inputs.image(("uint8", 1)) for _ in range(3)]


CASES: dict[str, Setup] = {
    "border_reflect101_16": border,
    "convert_scaled": convert,
    "flip_horizontal": lambda it: partial(cv2.flip, it.image(), 1, it.output()),
    "lut_one_table": partial(look_up, 1),
    "lut_three_tables": partial(look_up, 3),
    "masked_copy": masked_copy,
    "merge": lambda it: partial(cv2.merge, planes(it), it.output()),
    "rgb_to_grey": lambda it: partial(cv2.cvtColor, it.image(), cv2.COLOR_RGB2GRAY, it.output()),
    "split": lambda it: partial(cv2.split, it.image(), planes(it)),
    "transpose": lambda it: partial(cv2.transpose, it.image(), it.output(it.size[::-1])),
}
