"""NVIDIA's NPP, through its C interface. Arguments are made beforehand, so Python adds little."""

from ctypes import POINTER, Structure, byref, c_double, c_float, c_int, c_size_t, c_ubyte, c_void_p
from functools import partial

from cuda_runtime import (
    NON_BLOCKING,
    STREAM,
    Buffer,
    attribute,
    copy,
    library,
    output,
    succeed,
    wait,
)
from inputs import (
    Array,
    Call,
    Inputs,
    Peer,
    Setup,
    brighter_than_mean,
    keystone,
    lens_maps,
    lookup_table,
    nv12,
    rotation,
)

LIBRARIES = [library(f"nppi{part}") for part in ("cc", "dei", "g", "st")]
NEAREST, LINEAR, CUBIC, AREA = 1, 2, 4, 8
VERTICAL_AXIS = 1
GREY = ("uint8", 1)


class NppiSize(Structure):
    _fields_ = [(name, c_int) for name in ("width", "height")]


class NppiRect(Structure):
    _fields_ = [(name, c_int) for name in ("x", "y", "width", "height")]


class NppStreamContext(Structure):
    _fields_ = [
        ("stream", c_void_p),
        *((name, c_int) for name in ("device", "processors", "processor_threads", "block_threads")),
        ("block_memory", c_size_t),
        *((name, c_int) for name in ("major", "minor", "flags", "reserved")),
    ]


# The numbers are the cudaDeviceAttr of the fields from `processors` to `minor`.
CONTEXT = NppStreamContext(STREAM, 0, *map(attribute, (16, 39, 1, 8, 75, 76)), NON_BLOCKING, 0)


def bind(name: str, *arguments: object, keep: object = None) -> Call:
    """A buffer stands for its address and its pitch. `keep` owns what else the arguments point to."""
    name = f"nppi{name}_Ctx"
    function = next(getattr(part, name) for part in LIBRARIES if hasattr(part, name))
    flat = [x for it in arguments for x in (start_of(it) if isinstance(it, Buffer) else [it])]
    succeed(function, *flat, CONTEXT)
    call = partial(function, *flat, CONTEXT)
    vars(call)["owners"] = arguments, keep
    return call


def start_of(buffer: Buffer) -> list[object]:
    return [c_void_p(buffer.address), buffer.pitch]


def addresses(*buffers: Buffer) -> object:
    return (c_void_p * len(buffers))(*(buffer.address for buffer in buffers))


def typed(name: str, inputs: Inputs) -> str:
    depth, channels = inputs.type
    return f"{name}_{ {'uint8': '8u', 'uint16': '16u', 'float32': '32f'}[depth] }_C{channels}R"


def image(inputs: Inputs) -> Buffer:
    return copy(inputs, inputs.content())


def pointwise(name: str, *options: object) -> Setup:
    return lambda it: bind(name, image(it), output(it), NppiSize(*it.size), *options)


def convert(inputs: Inputs) -> Call:
    name = "Scale_8u32f_C3R" if inputs.type[0] == "uint8" else "Scale_32f8u_C3R"
    return pointwise(name, c_float(2), c_float(193))(inputs)


def transpose(inputs: Inputs) -> Call:
    dst = output(inputs, inputs.size[::-1])
    return bind(typed("Transpose", inputs), image(inputs), dst, NppiSize(*inputs.size))


def channels(splits: bool, inputs: Inputs) -> Call:
    planes = [copy(inputs, inputs.content(GREY)) for _ in range(3)]
    apart, whole, size = (
        (addresses(*planes), planes[0].pitch),
        image(inputs),
        NppiSize(*inputs.size),
    )
    if splits:
        return bind("Copy_8u_C3P3R", whole, *apart, size, keep=planes)
    return bind("Copy_8u_P3C3R", *apart, whole, size, keep=planes)


def masked_copy(inputs: Inputs) -> Call:
    mask = copy(inputs, brighter_than_mean(inputs.left, inputs.size))
    return pointwise("Copy_8u_C3MR", mask)(inputs)


def look_up(inputs: Inputs) -> Call:
    tables = [copy(inputs, lookup_table(1)) for _ in range(3)]
    arguments = image(inputs), output(inputs), NppiSize(*inputs.size), addresses(*tables), 8
    return bind("LUTPalette_8u_C3R", *arguments, keep=tables)


