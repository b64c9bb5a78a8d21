"""OpenCV's resize, remap and warps."""

from functools import partial

import cv2
from inputs import Call, Inputs, Setup, keystone, lens_maps, rotation


def resize(interpolation: int, inputs: Inputs) -> Call:
    src, dst = inputs.image(), inputs.output()
    if taps := {cv2.INTER_NEAREST: 1, cv2.INTER_LINEAR: 2, cv2.INTER_CUBIC: 4}.get(interpolation):
        inputs.leave_out_unread_rows(taps)
    return partial(cv2.resize, src, inputs.output_size, dst, interpolation=interpolation)


def remap(interpolation: int, inputs: Inputs) -> Call:
    x, y = map(inputs.copy, lens_maps(inputs.size))
    return partial(cv2.remap, inputs.image(), x, y, interpolation, inputs.output())


def warp_affine(inputs: Inputs) -> Call:
    matrix = rotation(inputs.size)
    return partial(cv2.warpAffine, inputs.image(), matrix, inputs.size, inputs.output())


def warp_perspective(inputs: Inputs) -> Call:
    matrix = keystone(inputs.size)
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
