"""OpenCV's calls for colour formats, histograms, mean shift and network input."""

from functools import partial

import cv2
import numpy as np
from inputs import Array, Call, Inputs, Setup

HUE_AND_SATURATION = [0.0, 180.0, 0.0, 256.0]


def convert(code: int, inputs: Inputs) -> Call:
    return partial(cv2.cvtColor, inputs.image(), code, inputs.output())


def nv12(inputs: Inputs) -> Array:
    luma = inputs.image(channels=1).astype(np.uint8)
    return inputs.keep(np.vstack([luma, luma[::2]]))


def from_nv12(inputs: Inputs) -> Call:
    return partial(cv2.cvtColor, nv12(inputs), cv2.COLOR_YUV2RGB_NV12, inputs.output())


def from_yuyv(inputs: Inputs) -> Call:
    yuyv = inputs.keep(inputs.image()[..., :2].copy())
    return partial(cv2.cvtColor, yuyv, cv2.COLOR_YUV2RGB_YUY2, inputs.output())


def hsv(inputs: Inputs) -> Array:
    return cv2.cvtColor(inputs.image(), cv2.COLOR_RGB2HSV)


def histogram(inputs: Inputs) -> Call:
    return partial(cv2.calcHist, [inputs.image()], [0], None, [256], [0, 256])


def histogram_2d(inputs: Inputs) -> Call:
    return partial(cv2.calcHist, [hsv(inputs)], [0, 1], None, [30, 32], HUE_AND_SATURATION)


def back_project(inputs: Inputs) -> Call:
    images, dst = [hsv(inputs)], inputs.output()
    counts = cv2.calcHist(images, [0, 1], None, [30, 32], HUE_AND_SATURATION)
    return partial(cv2.calcBackProject, images, [0, 1], counts, HUE_AND_SATURATION, 0.01, dst)


def mean_shift(inputs: Inputs) -> Call:
    """The nearest that the CPU build has: the same steps, but with windows cut at the edge."""
    src, dst = inputs.image(channels=3), inputs.output(pixel=("uint8", 3))
    return partial(cv2.pyrMeanShiftFiltering, src, 10, 20, dst, 0)


def network_input(letterbox: bool, inputs: Inputs) -> Call:
    """It makes f32 for the f16 cases too."""
    is_nv12 = inputs.types.startswith("nv12")
    src = nv12(inputs) if is_nv12 else inputs.image(channels=3)
    decoded, (width, height) = inputs.output(inputs.size, ("uint8", 3)), inputs.size
    params = cv2.dnn.Image2BlobParams((1 / 255,) * 3, inputs.output_size)
    boxes = [np.s_[0:height, 0:width]]
    if letterbox:
        params.paddingmode = cv2.dnn.DNN_PMODE_LETTERBOX
    else:
        params.mean, boxes = (124.0, 116.0, 104.0), []
        for index in range(32):
            x, y = index % 8 * width // 10, index // 8 * height // 6
            across, down = 1 + (16 + index) * width // 192, 1 + (48 - index) * height // 128
            boxes.append(np.s_[y : y + down, x : x + across])

    def call() -> object:
        rgb = cv2.cvtColor(src, cv2.COLOR_YUV2RGB_NV12, decoded) if is_nv12 else src
        return cv2.dnn.blobFromImagesWithParams([rgb[box] for box in boxes], params)

    return call


CASES: dict[str, Setup] = {
    "back_project_30x32": back_project,
    "grey_to_rgb": partial(convert, cv2.COLOR_GRAY2RGB),
    "histogram_256": histogram,
    "histogram_30x32": histogram_2d,
    "histogram_wide_256": histogram,
    "hsv_to_rgb": lambda it: partial(cv2.cvtColor, hsv(it), cv2.COLOR_HSV2RGB, it.output()),
    "mean_shift_sp10_sr20_motorcycle": mean_shift,
    "network_input_32_regions": partial(network_input, False),
    "network_input_letterbox": partial(network_input, True),
    "nv12_to_rgb": from_nv12,
    "rgb_to_bgr": partial(convert, cv2.COLOR_RGB2BGR),
    "rgb_to_bgra": partial(convert, cv2.COLOR_RGB2BGRA),
    "rgb_to_hsv": partial(convert, cv2.COLOR_RGB2HSV),
    "yuyv_to_rgb": from_yuyv,
}
