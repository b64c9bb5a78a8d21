"""OpenCV's and SciPy's Fourier transforms. OpenCV's real ones use its packed spectrum."""

from functools import partial

import cv2
import numpy as np
from inputs import Array, Call, Inputs, Setup
from scipy import fft  # type: ignore[import-untyped]


def noise(inputs: Inputs, channels: int, width: int | None = None) -> Array:
    values = inputs.output((width or inputs.size[0], inputs.size[1]), ("float32", channels))
    np.random.default_rng(1).random(out=values, dtype=np.float32)
    return values


def complex_noise(inputs: Inputs, width: int | None = None) -> Array:
    return noise(inputs, 2, width).view(np.complex64)[..., 0]


def half_spectrum(inputs: Inputs) -> Array:
    return complex_noise(inputs, inputs.size[0] // 2 + 1)


def convolve(inputs: Inputs) -> Call:
    src, kernel, work = noise(inputs, 1), noise(inputs, 1), noise(inputs, 1)
    dst = inputs.output()

    def call() -> None:
        cv2.dft(src, work)
        cv2.mulSpectrums(work, kernel, 0, work)
        cv2.dft(work, dst, cv2.DFT_INVERSE)

    return call


def scipy_convolve(inputs: Inputs) -> Call:
    src, kernel, workers = noise(inputs, 1), half_spectrum(inputs), cv2.getNumThreads()

    def call() -> object:
        spectrum = fft.rfft2(src, workers=workers)
        spectrum *= kernel
        return fft.irfft2(spectrum, src.shape, overwrite_x=True, workers=workers)

    return call


CASES: dict[str, Setup] = {
    "dft_c2c": lambda it: partial(cv2.dft, noise(it, 2), noise(it, 2)),
    "dft_r2c": lambda it: partial(cv2.dft, noise(it, 1), noise(it, 1)),
    "dft_c2r": lambda it: partial(cv2.idft, noise(it, 1), noise(it, 1), cv2.DFT_SCALE),
    "dft_convolve": convolve,
}

SCIPY_CASES: dict[str, Setup] = {
    "dft_c2c": lambda it: partial(fft.fft2, complex_noise(it), workers=cv2.getNumThreads()),
    "dft_r2c": lambda it: partial(fft.rfft2, noise(it, 1), workers=cv2.getNumThreads()),
    "dft_c2r": lambda it: partial(
        fft.irfft2, half_spectrum(it), it.size[::-1], workers=cv2.getNumThreads()
    ),
    "dft_convolve": scipy_convolve,
}
