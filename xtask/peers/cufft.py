"""cuFFT's 2-D transforms, with a plan that is made beforehand."""

from ctypes import byref, c_int
from functools import cache, partial

from cuda_runtime import STREAM, copy, library, output, succeed, wait
from inputs import Call, Inputs, Peer, Size, noise

CUFFT = library("cufft")
KINDS, FORWARD = {"C2C": 0x29, "R2C": 0x2A, "C2R": 0x2C}, -1


@cache
def plan(kind: str, size: Size) -> c_int:
    handle = c_int()
    succeed(CUFFT.cufftPlan2d, byref(handle), size[1], size[0], KINDS[kind])
    succeed(CUFFT.cufftSetStream, handle, STREAM)
    return handle


def transform(kind: str, inputs: Inputs) -> Call:
    """The one to real values does less than gpumat's: it does not scale, and spoils its input."""
    width, height = inputs.size
    widths = {"C2C": (2 * width,) * 2, "R2C": (width, width // 2 * 2 + 2)}
    src_width, dst_width = widths.get(kind, widths["R2C"][::-1])
    src = copy(inputs, noise((src_width, height), 1), rows=1)
    dst = output(inputs, (dst_width * height, 1), ("float32", 1))
    direction = [FORWARD] if kind == "C2C" else []
    call = partial(CUFFT[f"cufftExec{kind}"], plan(kind, inputs.size), src, dst, *direction)
    succeed(call.func, *call.args)
    return call


def load() -> Peer:
    version = c_int()
    succeed(CUFFT.cufftGetVersion, byref(version))
    name = f"cuFFT {version.value // 1000}.{version.value % 1000 // 100}"
    return Peer(name, {f"dft_{kind.lower()}": partial(transform, kind) for kind in KINDS}, wait)
