"""OpenCV's calls for colour formats, histograms, mean shift and network input."""

from functools import partial

import cv2
from inputs import Array, Call, Inputs, Setup, nv12, regions

HUE_AND_SATURATION = [0.0, 180.0, 0.0, 256.0]
RGB = ("uint8", 3)


def convert(code: int, inputs: Inputs) -> Call:
    return partial(cv2.cvtColor, inputs.image(), code, inputs.output())


def frame_of_nv12(inputs: Inputs) -> Array:
    return inputs.copy(nv12(inputs.left, inputs.size))


def from_nv12(inputs: Inputs) -> Call:
    return partial(cv2.cvtColor, frame_of_nv12(inputs), cv2.COLOR_YUV2RGB_NV12, inputs.output())


def from_yuyv(inputs: Inputs) -> Call:
    yuyv = inputs.copy(inputs.content()[..., :2])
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
    src, dst = inputs.image(RGB), inputs.output(pixel=RGB)
    return partial(cv2.pyrMeanShiftFiltering, src, 10, 20, dst, 0)


def network_input(letterbox: bool, inputs: Inputs) -> Call:
    """It makes f32 for the f16 cases too."""
    is_nv12 = inputs.is_nv12
    src = frame_of_nv12(inputs) if is_nv12 else inputs.image()
    decoded = inputs.output(inputs.size, RGB) if is_nv12 else src
    params = cv2.dnn.Image2BlobParams((1 / 255,) * 3, inputs.output_size)
    if letterbox:
        params.paddingmode, boxes = cv2.dnn.DNN_PMODE_LETTERBOX, [(slice(None), slice(None))]
    else:
        params.mean, boxes = (124.0, 116.0, 104.0), regions(inputs.size)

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
