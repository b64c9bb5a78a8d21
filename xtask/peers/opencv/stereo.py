"""OpenCV's stereo matchers and its speckle filter."""

from functools import lru_cache, partial

import cv2
import numpy as np
from inputs import Array, Call, Inputs, Setup, scaled


def pair(inputs: Inputs) -> list[Array]:
    return [scaled(path, inputs.size, ("uint8", 1)) for path in (inputs.left, inputs.right)]


def sgbm(mode: int, inputs: Inputs) -> cv2.StereoSGBM:
    return cv2.StereoSGBM.create(
        numDisparities=inputs.disparities, blockSize=5, P1=200, P2=800, uniquenessRatio=5, mode=mode
    )


def semi_global(mode: int, inputs: Inputs) -> Call:
    matcher = sgbm(mode, inputs)
    left, right = map(inputs.copy, pair(inputs))
    disparity = inputs.output(pixel=("int16", 1))
    return partial(matcher.compute, left, right, disparity)


def block(inputs: Inputs) -> Call:
    """It always prefilters, and sums absolute differences, which are cheaper than squares."""
    matcher = cv2.StereoBM.create(numDisparities=inputs.disparities, blockSize=19)
    matcher.setUniquenessRatio(0)
    left, right = map(inputs.copy, pair(inputs))
    disparity = inputs.output(pixel=("int16", 1))
    return partial(matcher.compute, left, right, disparity)


@lru_cache(maxsize=1)
def matched(inputs: Inputs) -> Array:
    """By OpenCV's own matcher of the same kind as in `gpumat bench`."""
    left, right = pair(inputs)
    if inputs.type[0] == "uint8":
        sixteenths = cv2.StereoBM.create(inputs.disparities, 19).compute(left, right)
        return np.array(sixteenths.clip(0) // 16, np.uint8)
    return sgbm(cv2.STEREO_SGBM_MODE_SGBM_3WAY, inputs).compute(left, right)


def speckles(inputs: Inputs) -> Call:
    source, image = inputs.copy(matched(inputs)), inputs.output()
    invalid, max_difference = (0, 2) if source.dtype == np.uint8 else (-16, 32)

    def call() -> None:
        np.copyto(image, source)
        cv2.filterSpeckles(image, invalid, 35, max_difference)

    return call


# 3WAY is OpenCV's quickest mode, with 3 paths, and HH its only one with 8.
CASES: dict[str, Setup] = {
    "stereo_sgm_4path_subpixel": partial(semi_global, cv2.STEREO_SGBM_MODE_SGBM_3WAY),
    "stereo_sgm_8path_subpixel": partial(semi_global, cv2.STEREO_SGBM_MODE_HH),
    "stereo_bm_w19_xsobel_texture": block,
    "filter_speckles": speckles,
}
