"""Device memory and one stream, through the CUDA runtime's C interface."""

import ctypes.util
from ctypes import CDLL, byref, c_int, c_size_t, c_void_p
from typing import Any

import numpy as np
from inputs import Array, Inputs, Pixel, Size

NON_BLOCKING, ANY_DIRECTION = 1, 4


def library(name: str) -> CDLL:
    path = ctypes.util.find_library(name)
    if path is None:
        raise OSError(f"lib{name} was not found")
    return CDLL(path)


def succeed(function: Any, *arguments: object) -> None:
    if status := function(*arguments):
        raise RuntimeError(f"{function.__name__} returned {status}")


RUNTIME, STREAM = library("cudart"), c_void_p()
if RUNTIME.cudaStreamCreateWithFlags(byref(STREAM), NON_BLOCKING):
    raise OSError("the CUDA runtime found no usable GPU")


def wait() -> None:
    succeed(RUNTIME.cudaDeviceSynchronize)


def attribute(which: int) -> int:
    value = c_int()
    succeed(RUNTIME.cudaDeviceGetAttribute, byref(value), which, 0)
    return value.value


class Buffer:
    """Rows on the device, with the runtime's pitch. As an argument it is its address."""

    def __init__(self, row_bytes: int, rows: int) -> None:
        self._as_parameter_, pitch = c_void_p(), c_size_t()
        self.extent = c_size_t(row_bytes), c_size_t(rows)
        succeed(RUNTIME.cudaMallocPitch, byref(self._as_parameter_), byref(pitch), *self.extent)
        self.address, self.pitch = self._as_parameter_.value or 0, pitch.value

    def __del__(self, free: Any = RUNTIME.cudaFree) -> None:
        free(self)

    def fill_from(self, source: object, pitch: int) -> "Buffer":
        places = self, c_size_t(self.pitch), source, c_size_t(pitch)
        succeed(RUNTIME.cudaMemcpy2D, *places, *self.extent, ANY_DIRECTION)
        return self


# By the id of an array, which is kept so that no other takes that id.
uploaded: dict[tuple[int, int], tuple[Array, Buffer]] = {}


def copy(inputs: Inputs, array: Array, rows: int | None = None) -> Buffer:
    """A new copy of an array that callers share. With one row it has no gaps."""
    rows = rows or len(array)
    key, row_bytes = (id(array), rows), array.nbytes // rows
    if key not in uploaded:
        address = c_void_p(array.ctypes.data)
        uploaded[key] = array, Buffer(row_bytes, rows).fill_from(address, row_bytes)
    inputs.bytes_made += array.nbytes
    first = uploaded[key][1]
    return Buffer(row_bytes, rows).fill_from(first, first.pitch)


def output(inputs: Inputs, size: Size | None = None, pixel: Pixel | None = None) -> Buffer:
    """By default of the output's size and type."""
    (width, height), (depth, channels) = size or inputs.output_size, pixel or inputs.output_type
    row_bytes = width * channels * np.dtype(depth).itemsize
    inputs.bytes_made += row_bytes * height
    return Buffer(row_bytes, height)