def from_nv12(inputs: Inputs) -> Call:
    src = copy(inputs, nv12(inputs.left, inputs.size))
    planes = (c_void_p * 2)(src.address, src.address + inputs.size[1] * src.pitch)
    arguments = planes, src.pitch, output(inputs), NppiSize(*inputs.size)
    return bind("NV12ToRGB_8u_P2C3R", *arguments, keep=src)


def from_yuyv(inputs: Inputs) -> Call:
    src = copy(inputs, inputs.content(("uint16", 1)))
    return bind("YUV422ToRGB_8u_C2C3R", src, output(inputs), NppiSize(*inputs.size))


def histogram(inputs: Inputs) -> Call:
    if inputs.type[0] == "float32":
        raise NotImplementedError
    size, needed = NppiSize(*inputs.size), c_size_t()
    bind(typed("HistogramEvenGetBufferSize", inputs), size, 257, byref(needed))
    owned = Buffer(4 * 256, 1), Buffer(max(needed.value, 1), 1)
    counts, scratch = (c_void_p(buffer.address) for buffer in owned)
    arguments = image(inputs), size, counts, 257, 0, 256, scratch
    return bind(typed("HistogramEven", inputs), *arguments, keep=owned)


def resize(interpolation: int, inputs: Inputs) -> Call:
    if interpolation == AREA and inputs.output_size >= inputs.size:
        raise NotImplementedError
    if interpolation != AREA:
        inputs.leave_out_unread_rows(taps=interpolation)
    src, dst = ([NppiSize(*it), NppiRect(0, 0, *it)] for it in (inputs.size, inputs.output_size))
    return bind(typed("Resize", inputs), image(inputs), *src, output(inputs), *dst, interpolation)


def sample(name: str, inputs: Inputs, *arguments: object) -> Call:
    """Remap and the warps take their source's size between its address and its pitch."""
    src, size, rect = image(inputs), NppiSize(*inputs.size), NppiRect(0, 0, *inputs.size)
    source = c_void_p(src.address), size, src.pitch, rect
    return bind(typed(name, inputs), *source, *arguments, keep=src)


def remap(interpolation: int, inputs: Inputs) -> Call:
    maps = [copy(inputs, values) for values in lens_maps(inputs.size)]
    return sample("Remap", inputs, *maps, output(inputs), NppiSize(*inputs.size), interpolation)


def warp(name: str, matrix: Array, inputs: Inputs) -> Call:
    entries = (c_double * matrix.size)(*matrix.flat)
    return sample(name, inputs, output(inputs), NppiRect(0, 0, *inputs.size), entries, LINEAR)


CASES: dict[str, Setup] = {
    "convert_scaled": convert,
    "fill": lambda it: bind("Set_8u_C3R", (c_ubyte * 3)(1, 2, 3), output(it), NppiSize(*it.size)),
    "flip_horizontal": pointwise("Mirror_8u_C3R", VERTICAL_AXIS),
    "grey_to_rgb": pointwise("Dup_8u_C1C3R"),
    "histogram_256": histogram,
    "histogram_wide_256": histogram,
    "hsv_to_rgb": pointwise("HSVToRGB_8u_C3R"),
    "lut_one_table": look_up,
    "lut_three_tables": look_up,
    "masked_copy": masked_copy,
    "merge": partial(channels, False),
    "nv12_to_rgb": from_nv12,
    "remap_cubic": partial(remap, CUBIC),
    "remap_linear": partial(remap, LINEAR),
    "remap_nearest": partial(remap, NEAREST),
    "resize_area": partial(resize, AREA),
    "resize_cubic": partial(resize, CUBIC),
    "resize_linear": partial(resize, LINEAR),
    "resize_nearest": partial(resize, NEAREST),
    "rgb_to_bgr": pointwise("SwapChannels_8u_C3R", (c_int * 3)(2, 1, 0)),
    "rgb_to_bgra": pointwise("SwapChannels_8u_C3C4R", (c_int * 4)(2, 1, 0, 3), c_ubyte(255)),
    "rgb_to_grey": pointwise("RGBToGray_8u_C3C1R"),
    "rgb_to_hsv": pointwise("RGBToHSV_8u_C3R"),
    "split": partial(channels, True),
    "transpose": transpose,
    "warp_affine_linear": lambda it: warp("WarpAffine", rotation(it.size), it),
    "warp_perspective_linear": lambda it: warp("WarpPerspective", keystone(it.size), it),
    "yuyv_to_rgb": from_yuyv,
}


def load() -> Peer:
    get_version = library("nppc").nppGetLibVersion
    get_version.restype = POINTER(c_int * 3)
    return Peer("NPP " + ".".join(map(str, get_version().contents)), CASES, wait)
