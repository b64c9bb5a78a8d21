"""OpenCV's stereo matchers and its speckle filter."""

from functools import partial

import cv2
import numpy as np
from inputs import Call, Inputs, Setup, scaled


def semi_global(mode: int, inputs: Inputs) -> Call:
    matcher = cv2.StereoSGBM.create(
        numDisparities=inputs.disparities, blockSize=5, P1=200, P2=800, uniquenessRatio=5, mode=mode
    )
    disparity = inputs.output(pixel=("int16", 1))
    return partial(matcher.compute, inputs.image("left"), inputs.image("right"), disparity)


def block(inputs: Inputs) -> Call:
    """It always prefilters, and sums absolute differences, which are cheaper than squares."""
    matcher = cv2.StereoBM.create(numDisparities=inputs.disparities, blockSize=19)
    matcher.setUniquenessRatio(0)
    disparity = inputs.output(pixel=("int16", 1))
    return partial(matcher.compute, inputs.image("left"), inputs.image("right"), disparity)


def speckles(inputs: Inputs) -> Call:
    """On the map of OpenCV's own matcher of the same kind as in `gpumat bench`."""
    is_bytes = inputs.type[0] == "uint8"
    pair = [scaled(inputs.scene / f"{side}.png", inputs.size, 1) for side in ("left", "right")]
    if is_bytes:
        sixteenths = cv2.StereoBM.create(inputs.disparities, 19).compute(pair[0], pair[1])
        source = inputs.keep((sixteenths.clip(0) // 16).astype(np.uint8))
    else:
        matcher = cv2.StereoSGBM.create(0, inputs.disparities, 5, 200, 800, uniquenessRatio=5)
        source = inputs.keep(matcher.compute(pair[0], pair[1]))
    image = inputs.output()
    invalid, max_difference = (0, 2) if is_bytes else (-16, 32)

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
