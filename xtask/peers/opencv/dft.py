"""OpenCV's Fourier transforms. The real ones use its packed spectrum."""

from functools import partial

import cv2
from inputs import Array, Call, Inputs, Setup, noise


def values(inputs: Inputs, channels: int) -> Array:
    return inputs.copy(noise(inputs.size, channels))


def convolve(inputs: Inputs) -> Call:
    src, kernel, work, dst = (values(inputs, 1) for _ in range(4))

    def call() -> None:
        cv2.dft(src, work)
        cv2.mulSpectrums(work, kernel, 0, work)
        cv2.dft(work, dst, cv2.DFT_INVERSE)

    return call


CASES: dict[str, Setup] = {
    "dft_c2c": lambda it: partial(cv2.dft, values(it, 2), values(it, 2)),
    "dft_r2c": lambda it: partial(cv2.dft, values(it, 1), values(it, 1)),
    "dft_c2r": lambda it: partial(cv2.idft, values(it, 1), values(it, 1), cv2.DFT_SCALE),
    "dft_convolve": convolve,
}
