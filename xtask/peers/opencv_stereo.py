"""OpenCV's stereo matchers."""

from functools import partial

import cv2
from inputs import Call, Inputs, Setup


def semi_global(mode: int, inputs: Inputs) -> Call:
    matcher = cv2.StereoSGBM.create(
        numDisparities=inputs.disparities, blockSize=5, P1=200, P2=800, uniquenessRatio=5, mode=mode
    )
    disparity = inputs.output(pixel=("int16", 1))
    return partial(matcher.compute, inputs.image("left"), inputs.image("right"), disparity)


# 3WAY is OpenCV's quickest mode, with 3 paths, and HH its only one with 8.
CASES: dict[str, Setup] = {
    "stereo_sgm_4path_subpixel": partial(semi_global, cv2.STEREO_SGBM_MODE_SGBM_3WAY),
    "stereo_sgm_8path_subpixel": partial(semi_global, cv2.STEREO_SGBM_MODE_HH),
}
